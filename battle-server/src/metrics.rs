//! What a battle server measures for the operator.

use std::ops::AddAssign;
use std::time::Duration;

use crate::Dropped;

/// The upper bounds, in milliseconds, by which frames' lateness is counted.
pub(crate) const LATENESS_MS: [u64; 9] = [1, 2, 5, 10, 25, 50, 100, 250, 1000];

/// How a battle server was doing at its last heartbeat.
#[derive(Clone, Copy, Debug, Default)]
pub struct Metrics {
    /// How many rooms are not closed.
    pub open_rooms: u32,
    /// How many may be. It is 0 while the server drains.
    pub capacity: u32,
    /// The processor time that streamed rooms' games take, in microseconds a second.
    pub game_load: u32,
    /// The most that they may.
    pub game_capacity: u32,
    /// Since the server started.
    pub dropped: Dropped,
    /// The size of the batches that wait in the spool.
    pub spool_bytes: u64,
    /// Whether the last delivery to the center succeeded.
    pub is_center_up: bool,
    /// Whether the last write to the spool failed.
    pub is_spool_failing: bool,
    pub(crate) links: LinkStats,
    pub(crate) counters: Counters,
    pub(crate) frozen_for: Duration,
}

impl Metrics {
    /// Clears what each round of the shards' reports gives in full. Counters come as increments.
    pub(crate) fn reset_shard_totals(&mut self) {
        let Self { spool_bytes, is_center_up, is_spool_failing, counters, .. } = *self;
        *self = Self { spool_bytes, is_center_up, is_spool_failing, counters, ..Self::default() };
    }
}

/// Values that only grow.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Counters {
    /// By [`LATENESS_MS`], and last those later than any.
    pub(crate) frames: [u64; LATENESS_MS.len() + 1],
    pub(crate) lateness: Duration,
    pub(crate) divergences: u64,
    pub(crate) panics: u64,
}

impl Counters {
    /// A frame was closed this long after it was due.
    pub(crate) fn add_frame(&mut self, lateness: Duration) {
        self.frames[LATENESS_MS.partition_point(|&ms| Duration::from_millis(ms) < lateness)] += 1;
        self.lateness += lateness;
    }
}

impl AddAssign for Counters {
    fn add_assign(&mut self, other: Self) {
        self.frames.iter_mut().zip(other.frames).for_each(|(ours, theirs)| *ours += theirs);
        self.lateness += other.lateness;
        self.divergences += other.divergences;
        self.panics += other.panics;
    }
}

/// The connections at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LinkStats {
    pub(crate) count: u32,
    /// The shares of recent packets that were lost, added up.
    pub(crate) loss_up: f64,
    pub(crate) loss_down: f64,
}

impl AddAssign for LinkStats {
    fn add_assign(&mut self, other: Self) {
        self.count += other.count;
        self.loss_up += other.loss_up;
        self.loss_down += other.loss_down;
    }
}
