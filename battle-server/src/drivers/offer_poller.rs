use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use tickwarden_api::CenterClient;
use tickwarden_link::Time;
use tickwarden_proto::wire;

use crate::call_error::CallError;
use crate::net::{PendingReply, ShardHandle};
use crate::offer_poller::{Input, OfferPoller, Output};

pub(crate) struct OfferPollerDriver {
    pub(crate) center: CenterClient,
    pub(crate) shards: Vec<ShardHandle>,
    pub(crate) stopping: Arc<AtomicBool>,
}

/// An output whose answer the poller has yet to get.
enum Pending {
    Poll(wire::OfferPoll),
    Log(wire::LogQuery, io::Result<JoinHandle<Result<Vec<u8>, CallError>>>),
    Shard(usize, PendingReply),
}

impl OfferPollerDriver {
    /// Returns in place of the first poll after `stopping` is set.
    pub(crate) fn run(self, mut poller: OfferPoller) {
        let origin = Instant::now();
        let now = || Time(origin.elapsed());
        let (mut out, mut pending) = (Vec::new(), VecDeque::new());
        while let Some(due) = poller.next_deadline() {
            thread::sleep(due - now());
            if self.stopping.load(Ordering::Relaxed) {
                return;
            }
            poller.advance(now(), &mut out);
            loop {
                pending.extend(out.drain(..).filter_map(|output| self.begin(output)));
                let Some(oldest) = pending.pop_front() else { break };
                let answer = self.wait_for(oldest);
                poller.handle(now(), answer, &mut out);
            }
        }
    }

    fn begin(&self, output: Output) -> Option<Pending> {
        match output {
            Output::Poll(poll) => Some(Pending::Poll(poll)),
            Output::FetchLog(query) => {
                let (center, asked) = (self.center.clone(), query.clone());
                let fetch = move || center.room_log(&asked).map_err(CallError::from);
                Some(Pending::Log(
                    query,
                    thread::Builder::new().name("log-fetch".into()).spawn(fetch),
                ))
            }
            Output::Tell(shard, command) => {
                self.shards[shard].tell(command);
                None
            }
            Output::Ask(shard, query) => Some(Pending::Shard(shard, self.shards[shard].ask(query))),
        }
    }

    fn wait_for(&self, pending: Pending) -> Input {
        match pending {
            Pending::Poll(poll) => {
                Input::Offers(self.center.poll_offers(&poll).map_err(Into::into))
            }
            Pending::Log(query, thread) => {
                let panicked = |_| Err(CallError::unanswered("the fetch of its log panicked"));
                let thread = thread.map_err(CallError::unanswered);
                Input::Log(query, thread.and_then(|thread| thread.join().unwrap_or_else(panicked)))
            }
            Pending::Shard(shard, reply) => Input::Shard(shard, reply.wait()),
        }
    }
}
