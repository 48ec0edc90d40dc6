//! The receiving end of a lane: puts pieces in order and cuts them into messages.

use std::ops::Range;

use tickwarden_proto::limits::{MAX_MESSAGE_BYTES, SEND_WINDOW_BYTES};
use tickwarden_proto::{Malformed, log};

/// A whole window beyond the largest unfinished message and its length.
const CAPACITY: usize = SEND_WINDOW_BYTES as usize + MAX_MESSAGE_BYTES + 8;
/// More gaps than a full window of packets can leave.
const MAX_OUT_OF_ORDER_RANGES: usize = 128;
/// A buffer that grew past this for a burst is given back once it is empty.
const KEPT_BYTES: usize = 1024;

#[derive(Default)]
pub(crate) struct Inbox {
    /// The lane's bytes from `start` on, with zeroes in the gaps.
    buffer: Vec<u8>,
    start: u32,
    /// Messages below this offset have been handed out.
    read: u32,
    /// Every byte below this offset has arrived.
    pub(crate) through: u32,
    /// The ranges that have arrived beyond a gap: sorted, and never touching each other.
    pub(crate) out_of_order: Vec<Range<u32>>,
    /// Whether a piece has come since the last acknowledgement. If that is lost, one comes again.
    pub(crate) is_ack_owed: bool,
}

impl Inbox {
    pub(crate) fn prefetch(&self) {
        crate::prefetch(&self.buffer[..]);
    }

    /// Adds a piece. One that does not fit is dropped, and so is never acknowledged.
    pub(crate) fn insert(&mut self, offset: u32, bytes: &[u8]) {
        self.discard_read();
        self.is_ack_owed = true;
        let Some(end) = offset.checked_add(bytes.len() as u32) else { return };
        let mut new = offset.max(self.through)..end;
        if new.is_empty()
            || (end - self.start) as usize > CAPACITY
            || (new.start > self.through && self.out_of_order.len() == MAX_OUT_OF_ORDER_RANGES)
        {
            return;
        }
        let (from, to) = ((new.start - self.start) as usize, (end - self.start) as usize);
        self.buffer.resize(self.buffer.len().max(to), 0);
        self.buffer[from..to].copy_from_slice(&bytes[(new.start - offset) as usize..]);

        let first = self.out_of_order.partition_point(|range| range.end < new.start);
        let last = self.out_of_order.partition_point(|range| range.start <= new.end);
        for joined in self.out_of_order.drain(first..last) {
            new = new.start.min(joined.start)..new.end.max(joined.end);
        }
        if new.start == self.through {
            self.through = new.end;
        } else {
            self.out_of_order.insert(first, new);
        }
    }

    fn discard_read(&mut self) {
        self.buffer.drain(..(self.read - self.start) as usize);
        self.start = self.read;
        if self.buffer.is_empty() {
            self.buffer.shrink_to(KEPT_BYTES);
        }
    }

    pub(crate) fn next_message(&mut self) -> Result<Option<&[u8]>, Malformed> {
        let (from, to) = (self.read - self.start, self.through - self.start);
        let mut ready = &self.buffer[from as usize..to as usize];
        let message = log::take_delimited(&mut ready)?;
        self.read = self.through - ready.len() as u32;
        Ok(message)
    }
}
