//! Opens the rooms that one reply offers, and gathers the answers.
//!
//! New rooms go to all shards at once, many in a message. A room that is moving here needs its log
//! first, which comes with the offer unless it is long. It gets a message of its own, so that the shard
//! closes frames between two such rooms.

use std::collections::VecDeque;
use std::time::Duration;

use tickwarden_link::Time;
use tickwarden_proto::limits::OFFER_TIMEOUT;
use tickwarden_proto::replay::Replay;
use tickwarden_proto::{Epoch, Malformed, wire};

use super::{Input, Output, slice_by_shard};
use crate::call_error::CallError;
use crate::shard::{ShardQuery, ShardReply, shard_index};

/// How many moving rooms are fetched or restored at a time. Each has its whole log in memory.
pub(super) const CONCURRENT_MOVES: usize = 4;
/// Long logs take time, and the answers so far must not be late. So no fetch begins after this.
/// The offers that are left come again with the next poll.
pub(super) const FETCHING_TIME: Duration = OFFER_TIMEOUT.checked_div(6).expect("it is not 0");

pub(super) struct Opening {
    server_id: String,
    addresses: Vec<String>,
    fetch_until: Time,
    /// The moving rooms whose logs have not been asked for, and those whose logs have.
    unfetched: VecDeque<wire::Offer>,
    fetching: Vec<(wire::LogQuery, wire::Offer)>,
    /// The messages that shards have yet to answer, oldest first: the shard's index, and an answer
    /// with no address for each offer.
    asked: Vec<(usize, Vec<wire::OfferAnswer>)>,
    pub(super) answers: Vec<wire::OfferAnswer>,
}

fn answer_to(offer: &wire::Offer) -> wire::OfferAnswer {
    wire::OfferAnswer {
        match_id: offer.header.as_ref().map(|header| header.match_id.clone()).unwrap_or_default(),
        room_id: offer.room_id.clone(),
        address: String::new(),
        epoch: Epoch::after(offer.resumption.as_ref().map_or(&[], |it| &it.moves)).0,
    }
}

impl Opening {
    pub(super) fn begin(
        now: Time,
        server_id: &str,
        addresses: &[String],
        mut offers: Vec<wire::Offer>,
        out: &mut Vec<Output>,
    ) -> Self {
        for offer in &mut offers {
            offer.address.clone_from(&addresses[shard_index(&offer.room_id, addresses.len())]);
        }
        let (new, moving): (Vec<_>, Vec<_>) =
            offers.into_iter().partition(|offer| answer_to(offer).epoch == 0);
        let mut opening = Self {
            server_id: server_id.into(),
            addresses: addresses.into(),
            fetch_until: now + FETCHING_TIME,
            unfetched: moving.into(),
            fetching: Vec::new(),
            asked: Vec::new(),
            answers: Vec::new(),
        };
        for (shard, offers) in slice_by_shard(new, addresses.len(), |offer| &offer.room_id) {
            opening.asked.push((shard, offers.iter().map(answer_to).collect()));
            out.push(Output::Ask(shard, ShardQuery::Open(offers)));
        }
        opening.fetch_logs(now, out);
        opening
    }

    pub(super) fn is_complete(&self) -> bool {
        self.fetching.is_empty() && self.asked.is_empty()
    }

    pub(super) fn handle(&mut self, now: Time, input: Input, out: &mut Vec<Output>) {
        match input {
            Input::Log(query, log) => self.take_log(&query, log, out),
            Input::Shard(shard, reply) => self.take_reply(shard, reply),
            Input::Offers(_) => {}
        }
        self.fetch_logs(now, out);
    }

    fn fetch_logs(&mut self, now: Time, out: &mut Vec<Output>) {
        let restoring = |it: &Self| it.asked.iter().filter(|(_, them)| them[0].epoch > 0).count();
        while now < self.fetch_until
            && self.fetching.len() + restoring(self) < CONCURRENT_MOVES
            && let Some(mut offer) = self.unfetched.pop_front()
        {
            let log = offer.resumption.as_mut().map(|it| std::mem::take(&mut it.log));
            if let Some(log) = log.filter(|log| !log.is_empty()) {
                self.resume(offer, Ok(log), out);
                continue;
            }
            let wire::OfferAnswer { match_id, epoch, .. } = answer_to(&offer);
            let query = wire::LogQuery { server_id: self.server_id.clone(), match_id, epoch };
            out.push(Output::FetchLog(query.clone()));
            self.fetching.push((query, offer));
        }
    }

    fn take_log(
        &mut self,
        query: &wire::LogQuery,
        log: Result<Vec<u8>, CallError>,
        out: &mut Vec<Output>,
    ) {
        let Some(at) = self.fetching.iter().position(|(asked, _)| asked == query) else { return };
        let (_, offer) = self.fetching.remove(at);
        self.resume(offer, log, out);
    }

    fn resume(
        &mut self,
        offer: wire::Offer,
        log: Result<Vec<u8>, CallError>,
        out: &mut Vec<Output>,
    ) {
        let (shard, answer) =
            (shard_index(&offer.room_id, self.addresses.len()), answer_to(&offer));
        match log.map_err(Malformed::new).and_then(|log| Replay::read(&log).map_err(Malformed::new))
        {
            Ok(stored) => {
                self.asked.push((shard, vec![answer]));
                out.push(Output::Ask(shard, ShardQuery::Resume((offer, stored).into())));
            }
            Err(reason) => self.add_answer(shard, answer, Err(reason)),
        }
    }

    fn take_reply(&mut self, shard: usize, reply: Option<ShardReply>) {
        let Some(at) = self.asked.iter().position(|(asked, _)| *asked == shard) else { return };
        let (_, answers) = self.asked.remove(at);
        let results =
            if let Some(ShardReply::Opened(results)) = reply { results } else { Vec::new() };
        let mut results = results.into_iter();
        for answer in answers {
            let result =
                results.next().unwrap_or_else(|| Err(Malformed::new("its shard has stopped")));
            self.add_answer(shard, answer, result);
        }
    }

    fn add_answer(
        &mut self,
        shard: usize,
        mut answer: wire::OfferAnswer,
        result: Result<(), Malformed>,
    ) {
        match result {
            Ok(()) => answer.address.clone_from(&self.addresses[shard]),
            Err(reason) => tracing::warn!(match_id = answer.match_id, %reason, "refused a room"),
        }
        self.answers.push(answer);
    }
}
