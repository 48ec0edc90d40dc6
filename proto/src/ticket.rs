use std::str::FromStr;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use crate::limits::{MAX_SEATS, MAX_TICKET_BYTES};
use crate::{Message, RoomId, Seat, Secret, wire};

const PREFIX: &str = "tw1.";
const SPECTATOR_PREFIX: &str = "tws1.";

/// All that a client needs to take its seat. As text: `tw1.`, then in base64url the message and
/// its CRC-32, which tells a badly pasted ticket from one that a server does not know.
#[derive(Clone, Debug)]
pub struct Ticket {
    /// The match.
    pub match_id: String,
    /// Its game, as `name@version`.
    pub game: String,
    /// The seat that this opens.
    pub seat: Seat,
    /// The match's room.
    pub room: RoomId,
    /// The seat's secret.
    pub secret: Secret,
    /// The room's server, as `host:port`.
    pub server: String,
    /// The URLs at which to ask where the room has moved.
    pub centers: Vec<String>,
    /// Of the game's WebAssembly build, if it has one.
    pub build_sha256: Option<[u8; 32]>,
    /// Set for an offline run, which has no server.
    pub offline: Option<Box<wire::OfflineRun>>,
}

/// All that a spectator needs. As text it is like a [`Ticket`], behind `tws1.`.
#[derive(Clone, Debug)]
pub struct SpectatorTicket {
    /// The match.
    pub match_id: String,
    /// Its game, as `name@version`.
    pub game: String,
    /// The center's URLs.
    pub centers: Vec<String>,
    /// What the center knows it by.
    pub pass: Secret,
    /// Of the game's WebAssembly build, if it has one.
    pub build_sha256: Option<[u8; 32]>,
}

/// Why some text is not a ticket.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TicketError {
    /// It is something else.
    #[error(
        "this is not a ticket: a ticket starts with `{PREFIX}`, or `{SPECTATOR_PREFIX}` for a spectator"
    )]
    NotATicket,
    /// It is a spectator's, where a player's is needed.
    #[error("this is a spectator's ticket, which opens no seat")]
    ForWatching,
    /// It is a player's, where a spectator's is needed.
    #[error("this is a player's ticket; watching needs a spectator's")]
    ForPlaying,
    /// It was a ticket once.
    #[error("the ticket is damaged or cut short; copy it again, whole")]
    Damaged,
}

fn to_text(prefix: &str, message: &impl Message) -> String {
    let mut bytes = message.encode_to_vec();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    format!("{prefix}{}", URL_SAFE_NO_PAD.encode(bytes))
}

/// Whitespace is ignored, because mail and terminals wrap long lines.
fn from_text<M: Message + Default>(prefix: &str, text: &str) -> Result<M, TicketError> {
    if text.len() > MAX_TICKET_BYTES {
        return Err(TicketError::NotATicket);
    }
    let text: String = text.trim_start_matches('\u{feff}').split_whitespace().collect();
    let base64 = text.strip_prefix(prefix).ok_or(match () {
        () if text.starts_with(PREFIX) => TicketError::ForPlaying,
        () if text.starts_with(SPECTATOR_PREFIX) => TicketError::ForWatching,
        () => TicketError::NotATicket,
    })?;
    let bytes = URL_SAFE_NO_PAD.decode(base64).unwrap_or_default();
    let whole = bytes.split_last_chunk();
    let intact = whole.filter(|(body, crc)| crc32fast::hash(body).to_le_bytes() == **crc);
    intact.and_then(|(body, _)| M::decode(body).ok()).ok_or(TicketError::Damaged)
}

impl Ticket {
    /// The ticket as text. This is no `Display`, so that it cannot slip into a log.
    pub fn encode(&self) -> String {
        let message = wire::Ticket {
            match_id: self.match_id.clone(),
            game: self.game.clone(),
            seat: self.seat.0.into(),
            room_id: self.room.0.into(),
            secret: self.secret.0.into(),
            server: self.server.clone(),
            centers: self.centers.clone(),
            build_sha256: self.build_sha256.map(Vec::from).unwrap_or_default(),
            offline: self.offline.as_deref().cloned(),
        };
        to_text(PREFIX, &message)
    }

    fn from_wire(wire: wire::Ticket) -> Option<Self> {
        (wire.seat < MAX_SEATS as u32).then_some(Self {
            seat: Seat(wire.seat as u8),
            room: RoomId::from_slice(&wire.room_id)?,
            secret: Secret::from_slice(&wire.secret)?,
            match_id: wire.match_id,
            game: wire.game,
            server: wire.server,
            centers: wire.centers,
            build_sha256: wire.build_sha256.try_into().ok(),
            offline: wire.offline.map(Box::new),
        })
    }
}

impl FromStr for Ticket {
    type Err = TicketError;

    fn from_str(text: &str) -> Result<Self, TicketError> {
        Self::from_wire(from_text(PREFIX, text)?).ok_or(TicketError::Damaged)
    }
}

impl SpectatorTicket {
    /// The ticket as text.
    pub fn encode(&self) -> String {
        let Self { match_id, game, centers, pass, build_sha256 } = self.clone();
        let (pass, build_sha256) = (pass.0.into(), build_sha256.map(Vec::from).unwrap_or_default());
        to_text(
            SPECTATOR_PREFIX,
            &wire::SpectatorTicket { match_id, game, centers, pass, build_sha256 },
        )
    }
}

impl FromStr for SpectatorTicket {
    type Err = TicketError;

    fn from_str(text: &str) -> Result<Self, TicketError> {
        let wire::SpectatorTicket { match_id, game, centers, pass, build_sha256 } =
            from_text(SPECTATOR_PREFIX, text)?;
        let pass = Secret::from_slice(&pass).ok_or(TicketError::Damaged)?;
        Ok(Self { match_id, game, centers, pass, build_sha256: build_sha256.try_into().ok() })
    }
}
