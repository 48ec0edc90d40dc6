//! What a seat would learn of its own commands from the log, which it is not sent.

use std::collections::VecDeque;

use tickwarden_proto::input::{Budget, cost};
use tickwarden_proto::limits::MAX_UNCONFIRMED_COMMANDS;
use tickwarden_proto::{FrameNo, Message, wire};

/// With these two, a message stays within its limit.
const COMMANDS_PER_MESSAGE: usize = 2048;
const CODED_BYTES_PER_MESSAGE: usize = 32 * 1024;

pub(super) struct Ledger {
    /// The newest commands' numbers, which rise, and their frames.
    logged: VecDeque<(u32, FrameNo)>,
    /// The seat's connection has been told of those below this number.
    pub(super) told_below: u32,
    pub(super) budget: Budget,
}

impl Ledger {
    pub(super) fn new(budget: Budget) -> Self {
        Self { logged: VecDeque::new(), told_below: 0, budget }
    }

    pub(super) fn note_command(&mut self, number: u32, frame: FrameNo, payload: &[u8]) {
        if self.logged.len() == MAX_UNCONFIRMED_COMMANDS {
            self.logged.pop_front();
        }
        self.logged.push_back((number, frame));
        self.budget.spend(cost(payload.len()));
    }

    /// A view as messages, each behind its length, with the commands that have been logged since the last.
    pub(super) fn messages(
        &mut self,
        frame: FrameNo,
        coded: &[u8],
        outcome: Option<&wire::Outcome>,
    ) -> Vec<u8> {
        let first = self.logged.partition_point(|&(number, _)| number < self.told_below);
        self.told_below = self.logged.back().map_or(0, |last| last.0 + 1).max(self.told_below);
        let (mut untold, mut parts) =
            (self.logged.range(first..), coded.chunks(CODED_BYTES_PER_MESSAGE));
        let mut messages = Vec::new();
        loop {
            let some = untold.by_ref().take(COMMANDS_PER_MESSAGE);
            let (commands, frames_ago) = some.map(|&(number, at)| (number, frame.0 - at.0)).unzip();
            let coded = parts.next().unwrap_or_default().into();
            let has_more = untold.len() + parts.len() > 0;
            let mut view =
                wire::View { coded, commands, frames_ago, has_more, ..Default::default() };
            if !has_more {
                (view.frame, view.budget_spent) = (frame.0, self.budget.spent());
                view.outcome = outcome.cloned();
            }
            view.encode_length_delimited(&mut messages).expect("a Vec grows as needed");
            if !has_more {
                return messages;
            }
        }
    }
}
