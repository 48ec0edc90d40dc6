//! Requests that come in crowds. One [`Batcher`] holds them all, so that they share its round trips
//! to the store.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use tickwarden_store::{StoreError, Subscription, UnixMs};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot};
use tokio::time::timeout;

use crate::{Error, Result, Runner};

/// Names one request while it waits.
pub type Caller = u64;

/// What one step has come to.
pub struct Step<A> {
    /// Each of these requests is done with.
    pub answers: Vec<(Caller, Result<A>)>,
    /// When to step again, if no request and no news comes first.
    pub again_at: Option<UnixMs>,
}

/// Logic that serves many waiting requests at once. After any calls of `add` and `withdraw`, on any
/// news, and at the time that it last named, call `step`.
pub trait Batcher<S>: Send + 'static {
    /// What a caller asks.
    type Request: Send + 'static;
    /// What it gets.
    type Answer: Send + 'static;

    /// Takes a request, and does no work on it yet.
    fn add(&mut self, caller: Caller, request: Self::Request, now: UnixMs);

    /// Its caller has left.
    fn withdraw(&mut self, caller: Caller);

    /// What it waits for.
    fn news(&self) -> &Subscription;

    /// Does what can be done now.
    fn step(&mut self, logic: &S, now: UnixMs) -> Step<Self::Answer>;
}

/// It keeps its place until the batcher has let go of the request, even if its caller has left.
type Reply<A> = (oneshot::Sender<Result<A>>, OwnedSemaphorePermit);

/// The way to a [`Batcher`] that a [`Runner`] drives.
pub struct Inbox<R, A> {
    requests: mpsc::UnboundedSender<(R, Reply<A>)>,
    places: Arc<Semaphore>,
    /// What a refusal calls these requests.
    name: &'static str,
}

impl<R, A> Inbox<R, A> {
    /// Gives `None` if no answer comes within `limit`, or on stopping.
    ///
    /// # Errors
    /// That of the answer, or too many requests are waiting.
    pub async fn ask(&self, request: R, limit: Duration) -> Result<Option<A>> {
        let busy = |_| Error::Unavailable(format!("the center is overloaded with {}", self.name));
        let place = Arc::clone(&self.places).try_acquire_owned().map_err(busy)?;
        let (reply, answer) = oneshot::channel();
        let _ = self.requests.send((request, (reply, place)));
        timeout(limit, answer).await.ok().and_then(std::result::Result::ok).transpose()
    }
}

impl<S: Send + Sync + 'static> Runner<S> {
    /// Returns an inbox in which up to `most` requests may wait, and the task that serves it.
    pub fn batch<B: Batcher<S>>(
        &self,
        (name, most): (&'static str, usize),
        new: fn(&S) -> B,
    ) -> (Inbox<B::Request, B::Answer>, impl Future<Output = ()> + use<S, B>) {
        let (requests, arrivals) = mpsc::unbounded_channel();
        let inbox = Inbox { requests, places: Semaphore::new(most).into(), name };
        (inbox, self.clone().serve(new, arrivals))
    }

    async fn serve<B: Batcher<S>>(
        self,
        new: fn(&S) -> B,
        mut arrivals: mpsc::UnboundedReceiver<(B::Request, Reply<B::Answer>)>,
    ) {
        let (mut batcher, mut again_at) = (new(&self), None);
        let (mut replies, mut last_caller) = (BTreeMap::<Caller, Reply<B::Answer>>::new(), 0);
        while !self.stopping.is_cancelled() {
            let mut arrived = Vec::new();
            let rest = self.rest(batcher.news(), again_at);
            tokio::select! {
                1.. = arrivals.recv_many(&mut arrived, usize::MAX) => {}
                () = rest => {}
            }
            for (request, reply) in arrived {
                last_caller += 1;
                batcher.add(last_caller, request, crate::clock::now());
                replies.insert(last_caller, reply);
            }
            replies
                .extract_if(.., |_, (it, _)| it.is_closed())
                .for_each(|(it, _)| batcher.withdraw(it));
            let stepped = self.run_aside(move |logic, now| {
                let step = catch_unwind(AssertUnwindSafe(|| batcher.step(logic, now)));
                Ok((step.map_err(|_| StoreError::damaged("a step has panicked"))?, batcher))
            });
            let answers;
            (Step { answers, again_at }, batcher) = stepped.await.unwrap_or_else(|error| {
                let answers = replies.keys().map(|&caller| (caller, Err(error.repeat()))).collect();
                (Step { answers, again_at: None }, new(&self))
            });
            for (caller, answer) in answers {
                let _ = replies.remove(&caller).map(|(reply, _)| reply.send(answer));
            }
        }
    }
}
