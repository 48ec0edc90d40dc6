//! The only place that decides a result: pure functions from a replay and a verdict.
//!
//! It runs no game and does no I/O, so the center and `replay verify` reach the same result from
//! the same file. This crate is internal, and its API may change at any time.

mod decide;
mod result;
mod sync;
mod timeline;

pub use decide::{claims_close_room, decide, verdict_closes_room};
pub use result::{Basis, EndedBy, MatchResult, Outcome, Reason, SeatResult, SyncState};

/// The version of these rules. Each replay names the version that judged it.
pub const VERSION: u32 = 1;
