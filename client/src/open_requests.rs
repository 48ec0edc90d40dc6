//! Pauses, resumes and lines of chat, kept until the server answers, so that a lost connection
//! loses none. Their numbers let the server tell a repeat from a new one.

use std::collections::VecDeque;

use tickwarden_proto::limits::MAX_OPEN_REQUESTS;
use tickwarden_proto::wire::Report;
use tickwarden_proto::wire::report::Kind;

use crate::SendError;

#[derive(Default)]
pub(crate) struct OpenRequests {
    /// Oldest first. A report's number is 0 until it is first sent.
    reports: VecDeque<Report>,
    /// How many of those the present connection has been given.
    sent: usize,
    next_number: u32,
    /// A server that states no first number answers nothing, so nothing is kept for it.
    will_be_answered: bool,
}

impl OpenRequests {
    pub(crate) fn add(&mut self, kind: Kind) -> Result<(), SendError> {
        if self.reports.len() == MAX_OPEN_REQUESTS {
            return Err(SendError::Backlog);
        }
        self.reports.push_back(Report { kind: Some(kind), number: 0 });
        Ok(())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.reports.is_empty()
    }

    /// A new connection begins, on which all must be sent again.
    pub(crate) fn welcome(&mut self, next_request: u32) {
        (self.sent, self.will_be_answered) = (0, next_request > 0);
        self.next_number = self.next_number.max(next_request);
    }

    /// The next report to send. The server takes only chat until this connection `has_started`.
    pub(crate) fn next_due(&mut self, has_started: bool) -> Option<Report> {
        let report = self.reports.get_mut(self.sent)?;
        if !has_started && !matches!(report.kind, Some(Kind::Chat(_))) {
            return None;
        } else if !self.will_be_answered {
            return self.reports.pop_front();
        } else if report.number == 0 {
            report.number = self.next_number;
            self.next_number = self.next_number.saturating_add(1);
        }
        self.sent += 1;
        Some(report.clone())
    }

    /// Returns whether the report with this number was open.
    pub(crate) fn take_answer(&mut self, number: u32) -> bool {
        let place = self.reports.iter().take(self.sent).position(|report| report.number == number);
        self.sent -= usize::from(place.is_some());
        place.and_then(|place| self.reports.remove(place)).is_some()
    }

    /// Forgets all, and returns how many there were.
    pub(crate) fn give_up(&mut self) -> usize {
        std::mem::take(self).reports.len()
    }
}
