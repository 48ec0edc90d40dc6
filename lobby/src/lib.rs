//! The lobby: a small matchmaker for players who come to the site.
//!
//! A player signs in (`accounts`, `issuer`), and alone or in a party (`parties`) either starts a
//! match or waits in a queue (`queue`, `pairing`). That gives a booking (`bookings`), from which
//! `chores` creates a match. When the match has ended, `settlement` changes the `ratings`.
//!
//! A center runs it, and shares its store with it. But it has tables of its own, and knows matches
//! only as an outside matchmaker does: through the calls of [`Matches`], and a webhook. This crate is
//! internal, and its API may change at any time.

mod accounts;
mod actions;
mod bookings;
mod chores;
mod expiry;
mod http;
mod issuer;
mod lobby;
mod matches;
mod migration;
mod pairing;
mod parties;
mod queue;
mod ratings;
mod records;
mod seats;
mod settlement;
mod throttle;
mod view;

pub use actions::Action;
pub use chores::{BOOKINGS, PAIRING_INTERVAL, PATROL_INTERVAL, spawn_chores};
pub use http::routes;
pub use issuer::{Identity, Issuer};
pub use lobby::{Config, Lobby};
pub use matches::Matches;
pub use migration::FORMAT_1;
pub use records::{MATCH_ID_PREFIX, TABLES};
pub use settlement::Patrol;
