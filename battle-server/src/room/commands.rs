//! One seat's commands on their way into the log: each once, in order, and within budget.

use std::collections::VecDeque;

use tickwarden_proto::borrowed::Command;
use tickwarden_proto::limits::{
    COMMAND_OVERHEAD_BYTES, FRAME_BUDGET_BYTES, LATE_COMMAND, MAX_BACKLOG_BYTES, MAX_COMMAND_BYTES,
    MAX_REPEATED_REFUSALS, MINUTE_BUDGET_BYTES,
};
use tickwarden_proto::wire::refused::Reason;
use tickwarden_proto::wire::{LinkSample, Refused};
use tickwarden_proto::{FrameNo, Seat, log};

#[derive(Default)]
pub(super) struct CommandQueue {
    next_number: u32,
    waiting: VecDeque<Waiting>,
    /// Theirs, back to back.
    payloads: Vec<u8>,
    /// How much of the minute's budget is used. It comes back a little with each frame.
    spent_bytes: usize,
    /// The frame that the last waiting command will be in, and how much of it is then taken.
    tail: (FrameNo, usize),
    /// Since the last frame. Once one command is over budget, so are the rest until the frame
    /// closes. A flood thus costs one notice per frame.
    refused: Vec<Refused>,
    past_refusals: VecDeque<Refused>,
    /// Late and refused commands since the last sample.
    counts: LinkSample,
}

/// The frame that is being closed.
#[derive(Clone, Copy)]
pub(super) struct FrameClock {
    pub(super) frame: FrameNo,
    pub(super) frame_rate: u32,
    /// Frames per second of real time.
    pub(super) pace: f64,
}

impl FrameClock {
    /// The bytes that this frame earns back. Shares differ by one, so that a minute's add up.
    fn share_of_minute(self) -> usize {
        let frames = 60 * self.frame_rate as usize;
        let earned_by = |frame: usize| MINUTE_BUDGET_BYTES * frame / frames;
        let frame = self.frame.0 as usize % frames;
        earned_by(frame + 1) - earned_by(frame)
    }
}

struct Waiting {
    number: u32,
    frames_held: u32,
    len: usize,
}

fn cost(payload_bytes: usize) -> usize {
    payload_bytes + COMMAND_OVERHEAD_BYTES
}

impl CommandQueue {
    pub(super) fn next_number(&self) -> u32 {
        self.next_number
    }

    /// Another server has logged the commands up to this one.
    pub(super) fn skip(&mut self, number: u32) {
        self.next_number = number.saturating_add(1);
    }

    /// `next_frame` is the one that is being filled, if the seat is playing.
    pub(super) fn offer(&mut self, command: Command<'_>, next_frame: Option<FrameNo>) {
        let number = command.number;
        if number < self.next_number || number == u32::MAX {
            return;
        }
        self.next_number = number + 1;
        let Err(reason) = self.admit(command, next_frame) else { return };
        self.count_refusal(reason);
        let last_admitted = self.waiting.back().map(|command| command.number);
        match self.refused.last_mut() {
            Some(run) if run.reason() == reason && last_admitted < Some(run.last) => {
                run.last = number
            }
            _ => self.refused.push(Refused { reason: reason.into(), first: number, last: number }),
        }
    }

    fn admit(&mut self, command: Command<'_>, next_frame: Option<FrameNo>) -> Result<(), Reason> {
        if self.refused.last().is_some_and(|last| last.reason() == Reason::OverBudget) {
            return Err(Reason::OverBudget);
        }
        let (next_frame, cost) =
            (next_frame.ok_or(Reason::NotPlaying)?, cost(command.payload.len()));
        let waiting_bytes = self.payloads.len() + self.waiting.len() * COMMAND_OVERHEAD_BYTES;
        let (frame, taken) = self.tail.max((next_frame, 0));
        let is_full = taken + cost > FRAME_BUDGET_BYTES;
        let tail = if is_full { (frame.next(), cost) } else { (frame, taken + cost) };
        if command.payload.len() > MAX_COMMAND_BYTES {
            return Err(Reason::TooLarge);
        } else if (1..tail.0.0).contains(&command.last_frame) {
            return Err(Reason::Expired);
        } else if waiting_bytes + cost > MAX_BACKLOG_BYTES
            || self.spent_bytes + cost > MINUTE_BUDGET_BYTES
        {
            return Err(Reason::OverBudget);
        }
        self.spent_bytes += cost;
        self.tail = tail;
        let Command { number, payload, frames_held, .. } = command;
        self.waiting.push_back(Waiting { number, frames_held, len: payload.len() });
        self.payloads.extend_from_slice(payload);
        Ok(())
    }

    fn count_refusal(&mut self, reason: Reason) {
        let count = match reason {
            Reason::TooLarge => &mut self.counts.refused_too_large,
            Reason::NotPlaying => &mut self.counts.refused_not_playing,
            Reason::Expired => &mut self.counts.refused_expired,
            Reason::OverBudget | Reason::Unspecified => &mut self.counts.refused_over_budget,
        };
        *count = count.saturating_add(1);
    }

    /// With no delay at all, a command lands in the frame after the newest that its client had.
    fn count_delay(&mut self, command: &Waiting, clock: FrameClock) {
        let missed = (clock.frame.0 - 1).saturating_sub(command.frames_held);
        let delay_ms = (f64::from(missed) * 1000.0 / clock.pace) as u32;
        if u128::from(delay_ms) > LATE_COMMAND.as_millis() {
            self.counts.late_commands += 1;
            self.counts.worst_delay_ms = self.counts.worst_delay_ms.max(delay_ms);
        }
    }

    pub(super) fn take_counts(&mut self) -> LinkSample {
        std::mem::take(&mut self.counts)
    }

    /// Writes as many commands as one frame allows, and gives that frame's share of the minute
    /// back.
    pub(super) fn fill_frame(&mut self, seat: Seat, clock: FrameClock, entries: &mut Vec<u8>) {
        let (mut room, mut taken) = (FRAME_BUDGET_BYTES, 0);
        while let Some(command) = self.waiting.pop_front_if(|command| cost(command.len) <= room) {
            self.count_delay(&command, clock);
            log::put_command(entries, seat, command.number, &self.payloads[taken..][..command.len]);
            (room, taken) = (room - cost(command.len), taken + command.len);
        }
        self.payloads.drain(..taken);
        self.spent_bytes = self.spent_bytes.saturating_sub(clock.share_of_minute());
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

#[test]
fn a_minute_earns_the_whole_budget_back_at_every_frame_rate() {
    for frame_rate in tickwarden_proto::limits::FRAME_RATES {
        let clock = |frame| FrameClock { frame: FrameNo(frame), frame_rate, pace: 1.0 };
        let minute = (7..7 + 60 * frame_rate).map(|frame| clock(frame).share_of_minute());
        assert_eq!(minute.sum::<usize>(), MINUTE_BUDGET_BYTES, "{frame_rate} Hz");
    }
}
