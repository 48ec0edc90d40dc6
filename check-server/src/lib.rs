//! The check server: it takes jobs from the center, has the referee run them, and reports what the
//! referee saw.
//!
//! [`Scheduler`] makes every decision and does no I/O. [`Runner`] runs one job. [`CheckServer`]
//! drives both with threads, HTTP calls and the clock, and a simulator can drive them on one thread.
//!
//! It keeps no state, decides no result and links no game. This crate is internal, and its API may
//! change at any time.

mod messages;
mod monitor;
mod runner;
mod scheduler;
mod server;

pub use messages::{Input, Output, RunOutcome};
pub use monitor::Monitor;
pub use runner::{Downloads, Runner};
pub use scheduler::{Config, Scheduler};
pub use server::{CheckServer, host_name};
