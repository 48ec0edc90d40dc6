//! The seat's held input, such as a stick: its latest value, and how early that must be sent.

use std::time::Duration;

use tickwarden_link::Time;
use tickwarden_sim_core::FrameNo;

/// A game that polls faster than this would only send values that the next one replaces.
const LEAST_INTERVAL: Duration = Duration::from_millis(4);
/// In seconds, as are the next two: the margin before anything is known of the path.
const FIRST_MARGIN: f64 = 0.03;
/// An input that is later than this met an outage, which no margin should try to hide.
const LONGEST_MARGIN: f64 = 0.15;
/// What a late input adds to the margin.
const MARGIN_STEP: f64 = 0.008;
/// So many inputs that are in time take one step off. That is also how rare late ones become.
const HITS_PER_MISS: f64 = 400.0;

#[derive(Default)]
pub(crate) struct HeldInput {
    /// Nothing until the game sets one.
    value: Option<Vec<u8>>,
    /// The value that the server is sure to log, unless a later one replaces it.
    sent: Option<Vec<u8>>,
    next_send_at: Time,
    last_aim: FrameNo,
    /// How much earlier than a round trip an input must leave, to be in time through jitter and loss.
    margin: f64,
    /// Inputs that were aimed up to here left before the margin last grew.
    grew_after: FrameNo,
}

impl HeldInput {
    pub(crate) fn set(&mut self, value: &[u8]) {
        if self.value.is_none() {
            self.margin = FIRST_MARGIN;
        }
        value.clone_into(self.value.get_or_insert_default());
    }

    pub(crate) fn margin(&self) -> Duration {
        Duration::from_secs_f64(self.margin)
    }

    /// The value to send now, if the server does not have it.
    pub(crate) fn due(&self, now: Time) -> Option<&[u8]> {
        self.value.as_deref().filter(|_| self.value != self.sent && self.next_send_at <= now)
    }

    pub(crate) fn note_sent(&mut self, now: Time, aim: FrameNo) {
        self.sent.clone_from(&self.value);
        (self.next_send_at, self.last_aim) = (now + LEAST_INTERVAL, aim);
    }

    /// The last value may not be in the log, or the game may have let go of it.
    pub(crate) fn send_again(&mut self) {
        self.sent = None;
    }

    /// An input that was aimed at one frame was logged or replaced in another. `period` is in seconds.
    pub(crate) fn note_landing(&mut self, aim: FrameNo, landed: FrameNo, period: f64) {
        let late_by = f64::from(landed.0.saturating_sub(aim.0).saturating_sub(1)) * period;
        if landed <= aim {
            self.margin = (self.margin - MARGIN_STEP / HITS_PER_MISS).max(0.0);
        } else if late_by <= LONGEST_MARGIN && aim > self.grew_after {
            self.margin = (self.margin + MARGIN_STEP).min(LONGEST_MARGIN);
            self.grew_after = self.last_aim;
        }
    }
}
