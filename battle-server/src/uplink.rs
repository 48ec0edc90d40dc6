//! Once a second, sends the center one batch with every room's new chunk. Rooms never wait for it.
//! What the center does not take goes to the spool, or failing that stays in the rooms' logs.

use std::error::Error;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use tickwarden_api::{CenterClient, ClientError, Problem};
use tickwarden_proto::limits::{BATCH_INTERVAL, BATCH_TARGET_BYTES};
use tickwarden_proto::wire::Receipt;
use tickwarden_proto::{Message, RoomId, wire};

use crate::Dropped;
use crate::drop_log::DropLog;
use crate::net::{ShardHandle, shard_of};
use crate::spool::Spool;

/// How long a stopping server goes on delivering its spool.
const LAST_DELIVERIES: Duration = Duration::from_secs(10);

pub(crate) struct Uplink {
    center: CenterClient,
    shards: Vec<ShardHandle>,
    /// Its id, region and latest load, with no reports.
    heartbeat: wire::Batch,
    spool: Option<Spool>,
    /// The batch after those in the spool. It is kept as it is, so no chunk is lost or doubled.
    in_hand: Option<wire::Batch>,
    /// Whether the rooms had more news than fitted in that.
    has_more: bool,
    is_center_failing: bool,
    is_spool_failing: bool,
    drop_log: DropLog,
}

impl Uplink {
    pub(crate) fn new(
        center: CenterClient,
        shards: Vec<ShardHandle>,
        heartbeat: wire::Batch,
        spool: Option<Spool>,
    ) -> Self {
        let (in_hand, has_more, is_center_failing, is_spool_failing, drop_log) = Default::default();
        Self {
            center,
            shards,
            heartbeat,
            spool,
            in_hand,
            has_more,
            is_center_failing,
            is_spool_failing,
            drop_log,
        }
    }

    /// Runs until `stop` is closed, then closes the rooms and sees to what is left of their logs.
    pub(crate) fn run(mut self, stop: &Receiver<()>) {
        loop {
            let began = Instant::now();
            let pause = if self.take_turn() {
                Duration::ZERO
            } else {
                BATCH_INTERVAL.saturating_sub(began.elapsed())
            };
            if stop.recv_timeout(pause) != Err(RecvTimeoutError::Timeout) {
                break;
            }
        }
        self.shards.iter().for_each(ShardHandle::interrupt);
        self.put_by();
        // They go to disk first, in case this process is not given the time to deliver them.
        self.has_more = true;
        self.spool_the_rest();
        let began = Instant::now();
        while self.take_turn() && !self.is_center_failing && began.elapsed() < LAST_DELIVERIES {}
        self.spool_the_rest();
        if self.in_hand.is_some() {
            tracing::error!("stopping with logs undelivered");
        } else if self.spool.as_ref().is_some_and(|spool| !spool.is_empty()) {
            tracing::warn!("stopping with logs in the spool; the next start delivers them");
        }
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
            Err(error) if !self.is_center_failing => {
                tracing::warn!(%error, "matches play on, and their logs wait")
            }
            Ok(()) if self.is_center_failing => tracing::info!("the center takes logs again"),
            _ => {}
        }
        self.is_center_failing = result.is_err();
        let is_draining = result.is_ok() && self.in_hand.is_some();
        self.put_by();
        if self.spool.as_mut().is_some_and(|spool| std::mem::take(&mut spool.has_lost)) {
            self.shards.iter().for_each(ShardHandle::repeat_closings);
        }
        is_draining || (self.has_more && self.in_hand.is_none())
    }

    fn collect(&mut self) {
        let (mut batch, mut dropped) = (
            wire::Batch { open_rooms: 0, capacity: 0, ..self.heartbeat.clone() },
            Dropped::default(),
        );
        self.has_more = false;
        for shard in &self.shards {
            let budget = BATCH_TARGET_BYTES.saturating_sub(batch.encoded_len());
            let news = shard.take_news(budget).unwrap_or_default();
            batch.capacity += news.capacity;
            batch.open_rooms += news.open_rooms;
            batch.reports.extend(news.reports);
            self.has_more |= news.more;
            dropped += news.dropped;
        }
        self.drop_log.note(dropped);
        (self.heartbeat.open_rooms, self.heartbeat.capacity) = (batch.open_rooms, batch.capacity);
        self.in_hand = Some(batch);
    }

    /// Sends the spool and then the batch in hand, unless it is time to collect again first.
    fn send_all(&mut self) -> Result<(), Box<dyn Error>> {
        let (began, mut count) = (Instant::now(), 0);
        while let Some(batch) = self.spool.as_mut().map_or(Ok(None), Spool::front)? {
            // Its load is out of date. An earlier process's batch must draw no rooms to that.
            let is_ours = batch.server_id == self.heartbeat.server_id;
            let load = if is_ours { &self.heartbeat } else { &wire::Batch::default() };
            let sent = self.send(&wire::Batch {
                open_rooms: load.open_rooms,
                capacity: load.capacity,
                ..batch
            });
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
        self.in_hand.iter().try_for_each(|batch| self.send(batch))?;
        self.in_hand = None;
        Ok(())
    }

    fn send(&self, batch: &wire::Batch) -> Result<(), ClientError> {
        let reply = self.center.send_batch(batch)?;
        if reply.receipts.len() != batch.reports.len() {
            return Err(ClientError::Strange("it does not have one receipt per report".into()));
        }
        for (report, &receipt) in batch.reports.iter().zip(&reply.receipts) {
            if let (Some(room), Ok(receipt)) =
                (RoomId::from_slice(&report.room_id), receipt.try_into())
                && (report.is_last || receipt == Receipt::Disowned)
            {
                shard_of(&self.shards, &report.room_id).deliver(room, receipt);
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
            Err(_) if self.is_spool_failing => {}
            Err(error) => {
                tracing::error!(%error, "the spool cannot be written; logs wait in memory")
            }
        }
        self.is_spool_failing = result.is_err();
    }
}
