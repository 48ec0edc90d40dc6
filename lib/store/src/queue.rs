//! Queues with leases. Items are put and deleted in transactions, like any record, and taken with
//! [`Store::claim`], which gives each to only one caller.

use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::backend::Row;
use crate::query::{Detail, Select};
use crate::{Column, Index, Query, Record, Result, Store, Table, Transaction, UnixMs, Value};

/// A queue's items, by when each can be claimed.
pub const READY: Index =
    Index { name: "ready", group: Some("queue"), order: "ready_at", is_descending: false };
/// The items of all queues that have been claimed, by when they were.
pub const LEASED: Index =
    Index { name: "leased", group: None, order: "leased_at", is_descending: false };
/// A queue's items, by when each was first queued.
pub const BY_AGE: Index =
    Index { name: "age", group: Some("queue"), order: "queued_at", is_descending: false };
const INDEXES: [&Index; 3] = [&READY, &LEASED, &BY_AGE];

const COLUMNS: [Column; 6] = [
    Column::Text("queue"),
    Column::Time("queued_at"),
    Column::Time("ready_at"),
    Column::Time("leased_at"),
    Column::Integer("token"),
    Column::Integer("attempts"),
];
/// More queues than this in one table would take turns only as the first ones empty.
const MOST_QUEUES: usize = 4096;
/// How long to rest when an item is due, and somebody else is taking or changing it.
const WHILE_LOCKED: Duration = Duration::from_millis(50);

impl Table {
    /// A table of [`Queued`] items, which may be in any number of named queues.
    pub const fn queue(name: &'static str) -> Self {
        Self { is_queue: true, ..Self::new(name).with(&COLUMNS, &INDEXES) }
    }
}

/// What a queue holds.
pub trait QueueItem: Serialize + DeserializeOwned {
    /// One that [`Table::queue`] made.
    const TABLE: &'static Table;

    /// As [`Record::id`]. An item replaces any other that has its id.
    fn id(&self) -> String;
}

/// An item in a queue.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Queued<T> {
    /// What is to be done.
    pub item: T,
    /// When, and by whom.
    #[serde(skip)]
    pub schedule: Schedule,
}

/// An item's place in its queue, and its lease.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Schedule {
    /// The queue's name. It is empty in a table that has only one.
    pub queue: String,
    /// When it was first queued.
    pub queued_at: UnixMs,
    /// When it can be claimed, or `None` while it is held with no end.
    pub ready_at: Option<UnixMs>,
    /// When it was claimed, or `None` if it has been released since.
    pub leased_at: Option<UnixMs>,
    /// That of its last claim. Its holder shows this, to prove that nobody has claimed it since.
    pub token: Option<u64>,
    /// How often it has been claimed.
    pub attempts: u32,
}

impl Schedule {
    pub(crate) fn from_columns(columns: &[Value]) -> Self {
        let [queue, queued_at, ready_at, leased_at, token, attempts] = columns else {
            return Self::default();
        };
        Self {
            queue: queue.text().unwrap_or_default().into(),
            queued_at: queued_at.time().unwrap_or_default(),
            ready_at: ready_at.time(),
            leased_at: leased_at.time(),
            token: token.number().map(i64::cast_unsigned),
            attempts: attempts.number().and_then(|it| it.try_into().ok()).unwrap_or(0),
        }
    }

    pub(crate) fn columns(&self) -> Vec<Value> {
        vec![
            self.queue.as_str().into(),
            self.queued_at.into(),
            self.ready_at.into(),
            self.leased_at.into(),
            self.token.map(u64::cast_signed).into(),
            i64::from(self.attempts).into(),
        ]
    }

    /// Ends any lease, so that the item can be claimed from `ready_at` on.
    pub fn release(&mut self, ready_at: UnixMs) {
        (self.ready_at, self.leased_at) = (Some(ready_at), None);
    }
}

impl<T> Queued<T> {
    /// An item that is queued, and ready, at this time.
    pub fn new(queue: &str, at: UnixMs, item: T) -> Self {
        let (queue, ready_at) = (queue.into(), Some(at));
        Self { item, schedule: Schedule { queue, queued_at: at, ready_at, ..Schedule::default() } }
    }
}

impl<T: QueueItem> Record for Queued<T> {
    const TABLE: &'static Table = T::TABLE;

    fn id(&self) -> String {
        self.item.id()
    }

    fn columns(&self) -> Vec<Value> {
        self.schedule.columns()
    }

    fn take_columns(&mut self, columns: &[Value]) {
        self.schedule = Schedule::from_columns(columns);
    }
}

/// A request for some of a queue's items.
#[derive(Clone, Debug)]
pub struct Claim {
    /// The queue's name.
    pub queue: String,
    /// Items that are ready by this time are taken, those that have been so longest first.
    pub now: UnixMs,
    /// How many.
    pub most: usize,
    /// When they are ready again, unless they have been deleted or released. With `None` they are
    /// held until somebody releases them.
    pub until: Option<UnixMs>,
    /// A fresh random number.
    pub token: u64,
}

impl Claim {
    pub(crate) fn apply_to(&self, schedule: &mut Schedule) {
        (schedule.ready_at, schedule.leased_at) = (self.until, Some(self.now));
        (schedule.token, schedule.attempts) = (Some(self.token), schedule.attempts + 1);
    }
}

/// The item of a queue that can be claimed first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Front {
    /// The queue's name.
    pub queue: String,
    /// The item's id.
    pub id: String,
    /// When it can be claimed, which may be in the future.
    pub ready_at: UnixMs,
}

impl Query {
    /// For prefetching [`Transaction::fronts`].
    pub fn fronts<T: QueueItem>() -> Self {
        let select = Select::Firsts { index: &READY, limit: MOST_QUEUES };
        Self { table: T::TABLE, select, detail: Detail::NoAttachment }
    }
}

impl Transaction<'_> {
    /// The front of each queue that has one. This is a hint, which no commit checks.
    pub fn fronts<T: QueueItem>(&self) -> Result<Vec<Front>> {
        let front = |row: &Row| {
            let Schedule { queue, ready_at, .. } = Schedule::from_columns(&row.columns);
            Some(Front { queue, id: row.id.clone(), ready_at: ready_at? })
        };
        Ok(self.answer(&Query::fronts::<T>())?.rows.iter().filter_map(front).collect())
    }
}

impl Store {
    /// Takes items under a lease. Callers who claim at the same time get different items, and do not
    /// wait for each other.
    pub fn claim<T: QueueItem>(&self, claim: &Claim) -> Result<Vec<Queued<T>>> {
        self.meters.queries.inc();
        let rows = self.backend.claim(T::TABLE, claim)?;
        self.meters.rows_read.inc_by(rows.len() as u64);
        self.meters.rows_written.inc_by(rows.len() as u64);
        Ok(rows.iter().filter_map(|row| self.decode(row).ok()).collect())
    }

    /// Claims from a table's one queue if anything is ready. Otherwise it gives the time at which
    /// something will be, if anything is queued.
    pub fn claim_or_wait<T: QueueItem>(
        &self,
        claim: &Claim,
    ) -> Result<std::result::Result<Vec<Queued<T>>, Option<UnixMs>>> {
        match self.read().fronts::<T>()?.iter().map(|front| front.ready_at).min() {
            Some(ready_at) if ready_at <= claim.now => {
                let claimed = self.claim(claim)?;
                Ok(if claimed.is_empty() {
                    Err(Some(claim.now + WHILE_LOCKED))
                } else {
                    Ok(claimed)
                })
            }
            later => Ok(Err(later)),
        }
    }
}
