//! The routes for the keys that sign results.

use std::sync::Arc;

use axum::extract::State;
use axum::routing::{get, post};
use axum::{Json, Router};
use tickwarden_api::Keys;
use tickwarden_proto::random_bytes;

use super::Shared;
use crate::error::Result;
use crate::keys;
use crate::service::Service;

pub(super) fn routes() -> Router<Arc<Service>> {
    Router::new().route("/v1/keys", get(list)).route("/v1/keys/rotate", post(rotate))
}

async fn list(State(service): Shared) -> Result<Json<Keys>> {
    service.run(|s, _| keys::list(&s.store.read())).await.map(Json)
}

async fn rotate(State(service): Shared) -> Result<Json<Keys>> {
    service.run(|s, now| s.store.write(|store| keys::rotate(store, now, random_bytes()))).await?;
    list(State(service)).await
}
