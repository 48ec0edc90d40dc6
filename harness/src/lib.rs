//! Whole systems in one process: the three servers together, a Skirmish bot on the client SDK, and
//! the demo that joins them. This is where the servers and the bundled game first meet.
//!
//! This crate is internal, and its API may change at any time.

pub mod bot;
mod cheat;
pub mod demo;
mod games;
pub mod picture;
mod samples;
mod system;

pub use games::{bundled_build, bundled_games};
pub use samples::sample_commands;
pub use system::{System, SystemConfig};
