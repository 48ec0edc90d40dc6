//! Once a second, sends the center one batch with every room's new chunk. Rooms never wait for it.
//! What the center does not take goes to the spool, or failing that stays in the rooms' logs.

mod drain;

use std::error::Error;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use tickwarden_api::{CenterClient, ClientError, Problem};
use tickwarden_proto::limits::{BATCH_INTERVAL, BATCH_TARGET_BYTES};
use tickwarden_proto::wire::Receipt;
use tickwarden_proto::{Epoch, Message, RoomId, wire};

use crate::drop_log::DropLog;
use crate::monitor::{Monitor, Reading};
use crate::net::{ShardHandle, shard_of};
use crate::shard::News;
use crate::spool::Spool;
use drain::Drain;

/// How long a stopping server goes on delivering its spool.
const LAST_DELIVERIES: Duration = Duration::from_secs(10);
/// A shard closes no frame while it cuts chunks, and those of a thousand rooms take milliseconds.
const ROOMS_PER_ASK: usize = 50;

pub(crate) struct Uplink {
    center: CenterClient,
    shards: Vec<ShardHandle>,
    /// What it says of itself in every batch.
    heartbeat: wire::Batch,
    spool: Option<Spool>,
    /// The batch after those in the spool. It is kept as it is, so no chunk is lost or doubled.
    in_hand: Option<wire::Batch>,
    /// Whether the rooms had more news than fitted in that.
    has_more: bool,
    /// How many rooms the center last said that others could take.
    spare_rooms: u32,
    has_warned: bool,
    reading: Reading,
    monitor: Monitor,
    drop_log: DropLog,
}

impl Uplink {
    pub(crate) fn new(
        center: CenterClient,
        shards: Vec<ShardHandle>,
        heartbeat: wire::Batch,
        spool: Option<Spool>,
        monitor: Monitor,
    ) -> Self {
        let (in_hand, has_more, spare_rooms, has_warned, reading, drop_log) = Default::default();
        Self {
            center,
            shards,
            heartbeat,
            spool,
            in_hand,
            has_more,
            spare_rooms,
            has_warned,
            reading,
            monitor,
            drop_log,
        }
    }

    /// A message in `wishes` begins a drain, and this returns when that is done. It returns sooner
    /// if `wishes` is closed, or a shard has died: heartbeats would keep its rooms from moving.
    pub(crate) fn run(mut self, wishes: &Receiver<()>) {
        let mut drain = None;
        while !self.shards.iter().any(ShardHandle::has_died) {
            let began = Instant::now();
            let mut is_busy = self.take_turn();
            if let Some(drain) = &mut drain {
                if self.is_drained(drain) {
                    break;
                }
                is_busy |= self.hand_over();
            }
            let pause = if is_busy {
                Duration::ZERO
            } else {
                BATCH_INTERVAL.saturating_sub(began.elapsed())
            };
            match wishes.recv_timeout(pause) {
                Ok(()) => {
                    self.shards
                        .iter()
                        .for_each(|shard| shard.tell(|shard, _, _| shard.close_doors()));
                    drain = Some(Drain::default());
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        self.stop();
    }

    /// Stops the rooms that are left, and sees to the rest of their logs.
    fn stop(mut self) {
        self.shards.iter().for_each(|shard| shard.tell(|shard, now, net| shard.halt(now, net)));
        self.put_by();
        // They go to disk first, in case this process is not given the time to deliver them.
        self.has_more = true;
        self.spool_the_rest();
        let began = Instant::now();
        while self.take_turn() && self.reading.is_heard && began.elapsed() < LAST_DELIVERIES {}
        self.spool_the_rest();
        if self.in_hand.is_some() {
            tracing::error!("stopping with logs undelivered");
        } else if self.spool.as_ref().is_some_and(|spool| !spool.is_empty()) {
            tracing::warn!("stopping with logs in the spool; the next start delivers them");
        }
    }

    fn is_all_delivered(&self) -> bool {
        self.reading.is_heard
            && self.in_hand.is_none()
            && self.spool.as_ref().is_none_or(Spool::is_empty)
    }

    fn spool_the_rest(&mut self) {
        while self.in_hand.is_none() && self.has_more {
            self.collect();
            self.put_by();
        }
    }

    /// Returns whether there is more to do at once.
    fn take_turn(&mut self) -> bool {
        if self.in_hand.is_none() {
            self.collect();
        }
        let result = self.send_all();
        match &result {
            Err(error) if !self.has_warned => {
                tracing::warn!(%error, "matches play on, and their logs wait")
            }
            Ok(()) if self.has_warned => tracing::info!("the center takes logs again"),
            _ => {}
        }
        (self.has_warned, self.reading.is_heard) = (result.is_err(), result.is_ok());
        let is_catching_up = result.is_ok() && self.in_hand.is_some();
        self.put_by();
        if self.spool.as_mut().is_some_and(|spool| std::mem::take(&mut spool.has_lost)) {
            self.shards.iter().for_each(|shard| shard.tell(|shard, _, _| shard.repeat_closings()));
        }
        self.reading.spool_bytes = self.spool.as_ref().map_or(0, Spool::bytes);
        self.monitor.show(self.reading);
        is_catching_up || (self.has_more && self.in_hand.is_none())
    }

    fn collect(&mut self) {
        let (mut batch, reading) = (self.heartbeat.clone(), &mut self.reading);
        (reading.open_rooms, reading.capacity, reading.links, reading.dropped) = Default::default();
        self.has_more = false;
        for shard in &self.shards {
            let budget = BATCH_TARGET_BYTES.saturating_sub(batch.encoded_len());
            let news = news_of(shard, budget).unwrap_or_default();
            batch.reports.extend(news.reports);
            self.has_more |= news.more;
            reading.capacity += news.capacity;
            reading.open_rooms += news.open_rooms;
            reading.links += news.links;
            reading.counts += news.counts;
            reading.dropped += news.dropped;
        }
        self.drop_log.note(reading.dropped);
        self.in_hand = Some(batch);
    }

    /// Sends the spool and then the batch in hand, unless it is time to collect again first.
    fn send_all(&mut self) -> Result<(), Box<dyn Error>> {
        let (began, mut count) = (Instant::now(), 0);
        while let Some(mut batch) = self.spool.as_mut().map_or(Ok(None), Spool::front)? {
            let sent = self.send(&mut batch);
            match (sent, self.spool.as_mut()) {
                (Err(error @ ClientError::Refused(Problem { status: 400, .. })), Some(spool)) => {
                    spool.set_aside(&error)
                }
                (sent, spool) => sent.map(|()| spool.into_iter().for_each(Spool::pop))?,
            }
            // Each turn adds one, so it must send two, however slow the center is.
            count += 1;
            if count >= 2 && began.elapsed() >= BATCH_INTERVAL {
                return Ok(());
            }
        }
        if let Some(mut batch) = self.in_hand.take() {
            self.send(&mut batch).inspect_err(|_| self.in_hand = Some(batch))?;
        }
        Ok(())
    }

    fn send(&mut self, batch: &mut wire::Batch) -> Result<(), ClientError> {
        // An earlier process's batch says that it has no capacity, and so draws no rooms to that.
        let is_ours = batch.server_id == self.heartbeat.server_id;
        let Reading { open_rooms, capacity, spool_bytes, .. } =
            if is_ours { self.reading } else { Reading::default() };
        (batch.open_rooms, batch.capacity, batch.spool_bytes) = (open_rooms, capacity, spool_bytes);
        let reply = self.center.send_batch(batch)?;
        self.spare_rooms = reply.spare_rooms;
        if reply.receipts.len() != batch.reports.len() {
            return Err(ClientError::Strange("it does not have one receipt per report".into()));
        }
        for (report, &receipt) in batch.reports.iter().zip(&reply.receipts) {
            // A later center may have further ways to say that it has not stored a chunk.
            let receipt = Receipt::try_from(receipt).unwrap_or(Receipt::Disowned);
            if let Some(room) = RoomId::from_slice(&report.room_id)
                && (report.is_last || receipt != Receipt::Stored)
            {
                if matches!(receipt, Receipt::Moved | Receipt::Disowned) {
                    tracing::warn!(
                        match_id = report.match_id,
                        ?receipt,
                        "the center refused a room's log"
                    );
                }
                let epoch = Epoch(report.epoch);
                shard_of(&self.shards, &room.0).tell(move |shard, now, net| {
                    shard.take_receipt(now, room, epoch, receipt, net)
                });
            }
        }
        Ok(())
    }

    /// Moves any batch in hand to the spool, so that the next can be collected.
    fn put_by(&mut self) {
        self.in_hand.take_if(|batch| batch.reports.is_empty());
        let (Some(batch), Some(spool)) = (&self.in_hand, &mut self.spool) else { return };
        let result = spool.push(batch);
        match &result {
            Ok(()) => self.in_hand = None,
            Err(_) if self.reading.is_spool_failing => {}
            Err(error) => {
                tracing::error!(%error, "the spool cannot be written; logs wait in memory")
            }
        }
        self.reading.is_spool_failing = result.is_err();
    }
}

/// There is none if the shard has died.
fn news_of(shard: &ShardHandle, budget: usize) -> Option<News> {
    let mut news = shard.ask(move |shard, _, _| shard.begin_news(budget))?;
    while !news.is_whole() {
        news = shard.ask(move |shard, _, _| shard.add_news(news, ROOMS_PER_ASK))?;
    }
    Some(news)
}
