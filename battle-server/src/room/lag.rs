//! Tells the players who is behind or away. Nothing waits for such a seat.

use std::time::Duration;

use tickwarden_link::Time;
use tickwarden_proto::limits::LAGGING;
use tickwarden_proto::wire::notice::Kind;
use tickwarden_proto::{FrameNo, Seat, wire};

use super::{Output, Room};

const REVIEW_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct LagWatch {
    /// The first frame from then on brings the next review, so that it wakes nothing of its own.
    pub(super) review_at: Time,
    was_any_lagging: bool,
}

impl Room {
    /// This is the seat's own word, and nothing but the notices depends on it.
    pub(super) fn note_ran(&mut self, seat: Seat, frame: u32) {
        self.seats[seat.index()].ran = FrameNo(frame).min(self.log.last_frame());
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
        let state = &self.seats[seat.index()];
        let frames = self.log.last_frame().0 - state.ran.0;
        let behind = Duration::from_secs_f64(f64::from(frames) / self.pace);
        // The newest frame is still on its way, however long a frame lasts.
        let is_behind = behind > LAGGING && frames > 2 && state.claim.is_none();
        let away_s = (self.pauses.clock(now) - state.absent_since).as_secs() as u32;
        (is_behind || state.is_absent()).then(|| wire::Lag {
            seat: seat.0.into(),
            behind_ms: behind.as_millis() as u32,
            forfeits_in_s: (state.is_absent())
                .then(|| self.header.rules.abandon_after_s.saturating_sub(away_s)),
        })
    }
}
