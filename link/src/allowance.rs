use tickwarden_proto::limits::Rate;

use crate::Time;

/// Holds some kind of event to a [`Rate`].
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    rate: Rate,
    /// When all that has been spent will have been earned back.
    paid_at: Time,
}

impl Allowance {
    /// One that starts with its whole burst.
    pub fn new(rate: Rate) -> Self {
        Self { rate, paid_at: Time::ZERO }
    }

    /// From when another event is allowed.
    pub fn next_at(&self) -> Time {
        Time(self.paid_at.0.saturating_sub(self.rate.interval * (self.rate.burst - 1)))
    }

    /// Counts an event and returns true, if one is allowed.
    pub fn take(&mut self, now: Time) -> bool {
        let is_allowed = self.next_at() <= now;
        if is_allowed {
            self.paid_at = self.paid_at.max(now) + self.rate.interval;
        }
        is_allowed
    }
}
