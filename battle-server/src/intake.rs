//! Asks the center for rooms and rulings, passes them to the shards, and answers each with the next
//! poll.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use tickwarden_api::CenterClient;
use tickwarden_proto::wire;

use crate::net::{ShardHandle, shard_of};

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
        let mut poll = wire::OfferPoll { server_id: self.server_id.clone(), ..Default::default() };
        while !self.stopping.load(Ordering::Relaxed) {
            match self.center.poll_offers(&poll) {
                Ok(reply) => {
                    poll.answers =
                        reply.offers.into_iter().map(|offer| self.answer(offer)).collect();
                    poll.heard =
                        reply.rulings.into_iter().map(|ruling| self.hear(ruling)).collect();
                }
                // The uplink meets the same trouble, and is the one to report it.
                Err(_) => thread::sleep(RETRY),
            }
        }
    }

    fn hear(&self, ruling: wire::Ruling) -> wire::RulingHeard {
        let heard =
            wire::RulingHeard { match_id: ruling.match_id.clone(), question: ruling.question };
        shard_of(&self.shards, &ruling.room_id).rule(ruling);
        heard
    }

    fn answer(&self, offer: wire::Offer) -> wire::OfferAnswer {
        let match_id =
            offer.header.as_ref().map(|header| header.match_id.clone()).unwrap_or_default();
        let room_id = offer.room_id.clone();
        let shard = shard_of(&self.shards, &room_id);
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
