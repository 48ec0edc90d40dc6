//! How a room goes on from another server's log. What the log does not hold starts afresh, such as
//! the time that a seat has been away.

use std::time::Duration;

use tickwarden_link::Time;
use tickwarden_proto::limits::{CONFIRMATION_WAIT, RESUME_WAIT};
use tickwarden_proto::replay::Replay;
use tickwarden_proto::wire::repair::Finder;
use tickwarden_proto::{Entry, FrameNo, Seat, SeatSet, log, wire};

use super::{Phase, Presence, Room};

/// What is still open about the move that brought a room here.
#[derive(Default)]
pub(super) struct IncomingMove {
    /// Nobody is let in before this, lest they play in a room that the center has passed over.
    opens_at: Time,
    pub(super) was_failover: bool,
    /// The seats of a side that asked for a failover and has not come since. It may still be at the
    /// old server, or have given up before the other side asked, so its absence must decide nothing.
    pub(super) stranded: SeatSet,
}

impl Room {
    /// Called on a new room, before any input.
    pub(crate) fn restore(&mut self, now: Time, stored: &Replay, resumption: &wire::Resumption) {
        self.moves.clone_from(&resumption.moves);
        self.restore_log(stored);
        self.restore_evidence(stored);
        let (roster, playing) = (&self.header.roster, self.playing());
        let was_failover = resumption.present_seats.is_none();
        let has_each_side_asked = was_failover && roster.teams_among(playing) <= 2;
        let stranded = if has_each_side_asked { playing } else { SeatSet::EMPTY };
        self.incoming_move =
            IncomingMove { opens_at: now + CONFIRMATION_WAIT, was_failover, stranded };
        self.reported_forfeits = roster.humans - playing;
        let logged = self.seats_where(|seat| seat.logged_present);
        if let Phase::Loading { deadline, awaited, .. } = &mut self.phase {
            if stored.last_frame > FrameNo::START {
                (*deadline, *awaited) =
                    (now + RESUME_WAIT, resumption.present_seats.map_or(logged, SeatSet));
            }
            *deadline = *deadline + CONFIRMATION_WAIT;
        }
    }

    pub(crate) fn admits_players(&self, now: Time) -> bool {
        self.incoming_move.opens_at <= now
    }

    /// The center has given the match to this room.
    pub(super) fn confirm_move(&mut self, now: Time) {
        let saved = self.incoming_move.opens_at - now;
        self.incoming_move.opens_at = self.incoming_move.opens_at.min(now);
        if let Phase::Loading { deadline, .. } = &mut self.phase {
            deadline.0 -= saved;
        }
    }

    fn restore_log(&mut self, stored: &Replay) {
        let mut encoded = Vec::new();
        for (_, frame) in stored.frames() {
            encoded.clear();
            log::put_delimited(&mut encoded, frame);
            self.log.append(&encoded);
        }
        self.recorder.skip(&self.log, stored.chunks);
        for (_, logged) in stored.entries() {
            match logged.entry {
                Entry::Command { seat, bytes } => {
                    self.seats[seat.index()].commands.restore(logged.number, bytes)
                }
                Entry::Disconnected { seat } => self.seats[seat.index()].logged_present = false,
                Entry::Reconnected { seat } => self.seats[seat.index()].logged_present = true,
                Entry::Forfeited { seat, cause } => {
                    let state = &mut self.seats[seat.index()];
                    (state.presence, state.forfeit) = (Presence::Forfeited, Some(cause));
                }
                Entry::End { .. } => self.has_end_event = true,
                _ => {}
            }
        }
        self.shared_space.close(stored.last_frame);
        for seat in &mut self.seats {
            seat.ran = stored.last_frame;
            seat.commands.finish_restoring(stored.last_frame);
        }
    }

    fn restore_evidence(&mut self, stored: &Replay) {
        self.hashes.skip(stored.last_frame);
        for report in stored.hashes.iter().filter(|report| report.frame == FrameNo::START) {
            report.seats.iter().for_each(|seat| self.seats[seat.index()].has_ever_loaded = true);
        }
        for claim in &stored.claims {
            let state = &mut self.seats[claim.seat.index()];
            state.claims_made = state.claims_made.saturating_add(1);
            state.claimed_through = state.claimed_through.max(claim.frame);
            state.claim = Some(claim.clone());
        }
        for repair in &stored.repairs {
            let seat = Seat(repair.seat as u8);
            let state = &mut self.seats[seat.index()];
            state.repairs.restore(*repair);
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
