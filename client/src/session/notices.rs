//! What the client does with all that the server sends.

use std::time::Duration;

use tickwarden_link::{Lane, REJECTION, Time};
use tickwarden_proto::limits::{MAX_SEATS, RECONNECT_TIMEOUT};
use tickwarden_proto::wire::closing::Cause;
use tickwarden_proto::wire::dismissed::Reason;
use tickwarden_proto::wire::notice::Kind;
use tickwarden_proto::{Message, SeatSet, input, is_chat, log, wire};
use tickwarden_sim_core::{Entry, FrameNo, Seat, Simulation};

use super::server_link::Phase;
use super::{Route, Session};
use crate::view_buffer::ViewBuffer;
use crate::{Audience, Chat, DeclineReason, Error, Event, Lag};

/// Events kept for a game that does not ask for them. The oldest make way.
const MAX_EVENTS: usize = 256;

fn millis(ms: u32) -> Duration {
    Duration::from_millis(ms.into())
}

impl<S: Simulation> Session<S> {
    /// Takes a packet, which is overwritten. One that is not authentic changes nothing.
    pub fn receive(&mut self, now: Time, route: Route, packet: &mut [u8]) -> Result<(), Error> {
        if route == Route::Tcp && packet == REJECTION && self.link.phase().is_none() {
            return self.take_rejection();
        }
        self.link.receive(now, route, packet)?;
        while let Some(bytes) = self.link.next_message(Lane::Control)? {
            if let Some(notice) = wire::Notice::decode(bytes).map_err(Error::protocol)?.kind {
                self.take_notice(now, notice)?;
            }
        }
        if self.is_streamed() {
            self.take_views()?
        } else {
            self.take_frames()?
        }
        if self.link.phase() == Some(Phase::Started) {
            self.commands.forget_unanswered(self.playback.held());
        }
        while let Some(refusal) = self.commands.next_orphaned() {
            self.push_event(Event::Refused(refusal));
        }
        Ok(())
    }

    fn take_frames(&mut self) -> Result<(), Error> {
        while let Some(frame) = self.link.next_message(Lane::Play)? {
            let (landed, period, mut spent) =
                (self.playback.held().next(), self.playback.pacer.period, 0);
            for logged in log::entries(frame, self.playback.seats()) {
                let logged = logged.map_err(Error::protocol)?;
                if let Entry::Command { seat, bytes } = logged.entry
                    && seat == self.ticket.seat
                {
                    for aim in self.commands.aims_through(logged.number) {
                        self.input.note_landing(aim, landed, period);
                    }
                    self.commands.confirm(logged.number);
                    spent += input::cost(bytes.len());
                }
            }
            self.playback.log.push(frame)?;
            self.commands.account_for(landed, spent);
        }
        self.tail.take_tags(self.link.tags(), self.location.played, self.playback.held());
        Ok(())
    }

    fn take_views(&mut self) -> Result<(), Error> {
        while let Some(message) = self.link.next_message(Lane::Play)?
            && let Some(views) = &mut self.playback.views
        {
            let Some(view) = views.take(message)? else { continue };
            for (number, frames_ago) in view.commands.into_iter().zip(view.frames_ago) {
                let landed = FrameNo(view.frame.saturating_sub(frames_ago));
                for aim in self.commands.aims_through(number) {
                    self.input.note_landing(aim, landed, self.playback.pacer.period);
                }
                self.commands.confirm_and_keep(number);
            }
            self.commands.set_spent(view.budget_spent);
        }
        Ok(())
    }

    fn take_notice(&mut self, now: Time, notice: Kind) -> Result<(), Error> {
        match notice {
            Kind::Welcome(welcome) => self.take_welcome(&welcome)?,
            Kind::TailWanted(wanted) => self.hand_in_tail(wanted),
            Kind::CheckIn(proof) => self.take_proof(proof),
            Kind::Loading(loading) => self.loading = loading.percent,
            Kind::Started(started) if self.link.phase() == Some(Phase::Loaded) => {
                (self.has_started, self.playback.history) = (true, FrameNo(started.last_frame));
                self.lagging.clear();
                self.link.set_phase(Phase::Started);
                self.commands.note_started(started);
                self.commands.drop_undelivered_inputs();
                self.input.send_again();
                self.commands
                    .unconfirmed
                    .iter()
                    .for_each(|command| self.link.send_command(command));
                self.send_requests();
                self.repeat_surrender();
            }
            Kind::Started(_) => {
                return Err(Error::protocol("the match started before this client loaded"));
            }
            Kind::Repair(_) | Kind::Snapshot(_) if self.is_streamed() => {}
            Kind::Repair(order) => self.take_repair_order(order)?,
            Kind::Snapshot(part) if self.awaits_repair_snapshot() => {
                self.take_repair_snapshot(part)?
            }
            Kind::Snapshot(part) => self.take_catch_up_snapshot(part)?,
            Kind::Refused(refused) => self.take_refusal(refused),
            Kind::Declined(why) => self.push_event(Event::Declined(DeclineReason::from_wire(why))),
            Kind::Answer(answer) => {
                if let (true, Some(why)) =
                    (self.requests.take_answer(answer.number), answer.declined)
                {
                    self.push_event(Event::Declined(DeclineReason::from_wire(why)));
                }
            }
            Kind::Chat(chat) => self.take_chat(chat)?,
            Kind::Pauses(pauses) => {
                let by = pauses.seat.map(|seat| self.seat_named(seat)).transpose()?;
                self.pause = by.map(|by| (by, now + millis(pauses.resumes_in_ms)));
                self.pause_budgets =
                    pauses.budget_ms.into_iter().take(MAX_SEATS).map(millis).collect();
                self.update_reconnect_timeout();
            }
            Kind::Lagging(lagging) => {
                let lags = lagging.seats.iter().take(MAX_SEATS).map(|lag| self.read_lag(lag));
                self.lagging = lags.collect::<Result<_, _>>()?;
            }
            Kind::Closed(closed) => {
                let closing = closed.closing.unwrap_or_default();
                if matches!(closing.cause(), Cause::NotLoaded | Cause::Cancelled) {
                    return Err(Error::Cancelled {
                        missing: SeatSet(closing.missing_seats).iter().collect(),
                    });
                }
                self.closed = Some(closed);
                self.lagging.clear();
            }
            Kind::Dismissed(notice)
                if notice.reason() == Reason::Surrendered && self.has_surrendered =>
            {
                self.is_finished = true;
            }
            Kind::Dismissed(notice) if notice.reason() == Reason::Moved => {
                self.take_moved(now, notice.route)
            }
            Kind::Dismissed(dismissed) => return Err(Error::dismissed(dismissed)),
        }
        Ok(())
    }

    pub(super) fn take_refusal(&mut self, refused: wire::Refused) {
        if self.commands.is_input_refused(refused) {
            self.input.send_again();
        }
        let refusal = self.commands.refuse(refused);
        refusal.into_iter().for_each(|refusal| self.push_event(Event::Refused(refusal)));
    }

    /// A seat's time away stands still in a pause, so the client tries for as long as it could be
    /// held.
    fn update_reconnect_timeout(&mut self) {
        let held_for = self.abandon_after + self.pause_budgets.iter().sum();
        self.link.reconnect_timeout = Some(RECONNECT_TIMEOUT.max(held_for));
    }

    pub(super) fn push_event(&mut self, event: Event) {
        if self.events.len() == MAX_EVENTS {
            self.events.pop_front();
        }
        self.events.push_back(event);
    }

    /// Games index by seat, so one that the match does not have must never reach them.
    fn seat_named(&self, seat: u32) -> Result<Seat, Error> {
        let is_real = (seat as usize) < self.playback.seats();
        is_real.then_some(Seat(seat as u8)).ok_or_else(|| Error::protocol("a notice names no seat"))
    }

    fn take_chat(
        &mut self,
        wire::Chat { seat, text, is_for_team }: wire::Chat,
    ) -> Result<(), Error> {
        let audience = if is_for_team { Audience::Team } else { Audience::All };
        if is_chat(&text) {
            self.push_event(Event::Chat(Chat { seat: self.seat_named(seat)?, audience, text }));
        }
        Ok(())
    }

    fn read_lag(&self, lag: &wire::Lag) -> Result<Lag, Error> {
        let forfeits_in = lag.forfeits_in_s.map(|seconds| Duration::from_secs(seconds.into()));
        Ok(Lag { seat: self.seat_named(lag.seat)?, behind: millis(lag.behind_ms), forfeits_in })
    }

    fn take_welcome(&mut self, welcome: &wire::Welcome) -> Result<(), Error> {
        let setup = welcome.setup.as_ref().filter(|_| self.link.phase() == Some(Phase::Open));
        let setup =
            setup.ok_or_else(|| Error::protocol("the welcome is malformed, or came twice"))?;
        self.enter_epoch(welcome)?;
        self.tail.welcome(self.playback.log.last());
        if self.playback.setup().is_none() {
            let period = Duration::from_micros(welcome.frame_period_us.into());
            self.playback.views = welcome.is_streamed.then(ViewBuffer::new);
            self.playback.begin(setup, Some(period))?;
        }
        self.playback.views.iter_mut().for_each(ViewBuffer::begin_connection);
        (self.hash_every, self.server_inflates) = (welcome.hash_every, welcome.inflates);
        self.hashed_through = FrameNo(welcome.hashed_through);
        self.abandon_after = Duration::from_secs(welcome.abandon_after_s.into());
        self.update_reconnect_timeout();
        self.commands.resume_from(welcome.next_command);
        if let Some(setup) = self.playback.setup() {
            self.commands.set_limits(welcome.input, setup.frame_rate);
        }
        self.requests.welcome(welcome.next_request);
        self.interrupt_upload();
        self.snapshot_catch_up.interrupt();
        self.link.set_phase(Phase::Welcomed);
        self.report_loading();
        self.send_requests();
        Ok(())
    }
}
