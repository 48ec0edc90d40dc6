//! Once a second, sends the center one batch with every room's new chunk. Rooms never wait for it.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use tickwarden_api::{CenterClient, ClientError};
use tickwarden_proto::limits::{BATCH_INTERVAL, BATCH_TARGET_BYTES};
use tickwarden_proto::{Message, RoomId, wire};

use crate::Dropped;
use crate::net::ShardHandle;

/// Dropped packets are logged at most this often, and only once there are this many more. Any
/// network brings a few.
const DROPS_LOGGED_EVERY: Duration = Duration::from_secs(60);
const DROPS_WORTH_LOGGING: u64 = 1000;

pub(crate) struct Uplink {
    pub(crate) center: CenterClient,
    pub(crate) server_id: String,
    pub(crate) region: String,
    pub(crate) shards: Vec<ShardHandle>,
    pub(crate) drop_log: DropLog,
}

/// A batch that the center has not yet confirmed. It is sent again as it is, so no chunk is lost
/// or doubled; meanwhile newer frames wait in their rooms' logs.
struct Parcel {
    batch: wire::Batch,
    /// How many of its reports came from each shard.
    counts: Vec<usize>,
    more: bool,
}

/// Keeps the operator told of dropped packets, without a flood becoming one in the log.
#[derive(Default)]
pub(crate) struct DropLog {
    last: Option<(Instant, u64)>,
}

impl DropLog {
    fn note(&mut self, dropped: Dropped) {
        let is_time = self.last.is_none_or(|(at, _)| at.elapsed() >= DROPS_LOGGED_EVERY);
        let logged = self.last.map_or(0, |(_, total)| total);
        if is_time && dropped.total() >= logged + DROPS_WORTH_LOGGING {
            self.last = Some((Instant::now(), dropped.total()));
            tracing::warn!("packets dropped so far: {dropped}");
        }
    }
}

impl Uplink {
    /// Runs until `stop` is closed, then closes the rooms and delivers what is left of their logs.
    pub(crate) fn run(mut self, stop: &Receiver<()>) {
        let (mut unsent, mut failing) = (None, false);
        loop {
            let began = Instant::now();
            let result = self.send(&mut unsent);
            match &result {
                Err(error) if !failing => {
                    tracing::warn!(%error, "matches play on, and their logs wait")
                }
                Ok(_) if failing => tracing::info!("the center takes logs again"),
                _ => {}
            }
            failing = result.is_err();
            let more = result.unwrap_or(false);
            let pause =
                if more { Duration::ZERO } else { BATCH_INTERVAL.saturating_sub(began.elapsed()) };
            if stop.recv_timeout(pause) != Err(RecvTimeoutError::Timeout) {
                break;
            }
        }
        self.shards.iter().for_each(ShardHandle::interrupt);
        loop {
            let is_old = unsent.is_some();
            match self.send(&mut unsent) {
                Ok(more) if more || is_old => {}
                Ok(_) => return,
                Err(error) => return tracing::error!(%error, "stopping with logs undelivered"),
            }
        }
    }

    /// Sends `unsent`, or else a new batch. Returns whether more news is waiting.
    fn send(&mut self, unsent: &mut Option<Parcel>) -> Result<bool, ClientError> {
        let parcel = unsent.get_or_insert_with(|| self.collect());
        let reply = self.center.send_batch(&parcel.batch)?;
        if reply.receipts.len() != parcel.batch.reports.len() {
            return Err(ClientError::Strange("it does not have one receipt per report".into()));
        }
        let mut receipts =
            parcel.batch.reports.iter().zip(&reply.receipts).map(|(report, &receipt)| {
                Some((RoomId::from_slice(&report.room_id)?, receipt.try_into().ok()?))
            });
        for (shard, &count) in self.shards.iter().zip(&parcel.counts) {
            shard.deliver(receipts.by_ref().take(count).flatten().collect());
        }
        Ok(unsent.take().is_some_and(|parcel| parcel.more))
    }

    fn collect(&mut self) -> Parcel {
        let (server_id, region) = (self.server_id.clone(), self.region.clone());
        let batch = wire::Batch { server_id, region, ..Default::default() };
        let mut parcel = Parcel { batch, counts: Vec::new(), more: false };
        let mut dropped = Dropped::default();
        for shard in &self.shards {
            let budget = BATCH_TARGET_BYTES.saturating_sub(parcel.batch.encoded_len());
            let news = shard.take_news(budget).unwrap_or_default();
            parcel.batch.capacity += news.capacity;
            parcel.batch.open_rooms += news.open_rooms;
            parcel.counts.push(news.reports.len());
            parcel.batch.reports.extend(news.reports);
            parcel.more |= news.more;
            dropped += news.dropped;
        }
        self.drop_log.note(dropped);
        parcel
    }
}
