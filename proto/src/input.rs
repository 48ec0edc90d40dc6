//! How much input a match may have, and the budget that holds each seat to that.
//!
//! The center chooses a match's limits when it creates the match. The room enforces them with a
//! [`Budget`] per seat, and each client keeps a copy of its own to say how much is left.

use crate::limits::{
    BURST_SECONDS, COMMAND_BYTES, COMMAND_OVERHEAD_BYTES, DEFAULT_COMMAND_BYTES,
    DEFAULT_FRAME_BYTES, DEFAULT_INPUT_BYTES_PER_S, LEAST_BURST_BYTES, MAX_BACKEND_BYTES,
    MAX_BURST_BYTES, MAX_COMMAND_WAIT_SECONDS, MAX_IMPORTED_LOG_BYTES, MAX_INPUT_BYTES_PER_S,
    MAX_LOG_BYTES, MAX_MESSAGE_BYTES, MAX_MOVES, MAX_ROOM_INPUT_BYTES_PER_S,
};
use crate::{FrameNo, wire};

/// What the log spends on a frame's length, or on an event that has no body.
const MARK_BYTES: u32 = 3;
/// The room in a frame for one seat's events, and again for the `end` event.
const EVENT_BYTES: u32 = 16;

/// What a command of this length takes from a budget and from a frame.
pub fn cost(payload_bytes: usize) -> u32 {
    u32::try_from(payload_bytes).unwrap_or(u32::MAX).saturating_add(COMMAND_OVERHEAD_BYTES)
}

/// The room for commands in one frame of a match with this many human seats.
pub fn frame_capacity(humans: u32) -> u32 {
    MAX_MESSAGE_BYTES as u32 - EVENT_BYTES * (humans + 1)
}

/// The facts of a match that decide how much input fits.
#[derive(Clone, Copy, Debug)]
pub struct MatchSize {
    /// How many seats can send commands; at least one.
    pub humans: u32,
    /// Frames per second.
    pub frame_rate: u32,
    /// The most frames that it can have; at least one.
    pub max_frames: u32,
}

impl MatchSize {
    /// An offline run's log is a fraction of a room's, so its one seat is sized as one of this many.
    pub const OFFLINE_HUMANS: u32 = (MAX_LOG_BYTES / MAX_IMPORTED_LOG_BYTES) as u32;

    /// The longest that an offline run's log can be, with these limits.
    pub fn longest_offline_log(self, limits: wire::InputLimits) -> usize {
        let seconds = self.max_frames.div_ceil(self.frame_rate) as usize;
        let commands = limits.burst_bytes as usize + limits.bytes_per_s as usize * seconds;
        MAX_IMPORTED_LOG_BYTES.min(commands + (MARK_BYTES * self.max_frames) as usize)
    }

    /// The largest budget per seat that the log, the frames and the clients' links can all carry.
    pub fn largest_bytes_per_s(self) -> u32 {
        // Commands are never split, so a frame may be left half empty.
        let by_frames = self.frame_rate * (frame_capacity(self.humans) / self.humans / 2);
        let by_links = MAX_INPUT_BYTES_PER_S.min(MAX_ROOM_INPUT_BYTES_PER_S / self.humans);
        self.largest_for_the_log().min(by_frames).min(by_links)
    }

    /// A seat may spend a full budget at the start, and then all that it earns.
    fn largest_for_the_log(self) -> u32 {
        let seconds = self.max_frames.div_ceil(self.frame_rate);
        let for_seats = MAX_LOG_BYTES as u32 - MAX_BACKEND_BYTES - MARK_BYTES * self.max_frames;
        let per_seat = for_seats / self.humans;
        let events = MARK_BYTES * (seconds + MAX_MOVES as u32) + 2 * EVENT_BYTES;
        let commands = per_seat - events;
        let with_largest_burst = (commands - MAX_BURST_BYTES) / seconds;
        let largest_command = cost(*COMMAND_BYTES.end() as usize);
        with_largest_burst.max((commands - largest_command) / (seconds + BURST_SECONDS))
    }

    /// The limits of a match that asked for these values, which must be in range.
    pub fn input_limits(
        self,
        bytes_per_s: Option<u32>,
        max_command_bytes: Option<u32>,
    ) -> wire::InputLimits {
        let max_command_bytes = max_command_bytes.unwrap_or(DEFAULT_COMMAND_BYTES);
        let largest_cost = cost(max_command_bytes as usize);
        // Frames grow only for what the match asked for, so the default must fit them as they are.
        let for_the_rate = bytes_per_s.map_or(0, |rate| 2 * rate.div_ceil(self.frame_rate));
        let frame_bytes = DEFAULT_FRAME_BYTES.max(largest_cost).max(for_the_rate);
        let bytes_per_s = bytes_per_s.unwrap_or_else(|| {
            let carried = frame_bytes * self.frame_rate;
            DEFAULT_INPUT_BYTES_PER_S.min(self.largest_bytes_per_s()).min(carried)
        });
        // A seat's commands queue for its frames, which may be left half empty.
        let in_time = MAX_COMMAND_WAIT_SECONDS * self.frame_rate * frame_bytes / 2;
        let largest_burst = in_time.clamp(LEAST_BURST_BYTES, MAX_BURST_BYTES);
        let burst_bytes = (bytes_per_s * BURST_SECONDS).min(largest_burst).max(largest_cost);
        wire::InputLimits { bytes_per_s, burst_bytes, max_command_bytes, frame_bytes }
    }
}

/// One seat's token bucket. It starts full, commands draw on it, and each frame refills it.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// The limits that it follows.
    pub limits: wire::InputLimits,
    /// That of its match.
    pub frame_rate: u32,
    /// How far it is from full.
    spent: u64,
}

impl Budget {
    /// A full one.
    pub fn new(limits: wire::InputLimits, frame_rate: u32) -> Self {
        Self { limits, frame_rate, spent: 0 }
    }

    /// How many bytes the seat may spend now.
    pub fn left(&self) -> u32 {
        u64::from(self.limits.burst_bytes).saturating_sub(self.spent) as u32
    }

    /// How far it is from full.
    pub fn spent(&self) -> u32 {
        self.spent.try_into().unwrap_or(u32::MAX)
    }

    /// Takes another copy's word for that.
    pub fn set_spent(&mut self, bytes: u32) {
        self.spent = bytes.into();
    }

    /// Takes this many bytes, even if fewer are left.
    pub fn spend(&mut self, bytes: u32) {
        self.spent += u64::from(bytes);
    }

    /// Gives back what the last command took.
    pub fn refund(&mut self, bytes: u32) {
        self.spent = self.spent.saturating_sub(bytes.into());
    }

    /// Adds what this frame earns. Shares differ by a byte, so that a second's add up exactly.
    pub fn refill(&mut self, frame: FrameNo) {
        let share = self.earned_by(frame.0) - self.earned_by(frame.0.saturating_sub(1));
        self.spent = self.spent.saturating_sub(share);
    }

    /// Credits all that the frames through this one have earned, at once. A room that has moved
    /// calls this after spending what its log holds, so that no move lets a log outgrow its limit.
    pub fn refill_through(&mut self, frame: FrameNo) {
        self.spent = self.spent.saturating_sub(self.earned_by(frame.0));
    }

    fn earned_by(&self, frame: u32) -> u64 {
        u64::from(self.limits.bytes_per_s) * u64::from(frame) / u64::from(self.frame_rate)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::{FRAME_RATES, MAX_MATCH_SECONDS, MAX_SEATS};

    fn size(humans: u32, frame_rate: u32, seconds: u32) -> MatchSize {
        MatchSize { humans, frame_rate, max_frames: seconds * frame_rate }
    }

    fn all_sizes() -> impl Iterator<Item = MatchSize> {
        let lengths = [1, 59, 600, 3600, MAX_MATCH_SECONDS];
        (1..=MAX_SEATS as u32).flat_map(move |humans| {
            FRAME_RATES.flat_map(move |rate| lengths.map(|seconds| size(humans, rate, seconds)))
        })
    }

    #[test]
    fn the_default_is_the_most_that_fits_up_to_8_kib_a_second() {
        let default = |size: MatchSize| size.input_limits(None, None).bytes_per_s;
        assert_eq!(default(size(4, 15, 3600)), 8192);
        assert_eq!(default(size(10, 60, 3600)), 4449);
        assert_eq!(default(size(32, 120, MAX_MATCH_SECONDS)), 455);
        assert_eq!(default(size(2, 2, 3600)), 2048, "no more than its frames carry");
    }

    #[test]
    fn a_match_that_asks_for_nothing_keeps_the_sizes_of_release_0_1_and_loses_no_budget() {
        for size in all_sizes() {
            let limits = size.input_limits(None, None);
            assert_eq!((limits.max_command_bytes, limits.frame_bytes), (1000, 1024));
            assert!(limits.bytes_per_s * 60 >= 24 * 1024 && limits.burst_bytes >= 24 * 1024);
        }
    }

    #[test]
    fn the_largest_budget_fits_the_log_and_the_frames() {
        for size in all_sizes() {
            let limits = size.input_limits(Some(size.largest_bytes_per_s()), Some(8192));
            let seconds = size.max_frames / size.frame_rate;
            let per_seat = (limits.bytes_per_s + MARK_BYTES) * seconds + limits.burst_bytes;
            let log = per_seat * size.humans + MARK_BYTES * size.max_frames;
            assert!((log + MAX_BACKEND_BYTES) as usize <= MAX_LOG_BYTES, "{size:?}");
            let others = DEFAULT_FRAME_BYTES * (size.humans - 1);
            assert!(limits.frame_bytes + others <= frame_capacity(size.humans), "{size:?}");
        }
    }

    #[test]
    fn a_full_budget_of_commands_that_each_take_a_frame_lands_within_the_longest_wait() {
        for size in all_sizes().filter(|size| size.frame_rate >= 10) {
            for rate in [None, Some(size.largest_bytes_per_s())] {
                let limits = size.input_limits(rate, None);
                let frames = limits.burst_bytes / (limits.frame_bytes / 2 + 1);
                assert!(frames <= MAX_COMMAND_WAIT_SECONDS * size.frame_rate, "{size:?}");
                assert!(limits.burst_bytes >= 2 * limits.bytes_per_s, "{size:?}");
            }
        }
    }

    #[test]
    fn a_second_earns_exactly_its_rate_at_every_frame_rate() {
        for frame_rate in FRAME_RATES {
            let limits = size(2, frame_rate, 60).input_limits(Some(1001), None);
            let mut budget = Budget::new(limits, frame_rate);
            budget.spend(limits.burst_bytes);
            (7..7 + frame_rate).for_each(|frame| budget.refill(FrameNo(frame)));
            assert_eq!(budget.left(), 1001, "{frame_rate} Hz");
        }
    }
}
