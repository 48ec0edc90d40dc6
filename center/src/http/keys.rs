//! The routes for the keys that sign results.

use axum::Json;
use axum::extract::State;
use tickwarden_api::Keys;
use tickwarden_proto::random_bytes;
use utoipa_axum::routes;

use super::{Routes, Shared};
use crate::error::Result;
use crate::keys;

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(list_keys)).routes(routes!(rotate_key))
}

/// The public keys that sign results, or did
#[utoipa::path(get, path = "/v1/keys", responses((status = 200, body = Keys)))]
async fn list_keys(State(service): Shared) -> Result<Json<Keys>> {
    service.run(|s, _| keys::list(&s.store.read())).await.map(Json)
}

/// Sign new results with a new key
#[utoipa::path(post, path = "/v1/keys/rotate", responses(
    (status = 200, body = Keys),
    (status = 409, description = "There can be no more keys"),
))]
async fn rotate_key(State(service): Shared) -> Result<Json<Keys>> {
    service.run(|s, now| s.store.write(|store| keys::rotate(store, now, random_bytes()))).await?;
    list_keys(State(service)).await
}
