use std::time::Duration;

use tickwarden_proto::limits::Rate;

use crate::Time;

/// A token bucket, which holds some kind of event to a [`Rate`].
#[derive(Clone, Copy, Debug)]
pub struct RateLimiter {
    interval: Duration,
    /// How far a burst may run ahead of the rate.
    credit: Duration,
    /// When all that has been spent will have been earned back.
    paid_at: Time,
}

impl RateLimiter {
    /// One that starts with its whole burst.
    pub fn new(Rate { interval, burst }: Rate) -> Self {
        Self { interval, credit: interval * (burst - 1), paid_at: Time::ZERO }
    }

    /// From when another event is allowed.
    #[inline]
    pub fn next_at(&self) -> Time {
        Time(self.paid_at.0.saturating_sub(self.credit))
    }

    /// Counts an event and returns true, if one is allowed.
    #[inline]
    pub fn take(&mut self, now: Time) -> bool {
        self.take_costing(now, self.interval)
    }

    /// The same for an event that is earned back after `interval`, in place of the usual time.
    #[inline]
    pub(crate) fn take_costing(&mut self, now: Time, interval: Duration) -> bool {
        let is_allowed = self.next_at() <= now;
        if is_allowed {
            self.paid_at = self.paid_at.max(now) + interval;
        }
        is_allowed
    }
}
