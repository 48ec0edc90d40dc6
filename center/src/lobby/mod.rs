//! The lobby: a small matchmaker for players who come to the site.
//!
//! A player signs in (`accounts`, `issuer`), and alone or in a party (`parties`) either starts a
//! match or waits in a queue (`queue`, `pairing`). That gives a booking (`bookings`), from which
//! `chores` creates a match just as an outside matchmaker would. When the match has ended,
//! `settlement` changes the `ratings`.
//!
//! The rest of the center knows nothing of it, but to leave word when one of its matches has changed.

pub(crate) mod accounts;
pub(crate) mod bookings;
pub(crate) mod chores;
pub(crate) mod expiry;
mod issuer;
mod pairing;
pub(crate) mod parties;
pub(crate) mod queue;
mod ratings;
pub(crate) mod settlement;
mod throttle;
pub(crate) mod view;

use axum::http::HeaderName;
use tickwarden_api::lobby::Rules;

#[cfg(test)]
pub(crate) use issuer::Identity;
pub use issuer::Issuer;
pub(crate) use throttle::Throttles;

/// How the lobby is set up.
#[derive(Clone, Debug)]
pub struct Lobby {
    /// What its matches are like.
    pub rules: Rules,
    /// Whether one can sign in with nothing but a name.
    pub takes_guests: bool,
    /// Whose tokens one can sign in with.
    pub issuer: Option<Issuer>,
    /// The header in which a proxy gives the address of a player, such as `X-Forwarded-For`.
    pub address_header: Option<HeaderName>,
}
