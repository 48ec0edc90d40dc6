//! Carries a saved state over a link: compressed, and in pieces that leave room for other messages.

use std::borrow::Cow;
use std::sync::Arc;

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;

use crate::limits::{
    MAX_DEFLATED_SNAPSHOT_BYTES, MAX_PLAIN_SNAPSHOT_BYTES, MAX_SNAPSHOT_BYTES, SEND_WINDOW_BYTES,
};
use crate::{FrameNo, Malformed, wire};

const PART_BYTES: usize = 16 * 1024;
/// Higher levels take several times as long, and save little more on a game's state.
const DEFLATE_LEVEL: u8 = 2;

impl wire::Snapshot {
    /// A state, ready to travel, unless it is too large for that.
    pub fn pack(frame: FrameNo, state: Vec<u8>) -> Option<Self> {
        let deflated =
            (state.len() <= MAX_SNAPSHOT_BYTES).then(|| compress_to_vec(&state, DEFLATE_LEVEL))?;
        let is_plain = state.len() <= MAX_PLAIN_SNAPSHOT_BYTES;
        let deflated =
            if is_plain && deflated.len() >= state.len() { Vec::new() } else { deflated };
        let bytes = if is_plain { state } else { Vec::new() };
        (deflated.len() <= MAX_DEFLATED_SNAPSHOT_BYTES).then_some(Self {
            frame: frame.0,
            bytes,
            deflated,
        })
    }

    /// Whether it is only deflated, and so of no use to release 0.1.
    pub fn is_large(&self) -> bool {
        self.bytes.is_empty() && !self.deflated.is_empty()
    }

    /// The state, as a game loads it.
    ///
    /// # Errors
    /// It does not inflate, or would be too large.
    pub fn state(&self) -> Result<Cow<'_, [u8]>, Malformed> {
        if !self.is_large() {
            return Ok(Cow::Borrowed(&self.bytes));
        }
        decompress_to_vec_with_limit(&self.deflated, MAX_SNAPSHOT_BYTES).map(Cow::Owned).map_err(
            |_| Malformed(format!("a state is damaged, or over {MAX_SNAPSHOT_BYTES} bytes")),
        )
    }
}

/// A state on its way out. Clones share the bytes, and each keeps its own place.
#[derive(Clone, Debug, PartialEq)]
pub struct Sender {
    state: Arc<wire::Snapshot>,
    is_deflated: bool,
    /// Nothing once the last piece has gone.
    offset: Option<usize>,
}

impl Sender {
    /// A sender at the first piece, of the state's smallest form.
    pub fn new(state: wire::Snapshot) -> Self {
        Self { is_deflated: !state.deflated.is_empty(), state: state.into(), offset: Some(0) }
    }

    /// The same state in a form that a peer takes, if there is one. Release 0.1 does not inflate.
    pub fn for_peer(&self, inflates: bool) -> Option<Self> {
        let is_deflated = self.is_deflated && inflates;
        let has_form = is_deflated == self.is_deflated || !self.state.bytes.is_empty();
        has_form.then(|| Self { is_deflated, ..self.clone() })
    }

    /// The bytes that travel.
    pub fn bytes(&self) -> &[u8] {
        if self.is_deflated { &self.state.deflated } else { &self.state.bytes }
    }

    /// The next piece, unless all have gone or the `queued` bytes of the lane fill its window.
    pub fn next(&mut self, queued: usize) -> Option<wire::StatePart> {
        let offset = self.offset.filter(|_| queued < SEND_WINDOW_BYTES as usize)?;
        let end = self.bytes().len().min(offset + PART_BYTES);
        let is_last = end == self.bytes().len();
        self.offset = (!is_last).then_some(end);
        Some(wire::StatePart {
            frame: self.state.frame,
            offset: offset as u32,
            bytes: self.bytes()[offset..end].into(),
            is_last,
            is_deflated: self.is_deflated,
        })
    }
}

/// A state on its way in. Nothing is inflated here, so a battle server never pays for that.
#[derive(Debug)]
pub struct Receiver {
    bytes: Vec<u8>,
    limit: usize,
}

impl Receiver {
    /// A receiver of up to `limit` bytes.
    pub fn new(limit: usize) -> Self {
        Self { bytes: Vec::new(), limit }
    }

    /// Takes a piece, and gives the state with the last. One that does not continue the state is
    /// passed over: it is the tail of an earlier one.
    ///
    /// # Errors
    /// The piece makes the state too large.
    pub fn add(&mut self, part: wire::StatePart) -> Result<Option<wire::Snapshot>, Malformed> {
        if part.offset == 0 {
            self.bytes.clear();
        }
        if part.offset as usize != self.bytes.len() {
            return Ok(None);
        }
        if self.bytes.len() + part.bytes.len() > self.limit {
            return Err(Malformed(format!("a state is larger than {} bytes", self.limit)));
        }
        self.bytes.extend(part.bytes);
        Ok(part.is_last.then(|| {
            let mut state = wire::Snapshot { frame: part.frame, ..Default::default() };
            let form = if part.is_deflated { &mut state.deflated } else { &mut state.bytes };
            *form = std::mem::take(&mut self.bytes);
            state
        }))
    }
}
