//! Brings several rooms into the processor's cache together, before any of them is worked on.
//!
//! A room has left the cache by its next frame. Waiting for its memory a line at a time would cost
//! more than all of its logic does.

use tickwarden_link::{ConnectionId, prefetch};
use tickwarden_proto::RoomId;

use super::Shard;

/// This many rooms of four fit well within a core's second-level cache.
pub(super) const ROOMS_AT_ONCE: usize = 16;

impl Shard {
    /// Says which packets [`Shard::receive`] is about to be given. It only makes that faster.
    pub(crate) fn expect<'a>(&self, packets: impl Iterator<Item = &'a [u8]>) {
        let ids = packets.filter_map(|packet| self.connections.get(&ConnectionId::of(packet)?));
        let mut last = None;
        self.prefetch(ids.filter(|&id| last.replace(id) != Some(id)));
    }

    /// Each pass follows pointers that the pass before it has asked for.
    pub(super) fn prefetch<'a>(&self, ids: impl Iterator<Item = &'a RoomId>) {
        let mut found = [None; ROOMS_AT_ONCE];
        for (place, id) in found.iter_mut().zip(ids) {
            *place = self.endpoints.get(id).map(|(endpoint, _)| &**endpoint);
        }
        let endpoints = || found.iter().flatten();
        endpoints().for_each(|&endpoint| prefetch(endpoint));
        endpoints().for_each(|endpoint| endpoint.prefetch_parts());
        endpoints().for_each(|endpoint| endpoint.prefetch_buffers());
    }
}
