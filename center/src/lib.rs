//! The center: the HTTP API, placement, the check queue and results.
//!
//! All that it knows is in its store. Each operation is a plain function of a transaction and the
//! time (`placement`, `rooms`, `jobs`, `sweep`); `http` only carries requests to them. Servers dial
//! in to it, and it dials nobody.
//!
//! It knows no game and decides no result itself. This crate is internal, and its API may change
//! at any time.

mod error;
mod http;
mod jobs;
mod placement;
mod record;
mod rooms;
mod server;
mod service;
mod store;
mod sweep;
#[cfg(test)]
mod tests;
mod view;

pub use server::{Center, Config, Game, StartError};
pub use store::StoreError;
