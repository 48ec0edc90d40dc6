//! Work that blocks, on a thread of its own, so that a poll never waits for HTTP or DNS.

use std::thread::{self, JoinHandle};

/// At most one piece of work at a time.
pub(crate) struct BackgroundRequest<T>(Option<JoinHandle<T>>);

impl<T: Send + 'static> BackgroundRequest<T> {
    pub(crate) const IDLE: Self = Self(None);

    pub(crate) fn is_idle(&self) -> bool {
        self.0.is_none()
    }

    /// If no thread is to be had, the request comes to nothing, as one that fails does.
    pub(crate) fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(thread::Builder::new().name("tickwarden".into()).spawn(work).ok())
    }

    /// What the work gave, once it is done. Its thread is gone by then, so the caller may unload the library.
    pub(crate) fn take(&mut self) -> Option<T> {
        self.0.take_if(|thread| thread.is_finished())?.join().ok()
    }
}
