//! Runs the store's blocking operations for async handlers.

use std::sync::Arc;
use std::time::Duration;

use tickwarden_proto::limits::{
    FILE_REQUESTS, HTTP_TIMEOUT, LOBBY_REQUESTS, ROUTE_REQUESTS, SPECTATOR_READS, STORE_THREADS,
};
use tickwarden_proto::random_bytes;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, timeout, timeout_at};
use tokio_util::sync::CancellationToken;

use crate::error::{Error, Result};
use crate::lobby::Throttles;
use crate::metrics::Meters;
use crate::record::UnixMs;
use crate::store::Store;
use crate::vigil::Vigil;
use crate::watch::SealedLogs;
use crate::{Config, Lobby, StoreError};

/// A waiter looks again this often even if nothing was written, because deadlines pass.
const RECHECK: Duration = Duration::from_millis(250);

/// Work that gets only a share of the threads, so that heartbeats always find one.
#[derive(Clone, Copy)]
pub(crate) enum Share {
    /// It may wait for a bucket that hangs.
    Files,
    /// Anybody can ask for this and the next two.
    Routes,
    Spectators,
    Lobby,
}

/// Waiting here, and not among the threads, means that work whose caller has left is never done.
async fn take_turn(turns: &Arc<Semaphore>) -> Result<OwnedSemaphorePermit> {
    let turn = timeout(HTTP_TIMEOUT / 2, Arc::clone(turns).acquire_owned()).await;
    turn.ok()
        .and_then(std::result::Result::ok)
        .ok_or_else(|| Error::Unavailable("the center is too busy".into()))
}

pub(crate) struct Service {
    /// New at each start.
    pub(crate) id: String,
    pub(crate) config: Config,
    pub(crate) store: Store,
    pub(crate) vigil: Vigil,
    pub(crate) meters: Meters,
    pub(crate) stopping: CancellationToken,
    /// Builds are inspected one at a time, since each takes a core and much memory.
    pub(crate) inspections: Arc<Semaphore>,
    threads: Arc<Semaphore>,
    /// By [`Share`].
    shares: [Arc<Semaphore>; 4],
    pub(crate) sealed_logs: SealedLogs,
    pub(crate) throttles: Throttles,
}

impl Service {
    pub(crate) fn new(config: Config, store: Store) -> Self {
        let meters = Meters::default();
        config.metrics.add("center", |registry| meters.register(&store, registry));
        Self {
            id: hex::encode(random_bytes::<8>()),
            config,
            store,
            vigil: Vigil::default(),
            meters,
            stopping: CancellationToken::new(),
            inspections: Semaphore::new(1).into(),
            threads: Semaphore::new(STORE_THREADS).into(),
            shares: [FILE_REQUESTS, ROUTE_REQUESTS, SPECTATOR_READS, LOBBY_REQUESTS]
                .map(|turns| Semaphore::new(turns).into()),
            sealed_logs: SealedLogs::new(),
            throttles: Throttles::default(),
        }
    }

    pub(crate) fn lobby(&self) -> Result<&Lobby> {
        let off = || Error::NotFound("the lobby is off; `--lobby on` turns it on".into());
        self.config.lobby.as_ref().ok_or_else(off)
    }

    pub(crate) fn why_not_ready(&self) -> Option<&'static str> {
        match self.vigil.since(UnixMs::now()) {
            _ if self.stopping.is_cancelled() => Some("the center is stopping"),
            None => Some("the center cannot write to its store"),
            Some(_) => None,
        }
    }

    pub(crate) async fn run<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self, UnixMs) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (turn, this) = (take_turn(&self.threads).await?, Arc::clone(self));
        let done = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            work(&this, UnixMs::now())
        });
        done.await.map_err(StoreError::damaged)?
    }

    pub(crate) async fn run_in<T: Send + 'static>(
        self: &Arc<Self>,
        share: Share,
        work: impl FnOnce(&Self, UnixMs) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let turn = take_turn(&self.shares[share as usize]).await?;
        let done = self.run(move |this, now| {
            let _turn = turn;
            work(this, now)
        });
        done.await
    }

    /// Repeats `attempt` as the store changes, until it gives a value, `limit` passes or the center
    /// stops.
    pub(crate) async fn wait_for<T: Send + 'static>(
        self: &Arc<Self>,
        limit: Duration,
        attempt: impl Fn(&Self, UnixMs) -> Result<Option<T>> + Send + Sync + 'static,
    ) -> Result<Option<T>> {
        let (attempt, deadline) = (Arc::new(attempt), Instant::now() + limit);
        let mut changes = self.store.news();
        while Instant::now() < deadline && !self.stopping.is_cancelled() {
            let attempt = Arc::clone(&attempt);
            if let Some(value) = self.run(move |this, now| attempt(this, now)).await? {
                return Ok(Some(value));
            }
            let changed = timeout_at(deadline.min(Instant::now() + RECHECK), changes.changed());
            self.stopping.run_until_cancelled(changed).await;
        }
        Ok(None)
    }
}
