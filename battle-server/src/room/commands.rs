//! One seat's commands on their way into the log: each once, in order, and within budget.

use std::collections::VecDeque;

use tickwarden_proto::limits::{
    COMMAND_OVERHEAD_BYTES, FRAME_BUDGET_BYTES, MAX_BACKLOG_BYTES, MAX_COMMAND_BYTES,
    MAX_REPEATED_REFUSALS, MINUTE_BUDGET_BYTES,
};
use tickwarden_proto::wire::refused::Reason;
use tickwarden_proto::wire::{Command, Refused};
use tickwarden_proto::{Seat, log};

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
            return;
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
    }

    /// Writes as many commands as one frame allows, and gives that frame's share of the minute
    /// back.
    pub(super) fn fill_frame(&mut self, seat: Seat, frame_rate: u32, entries: &mut Vec<u8>) {
        let mut room = FRAME_BUDGET_BYTES;
        while let Some(command) = self.waiting.pop_front_if(|command| cost(command) <= room) {
            room -= cost(&command);
            self.waiting_bytes -= cost(&command);
            log::put_command(entries, seat, command.number, &command.payload);
        }
        let share = MINUTE_BUDGET_BYTES / (60 * frame_rate as usize);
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
