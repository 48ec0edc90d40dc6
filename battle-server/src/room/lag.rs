//! Tells the players who is behind or away. Nothing waits for such a seat.

use std::time::Duration;

use tickwarden_link::Time;
use tickwarden_proto::limits::LAGGING;
use tickwarden_proto::wire::notice::Kind;
use tickwarden_proto::{FrameNo, Seat, wire};

use super::{Output, Room};

const REVIEW_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct LagMonitor {
    /// The first frame from then on brings the next review, so that it wakes nothing of its own.
    pub(super) review_at: Time,
    was_any_lagging: bool,
}

impl Room {
    /// This is the seat's own word. Only the notices and the seat's own time away depend on it.
    pub(super) fn note_ran(&mut self, now: Time, seat: Seat, frame: u32) {
        let state = &mut self.seats[seat.index()];
        state.ran = FrameNo(frame).min(self.log.last_frame());
        if state.away.has_stayed(self.pauses.clock(now)) && !self.behind(seat).1 {
            self.seats[seat.index()].away.forgive();
        }
    }

    /// How far this seat's game is behind, and whether that counts as lagging.
    fn behind(&self, seat: Seat) -> (Duration, bool) {
        let state = &self.seats[seat.index()];
        let frames = self.log.last_frame().0 - state.ran.0;
        let behind = Duration::from_secs_f64(f64::from(frames) / self.pace);
        // The newest frame is still on its way, however long a frame lasts.
        (behind, behind > LAGGING && frames > 2 && state.claim.is_none())
    }

    pub(super) fn review_lag(&mut self, now: Time, out: &mut Vec<Output>) {
        if now < self.lag.review_at {
            return;
        }
        self.lag.review_at = now + REVIEW_INTERVAL;
        let seats: Vec<_> =
            self.playing().iter().filter_map(|seat| self.lag_of(now, seat)).collect();
        let is_any_lagging = !seats.is_empty();
        if std::mem::replace(&mut self.lag.was_any_lagging, is_any_lagging) || is_any_lagging {
            self.broadcast(&Kind::Lagging(wire::Lagging { seats }), out);
        }
    }

    fn lag_of(&self, now: Time, seat: Seat) -> Option<wire::Lag> {
        let (state, (behind, is_behind)) = (&self.seats[seat.index()], self.behind(seat));
        let away_s = state.away.total(self.pauses.clock(now)).as_secs() as u32;
        (is_behind || state.is_absent()).then(|| wire::Lag {
            seat: seat.0.into(),
            behind_ms: behind.as_millis() as u32,
            forfeits_in_s: (state.is_absent())
                .then(|| self.header.rules.abandon_after_s.saturating_sub(away_s)),
        })
    }
}
