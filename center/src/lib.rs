//! The center: the HTTP API, placement, the check queue and results.
//!
//! All that it knows is in its store, so any number can run side by side. Each operation is a plain
//! function of a transaction and the time (`placement`, `rooms`, `moves`, `jobs`, `results` and so
//! on); `http` carries requests to them, and `chores` runs the rest. Servers dial in to it, and it
//! dials only its store, the webhook and the issuer of the `lobby`'s tokens.
//!
//! It knows no game and decides no result itself. This crate is internal, and its API may change
//! at any time.

mod chores;
mod config;
mod counting;
mod creation;
mod dev;
mod error;
mod fleet;
mod games;
mod http;
mod jobs;
mod keys;
mod list;
mod lobby;
mod metrics;
mod moves;
mod offers;
mod orders;
mod placement;
mod rebuild;
mod record;
mod removal;
mod report;
mod results;
mod rooms;
mod rulings;
mod server;
mod service;
mod status;
mod store;
mod sweep;
#[cfg(test)]
mod tests;
mod view;
mod vigil;
mod watch;
mod webhooks;

pub use axum::http::HeaderName;
pub use config::{Config, Game, Timings};
pub use dev::DevGame;
pub use http::Probes;
pub use lobby::{Issuer, Lobby};
pub use metrics::Metrics;
pub use server::{Center, StartError};
pub use store::{Copied, Location, StoreError, copy};
pub use webhooks::WebhookTarget;
