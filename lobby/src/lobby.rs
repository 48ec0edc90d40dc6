use std::sync::Arc;

use axum::http::HeaderName;
use tickwarden_api::lobby::Rules;
use tickwarden_service::Random;
use tickwarden_store::Store;

use crate::issuer::Issuer;
use crate::matches::Matches;
use crate::throttle::Throttles;

/// How the lobby is set up.
#[derive(Clone, Debug)]
pub struct Config {
    /// What its matches are like.
    pub rules: Rules,
    /// Whether one can sign in with nothing but a name.
    pub takes_guests: bool,
    /// Whose tokens one can sign in with.
    pub issuer: Option<Issuer>,
    /// The header in which a proxy gives the address of a player, such as `X-Forwarded-For`.
    pub address_header: Option<HeaderName>,
}

/// The lobby's logic. Its methods take the time, block on the store and start nothing.
///
/// A player gets a session from [`Lobby::admit_guest`] or [`Lobby::admit`], does things with
/// [`Lobby::act`], and sees how it stands with [`Lobby::me`]. Meanwhile somebody calls
/// [`Lobby::serve_queues`], creates each match that [`Lobby::claim_bookings`] gives, tells of that
/// with [`Lobby::conclude`], and passes on each webhook to [`Lobby::hear_of`].
pub struct Lobby {
    pub(crate) config: Config,
    pub(crate) store: Arc<Store>,
    pub(crate) matches: Arc<dyn Matches>,
    pub(crate) random: Random,
    pub(crate) throttles: Throttles,
}

impl Lobby {
    /// The store must have the lobby's [`TABLES`](crate::TABLES).
    pub fn new(
        config: Config,
        store: Arc<Store>,
        matches: Arc<dyn Matches>,
        random: Random,
    ) -> Self {
        Self { config, store, matches, random, throttles: Throttles::default() }
    }
}
