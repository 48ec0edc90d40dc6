//! What a client does when its room moves to another server, or may have.

use std::time::Duration;

use tickwarden_http::{MatchState, RouteView};
use tickwarden_link::Time;
use tickwarden_proto::limits::{ASK_INTERVAL, ROOM_LINGER, SILENCE_TIMEOUT};
use tickwarden_proto::{Epoch, log, wire};
use tickwarden_sim_core::{Entry, FrameNo, Simulation};

use super::Session;
use crate::{Error, Event};

/// After this much silence the center is asked a third as often.
const BACK_OFF_AFTER: Duration = Duration::from_secs(15);

#[derive(Default)]
pub(super) struct RoomLocation {
    /// That of the frames in hand.
    played: Epoch,
    /// That of the server which the ticket names, as far as is known.
    routed: Epoch,
    ask_at: Time,
    /// Set when the server has said that it does not have the room.
    is_rejected: bool,
    /// Since when the center has said that play is over.
    over_since: Option<Time>,
}

impl<S: Simulation> Session<S> {
    /// The server that it dials, as `host:port`.
    pub fn server(&self) -> &str {
        &self.ticket.server
    }

    /// Whether to ask the center for a route now. To ask is to say that the server is gone.
    pub fn should_ask_route(&mut self, now: Time) -> bool {
        let (silence, location) = (self.link.stats(now).silence, &mut self.location);
        let is_lost = silence >= SILENCE_TIMEOUT || location.is_rejected;
        let is_due = is_lost && location.ask_at <= now && !self.ticket.centers.is_empty();
        if is_due {
            location.ask_at = now + ASK_INTERVAL * if silence < BACK_OFF_AFTER { 1 } else { 3 };
        }
        is_due
    }

    /// Takes the center's answer; nothing if it does not know the ticket.
    pub fn take_route(&mut self, now: Time, answer: Option<RouteView>) -> Result<(), Error> {
        let is_back = self.link.phase().is_some() && self.link.stats(now).silence < SILENCE_TIMEOUT;
        let Some(RouteView { state, server, epoch }) = answer else {
            return if is_back { Ok(()) } else { Err(Error::UnknownTicket) };
        };
        self.follow(now, wire::Route { server, epoch });
        if is_back || matches!(state, MatchState::Loading | MatchState::Running) {
            return Ok(());
        }
        // A closed room stays for a while, with the last frames and the seats that were missing.
        let since = *self.location.over_since.get_or_insert(now);
        let is_gone = self.location.is_rejected || now - since >= ROOM_LINGER;
        if self.leave_at.is_some() && self.location.played == Epoch(epoch) {
            self.is_finished = true;
        } else if is_gone && state == MatchState::Cancelled {
            return Err(Error::Cancelled { missing: Vec::new() });
        } else if is_gone && self.closed.is_none() {
            return Err(if self.has_started { Error::Interrupted } else { Error::UnknownTicket });
        }
        Ok(())
    }

    fn follow(&mut self, now: Time, route: wire::Route) {
        if Epoch(route.epoch) > self.location.routed {
            (self.location.routed, self.location.is_rejected) = (Epoch(route.epoch), false);
            self.ticket.server = route.server;
            self.link.reset(now);
            // Its wait for the center begins again.
            self.leave_at = None;
        }
    }

    /// The server does not have the room. It may have been restarted, or have yet to hear of a new
    /// ticket, so the center has the last word.
    pub(super) fn take_rejection(&mut self) -> Result<(), Error> {
        self.location.is_rejected = true;
        let needs_room = self.closed.is_none() && self.leave_at.is_none();
        if needs_room && self.ticket.centers.is_empty() {
            Err(Error::UnknownTicket)
        } else {
            Ok(())
        }
    }

    pub(super) fn take_moved(&mut self, now: Time, route: Option<wire::Route>) {
        self.location.is_rejected = true;
        self.link.disconnect(now);
        route.into_iter().for_each(|route| self.follow(now, route));
    }

    /// Takes back whatever this server's log does not have. Called on each welcome.
    pub(super) fn enter_epoch(
        &mut self,
        wire::Welcome { moves, next_command, .. }: &wire::Welcome,
    ) -> Result<(), Error> {
        let (epoch, played) = (Epoch::after(moves), self.location.played);
        if epoch < played {
            return Err(Error::protocol("the server has an earlier epoch than the last one"));
        }
        let routed = self.location.routed.max(epoch);
        self.location = RoomLocation { played: epoch, routed, ..RoomLocation::default() };
        let first_unseen = moves.iter().find(|it| Epoch(it.epoch) > played);
        let Some(&wire::Move { frame, .. }) =
            first_unseen.filter(|_| self.playback.start.is_some())
        else {
            return Ok(());
        };
        let (held, kept) = (self.playback.log.last(), self.playback.log.last().min(FrameNo(frame)));
        self.commands.roll_back(self.own_commands_after(kept), kept, *next_command);
        let state = self.history.go_back_to(FrameNo(frame));
        self.playback.cut(FrameNo(frame), state)?;
        (self.closed, self.leave_at, self.pause, self.repair) = (None, None, None, None);
        self.push_event(Event::Moved { frames_lost: held.0 - kept.0 });
        Ok(())
    }

    fn own_commands_after(&self, frame: FrameNo) -> Vec<wire::Command> {
        let frames = self.playback.log.iter().skip(frame.0 as usize);
        let entries = frames.flat_map(|frame| log::entries(frame, self.playback.seats()).flatten());
        let own = entries.filter_map(|logged| match logged.entry {
            Entry::Command { seat, bytes } if seat == self.ticket.seat => Some(wire::Command {
                number: logged.number,
                payload: bytes.into(),
                ..Default::default()
            }),
            _ => None,
        });
        own.collect()
    }
}
