//! Feeds any bytes to the code that reads packets, views, tails, tickets, replays and uploaded logs. Each
//! function panics if that code does, or breaks a bound, and returns how far the bytes got.
//!
//! Checksums and seals would stop nearly every input at the door, so each function also makes them
//! right. `fuzz_targets/` runs these under libFuzzer, and `tests/` on seeded input.

mod client;
mod files;
mod run_log;
mod script;
mod server;
mod tail;
mod views;

pub use client::client_packets;
pub use files::{replay, ticket};
pub use run_log::run_log;
pub use server::server_packets;
pub use tail::tail;
pub use views::views;
