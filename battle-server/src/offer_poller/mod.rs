//! Asks the center for rooms, rulings and orders, passes them to the shards, and answers each with
//! the next poll.

mod opening;
#[cfg(test)]
mod tests;

use std::mem;
use std::time::Duration;

use tickwarden_link::Time;
use tickwarden_proto::wire;

use crate::call_error::CallError;
use crate::shard::{ROOMS_PER_MESSAGE, ShardCommand, ShardQuery, ShardReply, shard_index};
use opening::Opening;

const RETRY: Duration = Duration::from_millis(250);

/// What an [`OfferPoller`] is told.
pub enum Input {
    /// Answers [`Output::Poll`].
    Offers(Result<wire::Offers, CallError>),
    /// Answers the [`Output::FetchLog`] with this query.
    Log(wire::LogQuery, Result<Vec<u8>, CallError>),
    /// Answers the oldest [`Output::Ask`] of the shard with this index, with `None` if it has died.
    Shard(usize, Option<ShardReply>),
}

/// What an [`OfferPoller`] wants done.
pub enum Output {
    /// Send this to the center, which may hold it until it has something to say.
    Poll(wire::OfferPoll),
    /// Fetch from the center the stored log of a room that is moving here.
    FetchLog(wire::LogQuery),
    /// Give this to [`Shard::execute`](crate::logic::Shard::execute) of the shard with this index.
    Tell(usize, ShardCommand),
    /// Give this to [`Shard::answer`](crate::logic::Shard::answer) of the shard with this index.
    Ask(usize, ShardQuery),
}

/// One reply of the center goes through the last three of these in turn.
enum Phase {
    /// The next poll is due at this time.
    Idle(Time),
    Polling,
    /// Cancellations go first, so that their rooms make space for the offers in the same reply.
    Cancelling {
        unanswered: usize,
        reply: wire::Offers,
    },
    /// The rest of the reply waits, since it may concern the rooms that are being opened.
    Opening(Opening, wire::Offers),
    /// Orders are acknowledged only once they are in force.
    GivingOrders {
        unanswered: usize,
    },
}

/// A battle server's long poll for rooms, rulings and orders, with no I/O.
///
/// A driver repeats these steps, and to stop simply leaves an [`Output::Poll`] unsent:
///
/// 1. Call [`advance`](Self::advance) once [`next_deadline`](Self::next_deadline) has come. For a
///    new poller that is at once.
/// 2. Begin the [`Output`]s in order. Each shard must get its messages in that order too.
/// 3. Give [`handle`](Self::handle) exactly one [`Input`] in answer to each `Poll`, `FetchLog` and
///    `Ask`, and go back to step 2.
///
/// Several answers can be outstanding. They may come in any order, except that each shard's must
/// keep theirs. Meanwhile there is no deadline, so the driver must time calls out.
pub struct OfferPoller {
    phase: Phase,
    /// It keeps its answers until a poll succeeds, so a lost request or reply loses none.
    poll: wire::OfferPoll,
    addresses: Vec<String>,
}

impl OfferPoller {
    /// `addresses` has, for each of one or more shards, the `host:port` at which clients reach it.
    pub fn new(server_id: String, addresses: Vec<String>) -> Self {
        let poll = wire::OfferPoll { server_id, ..Default::default() };
        Self { phase: Phase::Idle(Time::ZERO), poll, addresses }
    }

    /// When [`OfferPoller::advance`] will next have something to do. It may be in the past.
    pub fn next_deadline(&self) -> Option<Time> {
        if let Phase::Idle(until) = self.phase { Some(until) } else { None }
    }

    /// Does what is due by `now`.
    pub fn advance(&mut self, now: Time, out: &mut Vec<Output>) {
        if self.next_deadline().is_some_and(|due| due <= now) {
            out.push(Output::Poll(self.poll.clone()));
            self.phase = Phase::Polling;
        }
    }

    /// Takes an input. An answer that was not asked for is ignored.
    pub fn handle(&mut self, now: Time, input: Input, out: &mut Vec<Output>) {
        let phase = match (mem::replace(&mut self.phase, Phase::Polling), input) {
            // The uplink meets the same trouble, and is the one to report it.
            (Phase::Polling, Input::Offers(Err(_))) => Phase::Idle(now + RETRY),
            (Phase::Polling, Input::Offers(Ok(reply))) => {
                let needs_space = !reply.offers.is_empty();
                let cancellations = reply.orders.iter().filter(|it| needs_space && it.is_cancelled);
                let unanswered = self.give_orders(cancellations.cloned(), out);
                Phase::Cancelling { unanswered, reply }
            }
            (Phase::Cancelling { unanswered, reply }, Input::Shard(..)) => {
                Phase::Cancelling { unanswered: unanswered - 1, reply }
            }
            (Phase::Opening(mut opening, rest), input) => {
                opening.handle(now, input, out);
                Phase::Opening(opening, rest)
            }
            (Phase::GivingOrders { unanswered }, Input::Shard(_, reply)) => {
                if let Some(ShardReply::Done(missing)) = reply {
                    let heard = self.poll.orders_heard.iter_mut();
                    heard.for_each(|it| it.is_missing |= missing.contains(&it.match_id));
                }
                Phase::GivingOrders { unanswered: unanswered - 1 }
            }
            (phase, _) => phase,
        };
        self.phase = self.move_on(now, phase, out);
    }

    /// Returns the first phase from `phase` on that has something to wait for.
    fn move_on(&mut self, now: Time, mut phase: Phase, out: &mut Vec<Output>) -> Phase {
        loop {
            phase = match phase {
                Phase::Cancelling { unanswered: 0, mut reply } => {
                    let (server_id, offers) = (&self.poll.server_id, mem::take(&mut reply.offers));
                    Phase::Opening(
                        Opening::begin(now, server_id, &self.addresses, offers, out),
                        reply,
                    )
                }
                Phase::Opening(opening, rest) if opening.is_complete() => {
                    self.poll.answers = opening.answers;
                    self.pass_on(rest.rulings, rest.orders, out)
                }
                Phase::GivingOrders { unanswered: 0 } => Phase::Idle(now),
                waiting => return waiting,
            };
        }
    }

    fn pass_on(
        &mut self,
        rulings: Vec<wire::Ruling>,
        orders: Vec<wire::Orders>,
        out: &mut Vec<Output>,
    ) -> Phase {
        let heard = |match_id: &str, number| wire::Heard {
            match_id: match_id.into(),
            number,
            is_missing: false,
        };
        self.poll.rulings_heard =
            rulings.iter().map(|it| heard(&it.match_id, it.question)).collect();
        self.poll.orders_heard = orders.iter().map(|it| heard(&it.match_id, it.serial)).collect();
        for ruling in rulings {
            let shard = shard_index(&ruling.room_id, self.addresses.len());
            out.push(Output::Tell(shard, ShardCommand::Ruling(ruling)));
        }
        Phase::GivingOrders { unanswered: self.give_orders(orders, out) }
    }

    /// Returns how many messages that took.
    fn give_orders(
        &self,
        orders: impl IntoIterator<Item = wire::Orders>,
        out: &mut Vec<Output>,
    ) -> usize {
        let slices = slice_by_shard(orders, self.addresses.len(), |orders| &orders.room_id);
        let count = slices.len();
        out.extend(
            slices.into_iter().map(|(shard, it)| Output::Ask(shard, ShardQuery::Orders(it))),
        );
        count
    }
}

/// Groups `items` into as few messages as the shards allow, each with the index of its shard.
fn slice_by_shard<T>(
    items: impl IntoIterator<Item = T>,
    shards: usize,
    room_id: fn(&T) -> &[u8],
) -> Vec<(usize, Vec<T>)> {
    let mut slices: Vec<(usize, Vec<T>)> = Vec::new();
    for item in items {
        let shard = shard_index(room_id(&item), shards);
        match slices.iter_mut().rfind(|(index, _)| *index == shard) {
            Some((_, slice)) if slice.len() < ROOMS_PER_MESSAGE => slice.push(item),
            _ => slices.push((shard, vec![item])),
        }
    }
    slices
}
