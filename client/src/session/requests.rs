//! All that a player can send.

use std::time::Duration;

use tickwarden_link::Time;
use tickwarden_proto::limits::MAX_QUEUED_BYTES;
use tickwarden_proto::wire::Request;
use tickwarden_proto::wire::report::Kind;
use tickwarden_proto::{is_chat, wire};
use tickwarden_sim_core::{FrameNo, Simulation};

use super::Session;
use super::server_link::Phase;
use crate::{Audience, Chat, CommandNo, DeclineReason, Event, InputBudget, SendError};

impl<S: Simulation> Session<S> {
    fn check_playing(&self) -> Result<(), SendError> {
        let is_over = self.leave_at.is_some() || self.has_surrendered;
        (self.has_started && !is_over).then_some(()).ok_or(SendError::NotPlaying)
    }

    fn check_backlog(&self) -> Result<(), SendError> {
        (self.link.held() <= MAX_QUEUED_BYTES).then_some(()).ok_or(SendError::Backlog)
    }

    fn request(&mut self, needed: Phase, report: Kind) -> Result<(), SendError> {
        if self.link.phase() < Some(needed) {
            return Err(SendError::NotConnected);
        }
        self.check_backlog().and_then(|()| self.requests.add(report))?;
        self.send_requests();
        Ok(())
    }

    /// Gives the connection the open requests that it has not had, as far as the server takes them.
    pub(super) fn send_requests(&mut self) {
        let has_started = self.link.phase() == Some(Phase::Started);
        while let Some(report) = self.requests.next_due(has_started) {
            self.link.send_report(&report);
        }
    }

    /// How much this seat may send, once a server has said.
    pub fn input_budget(&self) -> Option<InputBudget> {
        self.commands.input_budget()
    }

    /// Whether the server is known to have all that the player has sent.
    pub fn has_delivered_all(&self) -> bool {
        if self.offline.is_some() {
            return !self.has_dropped_input && (self.is_finished || self.leave_at.is_none());
        }
        let is_surrendering = self.has_surrendered && !self.is_finished;
        let has_input = is_surrendering || !self.commands.unconfirmed.is_empty();
        let is_acknowledged = self.link.phase() == Some(Phase::Started) && self.link.held() == 0;
        !self.has_dropped_input && self.requests.is_empty() && (is_acknowledged || !has_input)
    }

    /// Ends the session, with an event for each request that the server has not answered.
    pub fn finish(&mut self) {
        self.has_dropped_input |= !self.is_finished && !self.has_delivered_all();
        self.has_dropped_input |= !self.requests.is_empty();
        self.is_finished = true;
        for _ in 0..self.requests.give_up() {
            self.push_event(Event::Declined(DeclineReason::Unanswered));
        }
    }

    /// Sends a command, which is refused unless its frame can be back within its `lifetime`.
    pub fn send(
        &mut self,
        payload: &[u8],
        lifetime: Option<Duration>,
    ) -> Result<CommandNo, SendError> {
        self.check_playing().and(self.check_backlog())?;
        let (held, pacer) = (self.playback.held(), &self.playback.pacer);
        // By the clock, so that a command given during an outage has its whole lifetime.
        let by_clock = pacer.newest_by_clock().filter(|_| !pacer.is_stopped).unwrap_or(0.0);
        let newest = by_clock.max(held.max(self.playback.history).0.into());
        let last_frame =
            lifetime.map(|life| FrameNo((newest + life.as_secs_f64() / pacer.period) as u32));
        let command = self.commands.add(payload, held, last_frame)?;
        self.link.send_command(command);
        Ok(CommandNo(command.number))
    }

    /// Sets the held input, which [`Session::advance`] sends if it has changed.
    pub fn set_input(&mut self, value: &[u8]) -> Result<(), SendError> {
        self.commands.check_length(value).map(|()| self.input.set(value))
    }

    /// Without a `target`, the input is for the first frame that it can get into.
    pub(super) fn send_input(&mut self, now: Time, target: Option<FrameNo>) {
        // In a pause no frame would confirm any, and they would pile up.
        let can_send = self.link.phase() == Some(Phase::Started)
            && self.pause.is_none()
            && self.check_playing().and(self.check_backlog()).is_ok();
        let held = self.playback.held();
        let aim = target.unwrap_or(held.next());
        if let Some(value) = self.input.due(now).filter(|_| can_send)
            && let Ok(command) = self.commands.add_input(value, held, aim)
        {
            self.link.send_command(command);
            self.input.note_sent(now, aim);
        }
    }

    /// Says a line of chat.
    pub fn chat(&mut self, audience: Audience, text: &str) -> Result<(), SendError> {
        is_chat(text).then_some(()).ok_or(SendError::BadChat)?;
        if self.offline.is_some() {
            self.push_event(Event::Chat(Chat {
                seat: self.ticket.seat,
                audience,
                text: text.into(),
            }));
            return Ok(());
        }
        let chat =
            wire::Chat { seat: 0, text: text.into(), is_for_team: audience == Audience::Team };
        self.request(Phase::Welcomed, Kind::Chat(chat))
    }

    /// Asks to pause, or to resume.
    pub fn set_paused(&mut self, is_wanted: bool) -> Result<(), SendError> {
        self.check_playing()?;
        if self.offline.is_some() {
            self.pause_offline(is_wanted);
            return Ok(());
        }
        let request = if is_wanted { Request::Pause } else { Request::Resume };
        self.request(Phase::Started, Kind::Request(request.into()))
    }

    /// Gives the seat up.
    pub fn surrender(&mut self) -> Result<(), SendError> {
        self.check_playing()?;
        self.has_surrendered = true;
        self.repeat_surrender();
        Ok(())
    }

    pub(super) fn repeat_surrender(&mut self) {
        if self.has_surrendered && self.link.phase() == Some(Phase::Started) {
            self.link.report(Kind::Request(Request::Surrender.into()));
        }
    }
}
