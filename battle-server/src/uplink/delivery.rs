//! Gets the rooms' chunks to the center in order, by way of the spool when it must.
//!
//! One delivery collects a batch, sends the spooled batches and then that one, and spools what it
//! could not send. A batch's reports never change once collected, so a retry is idempotent.

use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;
use std::{io, mem};

use tickwarden_link::Time;
use tickwarden_proto::limits::BATCH_INTERVAL;
use tickwarden_proto::wire;

use super::collector::Collector;
use super::continuity::Continuity;
use super::drop_log::DropLog;
use super::{Input, Output, receipts};
use crate::call_error::CallError;
use crate::metrics::Metrics;
use crate::shard::ShardCommand;
use crate::spool::{SpoolRequest, SpoolStatus};

/// How long it spools at a stretch, before it tries the center again.
const LONGEST_SPOOLING: Duration = Duration::from_secs(2);
/// The pause when all that the rooms have to report is still being read from the disk.
const DISK_WAIT: Duration = Duration::from_millis(10);

enum State {
    Idle,
    /// It has a backlog if another delivery should follow at once.
    Finished {
        has_backlog: bool,
    },
    Collecting(Box<Collector>, AfterCollecting),
    WaitingForDisk(Time, AfterCollecting),
    ReadingSpool(Progress),
    SendingSpooled(Arc<wire::Batch>, Progress),
    RemovingSpooled(Progress),
    SendingPending(Arc<wire::Batch>),
    WritingSpool(Spooling),
}

#[derive(Clone, Copy)]
enum AfterCollecting {
    Send,
    Spool(Spooling),
}

/// How far one delivery has got with sending the spool.
#[derive(Clone, Copy)]
struct Progress {
    began: Time,
    sent: u32,
}

/// Why batches are being spooled, which decides how many are.
#[derive(Clone, Copy)]
enum Spooling {
    /// The center takes batches, but older ones are still ahead of the pending one.
    CatchingUp,
    /// A call failed. A center that hangs takes seconds for each try, in which rooms may log many
    /// batches. So after the pending batch, more are collected and spooled until this time.
    Outage { until: Option<Time> },
    /// The server is stopping, so all that the rooms have is spooled.
    Stopping,
}

pub(super) struct Delivery {
    state: State,
    /// What the server says of itself in every batch.
    pub(super) heartbeat: wire::Batch,
    started_at: Time,
    pub(super) shards: usize,
    /// The one that was asked first for the last batch.
    first_shard: usize,
    spool: Option<SpoolStatus>,
    /// How many batches the spool had lost when the rooms were last recalled.
    losses_handled: u64,
    /// The batch after those in the spool. No other is collected until it is sent or spooled.
    pending: Option<Arc<wire::Batch>>,
    /// Whether the rooms had more to report than fitted in the last batch.
    has_more: bool,
    /// How many rooms the center last said that others could take.
    pub(super) spare_rooms: u32,
    has_rooms: bool,
    continuity: Continuity,
    has_warned: bool,
    pub(super) metrics: Metrics,
    drop_log: DropLog,
}

impl Delivery {
    pub(super) fn new(
        now: Time,
        heartbeat: wire::Batch,
        shards: usize,
        spool: Option<SpoolStatus>,
    ) -> Self {
        Self {
            state: State::Idle,
            heartbeat,
            started_at: now,
            shards,
            first_shard: 0,
            spool,
            losses_handled: spool.map_or(0, |spool| spool.lost),
            pending: None,
            has_more: false,
            spare_rooms: 0,
            has_rooms: false,
            continuity: Continuity::default(),
            has_warned: false,
            metrics: Metrics::default(),
            drop_log: DropLog::default(),
        }
    }

    /// Begins a delivery.
    pub(super) fn deliver(&mut self, now: Time, out: &mut Vec<Output>) {
        self.state = match self.pending {
            None => self.collect(AfterCollecting::Send, out),
            Some(_) => self.send_next(now, Progress { began: now, sent: 0 }, out),
        };
    }

    /// Begins to spool the pending batch and all that the rooms have.
    pub(super) fn spool_everything(&mut self, now: Time, out: &mut Vec<Output>) {
        self.has_more = true;
        self.state = self.spool_batch(now, Spooling::Stopping, out);
    }

    /// Begins to spool what did not fit in the last batch.
    pub(super) fn spool_backlog(&mut self, now: Time, out: &mut Vec<Output>) {
        self.state = self.spool_more(now, Spooling::Stopping, out);
    }

    /// If what was begun has just finished: whether another delivery should follow at once.
    pub(super) fn take_outcome(&mut self) -> Option<bool> {
        let State::Finished { has_backlog } = self.state else { return None };
        self.state = State::Idle;
        Some(has_backlog)
    }

    pub(super) fn is_all_delivered(&self) -> bool {
        self.metrics.is_center_up && self.pending.is_none() && !self.has_spooled_batches()
    }

    fn has_spooled_batches(&self) -> bool {
        self.spool.is_some_and(|spool| spool.batches > 0)
    }

    pub(super) fn log_undelivered(&self) {
        if self.pending.is_some() {
            tracing::error!("stopping with logs undelivered");
        } else if self.has_spooled_batches() {
            tracing::warn!("stopping with logs in the spool; the next start delivers them");
        }
    }

    pub(super) fn tell_all(&self, command: impl Fn() -> ShardCommand, out: &mut Vec<Output>) {
        out.extend((0..self.shards).map(|shard| Output::Tell(shard, command())));
    }

    pub(super) fn next_deadline(&self) -> Option<Time> {
        if let State::WaitingForDisk(until, _) = self.state { Some(until) } else { None }
    }

    /// Called once the deadline has come.
    pub(super) fn advance(&mut self, now: Time, out: &mut Vec<Output>) {
        if let State::WaitingForDisk(_, next) = self.state {
            self.state = self.use_collected(now, next, out);
        }
    }

    pub(super) fn handle(&mut self, now: Time, input: Input, out: &mut Vec<Output>) {
        if let Input::Spool(reply) = &input {
            self.spool = Some(reply.status);
        }
        self.state = match (mem::replace(&mut self.state, State::Idle), input) {
            (State::Collecting(mut collector, next), Input::Shard(reply)) => {
                collector.take_reply(reply, &mut self.metrics, out);
                self.continue_collecting(now, collector, next, out)
            }
            (State::ReadingSpool(progress), Input::Spool(reply)) => match reply.result {
                Ok(Some(batch)) => {
                    State::SendingSpooled(self.send(now, batch.into(), out), progress)
                }
                Ok(None) => self.send_pending(now, out),
                Err(error) => self.note_failure(now, &error, out),
            },
            (State::SendingSpooled(batch, progress), Input::BatchReply(reply)) => {
                match self.take_reply(now, &batch, reply, out) {
                    Ok(()) => Self::remove_spooled(SpoolRequest::Pop, progress, out),
                    Err(error) if error.is_bad_request() => {
                        Self::remove_spooled(SpoolRequest::SetAside(error.message), progress, out)
                    }
                    Err(error) => self.note_failure(now, &error, out),
                }
            }
            (State::RemovingSpooled(progress), Input::Spool(_)) => {
                self.send_next(now, progress, out)
            }
            (State::SendingPending(batch), Input::BatchReply(reply)) => {
                match self.take_reply(now, &batch, reply, out) {
                    Ok(()) => self.note_success(now, out),
                    Err(error) => {
                        self.pending = Some(batch);
                        self.note_failure(now, &error, out)
                    }
                }
            }
            (State::WritingSpool(spooling), Input::Spool(reply)) => {
                self.note_spooled(reply.result.map(drop));
                self.spool_more(now, spooling, out)
            }
            (state, _) => state,
        };
    }

    fn collect(&mut self, next: AfterCollecting, out: &mut Vec<Output>) -> State {
        // The shards take turns to go first, since the first may fill the batch.
        self.first_shard = (self.first_shard + 1) % self.shards;
        let (heartbeat, metrics) = (self.heartbeat.clone(), &mut self.metrics);
        State::Collecting(
            Collector::begin(heartbeat, self.first_shard, self.shards, metrics, out).into(),
            next,
        )
    }

    fn continue_collecting(
        &mut self,
        now: Time,
        collector: Box<Collector>,
        next: AfterCollecting,
        out: &mut Vec<Output>,
    ) -> State {
        if !collector.is_complete() {
            return State::Collecting(collector, next);
        }
        self.drop_log.note(now, self.metrics.dropped);
        let Collector { batch, has_more, has_rooms, .. } = *collector;
        self.has_rooms = has_rooms;
        let is_waiting_for_disk = has_more && batch.reports.is_empty();
        (self.pending, self.has_more) = (Some(batch.into()), has_more);
        if is_waiting_for_disk {
            State::WaitingForDisk(now + DISK_WAIT, next)
        } else {
            self.use_collected(now, next, out)
        }
    }

    fn use_collected(&mut self, now: Time, next: AfterCollecting, out: &mut Vec<Output>) -> State {
        match next {
            AfterCollecting::Send => self.send_next(now, Progress { began: now, sent: 0 }, out),
            AfterCollecting::Spool(spooling) => self.spool_batch(now, spooling, out),
        }
    }

    /// Sends the oldest batch, unless it is time to collect again first.
    fn send_next(&mut self, now: Time, progress: Progress, out: &mut Vec<Output>) -> State {
        // Each delivery spools one batch, so it must send two, however slow the center is.
        if progress.sent >= 2 && now - progress.began >= BATCH_INTERVAL {
            self.note_success(now, out)
        } else if self.has_spooled_batches() {
            out.push(Output::Spool(SpoolRequest::Front));
            State::ReadingSpool(progress)
        } else {
            self.send_pending(now, out)
        }
    }

    fn send_pending(&mut self, now: Time, out: &mut Vec<Output>) -> State {
        match self.pending.take() {
            Some(batch) => State::SendingPending(self.send(now, batch, out)),
            None => self.note_success(now, out),
        }
    }

    /// However old its reports are, a batch carries the server's present load.
    fn send(
        &mut self,
        now: Time,
        mut shared: Arc<wire::Batch>,
        out: &mut Vec<Output>,
    ) -> Arc<wire::Batch> {
        let batch = Arc::make_mut(&mut shared);
        // An earlier process's batch says that it has no capacity, and so draws no rooms to that.
        let is_ours = batch.server_id == self.heartbeat.server_id;
        let Metrics { open_rooms, capacity, spool_bytes, game_load, game_capacity, .. } =
            if is_ours { self.metrics } else { Metrics::default() };
        (batch.open_rooms, batch.capacity, batch.spool_bytes) = (open_rooms, capacity, spool_bytes);
        (batch.game_load, batch.game_capacity) = (game_load, game_capacity);
        batch.uptime_ms = if is_ours { (now - self.started_at).as_millis() as u64 + 1 } else { 0 };
        batch.predecessors = if is_ours { self.heartbeat.predecessors.clone() } else { Vec::new() };
        self.continuity.frozen_for = self.metrics.frozen_for;
        let continuity = if is_ours { &self.continuity } else { &Continuity::default() };
        continuity.stamp(now, batch, self.has_rooms);
        out.push(Output::SendBatch(Arc::clone(&shared)));
        shared
    }

    fn take_reply(
        &mut self,
        now: Time,
        batch: &wire::Batch,
        reply: Result<wire::BatchReply, CallError>,
        out: &mut Vec<Output>,
    ) -> Result<(), CallError> {
        let reply = reply?;
        self.spare_rooms = reply.spare_rooms;
        let has_more = receipts::forward(batch, &reply, self.shards, out)?;
        if batch.server_id != self.heartbeat.server_id {
            return Ok(());
        }
        self.heartbeat.predecessors.clear();
        let uptime = now - self.started_at;
        let lost = self.continuity.take_reply(now, batch, &reply, uptime);
        if lost.is_some() {
            self.tell_all(|| ShardCommand::Recall(lost), out);
        }
        self.has_more |= has_more || lost.is_some();
        let has_all_reports = self.pending.is_none() && !self.has_spooled_batches();
        self.tell_all(|| ShardCommand::Contact { uptime, has_all_reports }, out);
        Ok(())
    }

    fn remove_spooled(request: SpoolRequest, progress: Progress, out: &mut Vec<Output>) -> State {
        out.push(Output::Spool(request));
        State::RemovingSpooled(Progress { sent: progress.sent + 1, ..progress })
    }

    fn note_success(&mut self, now: Time, out: &mut Vec<Output>) -> State {
        if mem::take(&mut self.has_warned) {
            tracing::info!("the center takes logs again");
        }
        self.metrics.is_center_up = true;
        match self.pending {
            Some(_) => self.spool_batch(now, Spooling::CatchingUp, out),
            None => self.finish(self.has_more, out),
        }
    }

    fn note_failure(&mut self, now: Time, error: &dyn Display, out: &mut Vec<Output>) -> State {
        if !mem::replace(&mut self.has_warned, true) {
            tracing::warn!(%error, "matches play on, and their logs wait");
        }
        self.metrics.is_center_up = false;
        self.spool_batch(now, Spooling::Outage { until: None }, out)
    }

    /// Moves any pending batch to the spool, so that the next can be collected.
    fn spool_batch(&mut self, now: Time, spooling: Spooling, out: &mut Vec<Output>) -> State {
        self.pending.take_if(|batch| batch.reports.is_empty());
        match &self.pending {
            Some(batch) if self.spool.is_some() => {
                out.push(Output::Spool(SpoolRequest::Push(Arc::clone(batch))));
                State::WritingSpool(spooling)
            }
            _ => self.spool_more(now, spooling, out),
        }
    }

    fn note_spooled(&mut self, result: io::Result<()>) {
        match &result {
            Ok(()) => self.pending = None,
            Err(_) if self.metrics.is_spool_failing => {}
            Err(error) => {
                tracing::error!(%error, "the spool cannot be written; logs wait in memory")
            }
        }
        self.metrics.is_spool_failing = result.is_err();
    }

    /// Collects another batch for the spool, or finishes.
    fn spool_more(&mut self, now: Time, spooling: Spooling, out: &mut Vec<Output>) -> State {
        let can_collect = self.has_more && self.pending.is_none();
        match spooling {
            Spooling::CatchingUp => self.finish(true, out),
            Spooling::Outage { until } if can_collect && until.is_none_or(|until| now < until) => {
                let until = until.or(Some(now + LONGEST_SPOOLING));
                self.collect(AfterCollecting::Spool(Spooling::Outage { until }), out)
            }
            Spooling::Outage { .. } => self.finish(can_collect, out),
            Spooling::Stopping if can_collect => {
                self.collect(AfterCollecting::Spool(spooling), out)
            }
            Spooling::Stopping => State::Finished { has_backlog: false },
        }
    }

    fn finish(&mut self, has_backlog: bool, out: &mut Vec<Output>) -> State {
        let spool = self.spool.unwrap_or_default();
        if mem::replace(&mut self.losses_handled, spool.lost) != spool.lost {
            self.tell_all(|| ShardCommand::Recall(None), out);
        }
        self.metrics.spool_bytes = spool.bytes;
        out.push(Output::Metrics(self.metrics.into()));
        State::Finished { has_backlog }
    }
}
