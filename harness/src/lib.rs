//! Whole systems in one process: the three servers together, a Skirmish bot on the client SDK, the
//! demo that joins them, the network simulator and the benchmarks. This is where the servers and
//! the bundled game first meet.
//!
//! This crate is internal, and its API may change at any time.

pub mod bench;
pub mod bot;
mod cheat;
mod conditions;
pub mod demo;
mod games;
pub mod picture;
mod relay;
mod samples;
pub mod sim;
mod system;

pub use conditions::Conditions;
pub use games::{bundled_build, bundled_builds, bundled_games};
pub use relay::Relay;
pub use samples::sample_commands;
pub use system::{System, SystemConfig, reachable};
