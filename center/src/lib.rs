//! The center: the HTTP API, placement, the check queue and results.
//!
//! All that it knows is in its store. Each operation is a plain function of a transaction and the
//! time (`placement`, `rooms`, `jobs`, `results` and so on); `http` only carries requests to them.
//! Servers dial in to it, and it dials nobody.
//!
//! It knows no game and decides no result itself. This crate is internal, and its API may change
//! at any time.

mod error;
mod games;
mod http;
mod jobs;
mod keys;
mod placement;
mod record;
mod report;
mod results;
mod rooms;
mod rulings;
mod server;
mod service;
mod store;
mod sweep;
#[cfg(test)]
mod tests;
mod view;
mod watch;

pub use server::{Center, Config, Game, StartError};
pub use store::StoreError;
