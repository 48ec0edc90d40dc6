//! Which battle servers are there, and which gets a room.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use tickwarden_api::{RegionView, Regions};
use tickwarden_proto::limits::SERVER_LAPSED;

use crate::error::Result;
use crate::record::{Match, Server};
use crate::store::Transaction;
use crate::vigil::Clock;

impl Server {
    /// Whether it has been silent this long while it could have been heard.
    pub(crate) fn is_silent_for(&self, time: Duration, clock: Clock) -> bool {
        self.heard_at.max(clock.listening_since) + time <= clock.now
    }

    fn takes_rooms(&self, Clock { now, listening_since }: Clock) -> bool {
        self.capacity > 0 && listening_since <= self.heard_at && now < self.heard_at + SERVER_LAPSED
    }
}

fn open_servers(
    store: &Transaction<'_>,
    clock: Clock,
) -> Result<impl Iterator<Item = Server> + use<>> {
    Ok(store.servers()?.into_iter().filter(move |server| server.takes_rooms(clock)))
}

/// Where a match could be placed now.
pub(crate) fn regions(store: &Transaction<'_>, clock: Clock) -> Result<Regions> {
    let mut regions = BTreeMap::<String, RegionView>::new();
    for server in open_servers(store, clock)? {
        let view = regions.entry(server.region.clone()).or_default();
        view.region = Some(server.region).filter(|name| !name.is_empty());
        view.servers += 1;
        view.rooms += u64::from(server.rooms);
        view.capacity += u64::from(server.capacity);
    }
    Ok(Regions { regions: regions.into_values().collect() })
}

/// How many more rooms the others in this server's region could take.
pub(crate) fn spare_rooms(store: &Transaction<'_>, clock: Clock, of: &Server) -> Result<u32> {
    let others =
        open_servers(store, clock)?.filter(|other| other.id != of.id && other.region == of.region);
    Ok(others.map(|other| other.capacity.saturating_sub(other.rooms)).fold(0, u32::saturating_add))
}

/// Picks the least loaded server that could take this match, and counts the room against it. A room
/// that moves stays in its region if it can.
pub(crate) fn reserve(
    store: &mut Transaction<'_>,
    clock: Clock,
    record: &Match,
) -> Result<Option<String>> {
    let home = store.server(&record.server_id)?.map(|server| server.region);
    let best = open_servers(store, clock)?
        .filter(|server| record.region.as_ref().is_none_or(|region| *region == server.region))
        .filter(|server| server.id != record.server_id && !record.declined_by.contains(&server.id))
        .filter(|server| server.rooms < server.capacity)
        .min_by_key(|server| {
            let is_abroad = home.as_ref().is_some_and(|home| *home != server.region);
            let load = u64::from(server.rooms) * 1_000_000 / u64::from(server.capacity);
            (is_abroad, load, Reverse(server.heard_at))
        });
    // Read again by key, so that a heartbeat which comes between is not overwritten.
    let Some(server) = best.map_or(Ok(None), |best| store.server(&best.id))? else {
        return Ok(None);
    };
    store.save_server(&Server { rooms: server.rooms.saturating_add(1), ..server.clone() });
    Ok(Some(server.id))
}
