//! Once a second, sends the center one batch with every room's new chunk. Rooms never wait for it.
//! What the center does not take goes to the spool, or failing that stays in the rooms' logs.
//!
//! This module decides when a delivery begins, and `delivery` carries one out.

mod collector;
mod continuity;
mod delivery;
mod drain;
mod drop_log;
mod receipts;
#[cfg(test)]
mod tests;

use std::mem;
use std::sync::Arc;
use std::time::Duration;

use tickwarden_link::Time;
use tickwarden_proto::limits::BATCH_INTERVAL;
use tickwarden_proto::wire;

use crate::call_error::CallError;
use crate::metrics::Metrics;
use crate::shard::{ShardCommand, ShardQuery, ShardReply};
use crate::spool::{SpoolReply, SpoolRequest, SpoolStatus};
use delivery::Delivery;
use drain::{Drain, Handover};

/// How long a stopping server goes on delivering its spool.
const LAST_DELIVERIES: Duration = Duration::from_secs(10);

/// What an [`Uplink`] is told.
pub enum Input {
    /// Answers [`Output::Ask`], with `None` if the shard has died.
    Shard(Option<ShardReply>),
    /// Answers [`Output::Spool`].
    Spool(SpoolReply),
    /// Answers [`Output::SendBatch`].
    BatchReply(Result<wire::BatchReply, CallError>),
    /// Answers [`Output::HandOver`].
    HandoverReply(Result<wire::HandoverReply, CallError>),
    /// Take no more rooms, move those that are open to other servers, and then stop.
    Drain,
    /// Stop every room where it is, deliver or spool its log, and then stop.
    Stop,
    /// A shard has died. The uplink stops, since heartbeats would keep its rooms from moving.
    ShardDied,
}

/// What an [`Uplink`] wants done.
pub enum Output {
    /// Give this to [`Shard::execute`](crate::logic::Shard::execute) of the shard with this index.
    Tell(usize, ShardCommand),
    /// Give this to [`Shard::answer`](crate::logic::Shard::answer) of the shard with this index.
    Ask(usize, ShardQuery),
    /// Give this to [`Spool::answer`](crate::logic::Spool::answer).
    Spool(SpoolRequest),
    /// Send this to the center. It is shared, because the uplink keeps it in case that fails.
    SendBatch(Arc<wire::Batch>),
    /// Ask the center to move these rooms.
    HandOver(wire::Handover),
    /// Show these to the operator.
    Metrics(Box<Metrics>),
}

enum Phase {
    /// The next heartbeat is due at this time.
    Idle(Time),
    /// Delivering the batch of the heartbeat that began at this time.
    Heartbeat(Time),
    /// Stopping the clocks of rooms to hand over. The shard with this index has been asked.
    Freezing(Handover, usize),
    /// Delivering the last frames of those rooms.
    Flushing(Handover),
    /// Waiting for the center to say where they went.
    AwaitingRoutes(Handover),
    /// Stopping. The logs go to the spool first, in case the process is killed soon.
    SpoolingFirst,
    /// Stopping, and delivering the spool since this time.
    LastDeliveries(Time),
    /// Stopping, and spooling what could not be delivered.
    SpoolingLast,
    Stopped,
}

/// A battle server's heartbeats, log delivery, drain and stop, with no I/O.
///
/// A driver repeats these steps until [`has_stopped`](Self::has_stopped) and no output is left:
///
/// 1. Call [`advance`](Self::advance) once [`next_deadline`](Self::next_deadline) has come. For a
///    new uplink that is at once.
/// 2. Carry out the [`Output`]s in order. Each shard must get its messages in that order too.
/// 3. Give [`handle`](Self::handle) exactly one [`Input`] in answer to each `Ask`, `Spool`,
///    `SendBatch` and `HandOver`, and go back to step 2.
///
/// At most one answer is outstanding, and it may take any time. Meanwhile there is no deadline, so
/// the driver must time calls out and answer with an error. [`Input::Drain`], [`Input::Stop`] and
/// [`Input::ShardDied`] may come at any moment, and take effect before the next heartbeat.
pub struct Uplink {
    phase: Phase,
    delivery: Delivery,
    drain: Option<Drain>,
    is_drain_requested: bool,
    is_stop_requested: bool,
    has_lost_shard: bool,
}

impl Uplink {
    /// An uplink for one or more `shards`. Every batch repeats the id, region, host and version in
    /// `heartbeat`, and its predecessors until a center has heard of them. `spool` is the status of the server's spool, if it has one.
    pub fn new(
        now: Time,
        heartbeat: wire::Batch,
        shards: usize,
        spool: Option<SpoolStatus>,
    ) -> Self {
        Self {
            phase: Phase::Idle(now),
            delivery: Delivery::new(now, heartbeat, shards, spool),
            drain: None,
            is_drain_requested: false,
            is_stop_requested: false,
            has_lost_shard: false,
        }
    }

    /// Whether it has drained or stopped, and will do nothing more.
    pub fn has_stopped(&self) -> bool {
        matches!(self.phase, Phase::Stopped)
    }

    /// When [`Uplink::advance`] will next have something to do. It may be in the past.
    pub fn next_deadline(&self) -> Option<Time> {
        match self.phase {
            Phase::Idle(_) if self.is_drain_requested || self.is_stop_requested => Some(Time::ZERO),
            Phase::Idle(until) => Some(until),
            _ => self.delivery.next_deadline(),
        }
    }

    /// Does what is due by `now`.
    pub fn advance(&mut self, now: Time, out: &mut Vec<Output>) {
        if self.next_deadline().is_none_or(|due| now < due) {
            return;
        }
        match self.phase {
            Phase::Idle(_) => self.phase = self.leave_idle(now, out),
            _ => self.delivery.advance(now, out),
        }
        self.follow_deliveries(now, out);
    }

    /// Takes an input. An answer that was not asked for is ignored.
    pub fn handle(&mut self, now: Time, input: Input, out: &mut Vec<Output>) {
        self.is_drain_requested |= matches!(input, Input::Drain);
        self.is_stop_requested |= matches!(input, Input::Stop);
        self.has_lost_shard |= matches!(input, Input::ShardDied | Input::Shard(None));
        self.phase = match (mem::replace(&mut self.phase, Phase::Stopped), input) {
            (Phase::Freezing(handover, shard), Input::Shard(reply)) => {
                self.take_leavers(now, handover, shard, reply, out)
            }
            (Phase::AwaitingRoutes(handover), Input::HandoverReply(reply)) => {
                self.finish_handover(now, handover, reply.unwrap_or_default().routes, out)
            }
            (phase, input) => {
                self.delivery.handle(now, input, out);
                phase
            }
        };
        self.follow_deliveries(now, out);
    }

    fn leave_idle(&mut self, now: Time, out: &mut Vec<Output>) -> Phase {
        let begins_drain = mem::take(&mut self.is_drain_requested);
        if begins_drain {
            self.delivery.tell_all(|| ShardCommand::StopTakingRooms, out);
            self.drain = Some(Drain::default());
        }
        if self.has_lost_shard || (self.is_stop_requested && !begins_drain) {
            return self.begin_stop(now, out);
        }
        self.delivery.deliver(now, out);
        Phase::Heartbeat(now)
    }

    /// Moves on from each phase whose delivery has finished.
    fn follow_deliveries(&mut self, now: Time, out: &mut Vec<Output>) {
        while let Some(has_backlog) = self.delivery.take_outcome() {
            let can_deliver_more = has_backlog && self.delivery.metrics.is_center_up;
            self.phase = match mem::replace(&mut self.phase, Phase::Stopped) {
                Phase::Heartbeat(began) => {
                    let next_heartbeat = if has_backlog { now } else { began + BATCH_INTERVAL };
                    self.continue_drain(now, next_heartbeat, out)
                }
                phase @ Phase::Flushing(_) if can_deliver_more => {
                    self.delivery.deliver(now, out);
                    phase
                }
                Phase::Flushing(handover) => self.request_routes(now, handover, out),
                Phase::SpoolingFirst => {
                    self.delivery.deliver(now, out);
                    Phase::LastDeliveries(now)
                }
                Phase::LastDeliveries(began)
                    if can_deliver_more && now - began < LAST_DELIVERIES =>
                {
                    self.delivery.deliver(now, out);
                    Phase::LastDeliveries(began)
                }
                Phase::LastDeliveries(_) => {
                    self.delivery.spool_backlog(now, out);
                    Phase::SpoolingLast
                }
                Phase::SpoolingLast => {
                    self.delivery.log_undelivered();
                    Phase::Stopped
                }
                phase => phase,
            };
        }
    }

    fn begin_stop(&mut self, now: Time, out: &mut Vec<Output>) -> Phase {
        self.delivery.heartbeat.has_stopped = !self.has_lost_shard;
        self.delivery.tell_all(|| ShardCommand::Halt, out);
        self.delivery.spool_everything(now, out);
        Phase::SpoolingFirst
    }
}
