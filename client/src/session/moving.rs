//! What a client does when its room moves to another server, or may have.

use std::time::Duration;

use tickwarden_http::{MatchState, RouteView, RouteWaitCause};
use tickwarden_link::Time;
use tickwarden_proto::limits::{
    ASK_AFTER, ASK_INTERVAL, RECONNECT_TIMEOUT, ROOM_LINGER, STORED_WAIT,
};
use tickwarden_proto::{Epoch, log, wire};
use tickwarden_sim_core::{Entry, FrameNo, Simulation};

use super::Session;
use super::server_link::Phase;
use crate::{Error, Event, Status, WaitCause, Waiting};

/// After this much silence the center is asked a third as often.
const BACK_OFF_AFTER: Duration = Duration::from_secs(15);
/// Of a server's proof that it is alive, which goes into a URL.
const MAX_PROOF_BYTES: usize = 32;
/// How long a client whose ticket has worked goes on after the center has refused it.
const UNKNOWN_TICKET_WAIT: Duration = Duration::from_secs(15);
/// However long a center says that a match may wait.
const LONGEST_WAIT: Duration = Duration::from_secs(24 * 3600);

/// A call to make at one of the ticket's centers. Either kind is answered with the route.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RouteRequest {
    /// The server is lost.
    Ask,
    /// The server cannot reach a center, and has given this proof that it is alive.
    CheckIn(Vec<u8>),
}

#[derive(Default)]
pub(super) struct RoomLocation {
    /// That of the frames in hand.
    pub(super) played: Epoch,
    /// That of the server which the ticket names, as far as is known.
    routed: Epoch,
    ask_at: Time,
    /// Set when the server has said that it does not have the room.
    is_rejected: bool,
    /// Since when the center has said that play is over.
    over_since: Option<Time>,
    /// Since when it has said that it does not know the ticket.
    unknown_since: Option<Time>,
    proof: Option<Vec<u8>>,
    /// When it last heard the server that it has lost, and what it waits for as far as it knows.
    outage: Option<(Time, WaitCause)>,
}

impl<S: Simulation> Session<S> {
    /// The server that it dials, as `host:port`.
    pub fn server(&self) -> &str {
        &self.ticket.server
    }

    /// That server's epoch.
    pub fn epoch(&self) -> u32 {
        self.location.routed.0
    }

    fn is_lost(&self, now: Time) -> bool {
        self.link.stats(now).silence >= ASK_AFTER || self.location.is_rejected
    }

    /// The call to make at the center now, if one is due.
    pub fn next_route_request(&mut self, now: Time) -> Option<RouteRequest> {
        let (silence, is_lost) = (self.link.stats(now).silence, self.is_lost(now));
        let location = &mut self.location;
        if self.ticket.centers.is_empty() {
            return None;
        } else if is_lost && location.ask_at <= now {
            location.ask_at = now + ASK_INTERVAL * if silence < BACK_OFF_AFTER { 1 } else { 3 };
            return Some(RouteRequest::Ask);
        }
        location.proof.take().map(RouteRequest::CheckIn)
    }

    pub(super) fn take_proof(&mut self, proof: Vec<u8>) {
        self.location.proof = Some(proof).filter(|it| (1..=MAX_PROOF_BYTES).contains(&it.len()));
    }

    /// No center has answered that call.
    pub fn take_route_failure(&mut self, now: Time) {
        self.note_cause(now, WaitCause::Center);
        self.stay_for_failover(now);
    }

    /// Its ending may have been lost with the server, and this client is then the one to hand it in.
    fn stay_for_failover(&mut self, now: Time) {
        if self.is_lost(now) {
            self.stay_until((now + STORED_WAIT).min(self.ended_at + RECONNECT_TIMEOUT));
        }
    }

    /// Puts off the leaving of a client that has nothing left to play.
    fn stay_until(&mut self, time: Time) {
        self.leave_at = self.leave_at.map(|at| at.max(time));
    }

    fn note_cause(&mut self, now: Time, cause: WaitCause) {
        self.review_outage(now);
        self.location.outage.iter_mut().for_each(|outage| outage.1 = cause);
    }

    /// An outage lasts until a server has welcomed this client, and is heard.
    pub(super) fn review_outage(&mut self, now: Time) {
        if self.is_lost(now) {
            let since = Time(now.0.saturating_sub(self.link.stats(now).silence));
            self.location.outage.get_or_insert((since, WaitCause::Connection));
        } else if self.link.phase() >= Some(Phase::Welcomed) {
            (self.location.outage, self.location.unknown_since) = (None, None);
        }
    }

    /// What it waits for, while it has no server to play on.
    pub fn waiting(&self, now: Time) -> Option<Waiting> {
        if self.offline.is_some() {
            return self.waiting_to_upload(now);
        }
        let is_collecting = self.tail.is_wanted() && !self.is_lost(now);
        let (since, cause) = self.location.outage.filter(|_| self.status() != Status::Finished)?;
        let gives_up_at = self.link.gives_up_at(now);
        Some(Waiting {
            cause: if is_collecting { WaitCause::OtherPlayers } else { cause },
            elapsed: now - since,
            gives_up_in: self.leave_at.map_or(gives_up_at, |at| at.min(gives_up_at)) - now,
        })
    }

    /// Takes the center's answer; nothing if it does not know the ticket.
    pub fn take_route(&mut self, now: Time, answer: Option<RouteView>) -> Result<(), Error> {
        let is_back = self.link.is_up(now);
        let Some(RouteView { state, server, epoch, waiting }) = answer else {
            // A store that has gone back knows the match again once its server has reminded it.
            let may_be_forgotten = self.playback.setup().is_some() && !self.location.is_rejected;
            let since = *self.location.unknown_since.get_or_insert(now);
            let is_patient = is_back || (may_be_forgotten && now - since < UNKNOWN_TICKET_WAIT);
            return if is_patient { Ok(()) } else { Err(Error::UnknownTicket) };
        };
        self.location.unknown_since = None;
        let cause = match waiting.map(|waiting| waiting.cause) {
            _ if Epoch(epoch) > self.location.played => WaitCause::NewServer,
            None | Some(RouteWaitCause::CutOff) => WaitCause::Connection,
            Some(RouteWaitCause::NewServer) => WaitCause::NewServer,
            Some(RouteWaitCause::FreeServer) => WaitCause::FreeServer,
            Some(RouteWaitCause::OtherPlayers) => WaitCause::OtherPlayers,
        };
        self.note_cause(now, cause);
        self.stay_for_failover(now);
        // A seat that is not there when its room comes back forfeits, even if it has won by then.
        if let Some(waiting) = waiting {
            let left = Duration::from_secs(waiting.gives_up_in_s.into()).min(LONGEST_WAIT);
            if cause != WaitCause::Connection {
                self.link.keep_trying_until(now + left);
            }
            let stay = (now + STORED_WAIT).min(self.ended_at + RECONNECT_TIMEOUT);
            self.stay_until(if cause == WaitCause::Connection { stay } else { now + STORED_WAIT });
        }
        self.follow(now, wire::Route { server, epoch });
        if is_back || matches!(state, MatchState::Loading | MatchState::Running) {
            self.location.over_since = None;
            return Ok(());
        }
        if state == MatchState::Suspended {
            return self.conclude(true);
        }
        // A closed room stays for a while, with the last frames and the seats that were missing.
        let since = *self.location.over_since.get_or_insert(now);
        let is_gone = self.location.is_rejected || now - since >= ROOM_LINGER;
        if self.leave_at.is_some() && self.location.played == Epoch(epoch) {
            return self.conclude(false);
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
            let since = self.location.outage.map_or(now, |(since, _)| since);
            (self.location.outage, self.location.proof) =
                (Some((since, WaitCause::NewServer)), None);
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
        let (held, kept) = (self.playback.held(), self.playback.held().min(FrameNo(frame)));
        let void = match self.is_streamed() {
            true => self.commands.take_kept(*next_command),
            false => self.own_commands_after(kept),
        };
        self.commands.roll_back(void, kept, *next_command);
        let state = self.history.go_back_to(FrameNo(frame));
        self.playback.cut(FrameNo(frame), state)?;
        self.recent_hashes.retain(|&(hashed, _)| hashed.0 <= frame);
        self.owes_hashes = true;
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
