//! The jitter buffer: decides when each frame runs, so that play is even however frames arrive.
//!
//! A frame's lateness is the time of its arrival less its number times the period. The least recent
//! lateness is the path at its best, and follows a drifting clock. Frames run a margin after that,
//! and the margin covers nearly every delay that has lately been seen. Times here are in seconds.

use std::collections::VecDeque;
use std::time::Duration;

use tickwarden_link::Time;
use tickwarden_sim_core::FrameNo;

/// Arrivals in which the best is sought: enough to hold a fast one, and few enough to follow drift.
const BEST_OF: usize = 30;
/// The margin covers all but one of this many arrivals.
const DELAYS_KEPT: usize = 400;
/// If the best lateness rises by more than this at once, the path has become longer.
const NEW_PATH: f64 = 0.025;
/// Covers the wobble of the playhead.
const SLACK: f64 = 0.004;
/// A playhead makes up its distance from where it should be at this pace, which the eye misses for
/// small ones.
const SETTLING: f64 = 0.5;
const SLOWEST_SPEED: f64 = 0.75;
/// Further behind than this, there is no point in showing the frames between.
pub(crate) const FAR_BEHIND: f64 = 1.0;

/// The bounds of a jitter buffer.
#[derive(Clone, Copy)]
pub(crate) struct JitterBufferSize {
    /// Until the path is known.
    pub(crate) first: Duration,
    /// A longer delay is an outage, which no buffer should try to hide.
    pub(crate) longest: Duration,
}

/// A place in the log that moves at about one frame per period, and never back. Frame N runs as it
/// reaches N.
#[derive(Clone, Copy, Default)]
pub(crate) struct Playhead(pub(crate) Option<f64>);

impl Playhead {
    /// Moves on by the `elapsed` time, a little more or less so as to near `ideal`, and no further
    /// than `limit`.
    pub(crate) fn follow(&mut self, ideal: f64, limit: f64, elapsed: f64, period: f64) -> f64 {
        let step = elapsed / period;
        let next = self.0.map_or(ideal, |place| {
            let behind = ideal - (place + step);
            let share =
                if behind * period > FAR_BEHIND { 1.0 } else { (elapsed / SETTLING).min(1.0) };
            place + (step + behind * share).max(step * SLOWEST_SPEED)
        });
        *self.0.insert(next.min(limit).max(self.0.unwrap_or(f64::MIN)))
    }

    /// How much of the time from `frame` to the next has passed.
    pub(crate) fn fraction(self, frame: FrameNo) -> f32 {
        self.fraction_over(frame, 1)
    }

    /// The same for the time of so many `frames`.
    pub(crate) fn fraction_over(self, from: FrameNo, frames: u32) -> f32 {
        ((self.0.unwrap_or(0.0) - f64::from(from.0)) / f64::from(frames)).clamp(0.0, 1.0) as f32
    }
}

pub(crate) struct Pacer {
    pub(crate) period: f64,
    longest: f64,
    polled_at: f64,
    /// The time between the last two polls.
    pub(crate) elapsed: f64,
    /// Set during a pause. Until the next frame comes, the time says nothing of the server's clock.
    pub(crate) is_stopped: bool,
    held: FrameNo,
    latenesses: VecDeque<f64>,
    best: Option<f64>,
    delays: VecDeque<f64>,
    pub(crate) margin: f64,
    pub(crate) playhead: Playhead,
    waited_for: FrameNo,
    pub(crate) waits: u32,
}

fn remember(window: &mut VecDeque<f64>, most: usize, value: f64) {
    if window.len() == most {
        window.pop_front();
    }
    window.push_back(value);
}

impl Pacer {
    pub(crate) fn new(buffer: JitterBufferSize) -> Self {
        let first = buffer.first.min(buffer.longest).as_secs_f64();
        Self {
            period: 1.0,
            longest: buffer.longest.as_secs_f64(),
            polled_at: 0.0,
            elapsed: 0.0,
            is_stopped: false,
            held: FrameNo::START,
            latenesses: VecDeque::new(),
            best: None,
            delays: [first; 2].into(),
            margin: first,
            playhead: Playhead::default(),
            waited_for: FrameNo::START,
            waits: 0,
        }
    }

    /// The frames up to `held` are due at once, and the next will come by another clock.
    pub(crate) fn reset(&mut self, held: FrameNo) {
        self.latenesses.clear();
        (self.held, self.waited_for, self.best) = (held, held, None);
        self.playhead = Playhead(Some(held.0.into()));
    }

    /// Called once per poll. Frames up to `history` were old when they were sent, so their delay
    /// means nothing. `is_clock_running` says whether more are expected.
    pub(crate) fn advance(
        &mut self,
        now: Time,
        held: FrameNo,
        history: FrameNo,
        is_clock_running: bool,
    ) {
        let now = now.0.as_secs_f64();
        if held > self.held {
            self.note_arrival(now, held, self.held >= history);
        }
        (self.elapsed, self.polled_at, self.held) = (now - self.polled_at, now, held);
        let Some(newest) = self.newest_by_clock() else { return };
        let (ideal, limit) = (newest - self.margin / self.period, f64::from(held.next().0));
        let place = self.playhead.follow(ideal, limit, self.elapsed, self.period);
        if self.longest == 0.0 {
            self.playhead.0 = Some(place.max(held.0.into()));
        } else if place >= limit && is_clock_running && held >= history && self.waited_for <= held {
            self.waited_for = held.next();
            self.waits += 1;
        }
    }

    fn note_arrival(&mut self, now: f64, held: FrameNo, is_live: bool) {
        let lateness = |at: f64, frame: FrameNo| at - f64::from(frame.0) * self.period;
        // The oldest of them is the latest. All that is known is that the last poll did not have
        // it.
        let (newest, oldest) = (lateness(now, held), lateness(self.polled_at, self.held.next()));
        if let Some(best) = self.best {
            if self.is_stopped || newest - best > self.longest {
                self.latenesses.clear();
            } else if is_live && oldest - best <= self.longest {
                remember(&mut self.delays, DELAYS_KEPT, oldest - best);
            }
        }
        self.is_stopped = false;
        remember(&mut self.latenesses, BEST_OF, newest);
        let best = self.latenesses.iter().copied().fold(newest, f64::min);
        let rise = best - self.best.replace(best).unwrap_or(best);
        if rise > NEW_PATH && self.latenesses.len() == BEST_OF {
            // The frames since the change were not delayed after all.
            let since = self.delays.iter_mut().rev().take(BEST_OF);
            since.for_each(|delay| *delay -= rise);
        }
        self.margin = (second_highest(&self.delays) + SLACK).min(self.longest);
    }

    /// The frame that would be arriving at the last poll, if the path were at its best.
    pub(crate) fn newest_by_clock(&self) -> Option<f64> {
        self.best.map(|best| (self.polled_at - best) / self.period)
    }

    /// The last frame that should have run by now.
    pub(crate) fn due(&self) -> FrameNo {
        FrameNo(self.playhead.0.unwrap_or(0.0) as u32).min(self.held)
    }
}

fn second_highest(values: &VecDeque<f64>) -> f64 {
    let keep_two =
        |[first, second]: [f64; 2], &value: &f64| [first.max(value), second.max(first.min(value))];
    values.iter().fold([0.0; 2], keep_two)[1]
}
