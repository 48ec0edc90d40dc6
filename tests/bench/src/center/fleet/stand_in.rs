//! One battle server as a center sees it: a poll for offers, and a batch every second.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use tickwarden_api::{CenterClient, ClientError};
use tickwarden_proto::limits::{BATCH_INTERVAL, BATCH_TARGET_BYTES};
use tickwarden_proto::wire::{self, Receipt};

use super::room::Room;
use super::{Delivery, Shared, lock};

/// As in a real battle server.
const RETRY: Duration = Duration::from_millis(250);

pub(super) struct StandIn {
    center: CenterClient,
    id: String,
    /// What its rooms' tickets name. It is a name that cannot resolve, and nobody dials it.
    pub(super) address: String,
    capacity: u32,
    started: Instant,
    /// By room id.
    pub(super) rooms: Mutex<BTreeMap<Vec<u8>, Room>>,
    fleet: Arc<Shared>,
}

impl StandIn {
    pub(super) fn new(
        center: CenterClient,
        number: u32,
        capacity: u32,
        fleet: Arc<Shared>,
    ) -> Self {
        let id = format!("stand-in-{number}");
        let (address, started) = (format!("{id}.invalid:9"), Instant::now());
        Self { center, id, address, capacity, started, rooms: Mutex::default(), fleet }
    }

    fn is_stopped(&self) -> bool {
        self.fleet.is_stopped.load(Ordering::Relaxed)
    }

    /// Repeats a call while the center is slow or unavailable, as a real server does.
    fn retrying<T>(&self, call: impl Fn() -> Result<T, ClientError>) -> Result<T> {
        loop {
            match call() {
                Err(error) if error.is_temporary() && !self.is_stopped() => {
                    self.fleet.failed_calls.fetch_add(1, Ordering::Relaxed);
                    thread::sleep(RETRY);
                }
                answer => return answer.with_context(|| format!("{} was refused", self.id)),
            }
        }
    }

    /// Takes offers, rulings and orders, and answers each with the next poll.
    pub(super) fn poll_until_stopped(&self) -> Result<()> {
        let mut poll = wire::OfferPoll { server_id: self.id.clone(), ..Default::default() };
        while !self.is_stopped() {
            let reply = self.retrying(|| self.center.poll_offers(&poll))?;
            poll.answers = reply.offers.into_iter().map(|offer| self.answer(offer)).collect();
            // Its rooms have no disputes, so a ruling changes nothing in them.
            let hear = |it: wire::Ruling| wire::Heard {
                match_id: it.match_id,
                number: it.question,
                is_missing: false,
            };
            poll.rulings_heard = reply.rulings.into_iter().map(hear).collect();
            poll.orders_heard = reply.orders.into_iter().map(|orders| self.obey(orders)).collect();
        }
        Ok(())
    }

    fn answer(&self, offer: wire::Offer) -> wire::OfferAnswer {
        let (room, mut rooms) = (Room::open(&offer), lock(&self.rooms));
        let match_id = room.match_id().into();
        let epoch = offer.resumption.map_or(0, |resumption| resumption.moves.len() as u32);
        // Only a drain or a lost server moves a room, and a stand-in cannot resume another's log.
        let takes = epoch == 0
            && (rooms.len() < self.capacity as usize || rooms.contains_key(&offer.room_id));
        if takes {
            rooms.entry(offer.room_id.clone()).or_insert(room);
        }
        let address = if takes { self.address.clone() } else { String::new() };
        wire::OfferAnswer { match_id, room_id: offer.room_id, address, epoch }
    }

    fn obey(&self, orders: wire::Orders) -> wire::Heard {
        let mut rooms = lock(&self.rooms);
        if orders.is_cancelled {
            rooms.remove(&orders.room_id);
        } else if let Some(room) = rooms.get_mut(&orders.room_id) {
            room.must_end |= orders.is_ended;
        }
        wire::Heard { match_id: orders.match_id, number: orders.serial, is_missing: false }
    }

    /// Sends each room's chunk once a second, from `due` on. Time that a slow center loses is never
    /// made up, so it shows as chunks that were not stored.
    pub(super) fn report_until_stopped(&self, mut due: Instant) -> Result<()> {
        loop {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            if self.is_stopped() {
                return Ok(());
            }
            let reports: Vec<_> =
                lock(&self.rooms).iter_mut().filter_map(|(id, it)| it.report(id, due)).collect();
            let (chunks, began) = (reports.len() as u32, Instant::now());
            self.deliver(reports)?;
            lock(&self.fleet.deliveries).push(Delivery { due, took: began.elapsed(), chunks });
            due = Instant::now().max(due + BATCH_INTERVAL);
        }
    }

    /// In one batch, unless they are too large for one. With no reports, that is a heartbeat.
    fn deliver(&self, mut reports: Vec<wire::RoomReport>) -> Result<()> {
        loop {
            let mut bytes = 0;
            let first_left_out = reports.iter().position(|report| {
                let is_full = bytes >= BATCH_TARGET_BYTES;
                bytes += report.chunk.len();
                is_full
            });
            let later = reports.split_off(first_left_out.unwrap_or(reports.len()));
            self.send_batch(reports)?;
            if later.is_empty() {
                return Ok(());
            }
            reports = later;
        }
    }

    fn send_batch(&self, reports: Vec<wire::RoomReport>) -> Result<()> {
        let open_rooms = lock(&self.rooms).len() as u32;
        let batch = wire::Batch {
            server_id: self.id.clone(),
            host: self.id.clone(),
            version: env!("CARGO_PKG_VERSION").into(),
            uptime_ms: self.started.elapsed().as_millis() as u64 + 1,
            open_rooms,
            capacity: self.capacity,
            reports,
            ..Default::default()
        };
        let reply = self.retrying(|| self.center.send_batch(&batch))?;
        ensure!(reply.receipts.len() == batch.reports.len(), "a batch lacks some of its receipts");
        for (report, receipt) in batch.reports.iter().zip(reply.receipts) {
            match Receipt::try_from(receipt) {
                Ok(Receipt::Stored) if report.is_last => {
                    let room = lock(&self.rooms).remove(&report.room_id);
                    lock(&self.fleet.ended).extend(room.map(Room::into_ended));
                }
                Ok(Receipt::Stored) => {}
                receipt => bail!(
                    "the center refused a chunk of match {} from {}, as {:?}",
                    report.match_id,
                    self.id,
                    receipt.unwrap_or(Receipt::Disowned)
                ),
            }
        }
        Ok(())
    }
}
