//! What a battle server signs for its clients to carry: its frames, and the fact that it is alive.
//!
//! The key belongs to one match. Its servers and the center have it, and no client does.

use std::time::Duration;

use ring::digest::{Context, SHA256};
use ring::hmac::{self, HMAC_SHA256};
use subtle::ConstantTimeEq;

use crate::{Epoch, FrameNo, SeatSet, wire};

/// Stands for the seats that do not check in, where the room itself can give no proof that it is alive:
/// its server or its match is from release 0.1.
pub const NO_CHECK_INS: SeatSet = SeatSet(u32::MAX);

/// A forger can only guess, and gets a handful of tries in a failover.
type Mac = [u8; 8];

/// Says that a server's log, up to and including this frame, is what its holder says it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameTag {
    /// The last frame that it covers.
    pub frame: FrameNo,
    /// The signature.
    pub mac: Mac,
}

/// The length and the SHA-256 of a log so far. It chains each frame's tag to all frames before.
#[derive(Clone)]
pub struct LogDigest {
    hash: Context,
    bytes: u32,
}

impl Default for LogDigest {
    fn default() -> Self {
        Self { hash: Context::new(&SHA256), bytes: 0 }
    }
}

impl LogDigest {
    /// Takes the log's next bytes.
    pub fn add(&mut self, bytes: &[u8]) {
        self.hash.update(bytes);
        self.bytes = self.bytes.saturating_add(bytes.len() as u32);
    }

    /// How many it has taken.
    pub fn bytes(&self) -> u32 {
        self.bytes
    }

    /// Their SHA-256.
    pub fn sha256(&self) -> [u8; 32] {
        self.hash.clone().finish().as_ref().try_into().expect("a SHA-256 has 32 bytes")
    }

    /// What a client says of this log, for which a server of `epoch` gave it `tag`.
    pub fn tail(&self, epoch: Epoch, tag: FrameTag) -> wire::Tail {
        wire::Tail {
            epoch: epoch.0,
            last_frame: tag.frame.0,
            log_bytes: self.bytes,
            log_sha256: self.sha256().into(),
            tag: tag.mac.into(),
        }
    }
}

/// One match's key.
#[derive(Clone)]
pub struct LogKey(hmac::Key);

impl LogKey {
    /// The key in `bytes`, if there are exactly thirty-two.
    pub fn from_slice(bytes: &[u8]) -> Option<Self> {
        (bytes.len() == 32).then(|| Self(hmac::Key::new(HMAC_SHA256, bytes)))
    }

    fn mac(&self, message: &[u8]) -> Mac {
        *hmac::sign(&self.0, message).as_ref().first_chunk().expect("an HMAC has 32 bytes")
    }

    /// The length and the hash are signed as such, so a claim is checked before its frames arrive.
    fn mac_of_log(&self, numbers: [u32; 3], sha256: &[u8; 32]) -> Mac {
        let mut message = [0; 44];
        message[..12].copy_from_slice(numbers.map(u32::to_le_bytes).as_flattened());
        message[12..].copy_from_slice(sha256);
        self.mac(&message)
    }

    /// The tag of a log that ends with `frame`.
    pub fn tag(&self, epoch: Epoch, frame: FrameNo, log: &LogDigest) -> FrameTag {
        FrameTag { frame, mac: self.mac_of_log([epoch.0, frame.0, log.bytes], &log.sha256()) }
    }

    /// Whether a server of this match did have the log that `tail` describes.
    pub fn has_tagged(&self, tail: &wire::Tail) -> bool {
        let numbers = [tail.epoch, tail.last_frame, tail.log_bytes];
        let sha256 = <&[u8; 32]>::try_from(&tail.log_sha256[..]);
        sha256.is_ok_and(|sha256| self.mac_of_log(numbers, sha256)[..].ct_eq(&tail.tag).into())
    }

    /// Proof that the server of `epoch` was running this long after its start.
    pub fn prove_alive(&self, epoch: Epoch, uptime: Duration) -> Vec<u8> {
        let uptime_ms = (uptime.as_millis() as u64).to_le_bytes();
        let mac = self.mac(&[&epoch.0.to_le_bytes()[..], &uptime_ms].concat());
        [uptime_ms, mac].concat()
    }

    /// The uptime in such a proof, if it is true.
    pub fn proven_uptime(&self, epoch: Epoch, proof: &[u8]) -> Option<Duration> {
        let uptime = Duration::from_millis(u64::from_le_bytes(*proof.first_chunk()?));
        bool::from(self.prove_alive(epoch, uptime).ct_eq(proof)).then_some(uptime)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(byte: u8) -> LogKey {
        LogKey::from_slice(&[byte; 32]).unwrap()
    }

    #[test]
    fn a_tag_holds_only_for_its_key_epoch_frame_length_and_bytes() {
        let mut log = LogDigest::default();
        log.add(&[0, 0, 3, 1, 0, 0]);
        let tail = log.tail(Epoch(2), key(1).tag(Epoch(2), FrameNo(3), &log));
        assert!(key(1).has_tagged(&tail) && !key(2).has_tagged(&tail));
        let changes: [fn(&mut wire::Tail); 7] = [
            |tail| tail.epoch += 1,
            |tail| tail.last_frame -= 1,
            |tail| tail.log_bytes = u32::MAX,
            |tail| tail.log_sha256[31] ^= 1,
            |tail| tail.log_sha256.clear(),
            |tail| tail.tag[7] ^= 1,
            |tail| tail.tag.clear(),
        ];
        for change in changes {
            let mut forged = tail.clone();
            change(&mut forged);
            assert!(!key(1).has_tagged(&forged), "{forged:?}");
        }
    }

    #[test]
    fn a_proof_of_life_holds_only_for_its_key_epoch_and_time() {
        let uptime = Duration::from_millis(90_001);
        let proof = key(1).prove_alive(Epoch(1), uptime);
        assert_eq!(key(1).proven_uptime(Epoch(1), &proof), Some(uptime));
        assert_eq!(key(1).proven_uptime(Epoch(0), &proof), None);
        assert_eq!(key(2).proven_uptime(Epoch(1), &proof), None);
        for forged in [&[&[0xff], &proof[1..]].concat()[..], &proof[..15], &[]] {
            assert_eq!(key(1).proven_uptime(Epoch(1), forged), None);
        }
    }
}
