//! What a shard counts for the operator.

use std::ops::AddAssign;
use std::time::Duration;

/// The upper bounds, in milliseconds, by which frames' lateness is counted.
pub(crate) const LATENESS_MS: [u64; 9] = [1, 2, 5, 10, 25, 50, 100, 250, 1000];

/// Counts that only grow.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Counts {
    /// By [`LATENESS_MS`], and last those later than any.
    pub(crate) frames: [u64; LATENESS_MS.len() + 1],
    pub(crate) lateness: Duration,
    pub(crate) divergences: u64,
    pub(crate) panics: u64,
}

impl Counts {
    /// A frame was closed this long after it was due.
    pub(crate) fn add_frame(&mut self, lateness: Duration) {
        self.frames[LATENESS_MS.partition_point(|&ms| Duration::from_millis(ms) < lateness)] += 1;
        self.lateness += lateness;
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.frames.iter_mut().zip(other.frames).for_each(|(ours, theirs)| *ours += theirs);
        self.lateness += other.lateness;
        self.divergences += other.divergences;
        self.panics += other.panics;
    }
}

/// The connections at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Links {
    pub(crate) count: u32,
    /// The shares of recent packets that were lost, added up.
    pub(crate) loss_up: f64,
    pub(crate) loss_down: f64,
}

impl AddAssign for Links {
    fn add_assign(&mut self, other: Self) {
        self.count += other.count;
        self.loss_up += other.loss_up;
        self.loss_down += other.loss_down;
    }
}
