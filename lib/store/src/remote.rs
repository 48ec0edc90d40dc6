//! The store's calls block, and the drivers of PostgreSQL and S3 are async. This runs those.

use std::sync::Arc;
use std::time::Duration;

use tokio::runtime::{Builder, Handle, Runtime};

use crate::{Result, StoreError};

#[derive(Clone)]
pub(crate) struct Remote {
    handle: Handle,
    _runtime: Arc<Owner>,
}

/// The last clone may be dropped in async code, where a runtime must not wait for its threads.
struct Owner(Option<Runtime>);

impl Drop for Owner {
    fn drop(&mut self) {
        self.0.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

impl Remote {
    pub(crate) fn start() -> Result<Self> {
        let runtime = Builder::new_multi_thread()
            .worker_threads(2)
            .thread_name("store")
            .enable_all()
            .build()?;
        Ok(Self { handle: runtime.handle().clone(), _runtime: Arc::new(Owner(Some(runtime))) })
    }

    /// Waits for a call to `part` of the store, for no longer than `limit`.
    pub(crate) fn wait<T>(
        &self,
        part: &str,
        limit: Duration,
        call: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let late =
            |_| StoreError::Unavailable(format!("{part} gave no answer in {} s", limit.as_secs()));
        self.handle.block_on(async { tokio::time::timeout(limit, call).await }).map_err(late)?
    }

    pub(crate) fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.handle.spawn(task);
    }
}
