//! A connection's play lane in a streamed match.
//!
//! Each view is coded against the last, so none that has been queued can be dropped. A slow or lossy client
//! skips views instead by not being given new ones while an old one is overdue.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

use tickwarden_link::{Connection, Queue, Source, Time};
use tickwarden_proto::FrameNo;
use tickwarden_proto::limits::{MAX_CODED_VIEW_BYTES, SEND_WINDOW_BYTES};

/// A view is overdue when it has not been acknowledged this long after the shortest round trip. That
/// covers the client's wait to acknowledge, jitter, and a few lost acknowledgements in a row.
const OVERDUE_AFTER: Duration = Duration::from_millis(500);

pub(crate) struct ViewLane {
    pub(crate) awaits_command: u32,
    queue: Queue,
    /// For each view that is on its way, where it ends and when it was queued.
    unacknowledged: VecDeque<(u32, Time)>,
    /// That of the newest.
    frame: Option<FrameNo>,
}

impl ViewLane {
    pub(crate) fn new(awaits_command: u32) -> Self {
        let (queue, unacknowledged, frame) = Default::default();
        Self { awaits_command, queue, unacknowledged, frame }
    }

    /// Forgets what the client has.
    pub(crate) fn release(&mut self, connection: &Connection) {
        self.queue.release(connection.play_acked());
        while self.unacknowledged.pop_front_if(|it| it.0 <= connection.play_acked()).is_some() {}
    }

    pub(crate) fn is_delivered(&self) -> bool {
        self.unacknowledged.is_empty()
    }

    /// Whether it is to be sent the view after this frame.
    pub(crate) fn wants(&self, now: Time, frame: FrameNo, connection: &Connection) -> bool {
        let patience = connection.quality().shortest_round_trip + OVERDUE_AFTER;
        self.frame != Some(frame)
            && self.queue.held() < SEND_WINDOW_BYTES as usize
            && self.unacknowledged.front().is_none_or(|&(_, since)| now < since + patience)
    }

    pub(crate) fn push(&mut self, now: Time, frame: FrameNo, messages: &[u8]) {
        self.queue.extend(messages);
        self.unacknowledged.push_back((self.queue.end(), now));
        self.frame = Some(frame);
    }

    /// Whether its offsets are about to run out. The client then connects again.
    pub(crate) fn is_used_up(&self) -> bool {
        self.queue.end() > u32::MAX - 2 * MAX_CODED_VIEW_BYTES as u32
    }
}

impl Source for ViewLane {
    fn end(&self) -> u32 {
        self.queue.end()
    }

    fn append_to(&self, out: &mut Vec<u8>, range: Range<u32>) {
        self.queue.append_to(out, range);
    }

    fn is_bulky(&self) -> bool {
        true
    }
}
