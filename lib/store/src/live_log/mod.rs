//! The logs of rooms that are being played. Their cost in rows goes by server, and not by room.
//!
//! All that a writer appends in one transaction is one row, a *batch*. A writer's batches form
//! *generations* of [`SEGMENT_INTERVAL`]. When one has closed, [`Store::compact_logs`] turns it into
//! a *segment* for each log, and deletes its batches. A reader takes a log's segments, and its part
//! of the batches that are left.
//!
//! A writer's one row has the end of each log that it may append to. Taking a log out of that row
//! fences the writer off, since an append that has read the row can then no longer commit.
//!
//! [`Store::compact_logs`]: crate::Store::compact_logs

mod compaction;
mod encoding;
mod mending;
mod reading;
mod records;
mod writing;

use std::time::Duration;

use crate::{Queued, Stored};
pub use reading::LogCursor;
pub use writing::Appended;
pub(crate) use writing::OpenWriters;

/// Each room costs two rows in this time: its segment is written, and in the end deleted.
pub const SEGMENT_INTERVAL: Duration = Duration::from_secs(40);
/// The topic on which there is work for [`Store::compact_logs`](crate::Store::compact_logs).
pub const COMPACTIONS: &str = "log_compactions";

pub(crate) const SCHEMA: [Stored; 5] = [
    Stored::of::<records::Log>(),
    Stored::of::<records::Writer>(),
    Stored::of::<records::Batch>(),
    Stored::of::<records::Segment>(),
    Stored::of::<Queued<records::Compaction>>(),
];

/// It must be random, since a batch is divided by it.
pub type LogId = [u8; 16];

/// The end of a log.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LogPosition {
    /// Only an entry of this epoch is appended.
    pub epoch: u32,
    /// How many entries it has, which is also the index of the next.
    pub entries: u32,
    /// Whatever the caller wants to know of the last entry without reading it.
    pub marks: [u32; 5],
}
