//! Gathers one batch from the shards, one shard after another.

use tickwarden_proto::limits::BATCH_TARGET_BYTES;
use tickwarden_proto::{Message, wire};

use super::Output;
use crate::metrics::Metrics;
use crate::shard::{ShardQuery, ShardReply};

pub(super) struct Collector {
    pub(super) batch: wire::Batch,
    /// Whether the rooms have more to report than fitted in the batch.
    pub(super) has_more: bool,
    pub(super) has_rooms: bool,
    /// The shards that have yet to complete their reports. The last is being asked.
    remaining: Vec<usize>,
}

impl Collector {
    /// Asks the shard with the index `first`, and clears the gauges that the reports add up to.
    pub(super) fn begin(
        heartbeat: wire::Batch,
        first: usize,
        shards: usize,
        metrics: &mut Metrics,
        out: &mut Vec<Output>,
    ) -> Self {
        metrics.reset_shard_totals();
        let remaining = (first..shards).chain(0..first).rev().collect();
        let collector = Self { batch: heartbeat, has_more: false, has_rooms: false, remaining };
        collector.ask_next_shard(out);
        collector
    }

    pub(super) fn is_complete(&self) -> bool {
        self.remaining.is_empty()
    }

    /// A shard that has died, and so gives no reply, is skipped.
    pub(super) fn take_reply(
        &mut self,
        reply: Option<ShardReply>,
        metrics: &mut Metrics,
        out: &mut Vec<Output>,
    ) {
        if let (Some(ShardReply::Report(report)), Some(&shard)) = (reply, self.remaining.last()) {
            if !report.is_complete() {
                return out.push(Output::Ask(shard, ShardQuery::ExtendReport(report)));
            }
            metrics.capacity += report.capacity;
            metrics.game_load = metrics.game_load.saturating_add(report.game_load);
            metrics.game_capacity += report.game_capacity;
            metrics.open_rooms += report.open_rooms;
            metrics.links += report.links;
            metrics.counters += report.counters;
            metrics.dropped += report.dropped;
            metrics.frozen_for = metrics.frozen_for.max(report.frozen_for);
            self.has_more |= report.more;
            self.has_rooms |= report.has_rooms;
            self.batch.reports.extend(report.reports);
        }
        self.remaining.pop();
        self.ask_next_shard(out);
    }

    fn ask_next_shard(&self, out: &mut Vec<Output>) {
        if let Some(&shard) = self.remaining.last() {
            let budget = BATCH_TARGET_BYTES.saturating_sub(self.batch.encoded_len());
            out.push(Output::Ask(shard, ShardQuery::BeginReport(budget)));
        }
    }
}
