//! Reads bytes as what a hostile peer does on a connection to which it has the key.

use std::time::Duration;

use tickwarden_link::{Connection, Queue, Time};
use tickwarden_proto::{RoomId, Seat, Secret, Ticket};

pub(crate) const SECRET: Secret = Secret([1; 32]);
pub(crate) const ROOM: RoomId = RoomId([2; 16]);
/// Keeps one input's run short.
const MAX_STEPS: usize = 64;

pub(crate) fn ticket(seat: u8) -> Ticket {
    let (match_id, game, server) = Default::default();
    Ticket {
        match_id,
        game,
        seat: Seat(seat),
        room: ROOM,
        secret: SECRET,
        server,
        centers: Vec::new(),
        build_sha256: None,
        offline: None,
    }
}

/// Each step is a kind, a length and that many bytes.
pub(crate) fn steps(mut bytes: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    let next = move || {
        let (&kind, &len) = (bytes.split_off_first()?, bytes.split_off_first()?);
        Some((kind, bytes.split_off(..bytes.len().min(len.into()))?))
    };
    std::iter::from_fn(next).take(MAX_STEPS)
}

pub(crate) struct Hostile {
    pub(crate) connection: Connection,
    pub(crate) play: Queue,
}

impl Hostile {
    /// Takes one step, which may move the clock on, and returns the packets that it sends.
    pub(crate) fn act(&mut self, now: &mut Time, (kind, bytes): (u8, &[u8])) -> Vec<Vec<u8>> {
        let (mut packets, mut packet) = (Vec::new(), Vec::new());
        *now = *now + Duration::from_millis(10);
        match kind % 8 {
            0 => packets.push(bytes.into()),
            1 => {
                packets.extend(self.connection.seal_raw(bytes, &mut packet).then(|| packet.clone()))
            }
            2 => {
                *now = *now
                    + Duration::from_millis(10 * u64::from(bytes.first().copied().unwrap_or(0)))
            }
            3 | 4 => self.play.push_encoded(bytes),
            _ => self.connection.send_encoded(bytes),
        }
        while self.connection.transmit(*now, &self.play, &mut packet) {
            packets.push(packet.clone());
        }
        packets
    }
}
