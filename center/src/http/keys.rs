//! The routes for the keys that sign results.

use axum::Json;
use axum::extract::State;
use tickwarden_api::Keys;
use tickwarden_service::{Lane, Result};
use utoipa_axum::routes;

use super::{Routes, Shared};
use crate::archive::keys;

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(rotate_key))
}

/// Anybody who has a replay needs these keys to check it, and so does the site's viewer.
pub(super) fn open_routes() -> Routes {
    Routes::new().routes(routes!(list_keys))
}

/// The public keys that sign results, or did
#[utoipa::path(get, path = "/v1/keys", responses(
    (status = 200, body = Keys),
    (status = 500, description = "The store is damaged; the center's log says how"),
    (status = 503, description = "The store is down or busy"),
))]
async fn list_keys(State(service): Shared) -> Result<Json<Keys>> {
    service.core.run(Lane::Spectators, |core, _| keys::list(&core.store.read())).await.map(Json)
}

/// Sign new results with a new key
#[utoipa::path(post, path = "/v1/keys/rotate", responses(
    (status = 200, body = Keys),
    (status = 409, description = "There can be no more keys"),
))]
async fn rotate_key(State(service): Shared) -> Result<Json<Keys>> {
    service.core.run(Lane::Api, keys::rotate).await.map(Json)
}
