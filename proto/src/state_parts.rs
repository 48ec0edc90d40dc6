//! Carries a saved state over a link, in pieces that leave room for other messages.

use std::sync::Arc;

use crate::limits::{MAX_SNAPSHOT_BYTES, SEND_WINDOW_BYTES};
use crate::{Malformed, wire};

const PART_BYTES: usize = 16 * 1024;

/// A state on its way out. Clones share the bytes, and each keeps its own place.
#[derive(Clone, Debug, PartialEq)]
pub struct Sender {
    state: Arc<wire::Snapshot>,
    /// Nothing once the last piece has gone.
    offset: Option<usize>,
}

impl Sender {
    /// A sender at the first piece.
    pub fn new(state: wire::Snapshot) -> Self {
        Self { state: state.into(), offset: Some(0) }
    }

    /// The next piece, unless all have gone or the `queued` bytes of the lane fill its window.
    pub fn next(&mut self, queued: usize) -> Option<wire::StatePart> {
        let offset = self.offset.filter(|_| queued < SEND_WINDOW_BYTES as usize)?;
        let end = self.state.bytes.len().min(offset + PART_BYTES);
        let is_last = end == self.state.bytes.len();
        self.offset = (!is_last).then_some(end);
        let bytes = self.state.bytes[offset..end].into();
        Some(wire::StatePart { frame: self.state.frame, offset: offset as u32, bytes, is_last })
    }
}

/// A state on its way in.
#[derive(Debug, Default)]
pub struct Receiver(Vec<u8>);

impl Receiver {
    /// Takes a piece, and gives the state with the last. One that does not continue the state is
    /// passed over: it is the tail of an earlier one.
    ///
    /// # Errors
    /// The piece makes the state too large.
    pub fn add(&mut self, part: wire::StatePart) -> Result<Option<wire::Snapshot>, Malformed> {
        if part.offset == 0 {
            self.0.clear();
        }
        if part.offset as usize != self.0.len() {
            return Ok(None);
        }
        if self.0.len() + part.bytes.len() > MAX_SNAPSHOT_BYTES {
            return Err(Malformed(format!("a state is larger than {MAX_SNAPSHOT_BYTES} bytes")));
        }
        self.0.extend(part.bytes);
        Ok(part
            .is_last
            .then(|| wire::Snapshot { frame: part.frame, bytes: std::mem::take(&mut self.0) }))
    }
}
