//! What the center and the lobby share: errors and their HTTP form, the parts of a request, the
//! clock, and the drivers of their logic.
//!
//! That logic is plain functions of a store and the time. A [`Runner`] gives them threads, and calls
//! them again when there is news or their time has come. It knows no match and no player. This crate
//! is internal, and its API may change at any time.

mod batching;
pub mod clock;
mod cursor;
mod error;
pub mod extract;
mod lanes;
mod problem;
mod random;
mod runner;

pub use batching::{Batcher, Caller, Inbox, Step};
pub use cursor::position_of;
pub use error::{Error, Result};
pub use lanes::Lane;
pub use problem::send_file;
pub use random::Random;
pub use runner::{LONGEST_REST, Poll, REST_AFTER_FAILURE, Runner};
