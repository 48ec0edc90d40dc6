use std::collections::VecDeque;
use std::ops::Range;

use tickwarden_proto::{FrameTag, Message, log};

/// The bytes of an outgoing lane. The connection keeps only offsets, so a room's players can all
/// read from its one log.
pub trait Source {
    /// The offset just past the last byte so far.
    fn end(&self) -> u32;

    /// Appends the bytes in `range`, which lies between the last acknowledged offset and the end.
    fn append_to(&self, out: &mut Vec<u8>, range: Range<u32>);

    /// For a room's log: the tag of the last frame that ends at or before this offset, if it has one.
    fn tag_before(&self, _end: u32) -> Option<FrameTag> {
        None
    }

    /// Whether its messages are so large that they are worth repeating only on a path that loses some.
    fn is_bulky(&self) -> bool {
        false
    }
}

/// A [`Source`] of length-delimited messages that keeps them until they are acknowledged.
#[derive(Debug, Default)]
pub struct Queue {
    start: u32,
    bytes: VecDeque<u8>,
}

impl Queue {
    /// Adds a message. The caller keeps [`Queue::held`] within its bound.
    pub fn push(&mut self, message: &impl Message) {
        self.bytes.extend(message.encode_length_delimited_to_vec());
    }

    /// Adds any bytes as if they were a message.
    pub fn push_encoded(&mut self, message: &[u8]) {
        let mut delimited = Vec::new();
        log::put_delimited(&mut delimited, message);
        self.bytes.extend(delimited);
    }

    /// Adds messages that are behind their lengths already.
    pub fn extend(&mut self, delimited: &[u8]) {
        self.bytes.extend(delimited);
    }

    /// Forgets the bytes below `offset`.
    pub fn release(&mut self, offset: u32) {
        self.bytes.drain(..(offset - self.start) as usize);
        self.start = offset;
    }

    /// How many bytes wait to be acknowledged.
    pub fn held(&self) -> usize {
        self.bytes.len()
    }
}

impl Source for Queue {
    fn end(&self) -> u32 {
        self.start.saturating_add(self.bytes.len() as u32)
    }

    fn append_to(&self, out: &mut Vec<u8>, range: Range<u32>) {
        let (from, to) = (range.start - self.start, range.end - self.start);
        let ((front, back), from, to) = (self.bytes.as_slices(), from as usize, to as usize);
        out.extend_from_slice(&front[from.min(front.len())..to.min(front.len())]);
        out.extend_from_slice(
            &back[from.saturating_sub(front.len())..to.saturating_sub(front.len())],
        );
    }
}
