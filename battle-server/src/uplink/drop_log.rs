use std::time::Duration;

use tickwarden_link::Time;

use crate::Dropped;

/// Dropped packets are logged at most this often, and only once there are this many more. Any
/// network brings a few.
const DROPS_LOGGED_EVERY: Duration = Duration::from_secs(60);
const DROPS_WORTH_LOGGING: u64 = 1000;

/// Keeps the operator told of dropped packets, without a flood becoming one in the log.
#[derive(Default)]
pub(super) struct DropLog {
    last: Option<(Time, u64)>,
}

impl DropLog {
    pub(super) fn note(&mut self, now: Time, dropped: Dropped) {
        let is_time = self.last.is_none_or(|(at, _)| now - at >= DROPS_LOGGED_EVERY);
        let logged = self.last.map_or(0, |(_, total)| total);
        if is_time && dropped.total() >= logged + DROPS_WORTH_LOGGING {
            self.last = Some((now, dropped.total()));
            tracing::warn!("packets dropped so far: {dropped}");
        }
    }
}
