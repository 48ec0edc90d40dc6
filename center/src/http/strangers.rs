//! The connections that have shown no key, a spectator's among them. The one that has been unused
//! longest makes way for a new one, so however many there are, a server or a matchmaker gets in.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio_util::sync::CancellationToken;

#[derive(Default)]
struct Queue {
    by_number: BTreeMap<u64, CancellationToken>,
    last_number: u64,
}

impl Queue {
    fn push(&mut self, turned_out: CancellationToken) -> u64 {
        self.last_number += 1;
        self.by_number.insert(self.last_number, turned_out);
        self.last_number
    }
}

#[derive(Clone, Default)]
struct List(Arc<Mutex<Queue>>);

impl List {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) struct Strangers {
    list: List,
    most: usize,
}

/// One connection's place in the list.
#[derive(Clone)]
pub(super) struct Visitor {
    list: List,
    /// Read and changed only under the list's lock.
    number: Arc<AtomicU64>,
    /// Cancelled when it must make way.
    pub(super) turned_out: CancellationToken,
}

impl Strangers {
    pub(super) fn new(most: usize) -> Self {
        Self { list: List::default(), most }
    }

    pub(super) fn admit(&mut self) -> Visitor {
        let (mut list, turned_out) = (self.list.lock(), CancellationToken::new());
        if list.by_number.len() >= self.most
            && let Some((_, first)) = list.by_number.pop_first()
        {
            first.cancel();
        }
        let number = Arc::new(list.push(turned_out.clone()).into());
        Visitor { list: self.list.clone(), number, turned_out }
    }
}

impl Visitor {
    /// It has made a request, so connections that are idle make way before it does.
    pub(super) fn move_to_back(&self) {
        let mut list = self.list.lock();
        if let Some(turned_out) = list.by_number.remove(&self.number.load(Ordering::Relaxed)) {
            self.number.store(list.push(turned_out), Ordering::Relaxed);
        }
    }

    /// It has shown a key, or has closed.
    pub(super) fn strike_off(&self) {
        let mut list = self.list.lock();
        list.by_number.remove(&self.number.load(Ordering::Relaxed));
    }
}

#[test]
fn an_idle_connection_makes_way_before_an_older_one_that_is_in_use() {
    let mut strangers = Strangers::new(2);
    let [busy, idle] = [(); 2].map(|()| strangers.admit());
    busy.move_to_back();
    strangers.admit();
    assert_eq!([busy, idle].map(|it| it.turned_out.is_cancelled()), [false, true]);
}
