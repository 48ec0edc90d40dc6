//! How a room goes on from another server's log. What the log does not hold starts afresh, such as
//! the time that a seat has been away.

use std::time::Duration;

use tickwarden_link::Time;
use tickwarden_proto::limits::RESUME_WAIT;
use tickwarden_proto::replay::Replay;
use tickwarden_proto::wire::repair::Finder;
use tickwarden_proto::{Entry, FrameNo, Seat, SeatSet, log, wire};

use super::{Phase, Presence, Room};

impl Room {
    /// Called on a new room, before any input.
    pub(crate) fn restore(&mut self, now: Time, stored: &Replay, resumption: &wire::Resumption) {
        self.moves.clone_from(&resumption.moves);
        self.restore_log(stored);
        self.restore_evidence(stored);
        if stored.last_frame > FrameNo::START {
            let logged = self.seats_where(|seat| seat.logged_present);
            let awaited = resumption.present_seats.map_or(logged, SeatSet);
            self.phase =
                Phase::Loading { deadline: now + RESUME_WAIT, broadcast_at: None, awaited };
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
                Entry::Command { seat, .. } => {
                    self.seats[seat.index()].commands.skip(logged.number)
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
        self.seats.iter_mut().for_each(|seat| seat.ran = stored.last_frame);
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
            state.claim.take_if(|claim| repair.done_at > 0 && !repair.is_behind(claim.frame));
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
