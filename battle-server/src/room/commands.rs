//! One seat's commands on their way into the log: each once, in order, and within budget.
//!
//! An input is a command that is aimed at a frame. It waits for that frame, and makes way for a newer one.

use std::collections::VecDeque;

use tickwarden_link::prefetch;
use tickwarden_proto::borrowed::Command;
use tickwarden_proto::input::{Budget, cost};
use tickwarden_proto::limits::{
    COMMAND_OVERHEAD_BYTES, DEFAULT_FRAME_BYTES, LATE_COMMAND, MAX_AIM_SECONDS,
    MAX_REPEATED_REFUSALS,
};
use tickwarden_proto::wire::refused::Reason;
use tickwarden_proto::wire::{LinkSample, Refused};
use tickwarden_proto::{FrameNo, Seat, log};

use super::frame_space::SharedSpace;

/// Buffers that grew past this for a burst are given back once they are empty.
const KEPT_BYTES: usize = 8192;

pub(super) struct CommandQueue {
    next_number: u32,
    waiting: VecDeque<Waiting>,
    /// The payloads of the waiting commands, back to back.
    payloads: Vec<u8>,
    budget: Budget,
    /// The frame that the last waiting command will be in, and how much of it is then taken.
    tail: (FrameNo, u32),
    /// Since the last frame. Once one command is over budget, so are the rest until the frame
    /// closes. A flood thus costs one notice per frame.
    refused: Vec<Refused>,
    past_refusals: VecDeque<Refused>,
    /// Late and refused commands since the last sample.
    counters: LinkSample,
}

/// The frame that is being closed.
#[derive(Clone, Copy)]
pub(super) struct FrameClock {
    pub(super) frame: FrameNo,
    /// Frames per second of real time.
    pub(super) pace: f64,
}

/// A command gets its frame when it is accepted, so it is known at once whether it would expire.
struct Waiting {
    number: u32,
    frame: FrameNo,
    frames_held: u32,
    len: u32,
    is_input: bool,
}

impl CommandQueue {
    pub(super) fn prefetch(&self) {
        prefetch(self.waiting.as_slices().0);
        prefetch(&self.payloads[..]);
    }

    pub(super) fn new(budget: Budget) -> Self {
        let (next_number, waiting, payloads, tail, refused, past_refusals, counters) =
            Default::default();
        Self { next_number, waiting, payloads, budget, tail, refused, past_refusals, counters }
    }

    pub(super) fn next_number(&self) -> u32 {
        self.next_number
    }

    /// The frame by which every command that has been accepted is in the log.
    pub(super) fn logged_by(&self) -> FrameNo {
        self.tail.0
    }

    /// Forgets the commands of a player who has left.
    pub(super) fn drop_waiting(&mut self) {
        (self.waiting, self.payloads, self.refused, self.past_refusals, self.counters) =
            Default::default();
    }

    /// Takes note of a command that another server has logged.
    pub(super) fn restore(&mut self, number: u32, payload: &[u8]) {
        self.next_number = number.saturating_add(1);
        self.budget.spend(cost(payload.len()));
    }

    /// Called after the last [`CommandQueue::restore`], with the last frame of that log.
    pub(super) fn finish_restoring(&mut self, last_frame: FrameNo) {
        self.budget.refill_through(last_frame);
    }

    /// `next_frame` is the one that is being filled, or else why the room takes no command.
    pub(super) fn offer(
        &mut self,
        command: Command<'_>,
        next_frame: Result<FrameNo, Reason>,
        shared: &mut SharedSpace,
    ) {
        let number = command.number;
        let admitted = match number.checked_add(1) {
            _ if number < self.next_number => return,
            // No number could follow it. The seat may go on from its previous one.
            None => Err(Reason::BadNumber),
            Some(next_number) => {
                self.next_number = next_number;
                self.admit(command, next_frame, shared)
            }
        };
        let Err(reason) = admitted else { return };
        self.count_refusal(reason);
        let last_admitted = self.waiting.back().map(|command| command.number);
        match self.refused.last_mut() {
            Some(run) if run.reason() == reason && last_admitted < Some(run.last) => {
                run.last = number
            }
            _ => self.refused.push(Refused { reason: reason.into(), first: number, last: number }),
        }
    }

    fn admit(
        &mut self,
        command: Command<'_>,
        next_frame: Result<FrameNo, Reason>,
        shared: &mut SharedSpace,
    ) -> Result<(), Reason> {
        if self.refused.last().is_some_and(|last| last.reason() == Reason::OverBudget) {
            return Err(Reason::OverBudget);
        }
        let Command { number, payload, frames_held, last_frame, aimed_at } = command;
        let (next_frame, limits, cost) = (next_frame?, self.budget.limits, cost(payload.len()));
        let largest = limits.frame_bytes.min(DEFAULT_FRAME_BYTES + shared.capacity());
        if payload.len() > limits.max_command_bytes as usize || cost > largest {
            return Err(Reason::TooLarge);
        }
        let from_shared = |taken: u32| {
            (taken + cost).saturating_sub(DEFAULT_FRAME_BYTES)
                - taken.saturating_sub(DEFAULT_FRAME_BYTES)
        };
        let furthest = next_frame.0 + MAX_AIM_SECONDS * self.budget.frame_rate;
        let (earliest, is_input) = (FrameNo(aimed_at.clamp(next_frame.0, furthest)), aimed_at > 0);
        if is_input {
            self.drop_input_in(earliest);
        }
        let (mut frame, mut taken) = self.tail.max((earliest, 0));
        while taken + cost > limits.frame_bytes || !shared.has(frame, from_shared(taken)) {
            (frame, taken) = (frame.next(), 0);
        }
        let waiting =
            self.payloads.len() as u32 + self.waiting.len() as u32 * COMMAND_OVERHEAD_BYTES;
        if (1..frame.0).contains(&last_frame) {
            return Err(Reason::Expired);
        } else if cost > self.budget.left() || waiting + cost > limits.burst_bytes {
            return Err(Reason::OverBudget);
        }
        self.budget.spend(cost);
        shared.reserve(frame, from_shared(taken));
        self.tail = (frame, taken + cost);
        let len = payload.len() as u32;
        self.waiting.push_back(Waiting { number, frame, frames_held, len, is_input });
        self.payloads.extend_from_slice(payload);
        Ok(())
    }

    /// Takes back the last command, if it is an input that would land no earlier than `frame`. So the
    /// inputs of a stall, which all arrive late, leave only their newest.
    fn drop_input_in(&mut self, frame: FrameNo) {
        // Space that it has taken from the other seats cannot be given back.
        let is_in_own_space = self.tail.1 <= DEFAULT_FRAME_BYTES;
        let is_stale = |last: &mut Waiting| last.is_input && last.frame >= frame && is_in_own_space;
        if let Some(stale) = self.waiting.pop_back_if(is_stale) {
            let len = stale.len as usize;
            self.payloads.truncate(self.payloads.len() - len);
            self.budget.refund(cost(len));
            self.tail.1 = self.tail.1.saturating_sub(cost(len));
        }
    }

    fn count_refusal(&mut self, reason: Reason) {
        let count = match reason {
            Reason::TooLarge => &mut self.counters.refused_too_large,
            Reason::NotPlaying => &mut self.counters.refused_not_playing,
            Reason::Expired => &mut self.counters.refused_expired,
            Reason::OverBudget | Reason::BadNumber | Reason::Unspecified => {
                &mut self.counters.refused_over_budget
            }
        };
        *count = count.saturating_add(1);
    }

    /// With no delay at all, a command lands in the frame after the newest that its client had.
    fn count_delay(&mut self, command: &Waiting, clock: FrameClock) {
        let missed = (clock.frame.0 - 1).saturating_sub(command.frames_held);
        let delay_ms = (f64::from(missed) * 1000.0 / clock.pace) as u32;
        if u128::from(delay_ms) > LATE_COMMAND.as_millis() {
            self.counters.late_commands += 1;
            self.counters.worst_delay_ms = self.counters.worst_delay_ms.max(delay_ms);
        }
    }

    pub(super) fn take_counts(&mut self) -> LinkSample {
        std::mem::take(&mut self.counters)
    }

    /// Writes the commands that were given this frame, and refills the budget by its share.
    pub(super) fn fill_frame(&mut self, seat: Seat, clock: FrameClock, entries: &mut Vec<u8>) {
        let mut taken = 0;
        while let Some(command) = self.waiting.pop_front_if(|command| command.frame <= clock.frame)
        {
            self.count_delay(&command, clock);
            let payload = &self.payloads[taken..][..command.len as usize];
            log::put_command(entries, seat, command.number, payload);
            taken += payload.len();
        }
        self.payloads.drain(..taken);
        if self.waiting.is_empty() {
            self.payloads.shrink_to(KEPT_BYTES);
            self.waiting.shrink_to(KEPT_BYTES / size_of::<Waiting>());
        }
        self.budget.refill(clock.frame);
    }

    pub(super) fn take_refusals(&mut self) -> Vec<Refused> {
        self.past_refusals.extend(&self.refused);
        self.past_refusals.drain(..self.past_refusals.len().saturating_sub(MAX_REPEATED_REFUSALS));
        std::mem::take(&mut self.refused)
    }

    pub(super) fn past_refusals(&self) -> impl Iterator<Item = Refused> {
        self.past_refusals.iter().copied()
    }
}
