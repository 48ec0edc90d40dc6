//! Runs the store's blocking operations for async handlers.

use std::sync::Arc;
use std::time::Duration;

use tickwarden_proto::limits::{ROUTE_REQUESTS, SPECTATOR_READS};
use tickwarden_proto::random_bytes;
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout_at};
use tokio_util::sync::CancellationToken;

use crate::error::Result;
use crate::metrics::Meters;
use crate::record::UnixMs;
use crate::store::Store;
use crate::vigil::Vigil;
use crate::watch::SealedLogs;
use crate::{Config, StoreError};

/// A waiter looks again this often even if nothing was written, because deadlines pass.
const RECHECK: Duration = Duration::from_millis(250);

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
    pub(crate) spectator_turns: Arc<Semaphore>,
    pub(crate) route_turns: Arc<Semaphore>,
    pub(crate) sealed_logs: SealedLogs,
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
            spectator_turns: Semaphore::new(SPECTATOR_READS).into(),
            route_turns: Semaphore::new(ROUTE_REQUESTS).into(),
            sealed_logs: SealedLogs::new(),
        }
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
        let this = Arc::clone(self);
        let done = tokio::task::spawn_blocking(move || work(&this, UnixMs::now())).await;
        done.map_err(StoreError::damaged)?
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
