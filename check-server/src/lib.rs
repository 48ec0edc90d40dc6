//! The check server: it takes jobs from the center, runs the recorded frames again, and reports
//! what it saw. [`run`] is that one operation, and `replay verify` uses it with no server.
//!
//! It keeps no state, decides no result and links no game: a [`Build`] is a WebAssembly module from
//! the center, or a program that the operator has [`Installed`]. This crate is internal, and its
//! API may change at any time.

mod build;
mod cache;
mod explain;
mod host;
mod installed;
mod monitor;
mod playhead;
mod program;
mod referee;
mod shift;
mod wasm;
mod worker;

pub use build::{Build, BuildError, Source, WASM_IN_FOLDER};
pub use explain::{differences, explain};
pub use host::{Blame, Host, Instance};
pub use installed::Installed;
pub use monitor::Monitor;
pub use playhead::Playhead;
pub use program::{Folder, Limits, MANIFEST};
pub use referee::{referee, run};
pub use worker::CheckServer;
