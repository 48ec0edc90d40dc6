//! Hello, challenge, proof. All three have one layout and size, so the server never answers with
//! more than it was sent, and it keeps no state until a proof arrives.

use std::time::Duration;

use ring::hmac::{self, HMAC_SHA256};
use subtle::ConstantTimeEq;
use tickwarden_proto::{RoomId, Seat, Secret, Ticket};

use crate::seal::{Seal, Side};
use crate::{Connection, Path, Time};

/// The version of the link and of the messages that it carries.
const VERSION: u8 = 1;
const HELLO: u8 = 1;
const CHALLENGE: u8 = 2;
const PROOF: u8 = 3;
const RETRY: Duration = Duration::from_millis(100);

/// The one packet that a server sends on a stream, and never by UDP, when it does not know a
/// ticket.
pub const REJECTION: &[u8] = &[5];

/// A handshake packet. Nothing in it is believed until its MAC has been checked.
#[derive(Clone, Copy, Debug)]
pub struct HandshakePacket {
    kind: u8,
    version: u8,
    /// The room that it names.
    pub room: RoomId,
    /// The seat that it names.
    pub seat: Seat,
    client_random: [u8; 16],
    serial: u64,
    server_random: [u8; 16],
    mac: [u8; 16],
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

fn mac<const N: usize>(key: &[u8], message: &[u8]) -> [u8; N] {
    let tag = hmac::sign(&hmac::Key::new(HMAC_SHA256, key), message);
    std::array::from_fn(|at| tag.as_ref()[at])
}

impl HandshakePacket {
    /// Reads `packet`, if it is a handshake packet.
    pub fn parse(mut packet: &[u8]) -> Option<Self> {
        let rest = &mut packet;
        let [kind @ HELLO..=PROOF, version] = take(rest)? else { return None };
        let handshake = Self {
            kind,
            version,
            room: RoomId(take(rest)?),
            seat: Seat(take(rest).map(u8::from_le_bytes)?),
            client_random: take(rest)?,
            serial: take(rest).map(u64::from_le_bytes)?,
            server_random: take(rest)?,
            mac: take(rest)?,
        };
        rest.is_empty().then_some(handshake)
    }

    fn body(&self) -> Vec<u8> {
        let (head, serial) = ([self.kind, self.version], self.serial.to_le_bytes());
        [&head[..], &self.room.0, &[self.seat.0], &self.client_random, &serial, &self.server_random]
            .concat()
    }

    fn signed(&self, secret: &Secret) -> Vec<u8> {
        let mut packet = self.body();
        packet.extend(mac::<16>(&secret.0, &packet));
        packet
    }

    fn is_signed_with(&self, secret: &Secret) -> bool {
        mac::<16>(&secret.0, &self.body()).ct_eq(&self.mac).into()
    }

    fn connection(&self, side: Side, secret: &Secret, now: Time) -> Connection {
        Connection::new(Seal::new(side, secret, &self.client_random, &self.server_random), now)
    }
}

/// The server's side of every handshake.
pub struct Acceptor {
    key: [u8; 32],
    serial: u64,
}

/// What an [`Acceptor`] makes of a handshake packet.
pub enum Admission<A> {
    /// Send this back.
    Challenge(Vec<u8>),
    /// The peer holds the seat's secret and hears what is sent to its address.
    Opened(Box<Opened<A>>),
    /// The sender does not hold the seat's secret.
    Forged,
    /// It is a repeat, late, or from the wrong address.
    Ignored,
}

/// A new connection on the server's side.
pub struct Opened<A> {
    /// The connection.
    pub connection: Connection,
    /// Where its peer is.
    pub path: Path<A>,
    /// Higher for a connection that was begun later.
    pub serial: u64,
}

impl Acceptor {
    /// `key` must be fresh and random. That keeps a restarted server from using any key twice.
    pub fn new(key: [u8; 32]) -> Self {
        Self { key, serial: 0 }
    }

    /// Answers a packet from `peer` for a seat that has `secret`, and whose newest connection had
    /// the serial `newest`. A proof that is late or replayed thus never takes the seat back.
    pub fn admit<A: Copy + Eq + ToString>(
        &mut self,
        now: Time,
        peer: A,
        handshake: &HandshakePacket,
        secret: &Secret,
        newest: u64,
    ) -> Admission<A> {
        match handshake.kind {
            _ if !handshake.is_signed_with(secret) => Admission::Forged,
            HELLO => {
                self.serial += 1;
                let mut reply = HandshakePacket {
                    kind: CHALLENGE,
                    version: VERSION,
                    serial: self.serial,
                    ..*handshake
                };
                reply.server_random = self.derive(b"random", &reply, &peer);
                Admission::Challenge(reply.signed(secret))
            }
            PROOF if handshake.serial > newest => {
                if !bool::from(
                    self.derive(b"random", handshake, &peer).ct_eq(&handshake.server_random),
                ) {
                    return Admission::Ignored;
                }
                Admission::Opened(Box::new(Opened {
                    connection: handshake.connection(Side::Server, secret, now),
                    path: Path::new(peer, self.derive(b"probes", handshake, &peer)),
                    serial: handshake.serial,
                }))
            }
            _ => Admission::Ignored,
        }
    }

    /// A value that only this acceptor can compute. It differs for each challenge and address.
    fn derive(&self, label: &[u8], handshake: &HandshakePacket, peer: &impl ToString) -> [u8; 16] {
        let bound = HandshakePacket { kind: 0, server_random: [0; 16], ..*handshake }.body();
        mac(&self.key, &[label, &bound, peer.to_string().as_bytes()].concat())
    }
}

/// The client's side of one handshake.
pub struct Dialer {
    secret: Secret,
    handshake: HandshakePacket,
    send_at: Time,
    /// The connection that the proof asks for. The server's first sealed packet confirms it.
    pending: Option<Connection>,
}

/// Why a handshake cannot succeed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DialError {
    /// The two sides speak different versions.
    #[error("the server speaks protocol {0} and this client speaks protocol {VERSION}")]
    Version(u8),
}

impl Dialer {
    /// Begins a handshake. `random` must be fresh.
    pub fn new(ticket: &Ticket, random: [u8; 16]) -> Self {
        let handshake = HandshakePacket {
            kind: HELLO,
            version: VERSION,
            room: ticket.room,
            seat: ticket.seat,
            client_random: random,
            serial: 0,
            server_random: [0; 16],
            mac: [0; 16],
        };
        Self { secret: ticket.secret.clone(), handshake, send_at: Time::ZERO, pending: None }
    }

    /// Whether the server has answered, so that the rest must go the same way.
    pub fn is_answered(&self) -> bool {
        self.pending.is_some()
    }

    /// The packet to send now, if one is due.
    pub fn transmit(&mut self, now: Time) -> Option<Vec<u8>> {
        (now >= self.send_at).then(|| {
            self.send_at = now + RETRY;
            self.handshake.signed(&self.secret)
        })
    }

    /// Takes a packet from the server, and returns the connection once it is open.
    ///
    /// # Errors
    /// The server speaks another version.
    pub fn receive(
        &mut self,
        now: Time,
        packet: &mut [u8],
    ) -> Result<Option<Connection>, DialError> {
        if let Some(pending) = &mut self.pending {
            return Ok(pending.receive(now, packet).ok().and_then(|_| self.pending.take()));
        }
        if let Some(reply) = HandshakePacket::parse(packet)
            && (reply.kind, reply.client_random) == (CHALLENGE, self.handshake.client_random)
            && self.handshake.kind == HELLO
            && reply.is_signed_with(&self.secret)
        {
            if reply.version != VERSION {
                return Err(DialError::Version(reply.version));
            }
            self.handshake = HandshakePacket { kind: PROOF, ..reply };
            self.pending = Some(reply.connection(Side::Client, &self.secret, now));
            self.send_at = now;
        }
        Ok(None)
    }
}
