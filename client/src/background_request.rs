//! Work that blocks, on a thread of its own, so that a poll never waits for HTTP or DNS.

use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;

/// At most one piece of work at a time.
pub(crate) struct BackgroundRequest<T>(Option<Receiver<T>>);

impl<T: Send + 'static> BackgroundRequest<T> {
    pub(crate) const IDLE: Self = Self(None);

    pub(crate) fn is_idle(&self) -> bool {
        self.0.is_none()
    }

    /// If no thread is to be had, the request comes to nothing, as one that fails does.
    pub(crate) fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (done, outcome) = mpsc::channel();
        let _ = thread::Builder::new()
            .name("tickwarden".into())
            .spawn(move || done.send(work()).is_ok());
        Self(Some(outcome))
    }

    /// What the work gave, once it is done.
    pub(crate) fn take(&mut self) -> Option<T> {
        let outcome = self.0.as_ref()?.try_recv();
        self.0.take_if(|_| !matches!(outcome, Err(TryRecvError::Empty)));
        outcome.ok()
    }
}
