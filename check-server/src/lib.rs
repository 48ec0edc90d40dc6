//! The check server: it takes jobs from the center, runs the recorded frames again, and reports
//! what it saw. [`run`] is that one operation, and `replay verify` uses it with no server.
//!
//! It keeps no state, decides no result and links no game: games come from the center as
//! WebAssembly [`Build`]s. This crate is internal, and its API may change at any time.

mod builds;
mod explain;
mod monitor;
mod playhead;
mod referee;
mod wasm;
mod worker;

pub use explain::{differences, explain};
pub use monitor::Monitor;
pub use playhead::Playhead;
pub use referee::{referee, run};
pub use wasm::{Build, BuildError, Instance};
pub use worker::CheckServer;
