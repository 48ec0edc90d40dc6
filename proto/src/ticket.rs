use std::str::FromStr;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use crate::limits::MAX_SEATS;
use crate::{Message, RoomId, Seat, Secret, wire};

const PREFIX: &str = "tw1.";
/// Several times the longest ticket that the center makes.
const MAX_TICKET_BYTES: usize = 4096;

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
}

/// Why some text is not a ticket.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TicketError {
    /// It is something else.
    #[error("this is not a ticket: a ticket starts with `{PREFIX}`")]
    NotATicket,
    /// It was a ticket once.
    #[error("the ticket is damaged or cut short; copy it again, whole")]
    Damaged,
}

impl Ticket {
    /// The ticket as text. This is no `Display`, so that it cannot slip into a log.
    pub fn encode(&self) -> String {
        let mut bytes = wire::Ticket {
            match_id: self.match_id.clone(),
            game: self.game.clone(),
            seat: self.seat.0.into(),
            room_id: self.room.0.into(),
            secret: self.secret.0.into(),
            server: self.server.clone(),
        }
        .encode_to_vec();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        format!("{PREFIX}{}", URL_SAFE_NO_PAD.encode(bytes))
    }

    fn decode(base64: &str) -> Option<Self> {
        let bytes = URL_SAFE_NO_PAD.decode(base64).ok()?;
        let (body, crc) = bytes.split_last_chunk()?;
        let wire = wire::Ticket::decode(body).ok()?;
        let intact = crc32fast::hash(body).to_le_bytes() == *crc && wire.seat < MAX_SEATS as u32;
        intact.then_some(Self {
            seat: Seat(wire.seat as u8),
            room: RoomId::from_slice(&wire.room_id)?,
            secret: Secret::from_slice(&wire.secret)?,
            match_id: wire.match_id,
            game: wire.game,
            server: wire.server,
        })
    }
}

impl FromStr for Ticket {
    type Err = TicketError;

    /// Whitespace is ignored, because mail and terminals wrap long lines.
    fn from_str(text: &str) -> Result<Self, TicketError> {
        if text.len() > MAX_TICKET_BYTES {
            return Err(TicketError::NotATicket);
        }
        let text: String = text.split_whitespace().collect();
        Self::decode(text.strip_prefix(PREFIX).ok_or(TicketError::NotATicket)?)
            .ok_or(TicketError::Damaged)
    }
}
