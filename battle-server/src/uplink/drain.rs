//! Hands a stopping server's rooms to others, a few at a time.

use std::time::Instant;

use tickwarden_proto::limits::{ROOMS_PER_HANDOVER, SILENCE_TIMEOUT};
use tickwarden_proto::{Epoch, RoomId, wire};

use super::Uplink;
use crate::net::shard_of;

#[derive(Default)]
pub(super) struct Drain {
    /// Since when no room has been open.
    empty_since: Option<Instant>,
    has_said_why: bool,
}

impl Uplink {
    /// Returns whether any room was moved. None stops unless there is somewhere for it to go.
    pub(super) fn hand_over(&mut self) -> bool {
        let most = ROOMS_PER_HANDOVER.min(self.spare_rooms) as usize;
        let mut rooms = Vec::new();
        for shard in self.shards.iter().filter(|_| most > 0 && self.is_all_delivered()) {
            let most = most - rooms.len();
            rooms.extend(
                shard
                    .ask(move |shard, now, net| shard.begin_to_leave(now, most, net))
                    .unwrap_or_default(),
            );
        }
        if rooms.is_empty() {
            return false;
        }
        while self.take_turn() && self.reading.is_heard {}
        let handover = wire::Handover { server_id: self.heartbeat.server_id.clone(), rooms };
        let reply =
            self.is_all_delivered().then(|| self.center.hand_over(&handover).ok()).flatten();
        let (mut routes, mut moved) = (reply.unwrap_or_default().routes.into_iter(), 0);
        for room in &handover.rooms {
            let route = routes.next().filter(|route| !route.server.is_empty());
            moved += usize::from(route.is_some());
            let (Some(id), epoch) = (RoomId::from_slice(&room.room_id), Epoch(room.epoch)) else {
                continue;
            };
            shard_of(&self.shards, &id.0)
                .tell(move |shard, now, net| shard.take_route(now, id, epoch, route, net));
        }
        tracing::info!(moved, stayed = handover.rooms.len() - moved, "handed rooms over");
        moved > 0
    }

    /// Whether every room has moved or ended, and its players have had time to hear so.
    pub(super) fn is_drained(&self, drain: &mut Drain) -> bool {
        if self.reading.open_rooms > 0 {
            if self.spare_rooms == 0 && !std::mem::replace(&mut drain.has_said_why, true) {
                tracing::info!("its rooms stay for now: no other server of its region has space");
            }
            return false;
        }
        let since = drain.empty_since.get_or_insert_with(Instant::now);
        self.reading.links.count == 0 || since.elapsed() >= SILENCE_TIMEOUT
    }
}
