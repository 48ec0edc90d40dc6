//! Hands a draining server's rooms to others, a few after each heartbeat.

use tickwarden_link::Time;
use tickwarden_proto::limits::{ROOMS_PER_HANDOVER, SILENCE_TIMEOUT};
use tickwarden_proto::{Epoch, RoomId, wire};

use super::{Output, Phase, Uplink};
use crate::metrics::Metrics;
use crate::shard::{ShardCommand, ShardQuery, ShardReply, shard_index};

#[derive(Default)]
pub(super) struct Drain {
    /// Since when no room has been open.
    empty_since: Option<Time>,
    has_logged_no_space: bool,
}

/// The rooms that move together.
pub(super) struct Handover {
    rooms: Vec<wire::Leaver>,
    /// When the next heartbeat is due if none of them moves.
    next_heartbeat: Time,
}

impl Drain {
    /// Whether every room has moved or ended, and its players have had time to be told.
    fn is_complete(&mut self, now: Time, metrics: &Metrics, spare_rooms: u32) -> bool {
        if metrics.open_rooms > 0 {
            if spare_rooms == 0 && !std::mem::replace(&mut self.has_logged_no_space, true) {
                tracing::info!("its rooms stay for now: no other server of its region has space");
            }
            return false;
        }
        let since = *self.empty_since.get_or_insert(now);
        metrics.links.count == 0 || now - since >= SILENCE_TIMEOUT
    }
}

impl Uplink {
    /// Called after each heartbeat. No room's clock stops unless there is somewhere for it to go.
    pub(super) fn continue_drain(
        &mut self,
        now: Time,
        next_heartbeat: Time,
        out: &mut Vec<Output>,
    ) -> Phase {
        let Some(drain) = &mut self.drain else { return Phase::Idle(next_heartbeat) };
        if drain.is_complete(now, &self.delivery.metrics, self.delivery.spare_rooms) {
            self.begin_stop(now, out)
        } else if self.delivery.is_all_delivered() {
            self.freeze_rooms(now, Handover { rooms: Vec::new(), next_heartbeat }, 0, out)
        } else {
            Phase::Idle(next_heartbeat)
        }
    }

    /// Asks `shard` for rooms if there is space for more, or else goes on with those so far.
    fn freeze_rooms(
        &mut self,
        now: Time,
        handover: Handover,
        shard: usize,
        out: &mut Vec<Output>,
    ) -> Phase {
        let most = ROOMS_PER_HANDOVER.min(self.delivery.spare_rooms) as usize;
        if shard < self.delivery.shards && handover.rooms.len() < most {
            out.push(Output::Ask(shard, ShardQuery::BeginHandover(most - handover.rooms.len())));
            Phase::Freezing(handover, shard)
        } else if handover.rooms.is_empty() {
            Phase::Idle(handover.next_heartbeat)
        } else {
            self.delivery.deliver(now, out);
            Phase::Flushing(handover)
        }
    }

    pub(super) fn take_leavers(
        &mut self,
        now: Time,
        mut handover: Handover,
        shard: usize,
        reply: Option<ShardReply>,
        out: &mut Vec<Output>,
    ) -> Phase {
        if let Some(ShardReply::Leavers(rooms)) = reply {
            handover.rooms.extend(rooms);
        }
        self.freeze_rooms(now, handover, shard + 1, out)
    }

    /// The rooms stay unless the center has every one of their frames.
    pub(super) fn request_routes(
        &self,
        now: Time,
        handover: Handover,
        out: &mut Vec<Output>,
    ) -> Phase {
        if !self.delivery.is_all_delivered() {
            return self.finish_handover(now, handover, Vec::new(), out);
        }
        let server_id = self.delivery.heartbeat.server_id.clone();
        out.push(Output::HandOver(wire::Handover { server_id, rooms: handover.rooms.clone() }));
        Phase::AwaitingRoutes(handover)
    }

    /// Tells each room where it went. One that has no route plays on here.
    pub(super) fn finish_handover(
        &self,
        now: Time,
        Handover { rooms, next_heartbeat }: Handover,
        routes: Vec<wire::Route>,
        out: &mut Vec<Output>,
    ) -> Phase {
        let (mut routes, mut moved) = (routes.into_iter(), 0);
        for room in &rooms {
            let route = routes.next().filter(|route| !route.server.is_empty());
            moved += usize::from(route.is_some());
            if let Some(id) = RoomId::from_slice(&room.room_id) {
                let shard = shard_index(&id.0, self.delivery.shards);
                out.push(Output::Tell(shard, ShardCommand::Route(id, Epoch(room.epoch), route)));
            }
        }
        tracing::info!(moved, stayed = rooms.len() - moved, "handed rooms over");
        Phase::Idle(if moved > 0 { now } else { next_heartbeat })
    }
}
