//! One seat's commands on their way into the log: each once, in order, and within budget.

use std::collections::VecDeque;

use tickwarden_proto::limits::{
    COMMAND_OVERHEAD_BYTES, FRAME_BUDGET_BYTES, LATE_COMMAND, MAX_BACKLOG_BYTES, MAX_COMMAND_BYTES,
    MAX_REPEATED_REFUSALS, MINUTE_BUDGET_BYTES,
};
use tickwarden_proto::wire::refused::Reason;
use tickwarden_proto::wire::{Command, LinkSample, Refused};
use tickwarden_proto::{FrameNo, Seat, log};

#[derive(Default)]
pub(super) struct CommandQueue {
    next_number: u32,
    waiting: VecDeque<Command>,
    waiting_bytes: usize,
    /// How much of the minute's budget is used. It comes back a little with each frame.
    spent_bytes: usize,
    /// Once one command is refused, so are the rest until the frame closes. A flood thus costs one
    /// notice per frame.
    refused: Option<Refused>,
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

fn cost(command: &Command) -> usize {
    command.payload.len() + COMMAND_OVERHEAD_BYTES
}

impl CommandQueue {
    pub(super) fn next_number(&self) -> u32 {
        self.next_number
    }

    pub(super) fn offer(&mut self, command: Command, is_playing: bool) {
        let number = command.number;
        if number < self.next_number || number == u32::MAX {
            return;
        }
        self.next_number = number + 1;
        let cost = cost(&command);
        let reason = if let Some(refused) = &mut self.refused {
            refused.last = number;
            let reason = refused.reason();
            return self.count_refusal(reason);
        } else if !is_playing {
            Reason::NotPlaying
        } else if command.payload.len() > MAX_COMMAND_BYTES {
            Reason::TooLarge
        } else if self.waiting_bytes + cost > MAX_BACKLOG_BYTES
            || self.spent_bytes + cost > MINUTE_BUDGET_BYTES
        {
            Reason::OverBudget
        } else {
            self.waiting_bytes += cost;
            self.spent_bytes += cost;
            return self.waiting.push_back(command);
        };
        self.refused = Some(Refused { reason: reason.into(), first: number, last: number });
        self.count_refusal(reason);
    }

    fn count_refusal(&mut self, reason: Reason) {
        let count = match reason {
            Reason::TooLarge => &mut self.counts.refused_too_large,
            Reason::NotPlaying => &mut self.counts.refused_not_playing,
            Reason::OverBudget | Reason::Unspecified => &mut self.counts.refused_over_budget,
        };
        *count = count.saturating_add(1);
    }

    /// With no delay at all, a command lands in the frame after the newest that its client had.
    fn count_delay(&mut self, command: &Command, clock: FrameClock) {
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
        let mut room = FRAME_BUDGET_BYTES;
        while let Some(command) = self.waiting.pop_front_if(|command| cost(command) <= room) {
            room -= cost(&command);
            self.waiting_bytes -= cost(&command);
            self.count_delay(&command, clock);
            log::put_command(entries, seat, command.number, &command.payload);
        }
        let share = MINUTE_BUDGET_BYTES / (60 * clock.frame_rate as usize);
        self.spent_bytes = self.spent_bytes.saturating_sub(share);
    }

    pub(super) fn take_refusal(&mut self) -> Option<Refused> {
        let refusal = self.refused.take()?;
        if self.past_refusals.len() == MAX_REPEATED_REFUSALS {
            self.past_refusals.pop_front();
        }
        self.past_refusals.push_back(refusal);
        Some(refusal)
    }

    pub(super) fn past_refusals(&self) -> impl Iterator<Item = Refused> {
        self.past_refusals.iter().copied()
    }
}
