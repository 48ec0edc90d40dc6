//! The center: the HTTP API, placement, the check queue and results.
//!
//! All that it knows is in its store, so any number can run side by side. A match is a state machine
//! (`matches`). Around it are the servers that host it (`fleet`), the referee's jobs (`checks`), its
//! results and replays (`archive`), its `spectators` and its `webhooks`.
//!
//! Those are logic: functions of a `Core` and the time, which start no thread, read no clock and
//! never sleep. `http` carries requests to them, and `chores` runs the rest. Servers dial in to it,
//! and it dials only its store, the webhook's receiver and the issuer of the lobby's tokens.
//!
//! It knows no game and decides no result itself. This crate is internal, and its API may change
//! at any time.

mod archive;
mod assets;
mod checks;
mod chores;
mod config;
mod core;
mod damage;
mod fleet;
mod for_lobby;
mod games;
mod http;
mod known_views;
pub mod logic;
mod matches;
mod messages;
mod metrics;
mod migration;
mod schema;
mod server;
mod spectators;
mod sweep;
#[cfg(test)]
mod tests;
mod webhooks;

pub use axum::http::HeaderName;
pub use config::{BuildRefusal, Config, Game, Timings};
pub use games::{DevBuild, DevGame};
pub use http::Probes;
pub use metrics::Metrics;
pub use schema::copy;
pub use server::{Center, StartError};
pub use tickwarden_lobby::{Config as Lobby, Issuer};
pub use tickwarden_store::{Copied, Location, StoreError};
pub use webhooks::WebhookTarget;
