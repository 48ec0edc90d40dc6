//! Asks the center for rooms, opens them, and answers each offer with the next poll.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use tickwarden_api::CenterClient;
use tickwarden_proto::wire;

use crate::net::ShardHandle;

const RETRY: Duration = Duration::from_millis(250);

pub(crate) struct Intake {
    pub(crate) center: CenterClient,
    pub(crate) server_id: String,
    pub(crate) public_host: String,
    pub(crate) shards: Vec<ShardHandle>,
    pub(crate) stopping: Arc<AtomicBool>,
}

impl Intake {
    pub(crate) fn run(self) {
        let mut poll = wire::OfferPoll { server_id: self.server_id.clone(), answers: Vec::new() };
        while !self.stopping.load(Ordering::Relaxed) {
            match self.center.poll_offers(&poll) {
                Ok(reply) => {
                    poll.answers =
                        reply.offers.into_iter().map(|offer| self.answer(offer)).collect()
                }
                // The uplink meets the same trouble, and is the one to report it.
                Err(_) => thread::sleep(RETRY),
            }
        }
    }

    fn answer(&self, offer: wire::Offer) -> wire::OfferAnswer {
        let match_id =
            offer.header.as_ref().map(|header| header.match_id.clone()).unwrap_or_default();
        let room_id = offer.room_id.clone();
        // Room ids are random, so this spreads the load, and an offer that comes twice finds its
        // room.
        let draw = room_id.first_chunk().map_or(0, |&bytes| u16::from_le_bytes(bytes));
        let shard = &self.shards[usize::from(draw) % self.shards.len()];
        let address = match shard.open(offer) {
            Ok(()) => format!("{}:{}", self.public_host, shard.port),
            Err(reason) => {
                tracing::warn!(match_id, %reason, "refused a room");
                String::new()
            }
        };
        wire::OfferAnswer { match_id, room_id, address }
    }
}
