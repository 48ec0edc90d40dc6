//! Since when this center could have taken heartbeats without a break. A server's silence before
//! then means nothing: the center was down or suspended, its store was, or its clock was set.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tickwarden_store::UnixMs;

/// How often a center writes to its store to prove that it can.
pub(crate) const BEAT_INTERVAL: Duration = Duration::from_secs(1);
/// A longer time without such a write is a break.
const LONGEST_GAP: Duration = Duration::from_secs(4);

/// The first and the last write of the present run.
#[derive(Default)]
pub(crate) struct ListeningWindow(Mutex<Option<(UnixMs, UnixMs)>>);

/// The time, as a center that judges servers' silence needs it.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    pub(crate) now: UnixMs,
    pub(crate) listening_since: UnixMs,
}

impl ListeningWindow {
    fn run(&self) -> MutexGuard<'_, Option<(UnixMs, UnixMs)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Nothing during a break.
    pub(crate) fn since(&self, now: UnixMs) -> Option<UnixMs> {
        self.run().filter(|&(_, last)| now <= last + LONGEST_GAP).map(|(first, _)| first)
    }

    pub(crate) fn clock(&self, now: UnixMs) -> Clock {
        Clock { now, listening_since: self.since(now).unwrap_or(now) }
    }

    /// Notes a write that has just ended, and whether it was made.
    pub(crate) fn note(&self, now: UnixMs, was_made: bool) {
        let first = self.clock(now).listening_since.min(now);
        *self.run() = was_made.then_some((first, now));
    }
}
