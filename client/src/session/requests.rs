//! All that a player can send.

use std::time::Duration;

use tickwarden_proto::limits::MAX_QUEUED_BYTES;
use tickwarden_proto::wire::Request;
use tickwarden_proto::wire::report::Kind;
use tickwarden_proto::{is_chat, wire};
use tickwarden_sim_core::{FrameNo, Simulation};

use super::Session;
use super::line::Step;
use crate::{Audience, CommandNo, SendError};

impl<S: Simulation> Session<S> {
    fn check_playing(&self) -> Result<(), SendError> {
        let is_over = self.leave_at.is_some() || self.has_surrendered;
        (self.has_started && !is_over).then_some(()).ok_or(SendError::NotPlaying)
    }

    fn check_room(&self) -> Result<(), SendError> {
        (self.line.held() <= MAX_QUEUED_BYTES).then_some(()).ok_or(SendError::Backlog)
    }

    fn report_now(&mut self, needed: Step, report: Kind) -> Result<(), SendError> {
        if self.line.step() < Some(needed) {
            return Err(SendError::NotConnected);
        }
        self.check_room().map(|()| self.line.report(report))
    }

    /// Sends a command, which is refused unless its frame can be back within its `lifetime`.
    pub fn send(
        &mut self,
        payload: &[u8],
        lifetime: Option<Duration>,
    ) -> Result<CommandNo, SendError> {
        self.check_playing().and(self.check_room())?;
        let (held, pacer) = (self.playback.log.last(), &self.playback.pacer);
        // By the clock, so that a command given during an outage has its whole lifetime.
        let by_clock = pacer.newest_by_clock().filter(|_| !pacer.is_stopped).unwrap_or(0.0);
        let newest = by_clock.max(held.max(self.playback.history).0.into());
        let last_frame =
            lifetime.map(|life| FrameNo((newest + life.as_secs_f64() / pacer.period) as u32));
        let command = self.commands.add(payload, held, last_frame)?;
        self.line.send_command(command);
        Ok(CommandNo(command.number))
    }

    /// Says a line of chat.
    pub fn chat(&mut self, audience: Audience, text: &str) -> Result<(), SendError> {
        is_chat(text).then_some(()).ok_or(SendError::BadChat)?;
        let chat =
            wire::Chat { seat: 0, text: text.into(), is_for_team: audience == Audience::Team };
        self.report_now(Step::Welcomed, Kind::Chat(chat))
    }

    /// Asks to pause, or to resume.
    pub fn set_paused(&mut self, is_wanted: bool) -> Result<(), SendError> {
        self.check_playing()?;
        let request = if is_wanted { Request::Pause } else { Request::Resume };
        self.report_now(Step::Started, Kind::Request(request.into()))
    }

    /// Gives the seat up.
    pub fn surrender(&mut self) -> Result<(), SendError> {
        self.check_playing()?;
        self.has_surrendered = true;
        self.repeat_surrender();
        Ok(())
    }

    pub(super) fn repeat_surrender(&mut self) {
        if self.has_surrendered && self.line.step() == Some(Step::Started) {
            self.line.report(Kind::Request(Request::Surrender.into()));
        }
    }
}
