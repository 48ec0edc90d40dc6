//! A room with no players, which reports what a busy one would.

use std::time::Instant;

use tickwarden_proto::limits::{BATCH_INTERVAL, SAMPLE_SECONDS};
use tickwarden_proto::wire::closing::Cause;
use tickwarden_proto::{replay, wire};

use crate::FRAME_RATE;
use crate::center::game::{self, Ending, Play};
use crate::cluster::SEATS;

pub(super) struct Room {
    match_id: String,
    /// Whether the referee tried the match's setup before it was offered.
    pub(super) was_tried: bool,
    /// Set by an operator's order to end the match.
    pub(super) must_end: bool,
    /// `None` while it waits for its players.
    schedule: Option<Schedule>,
    play: Play,
}

#[derive(Clone, Copy)]
struct Schedule {
    first_chunk_at: Instant,
    last_frame: u32,
}

/// How a match ended, as its players saw it.
#[derive(Clone)]
pub(in crate::center) struct EndedMatch {
    pub(in crate::center) id: String,
    pub(in crate::center) frames: u32,
    pub(in crate::center) hash: [u8; 16],
}

impl Room {
    pub(super) fn open(offer: &wire::Offer) -> Self {
        let match_id = offer.header.as_ref().map(|it| it.match_id.clone()).unwrap_or_default();
        let (play, was_tried) = (Play::new(&match_id), !offer.start_hash.is_empty());
        Self { match_id, was_tried, must_end: false, schedule: None, play }
    }

    pub(super) fn match_id(&self) -> &str {
        &self.match_id
    }

    /// Its players have come, and will play for this many seconds.
    pub(super) fn start(&mut self, now: Instant, seconds: u32) {
        let (first_chunk_at, last_frame) = (now + BATCH_INTERVAL, seconds * FRAME_RATE);
        self.schedule = Some(Schedule { first_chunk_at, last_frame });
    }

    /// The next second of play, once there has been one.
    pub(super) fn report(&mut self, room_id: &[u8], now: Instant) -> Option<wire::RoomReport> {
        let schedule = self.schedule.filter(|it| it.first_chunk_at <= now)?;
        let index = self.play.frame / FRAME_RATE;
        let is_won = self.play.frame + FRAME_RATE >= schedule.last_frame;
        let ending = self.must_end.then_some(Ending::Operator).or(is_won.then_some(Ending::Win));
        let frames = self.play.frames(FRAME_RATE, ending);
        let (frame, hash) = (self.play.frame, self.play.hash());

        let sample =
            |seat| wire::LinkSample { seat, frame, round_trip_ms: 60, ..Default::default() };
        let sampled = if (index + 1).is_multiple_of(SAMPLE_SECONDS) { SEATS } else { 0 };
        let claim = |seat| wire::SeatClaim {
            seat,
            claim: Some(wire::Claim { frame, hash: hash.into(), outcome: Some(game::outcome()) }),
        };
        let claimed = if ending.is_some() { SEATS } else { 0 };
        let cause = ending.map(|ending| match ending {
            Ending::Win => Cause::Agreed,
            Ending::Operator => Cause::Ended,
        });
        let chunk = wire::Chunk {
            index,
            last_frame: frame,
            frames,
            hashes: vec![wire::HashReport { frame, hash: hash.into(), seats: (1 << SEATS) - 1 }],
            samples: (0..sampled).map(sample).collect(),
            claims: (0..claimed).map(claim).collect(),
            closing: cause.map(|cause| wire::Closing { cause: cause.into(), missing_seats: 0 }),
            ..Default::default()
        };
        Some(wire::RoomReport {
            match_id: self.match_id.clone(),
            room_id: room_id.into(),
            chunk: replay::chunk_record(&chunk),
            is_last: ending.is_some(),
            ..Default::default()
        })
    }

    pub(super) fn into_ended(self) -> EndedMatch {
        EndedMatch { id: self.match_id, frames: self.play.frame, hash: self.play.hash() }
    }
}
