//! A battle server with no players, which tells the center what a busy one would.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Result, ensure};
use tickwarden_api::CenterClient;
use tickwarden_proto::limits::{ROOMS_PER_SHARD, SAMPLE_SECONDS};
use tickwarden_proto::wire::closing::Cause;
use tickwarden_proto::{EndCause, Entry, Seat, log, replay, wire};

use crate::bench::FRAME_RATE;
use crate::bench::cluster::SEATS;
use crate::bench::relay::{COMMAND, state_hash};

pub(super) struct StandIn {
    center: CenterClient,
    id: String,
    rooms: Mutex<Vec<Room>>,
}

struct Room {
    match_id: String,
    room_id: Vec<u8>,
    chunks: u32,
}

impl StandIn {
    /// One that the center has heard from.
    pub(super) fn new(center: CenterClient, number: u32) -> Result<Self> {
        let this = Self { center, id: format!("stand-in-{number}"), rooms: Mutex::default() };
        this.send_batch(|_| false).map(|_| this)
    }

    fn rooms(&self) -> MutexGuard<'_, Vec<Room>> {
        self.rooms.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes every room that it is offered. A room plays once the center has heard the answer.
    pub(super) fn take_offers(&self, is_done: &AtomicBool) -> Result<()> {
        let mut poll = wire::OfferPoll { server_id: self.id.clone(), ..Default::default() };
        while !is_done.load(Ordering::Relaxed) {
            let offers = self.center.poll_offers(&poll)?.offers;
            let answer = |offer: wire::Offer| wire::OfferAnswer {
                match_id: offer.header.unwrap_or_default().match_id,
                room_id: offer.room_id,
                address: "127.0.0.1:9".into(),
                epoch: 0,
            };
            let heard =
                std::mem::replace(&mut poll.answers, offers.into_iter().map(answer).collect());
            let room =
                |wire::OfferAnswer { match_id, room_id, .. }| Room { match_id, room_id, chunks: 0 };
            self.rooms().extend(heard.into_iter().map(room));
        }
        Ok(())
    }

    /// Sends each room's next second. The rooms for whose place `ends` says so close with it.
    /// Returns how many chunks were stored.
    pub(super) fn send_batch(&self, ends: impl Fn(usize) -> bool) -> Result<usize> {
        let mut reports = Vec::new();
        self.rooms().retain_mut(|room| {
            let is_last = ends(reports.len());
            reports.push(room.report(is_last));
            !is_last
        });
        let batch = wire::Batch {
            server_id: self.id.clone(),
            open_rooms: reports.len() as u32,
            // With some to spare, so that it takes a new room before an old one is gone.
            capacity: 10 * ROOMS_PER_SHARD,
            reports,
            ..Default::default()
        };
        let receipts = self.center.send_batch(&batch)?.receipts;
        let stored = receipts.iter().filter(|&&it| it == wire::Receipt::Stored as i32).count();
        ensure!(stored == batch.reports.len(), "the center refused a room's chunk");
        Ok(stored)
    }

    pub(super) fn room_count(&self) -> usize {
        self.rooms().len()
    }
}

impl Room {
    /// A second in which every seat gives a command on every frame.
    fn report(&mut self, is_last: bool) -> wire::RoomReport {
        let (index, last_frame) = (self.chunks, (self.chunks + 1) * FRAME_RATE);
        self.chunks += 1;
        let (mut frames, mut entries) = (Vec::new(), Vec::new());
        for frame in index * FRAME_RATE + 1..=last_frame {
            entries.clear();
            (0..SEATS as u8)
                .for_each(|seat| log::put_command(&mut entries, Seat(seat), frame, &COMMAND));
            if is_last && frame == last_frame {
                log::put_event(&mut entries, Entry::End { cause: EndCause::TimeUp });
            }
            log::put_delimited(&mut frames, &entries);
        }
        let (frame, hash) = (last_frame, state_hash(last_frame));
        let sample =
            |seat| wire::LinkSample { seat, frame, round_trip_ms: 60, ..Default::default() };
        let sampled = if self.chunks.is_multiple_of(SAMPLE_SECONDS) { SEATS } else { 0 };
        let outcome = Some(wire::Outcome { places: vec![1, 2], summary: String::new() });
        let claim = Some(wire::Claim { frame, hash: hash.into(), outcome });
        let claims = (0..SEATS).map(|seat| wire::SeatClaim { seat, claim: claim.clone() });
        let chunk = wire::Chunk {
            index,
            last_frame,
            frames,
            hashes: vec![wire::HashReport { frame, hash: hash.into(), seats: (1 << SEATS) - 1 }],
            samples: (0..sampled).map(sample).collect(),
            claims: claims.filter(|_| is_last).collect(),
            closing: is_last
                .then(|| wire::Closing { cause: Cause::Agreed.into(), missing_seats: 0 }),
            ..Default::default()
        };
        wire::RoomReport {
            match_id: self.match_id.clone(),
            room_id: self.room_id.clone(),
            chunk: replay::chunk_record(&chunk),
            is_last,
            ..Default::default()
        }
    }
}
