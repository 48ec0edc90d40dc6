//! Keeps a frame within the largest message when a match allows large commands.
//!
//! Every seat has [`DEFAULT_FRAME_BYTES`] of each frame to itself, so no seat can delay another's
//! small commands. What a seat puts in beyond that comes out of the space that all seats share.

use std::collections::VecDeque;

use tickwarden_proto::FrameNo;
use tickwarden_proto::input::frame_capacity;
use tickwarden_proto::limits::DEFAULT_FRAME_BYTES;

/// The shared space of the frames that have not closed yet.
pub(super) struct SharedSpace {
    capacity: u32,
    /// The bytes that are reserved in each frame after `closed`.
    reserved: VecDeque<u32>,
    closed: FrameNo,
}

impl SharedSpace {
    pub(super) fn new(humans: u32) -> Self {
        let capacity = frame_capacity(humans) - humans * DEFAULT_FRAME_BYTES;
        Self { capacity, reserved: VecDeque::new(), closed: FrameNo::START }
    }

    /// The shared bytes of one frame.
    pub(super) fn capacity(&self) -> u32 {
        self.capacity
    }

    fn place(&self, frame: FrameNo) -> usize {
        (frame.0 - self.closed.0 - 1) as usize
    }

    pub(super) fn has(&self, frame: FrameNo, bytes: u32) -> bool {
        self.reserved.get(self.place(frame)).unwrap_or(&0) + bytes <= self.capacity
    }

    pub(super) fn reserve(&mut self, frame: FrameNo, bytes: u32) {
        if bytes > 0 {
            let place = self.place(frame);
            self.reserved.resize(self.reserved.len().max(place + 1), 0);
            self.reserved[place] += bytes;
        }
    }

    /// The log now ends with this frame.
    pub(super) fn close(&mut self, frame: FrameNo) {
        self.reserved.pop_front();
        self.closed = frame;
    }
}
