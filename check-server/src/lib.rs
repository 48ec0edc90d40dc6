//! The check server: it takes jobs from the center, runs the recorded frames again, and reports
//! what it saw. [`referee`] is that one operation, and `replay verify` uses it with no server.
//!
//! It keeps no state, decides no result and links no game: games come as WebAssembly [`Build`]s.
//! This crate is internal, and its API may change at any time.

mod referee;
mod wasm;
mod worker;

pub use referee::{referee, referee_while};
pub use wasm::{Build, BuildError, Instance};
pub use worker::CheckServer;
