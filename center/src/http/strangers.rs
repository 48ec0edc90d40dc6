//! The connections that have shown no key, a spectator's among them. The oldest makes way for a new
//! one, so however many there are, a server or a matchmaker gets in.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio_util::sync::CancellationToken;

#[derive(Clone, Default)]
struct List(Arc<Mutex<BTreeMap<u64, CancellationToken>>>);

impl List {
    fn lock(&self) -> MutexGuard<'_, BTreeMap<u64, CancellationToken>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) struct Strangers {
    list: List,
    most: usize,
    admitted: u64,
}

/// One connection's place in the list.
#[derive(Clone)]
pub(super) struct Visitor {
    list: List,
    number: u64,
    /// Cancelled when it must make way.
    pub(super) turned_out: CancellationToken,
}

impl Strangers {
    pub(super) fn new(most: usize) -> Self {
        Self { list: List::default(), most, admitted: 0 }
    }

    pub(super) fn admit(&mut self) -> Visitor {
        let (mut list, turned_out) = (self.list.lock(), CancellationToken::new());
        if list.len() >= self.most
            && let Some((_, oldest)) = list.pop_first()
        {
            oldest.cancel();
        }
        self.admitted += 1;
        list.insert(self.admitted, turned_out.clone());
        Visitor { list: self.list.clone(), number: self.admitted, turned_out }
    }
}

impl Visitor {
    /// It has shown a key, or has closed.
    pub(super) fn strike_off(&self) {
        self.list.lock().remove(&self.number);
    }
}
