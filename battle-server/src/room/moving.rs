//! How a room leaves for another server. It stops its clock until it hears where it went, and plays
//! on if that takes too long. That is safe: the center takes frames from one epoch only.

use tickwarden_link::Time;
use tickwarden_proto::limits::{HANDOVER_RETRY, LONGEST_FREEZE, MAX_MOVES, ROOM_LINGER};
use tickwarden_proto::wire::dismissed::Reason;
use tickwarden_proto::{Seat, wire};

use super::{Output, Phase, Room, SeatState};

#[derive(Clone, Copy)]
pub(super) struct Freeze {
    since: Time,
    /// Nothing if the server is stopping.
    pub(super) until: Option<Time>,
}

impl Room {
    /// Stops the clock, if this is a good time to leave. The caller fills in the room's id.
    pub(crate) fn begin_handover(
        &mut self,
        now: Time,
        out: &mut Vec<Output>,
    ) -> Option<wire::Leaver> {
        self.advance(now, out);
        let expected = match self.phase {
            Phase::Loading { awaited, .. } => awaited,
            Phase::Running { .. } => self.present(),
            _ => return None,
        };
        // Another server would end a pause, with its players away from their screens.
        let may_leave = self.admits_players(now)
            && self.tails.is_none()
            && self.pauses.ends_at().is_none()
            && self.freeze.is_none()
            && self.next_handover_at <= now
            && self.moves.len() < MAX_MOVES;
        may_leave.then(|| {
            self.stop_clock(now, Some(now + LONGEST_FREEZE));
            wire::Leaver {
                match_id: self.match_id().into(),
                room_id: Vec::new(),
                epoch: self.epoch().0,
                last_frame: self.log.last_frame().0,
                present_seats: expected.0,
            }
        })
    }

    /// The server is stopping. The log stays open, for another server to go on with.
    pub(super) fn halt(&mut self, now: Time, out: &mut Vec<Output>) {
        if let Phase::Ending { cause, .. } = self.phase {
            self.close(now, cause, out);
        } else if self.is_open() {
            self.end_pause(now, out);
            self.stop_clock(now, None);
        }
    }

    fn stop_clock(&mut self, since: Time, until: Option<Time>) {
        self.freeze = Some(Freeze { since, until });
        self.hashes.flush(&mut self.recorder.hashes);
        if let Phase::Running { .. } = self.phase {
            self.sample();
        }
    }

    pub(super) fn cancel_handover(&mut self, now: Time) {
        let Some(Freeze { since, .. }) = self.freeze.take() else { return };
        self.next_handover_at = now + HANDOVER_RETRY;
        self.skip_stopped_time(since, now);
    }

    /// The match has gone on elsewhere. Without a `route`, its clients must ask the center.
    pub(super) fn mark_moved(
        &mut self,
        now: Time,
        route: Option<wire::Route>,
        out: &mut Vec<Output>,
    ) {
        if !matches!(self.phase, Phase::Moved { .. }) {
            self.recorder.abandon();
            (self.phase, self.freeze) = (Phase::Moved { leave_at: now + ROOM_LINGER }, None);
            (self.route, self.tails, self.recall) = (route, None, None);
            let connected = self.seats_where(SeatState::is_connected);
            connected.iter().for_each(|seat| self.redirect(seat, out));
        }
    }

    pub(super) fn redirect(&self, seat: Seat, out: &mut Vec<Output>) {
        let (reason, detail) = (Reason::Moved.into(), "the match has moved".into());
        out.push(Output::Dismiss(
            seat,
            wire::Dismissed { reason, detail, route: self.route.clone() },
        ));
    }
}
