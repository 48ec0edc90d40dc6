//! How much of a backlog may be on its way at once. It follows the rate at which the peer is
//! getting data, and not loss, which on a phone says little about congestion.

use std::ops::RangeInclusive;
use std::time::Duration;

use tickwarden_proto::limits::SEND_WINDOW_BYTES;

use crate::Time;
use crate::round_trip::RoundTrip;

const FIRST_WINDOW: u32 = 16 * 1024;
const WINDOWS: RangeInclusive<u32> = 8 * 1024..=SEND_WINDOW_BYTES;
/// The window holds this, the path's jitter and one and a half of its own round trip, at the
/// measured rate. So it grows until a queue of about that length forms, and no further.
const HEADROOM: Duration = Duration::from_millis(100);
/// A shorter measurement would be mostly noise.
const SHORTEST_ROUND: Duration = Duration::from_millis(30);

pub(crate) struct FlowControl {
    pub(crate) window: u32,
    /// When the present measurement began, and what has been acknowledged since.
    round: Option<(Time, u32)>,
}

impl FlowControl {
    pub(crate) const NEW: Self = Self { window: FIRST_WINDOW, round: None };

    /// Without a backlog, the rate says nothing of the path.
    pub(crate) fn note_acked(
        &mut self,
        now: Time,
        bytes: u32,
        has_backlog: bool,
        trip: &RoundTrip,
    ) {
        self.round = match self.round {
            _ if !has_backlog => None,
            None => Some((now, 0)),
            Some((began, acked)) if now - began < trip.usual().max(SHORTEST_ROUND) => {
                Some((began, acked + bytes))
            }
            Some((began, acked)) => {
                let span = trip.shortest() * 3 / 2 + trip.variation * 2 + HEADROOM;
                let wanted = (f64::from(acked + bytes) * span.div_duration_f64(now - began)) as u32;
                self.window = wanted.max(self.window / 2).clamp(*WINDOWS.start(), *WINDOWS.end());
                Some((now, 0))
            }
        };
    }
}
