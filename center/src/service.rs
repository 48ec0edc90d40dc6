//! Runs the store's blocking operations for async handlers.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout_at};
use tokio_util::sync::CancellationToken;

use crate::error::Result;
use crate::record::UnixMs;
use crate::store::Store;
use crate::watch::SealedLogs;
use crate::{Config, StoreError};

/// A waiter looks again this often even if nothing was written, because deadlines pass.
const RECHECK: Duration = Duration::from_millis(250);

pub(crate) struct Service {
    pub(crate) config: Config,
    pub(crate) store: Store,
    pub(crate) listening_since: UnixMs,
    pub(crate) stopping: CancellationToken,
    /// Builds are inspected one at a time, since each takes a core and much memory.
    pub(crate) inspections: Arc<Semaphore>,
    pub(crate) spectator_reads: Arc<Semaphore>,
    pub(crate) sealed_logs: SealedLogs,
}

impl Service {
    pub(crate) async fn run<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self, UnixMs) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let this = Arc::clone(self);
        let done = tokio::task::spawn_blocking(move || work(&this, UnixMs::now())).await;
        done.map_err(|panic| StoreError::Io(panic.into()))?
    }

    /// Repeats `attempt` as the store changes, until it gives a value, `limit` passes or the center
    /// stops.
    pub(crate) async fn wait_for<T: Send + 'static>(
        self: &Arc<Self>,
        limit: Duration,
        attempt: impl Fn(&Self, UnixMs) -> Result<Option<T>> + Send + Sync + 'static,
    ) -> Result<Option<T>> {
        let (attempt, deadline) = (Arc::new(attempt), Instant::now() + limit);
        let mut changes = self.store.changes();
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
