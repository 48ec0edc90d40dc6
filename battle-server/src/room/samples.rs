//! Records how each seat's link fares, for the match's report.

use std::time::Duration;

use tickwarden_link::Time;
use tickwarden_proto::limits::SAMPLE_SECONDS;
use tickwarden_proto::{Seat, wire};

use super::Room;

impl Room {
    /// Notes a packet from this seat, with its connection's round-trip time once that is known.
    pub(crate) fn note_packet(&mut self, now: Time, seat: Seat, round_trip: Option<Duration>) {
        let state = &mut self.seats[seat.index()];
        state.away.note_packet(self.pauses.clock(now));
        if let Some(round_trip) = round_trip {
            state.round_trip_ms = round_trip.as_micros().div_ceil(1000).max(1) as u32;
        }
    }

    pub(super) fn sample_if_due(&mut self) {
        let period = SAMPLE_SECONDS * self.header.setup.frame_rate;
        if self.log.last_frame().0.is_multiple_of(period) {
            self.sample();
        }
    }

    pub(super) fn sample(&mut self) {
        for seat in self.header.roster.humans.iter() {
            let state = &mut self.seats[seat.index()];
            let round_trip_ms = std::mem::take(&mut state.round_trip_ms);
            let sample = wire::LinkSample { round_trip_ms, ..state.commands.take_counts() };
            if sample != wire::LinkSample::default() {
                let (seat, frame) = (seat.0.into(), self.log.last_frame().0);
                self.recorder.samples.push(wire::LinkSample { seat, frame, ..sample });
            }
        }
    }
}
