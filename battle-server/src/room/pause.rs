//! A pause stops the frame clock, and the time of those who are away. It draws on a team's budget.

use std::time::Duration;

use tickwarden_link::Time;
use tickwarden_proto::limits::RESUME_COUNTDOWN;
use tickwarden_proto::wire::Declined;
use tickwarden_proto::wire::notice::Kind;
use tickwarden_proto::{Header, Seat, Team, wire};

use super::{Output, Room};

pub(super) struct Pauses {
    present: Option<Pause>,
    /// Per team. A pause is paid for when it ends.
    budgets: Vec<Duration>,
}

#[derive(Clone, Copy)]
struct Pause {
    seat: Seat,
    since: Time,
    until: Time,
}

impl Pauses {
    pub(super) fn new(header: &Header) -> Self {
        let budget = Duration::from_secs(header.rules.pause_budget_s.into());
        Self { present: None, budgets: vec![budget; header.roster.team_count()] }
    }

    pub(super) fn ends_at(&self) -> Option<Time> {
        self.present.map(|pause| pause.until)
    }

    /// The time, which stands still during a pause.
    pub(super) fn clock(&self, now: Time) -> Time {
        self.present.map_or(now, |pause| pause.since)
    }

    pub(super) fn notice(&self, now: Time) -> Kind {
        Kind::Pauses(wire::Pauses {
            seat: self.present.map(|pause| pause.seat.0.into()),
            resumes_in_ms: self.ends_at().map_or(0, |end| (end - now).as_millis() as u32),
            budget_ms: self.budgets.iter().map(|left| left.as_millis() as u32).collect(),
        })
    }
}

impl Room {
    fn team(&self, seat: Seat) -> Team {
        self.header.setup.seats[seat.index()].team
    }

    pub(super) fn pause(
        &mut self,
        now: Time,
        seat: Seat,
        out: &mut Vec<Output>,
    ) -> Result<(), Declined> {
        let budget = self.pauses.budgets[self.team(seat).index()];
        if self.pauses.present.is_some() {
            return Err(Declined::AlreadyPaused);
        } else if budget.is_zero() {
            return Err(Declined::NoPauseLeft);
        } else if !self.leaving().is_empty() || self.ordered_end.is_some() || self.freeze.is_some()
        {
            // The next frame may well be the last, and must not be put off.
            return Err(Declined::NotPlaying);
        }
        self.pauses.present = Some(Pause { seat, since: now, until: now + budget });
        self.broadcast(&self.pauses.notice(now), out);
        Ok(())
    }

    pub(super) fn resume(
        &mut self,
        now: Time,
        seat: Seat,
        out: &mut Vec<Output>,
    ) -> Result<(), Declined> {
        let pause = self.pauses.present.filter(|pause| self.team(pause.seat) == self.team(seat));
        pause.map(|_| self.begin_resume_countdown(now, out)).ok_or(Declined::NotOwnPause)
    }

    /// Begins the countdown of any pause, unless less is left of it anyway.
    pub(super) fn begin_resume_countdown(&mut self, now: Time, out: &mut Vec<Output>) {
        let end = now + RESUME_COUNTDOWN;
        if let Some(pause) = self.pauses.present.as_mut().filter(|pause| end < pause.until) {
            pause.until = end;
            self.broadcast(&self.pauses.notice(now), out);
        }
    }

    pub(super) fn end_pause(&mut self, now: Time, out: &mut Vec<Output>) {
        let Some(Pause { seat, since, .. }) = self.pauses.present.take() else { return };
        let (frame, length_ms) = (self.log.last_frame().0, (now - since).as_millis() as u32);
        let pause = wire::Pause { seat: seat.0.into(), frame, length_ms };
        self.skip_stopped_time(since, now);
        // The commands that have waited are logged first. A killed client cannot send them again.
        let logged_by = self.seats.iter().map(|seat| seat.commands.logged_by().0).max();
        let frames = logged_by.unwrap_or(0).saturating_sub(frame) + 1;
        let backlog = Duration::from_secs_f64(f64::from(frames) / self.pace);
        self.next_handover_at = self.next_handover_at.max(now + backlog);
        self.charge_pause(seat, now - since);
        self.recorder.pauses.push(pause);
        self.broadcast(&self.pauses.notice(now), out);
    }

    pub(super) fn charge_pause(&mut self, seat: Seat, length: Duration) {
        let team = self.team(seat).index();
        self.pauses.budgets[team] = self.pauses.budgets[team].saturating_sub(length);
    }
}
