//! How a room goes on from another server's log. What the log does not hold starts afresh, such as
//! the time that a seat has been away.

use std::time::Duration;

use tickwarden_link::Time;
use tickwarden_proto::limits::{CONFIRMATION_WAIT, RESUME_WAIT};
use tickwarden_proto::replay::Replay;
use tickwarden_proto::wire::repair::Finder;
use tickwarden_proto::{Entry, Epoch, FrameNo, Seat, SeatSet, log, wire};

use super::tails::TailCollection;
use super::{Phase, Presence, Room};

/// The move that brought a room here.
#[derive(Default)]
pub(super) struct IncomingMove {
    /// Nobody is let in before this, lest they play in a room that the center has passed over.
    opens_at: Time,
    /// Set until the center has said that the match is this room's.
    pub(super) is_unconfirmed: bool,
    pub(super) was_failover: bool,
    pub(super) inherited_chunks: u32,
    /// The frame at which the match waits for all of its players: its start, or where it was forked or resumed.
    pub(super) loads_at: FrameNo,
}

impl Room {
    /// Called on a new room, before any input.
    pub(crate) fn restore(&mut self, now: Time, stored: &Replay, resumption: &wire::Resumption) {
        self.moves.clone_from(&resumption.moves);
        // A client looks only at the first move that it has not seen. If the store has gone back, a
        // later one may have gone on from an earlier frame.
        let mut least = u32::MAX;
        for it in self.moves.iter_mut().rev() {
            least = least.min(it.frame);
            it.frame = least;
        }
        self.append_logged(now, None, stored.frames().map(|(_, frame)| frame));
        self.recorder.inherit(stored);
        self.restore_backend_ids(stored);
        self.restore_evidence(stored);
        let opens_at = now + CONFIRMATION_WAIT;
        self.incoming_move = IncomingMove {
            opens_at,
            is_unconfirmed: true,
            was_failover: resumption.present_seats.is_none(),
            inherited_chunks: stored.chunks,
            loads_at: if resumption.awaits_all { stored.last_frame } else { FrameNo::START },
        };
        self.reported_forfeits = self.forfeited();
        let present = resumption.present_seats.map(SeatSet);
        let logged = self.seats_where(|seat| seat.logged_present);
        let (awaits_all, playing) = (self.awaits_all(), self.playing());
        if let Phase::Loading { deadline, awaited, .. } = &mut self.phase {
            *awaited = playing;
            if !awaits_all {
                (*deadline, *awaited) = (now + RESUME_WAIT, present.unwrap_or(logged));
            }
            *deadline = *deadline + CONFIRMATION_WAIT;
        }
        // A seat that the stored log shows as away may have come back since.
        let holders = present.unwrap_or(self.playing()) - SeatSet(resumption.old_client_seats);
        if self.log.tags.is_some() && !holders.is_empty() && !self.is_streamed() {
            let before = self.moves.iter().rfind(|it| it.frame < stored.last_frame.0);
            let least_epoch = Epoch(before.map_or(0, |it| it.epoch));
            self.tails = Some(TailCollection::new(opens_at, holders, least_epoch).into());
        }
    }

    pub(crate) fn admits_players(&self, now: Time) -> bool {
        self.incoming_move.opens_at <= now
    }

    pub(crate) fn is_confirmed(&self) -> bool {
        !self.incoming_move.is_unconfirmed
    }

    /// The center has given the match to this room.
    pub(super) fn confirm_move(&mut self, now: Time) {
        let saved = self.incoming_move.opens_at - now;
        self.incoming_move.opens_at = self.incoming_move.opens_at.min(now);
        self.incoming_move.is_unconfirmed = false;
        if let Phase::Loading { deadline, .. } = &mut self.phase {
            deadline.0 -= saved;
        }
        self.tails.iter_mut().for_each(|tails| tails.closes_at.0 -= saved);
    }

    /// Adds frames that another server has closed, and does what they say. They are tagged if its
    /// `epoch` is given.
    pub(super) fn append_logged<'a>(
        &mut self,
        now: Time,
        epoch: Option<Epoch>,
        frames: impl Iterator<Item = &'a [u8]>,
    ) {
        self.log.tags.iter_mut().for_each(|tags| tags.epoch = epoch);
        let mut encoded = Vec::new();
        for frame in frames {
            encoded.clear();
            log::put_delimited(&mut encoded, frame);
            self.log.append(&encoded);
            for logged in log::entries(frame, self.seats.len()).flatten() {
                self.restore_entry(now, logged);
            }
        }
        let (own, last_frame) = (self.epoch(), self.log.last_frame());
        self.log.tags.iter_mut().for_each(|tags| tags.epoch = Some(own));
        self.shared_space.close(last_frame);
        for seat in &mut self.seats {
            seat.ran = last_frame;
            seat.commands.finish_restoring(last_frame);
        }
    }

    fn restore_entry(&mut self, now: Time, logged: log::Logged<'_>) {
        match logged.entry {
            Entry::Command { seat, bytes } => {
                self.seats[seat.index()].commands.restore(logged.number, bytes)
            }
            Entry::Disconnected { seat } => self.seats[seat.index()].logged_present = false,
            Entry::Reconnected { seat } => self.seats[seat.index()].logged_present = true,
            Entry::Forfeited { seat, cause } => {
                let state = &mut self.seats[seat.index()];
                state.is_held_in_log = false;
                // Otherwise it has been given to another player since.
                if self.backend.joins_waiting(seat) == 0 {
                    (state.presence, state.forfeit) = (Presence::Forfeited, Some(cause));
                }
            }
            Entry::End { .. } => self.has_end_event = true,
            entry => self.restore_backend_entry(now, entry),
        }
    }

    fn restore_evidence(&mut self, stored: &Replay) {
        self.hashes.skip(stored.last_frame);
        for report in stored.hashes.iter().filter(|report| report.frame == FrameNo::START) {
            report.seats.iter().for_each(|seat| self.seats[seat.index()].has_ever_loaded = true);
        }
        for claim in &stored.claims {
            let state = &mut self.seats[claim.seat.index()];
            if claim.frame < state.since {
                continue;
            }
            state.claims_made = state.claims_made.saturating_add(1);
            state.claimed_through = state.claimed_through.max(claim.frame);
            state.claim = Some(claim.clone());
        }
        for repair in &stored.repairs {
            let seat = Seat(repair.seat as u8);
            let state = &mut self.seats[seat.index()];
            state.repairs.restore(*repair);
            if repair.named_at < state.since.0 {
                state.repairs.hand_over();
                continue;
            }
            state.claim.take_if(|claim| repair.repaired_at > 0 && !repair.is_behind(claim.frame));
            if repair.found_by() == Finder::Majority {
                self.disputes.outvoted |= SeatSet::of(seat);
            }
        }
        for pause in &stored.pauses {
            self.charge_pause(
                Seat(pause.seat as u8),
                Duration::from_millis(pause.length_ms.into()),
            );
        }
        // A question that was open has not come along.
        if stored.splits().next().is_some() {
            self.ask_referee();
        }
    }
}
