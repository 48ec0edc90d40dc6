//! Asks the center for rooms, rulings and orders, passes them to the shards, and answers each with
//! the next poll.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use tickwarden_api::CenterClient;
use tickwarden_proto::limits::OFFER_TIMEOUT;
use tickwarden_proto::replay::Replay;
use tickwarden_proto::{Epoch, Malformed, wire};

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
                    // Long logs take time. The offers that are left come again with the next poll.
                    let began = Instant::now();
                    let offers = reply
                        .offers
                        .into_iter()
                        .take_while(|_| began.elapsed() < OFFER_TIMEOUT / 6);
                    poll.answers = offers.map(|offer| self.answer(offer)).collect();
                    poll.rulings_heard =
                        reply.rulings.into_iter().map(|ruling| self.hear_ruling(ruling)).collect();
                    poll.orders_heard =
                        reply.orders.into_iter().map(|orders| self.hear_orders(orders)).collect();
                }
                // The uplink meets the same trouble, and is the one to report it.
                Err(_) => thread::sleep(RETRY),
            }
        }
    }

    fn hear_ruling(&self, ruling: wire::Ruling) -> wire::Heard {
        let heard = wire::Heard { match_id: ruling.match_id.clone(), number: ruling.question };
        shard_of(&self.shards, &ruling.room_id)
            .tell(|shard, now, net| shard.take_ruling(now, ruling, net));
        heard
    }

    fn hear_orders(&self, orders: wire::Orders) -> wire::Heard {
        let heard = wire::Heard { match_id: orders.match_id.clone(), number: orders.serial };
        shard_of(&self.shards, &orders.room_id)
            .ask(|shard, now, net| shard.take_orders(now, orders, net));
        heard
    }

    fn answer(&self, offer: wire::Offer) -> wire::OfferAnswer {
        let match_id =
            offer.header.as_ref().map(|header| header.match_id.clone()).unwrap_or_default();
        let Epoch(epoch) = Epoch::after(offer.resumption.as_ref().map_or(&[], |it| &it.moves));
        let (room_id, shard) = (offer.room_id.clone(), shard_of(&self.shards, &offer.room_id));
        let opened = match (epoch > 0).then(|| self.fetch_log(&match_id, epoch)) {
            None => shard.ask(|shard, now, net| shard.open(now, offer, net)),
            Some(Ok(log)) => shard.ask(move |shard, now, net| shard.resume(now, offer, &log, net)),
            Some(Err(error)) => Some(Err(error)),
        };
        let address = match opened.unwrap_or_else(|| Err(Malformed::new("its shard has stopped"))) {
            Ok(()) => format!("{}:{}", self.public_host, shard.port),
            Err(reason) => {
                tracing::warn!(match_id, %reason, "refused a room");
                String::new()
            }
        };
        wire::OfferAnswer { match_id, room_id, address, epoch }
    }

    fn fetch_log(&self, match_id: &str, epoch: u32) -> Result<Replay, Malformed> {
        let query =
            wire::LogQuery { server_id: self.server_id.clone(), match_id: match_id.into(), epoch };
        Replay::read(&self.center.room_log(&query).map_err(Malformed::new)?).map_err(Malformed::new)
    }
}
