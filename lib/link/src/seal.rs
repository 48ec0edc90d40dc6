//! Sealed packets: kind, connection id and counter in the clear, then ChaCha20-Poly1305.

use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, Nonce, UnboundKey};
use ring::hkdf::{HKDF_SHA256, Prk, Salt};
use tickwarden_proto::Secret;
use tickwarden_proto::limits::MAX_PACKET_BYTES;

use crate::Rejected;
use crate::window::ReplayWindow;

const SEALED: u8 = 4;
const HEADER_BYTES: usize = 1 + 8 + 4;
pub(crate) const TAG_BYTES: usize = 16;
/// What sealing adds to a payload.
pub(crate) const OVERHEAD_BYTES: usize = HEADER_BYTES + TAG_BYTES;

/// Names a connection in its packets, whatever address they come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ConnectionId(pub(crate) [u8; 8]);

impl ConnectionId {
    /// The connection that `packet` says it belongs to, if it is a sealed packet.
    pub fn of(packet: &[u8]) -> Option<Self> {
        let (&[kind, id @ ..], _) = packet.split_first_chunk::<9>()?;
        (kind == SEALED).then_some(Self(id))
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Side {
    Client,
    Server,
}

/// One side's keys and counters.
pub(crate) struct Seal {
    pub(crate) id: ConnectionId,
    pub(crate) side: Side,
    sending: Key,
    receiving: Key,
    sent: u32,
    pub(crate) window: ReplayWindow,
}

impl Seal {
    pub(crate) fn new(side: Side, secret: &Secret, client: &[u8; 16], server: &[u8; 16]) -> Self {
        let master = Salt::new(HKDF_SHA256, &[*client, *server].concat()).extract(&secret.0);
        let (up, down) = (key(&master, b"tickwarden 1 up"), key(&master, b"tickwarden 1 down"));
        let (sending, receiving) = match side {
            Side::Client => (up, down),
            Side::Server => (down, up),
        };
        let id = ConnectionId(std::array::from_fn(|at| server[at]));
        Self { id, side, sending, receiving, sent: 0, window: ReplayWindow::default() }
    }

    /// Makes `packet` a sealed packet with the payload that `write` appends. Returns false once
    /// the counter has run out: a nonce is never used twice, so the connection falls silent.
    pub(crate) fn seal(&mut self, packet: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) -> bool {
        let Some(counter) = self.sent.checked_add(1) else { return false };
        self.sent = counter;
        packet.clear();
        packet.push(SEALED);
        packet.extend(self.id.0);
        packet.extend(counter.to_le_bytes());
        write(packet);
        let (header, payload) = packet.split_at_mut(HEADER_BYTES);
        let tag = self.sending.expand().seal_in_place_separate_tag(
            nonce(counter),
            Aad::from(header),
            payload,
        );
        packet.extend(tag.expect("a packet is far below the cipher's limit").as_ref());
        debug_assert!(packet.len() <= MAX_PACKET_BYTES);
        true
    }

    /// Opens `packet` in place. Returns its payload, and whether it is the newest so far.
    pub(crate) fn open<'a>(&mut self, packet: &'a mut [u8]) -> Result<(&'a [u8], bool), Rejected> {
        if ConnectionId::of(packet) != Some(self.id) || packet.len() > MAX_PACKET_BYTES {
            return Err(Rejected::Unauthentic);
        }
        let (header, sealed) =
            packet.split_first_chunk_mut::<HEADER_BYTES>().ok_or(Rejected::Unauthentic)?;
        let [.., a, b, c, d] = *header;
        let counter = u32::from_le_bytes([a, b, c, d]);
        if self.window.has_seen(counter) {
            return Err(Rejected::Replayed);
        }
        let payload =
            self.receiving.expand().open_in_place(nonce(counter), Aad::from(header), sealed);
        Ok((payload.map_err(|_| Rejected::Unauthentic)?, self.window.record(counter)))
    }
}

/// The cipher's own type for a key is 17 times this size, and takes next to no time to make.
struct Key([u8; 32]);

impl Key {
    fn expand(&self) -> LessSafeKey {
        LessSafeKey::new(
            UnboundKey::new(&CHACHA20_POLY1305, &self.0).expect("32 bytes is its length"),
        )
    }
}

fn key(master: &Prk, label: &[u8]) -> Key {
    let (info, mut key) = ([label], [0; 32]);
    let filled = master.expand(&info, &CHACHA20_POLY1305).and_then(|it| it.fill(&mut key));
    filled.expect("32 bytes is a legal length");
    Key(key)
}

fn nonce(counter: u32) -> Nonce {
    let mut nonce = [0; 12];
    nonce[..4].copy_from_slice(&counter.to_le_bytes());
    Nonce::assume_unique_for_key(nonce)
}
