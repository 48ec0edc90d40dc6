//! Runs blocking logic for async handlers, and wakes it when it has asked to be.

use std::ops::Deref;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use tickwarden_store::{StoreError, Subscription, UnixMs};
use tokio::time::{Instant, sleep, timeout, timeout_at};
use tokio_util::sync::CancellationToken;

use crate::lanes::Lanes;
use crate::{Error, Lane, Result, clock};

/// News can be missed, so a chore that has nothing to do looks again after this long.
pub const LONGEST_REST: Duration = Duration::from_secs(10);
/// One that has failed is tried again after this long.
pub const REST_AFTER_FAILURE: Duration = Duration::from_secs(2);

/// What something that waits has found.
#[derive(Debug, PartialEq, Eq)]
pub enum Poll<T> {
    /// What it waited for.
    Ready(T),
    /// Nothing yet. It must look again when there is news, and at this time if it names one.
    Pending(Option<UnixMs>),
}

impl<T> Poll<T> {
    /// The same with something else in place of what it waited for.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Poll<U> {
        match self {
            Self::Ready(value) => Poll::Ready(change(value)),
            Self::Pending(time) => Poll::Pending(time),
        }
    }
}

/// Drives the logic `S`. Clones share everything.
pub struct Runner<S> {
    logic: Arc<S>,
    lanes: Arc<Lanes>,
    /// Once this is cancelled, waits and chores end.
    pub stopping: CancellationToken,
}

impl<S> Clone for Runner<S> {
    fn clone(&self) -> Self {
        self.share_with(Arc::clone(&self.logic))
    }
}

impl<S> Deref for Runner<S> {
    type Target = Arc<S>;

    fn deref(&self) -> &Arc<S> {
        &self.logic
    }
}

impl<S> Runner<S> {
    /// With threads of its own.
    pub fn new(logic: Arc<S>) -> Self {
        Self { logic, lanes: Lanes::new().into(), stopping: CancellationToken::new() }
    }

    /// One for other logic, which shares these threads and stops with this.
    pub fn share_with<T>(&self, logic: Arc<T>) -> Runner<T> {
        Runner { logic, lanes: Arc::clone(&self.lanes), stopping: self.stopping.clone() }
    }

    /// Until there is news, `time` has come or it stops.
    pub(crate) async fn rest(&self, news: &Subscription, time: Option<UnixMs>) {
        let longest = time.map_or(LONGEST_REST, |it| it.since(clock::now()).min(LONGEST_REST));
        self.stopping.run_until_cancelled(timeout(longest, news.wait())).await;
    }
}

impl<S: Send + Sync + 'static> Runner<S> {
    /// Runs `work` once its lane has a thread.
    ///
    /// # Errors
    /// That of `work`, or the lane is overloaded.
    pub async fn run<T: Send + 'static>(
        &self,
        lane: Lane,
        work: impl FnOnce(&S, UnixMs) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let thread = self.lanes.take_thread(lane).await?;
        let done = self.run_aside(move |logic, now| {
            let _thread = thread;
            work(logic, now)
        });
        done.await
    }

    /// Runs `work` outside every lane. The caller bounds how much it runs so.
    ///
    /// # Errors
    /// That of `work`.
    pub async fn run_aside<T: Send + 'static>(
        &self,
        work: impl FnOnce(&S, UnixMs) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let logic = Arc::clone(&self.logic);
        let done = tokio::task::spawn_blocking(move || work(&logic, clock::now()));
        done.await.map_err(StoreError::damaged)?
    }

    /// Calls `look` now, and again on each piece of `news` and at each time that it names. It gives
    /// `None` once `limit` has passed, or on stopping.
    ///
    /// # Errors
    /// As [`Runner::run`].
    pub async fn wait<T: Send + 'static>(
        &self,
        (lane, limit): (Lane, Duration),
        news: Subscription,
        look: impl Fn(&S, UnixMs) -> Result<Poll<T>> + Send + Sync + 'static,
    ) -> Result<Option<T>> {
        let (look, deadline) = (Arc::new(look), Instant::now() + limit);
        while !self.stopping.is_cancelled() {
            let (look, _) = (Arc::clone(&look), news.take());
            let time = match self.run(lane, move |logic, now| look(logic, now)).await? {
                Poll::Ready(value) => return Ok(Some(value)),
                Poll::Pending(time) => time,
            };
            if Instant::now() >= deadline
                || timeout_at(deadline, self.rest(&news, time)).await.is_err()
            {
                break;
            }
        }
        Ok(None)
    }

    /// Does a chore until it stops. `step` does some of it, and returns when to be called next. It is
    /// called sooner on any `news`.
    pub async fn repeat(
        self,
        name: &'static str,
        news: Subscription,
        step: impl FnMut(&S, UnixMs) -> Result<Option<UnixMs>> + Send + 'static,
    ) {
        let (step, mut has_failed) = (Arc::new(Mutex::new(step)), false);
        while !self.stopping.is_cancelled() {
            let (step, _) = (Arc::clone(&step), news.take());
            let done = self.run_aside(move |logic, now| {
                step.lock().unwrap_or_else(PoisonError::into_inner)(logic, now)
            });
            match done.await {
                Ok(time) => {
                    has_failed = false;
                    self.rest(&news, time).await;
                }
                Err(error) => self.rest_after(name, &error, &mut has_failed).await,
            }
        }
    }

    /// A store that is down fails every step, so only the first failure of a run is logged.
    async fn rest_after(&self, name: &str, error: &Error, has_failed: &mut bool) {
        if !std::mem::replace(has_failed, true) {
            tracing::error!(%error, "{name} failed, and is tried again");
        }
        self.stopping.run_until_cancelled(sleep(REST_AFTER_FAILURE)).await;
    }
}
