//! All that a center knows, behind three primitives:
//!
//! - tables of [`Record`]s with declared indexes, changed in serializable [`Transaction`]s;
//! - queues with leases, whose items are [`Queued`] records;
//! - the live log, which takes a server's entries for all of its rooms as one row.
//!
//! Beside those it keeps [`Files`], and tells of commits by topic through a [`Subscription`]. Each
//! works alike on sled, on PostgreSQL and in [`Memory`], and nothing above knows which it has.
//!
//! It knows no match and no player: its users declare their own tables. This crate is internal, and
//! its API may change at any time.

mod backend;
mod blobs;
mod copy;
mod damage;
mod embedded;
mod error;
mod format_1;
mod live_log;
mod memory;
mod meters;
mod news;
mod ordered;
mod postgres;
mod query;
mod queue;
mod remote;
mod schema;
mod settings;
mod store;
pub mod testing;
#[cfg(test)]
mod tests;
mod time;
mod transaction;

pub use blobs::{Download, Files, Pointers};
pub use bytes::Bytes;
pub use copy::{Copied, copy};
pub use damage::Damage;
pub use error::{Result, StoreError};
pub use format_1::{Format1, Format1Kind};
pub use live_log::{Appended, COMPACTIONS, LogCursor, LogId, LogPosition, SEGMENT_INTERVAL};
pub use memory::{Fault, Memory};
pub use meters::Meters;
pub use news::Subscription;
pub use query::{Page, Position, Query, Scan};
pub use queue::{BY_AGE, Claim, Front, LEASED, QueueItem, Queued, READY, Schedule};
pub use schema::{Attachment, Column, Index, Record, Stored, Table, Value};
pub use store::{Location, Store};
pub use time::UnixMs;
pub use transaction::Transaction;

/// The version of the tables, in a folder and in a database alike.
const FORMAT: i32 = 2;
