use std::ops::Add;

use serde::{Deserialize, Serialize};
use tickwarden_sim_core::{EntityId, Fx};

/// Units move in steps shorter than a cell, so slow frames are run as several ticks.
const MIN_TICKS_PER_SECOND: u32 = 15;
/// How often a unit looks round for a target.
const TURNS_PER_SECOND: u32 = 4;

/// A time since the match began, or a duration, in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Millis(pub u32);

impl Millis {
    /// One second.
    pub const SECOND: Self = Self(1000);
}

impl Add for Millis {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

/// The game's time. Rules are written in seconds, so a match lasts as long at any frame rate.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Clock {
    pub(crate) frame_rate: u32,
    ticks: u32,
    before: Millis,
    now: Millis,
}

impl Clock {
    pub(crate) fn new(frame_rate: u32) -> Self {
        Self { frame_rate, ticks: 0, before: Millis(0), now: Millis(0) }
    }

    /// The time at the end of the last tick.
    pub fn now(self) -> Millis {
        self.now
    }

    pub(crate) fn ticks_per_frame(self) -> u32 {
        MIN_TICKS_PER_SECOND.div_ceil(self.frame_rate)
    }

    fn ticks_per_second(self) -> u32 {
        self.frame_rate * self.ticks_per_frame()
    }

    pub(crate) fn tick(&mut self) {
        self.ticks = self.ticks.saturating_add(1);
        let now = u64::from(self.ticks) * 1000 / u64::from(self.ticks_per_second());
        (self.before, self.now) = (self.now, Millis(now.try_into().unwrap_or(u32::MAX)));
    }

    /// Whether this tick reached a multiple of `period`.
    pub(crate) fn every(self, period: Millis) -> bool {
        self.now.0 / period.0 != self.before.0 / period.0
    }

    /// This tick's place in a round of so many.
    pub(crate) fn turn_in(self, round: u32) -> u32 {
        self.ticks % round
    }

    /// Tells whose turn it is to look round. Taking turns spreads that cost evenly over the ticks.
    pub(crate) fn turns(self) -> impl Fn(EntityId) -> bool {
        let round = self.ticks_per_second().div_ceil(TURNS_PER_SECOND);
        let turn = self.turn_in(round);
        move |id| id.index() as u32 % round == turn
    }

    /// How far something at this speed goes in a tick.
    pub(crate) fn stride(self, per_second: Fx) -> Fx {
        per_second / self.ticks_per_second().cast_signed()
    }
}
