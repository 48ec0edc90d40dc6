//! This seat's commands, kept until the log shows them, so that a lost connection loses none.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use tickwarden_proto::limits::{
    COMMAND_OVERHEAD_BYTES, LONGEST_BACKLOG_FRAMES, MAX_COMMAND_BYTES, MAX_QUEUED_BYTES,
    MAX_REPEATED_REFUSALS,
};
use tickwarden_proto::wire::refused::Reason;
use tickwarden_proto::{FrameNo, wire};

use crate::SendError;

/// A command's number among its seat's commands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CommandNo(pub u32);

/// Commands that the server left out of the log.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RefusedCommands {
    /// Which ones.
    pub commands: RangeInclusive<CommandNo>,
    /// Why.
    pub reason: RefusalReason,
}

/// Why the server refused commands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RefusalReason {
    /// The seat sent more than its budget.
    OverBudget,
    /// They arrived when the match was not running.
    NotPlaying,
    /// They could not be logged within their lifetime.
    Expired,
    /// Some other reason, or one that only a server which is gone knew.
    Other,
}

#[derive(Default)]
pub(crate) struct Commands {
    next_number: u32,
    /// The server had every command below this number when it last welcomed this client.
    received_below: u32,
    /// Refusals below this number are old news, or an earlier client's. Unset until the first
    /// command.
    refusals_from: Option<u32>,
    pub(crate) unconfirmed: VecDeque<wire::Command>,
    /// The last runs of commands that the log has gone past, for which no refusal has come yet.
    passed_over: VecDeque<RangeInclusive<u32>>,
    /// Below this number none will come: the server that refused them is gone.
    orphans_below: u32,
}

impl Commands {
    pub(crate) fn add(
        &mut self,
        payload: &[u8],
        held: FrameNo,
        last_frame: Option<FrameNo>,
    ) -> Result<&wire::Command, SendError> {
        if payload.len() > MAX_COMMAND_BYTES {
            return Err(SendError::TooLarge);
        }
        let waiting =
            self.unconfirmed.iter().map(|command| command.payload.len() + COMMAND_OVERHEAD_BYTES);
        if waiting.sum::<usize>() > MAX_QUEUED_BYTES {
            return Err(SendError::Backlog);
        }
        let number = self.next_number;
        self.refusals_from.get_or_insert(number);
        self.next_number = number.checked_add(1).ok_or(SendError::Backlog)?;
        let (frames_held, last_frame) = (held.0, last_frame.map_or(0, |frame| frame.0.max(1)));
        let command = wire::Command { number, payload: payload.into(), frames_held, last_frame };
        Ok(self.unconfirmed.push_back_mut(command))
    }

    /// What the server had already stays pending, so that prediction shows it until the log does.
    pub(crate) fn resume_from(&mut self, number: u32) {
        (self.received_below, self.next_number) = (number, self.next_number.max(number));
    }

    /// The room has moved, and its log has the commands below `next`. Those in `void` were in
    /// frames after `held`, which are lost, so they wait again.
    pub(crate) fn take_back(&mut self, void: Vec<wire::Command>, held: FrameNo, next: u32) {
        void.into_iter().rev().for_each(|command| self.unconfirmed.push_front(command));
        // Their delay is no fault of this seat's link.
        self.unconfirmed.iter_mut().for_each(|command| command.frames_held = held.0);
        self.orphans_below = self.passed_over.back().map_or(next, |run| next.max(run.end() + 1));
        self.refusals_from =
            self.unconfirmed.front().map(|first| first.number).or(self.refusals_from);
    }

    /// The refusal of some commands, if no server will tell of it.
    pub(crate) fn next_orphaned(&mut self) -> Option<RefusedCommands> {
        let run = self.passed_over.pop_front_if(|run| *run.start() < self.orphans_below)?;
        let last = (*run.end()).min(self.orphans_below - 1);
        if last < *run.end() {
            self.passed_over.push_front(last + 1..=*run.end());
        }
        Some(RefusedCommands {
            commands: CommandNo(*run.start())..=CommandNo(last),
            reason: RefusalReason::Other,
        })
    }

    /// What it had, and has not logged in `frames` since, was refused too long ago to be told
    /// again.
    pub(crate) fn forget_unanswered(&mut self, frames: u32) {
        if frames as usize > LONGEST_BACKLOG_FRAMES {
            self.pass_over_below(self.received_below);
        }
    }

    /// The log has this command, from this client or an earlier one.
    pub(crate) fn confirm(&mut self, number: u32) {
        self.pass_over_below(number);
        self.unconfirmed.pop_front_if(|command| command.number == number);
        self.next_number = self.next_number.max(number.saturating_add(1));
    }

    fn pass_over_below(&mut self, end: u32) {
        while let Some(wire::Command { number, .. }) =
            self.unconfirmed.pop_front_if(|it| it.number < end)
        {
            let run = self.passed_over.pop_back_if(|run| run.end() + 1 == number);
            self.passed_over.push_back(run.map_or(number, |run| *run.start())..=number);
        }
        self.passed_over.drain(..self.passed_over.len().saturating_sub(MAX_REPEATED_REFUSALS));
    }

    /// Returns what is news in the notice.
    pub(crate) fn refuse(&mut self, notice: wire::Refused) -> Option<RefusedCommands> {
        let first = self.refusals_from.filter(|&from| from <= notice.last)?.max(notice.first);
        self.refusals_from = Some(notice.last.saturating_add(1));
        self.unconfirmed.retain(|command| !(notice.first..=notice.last).contains(&command.number));
        self.passed_over.retain_mut(|run| {
            *run = notice.last.saturating_add(1).max(*run.start())..=*run.end();
            run.start() <= run.end()
        });
        let reason = match notice.reason() {
            Reason::OverBudget => RefusalReason::OverBudget,
            Reason::NotPlaying => RefusalReason::NotPlaying,
            Reason::Expired => RefusalReason::Expired,
            Reason::TooLarge | Reason::Unspecified => RefusalReason::Other,
        };
        Some(RefusedCommands { commands: CommandNo(first)..=CommandNo(notice.last), reason })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_is_passed_on_once_and_only_for_this_clients_own_commands() {
        let refusal = |number| wire::Refused { first: number, last: number, ..Default::default() };
        let mut commands = Commands::default();
        commands.confirm(4);
        assert_eq!(commands.refuse(refusal(4)), None);
        assert_eq!(commands.add(b"buy", FrameNo::START, None).unwrap().number, 5);
        commands.confirm(6);
        let refused =
            [4, 5, 4, 5].into_iter().filter_map(|number| commands.refuse(refusal(number)));
        let refused: Vec<_> = refused.map(|refusal| refusal.commands).collect();
        assert_eq!(refused, [CommandNo(5)..=CommandNo(5)]);
    }
}
