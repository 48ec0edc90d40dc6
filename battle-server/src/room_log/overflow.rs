//! Where the older pages of logs are kept. No call waits, so no disk can hold a room up.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// Names one log among those of a shard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct LogId(pub(super) u64);

/// A page that has been asked for. It is set once: to the bytes, or to `None` if they are lost.
pub(crate) type PendingPage = Arc<OnceLock<Option<Vec<u8>>>>;

pub(crate) trait Overflow {
    /// Whether it takes pages now.
    fn has_room(&self) -> bool;

    /// Keeps the page that begins at `offset`. The pages of a log come in order.
    fn write(&self, log: LogId, offset: u32, page: Vec<u8>);

    /// Begins to fetch the page that covers exactly `range`.
    fn read(&self, log: LogId, range: Range<u32>) -> PendingPage;

    /// Forgets every page of this log.
    fn remove(&self, log: LogId);
}

/// Keeps the pages in memory, for a shard that is simulated.
#[derive(Default)]
pub(crate) struct MemoryOverflow(RefCell<HashMap<LogId, Vec<u8>>>);

impl Overflow for MemoryOverflow {
    fn has_room(&self) -> bool {
        true
    }

    fn write(&self, log: LogId, _: u32, page: Vec<u8>) {
        self.0.borrow_mut().entry(log).or_default().extend(page);
    }

    fn read(&self, log: LogId, Range { start, end }: Range<u32>) -> PendingPage {
        let logs = self.0.borrow();
        let page = logs.get(&log).and_then(|bytes| bytes.get(start as usize..end as usize));
        Arc::new(page.map(Vec::from).into())
    }

    fn remove(&self, log: LogId) {
        self.0.borrow_mut().remove(&log);
    }
}
