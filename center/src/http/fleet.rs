//! The routes that show how the fleet is doing.

use axum::Json;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use tickwarden_api::{FleetStatus, Regions, Webhooks};
use tickwarden_proto::limits::PAGE_SIZES;
use utoipa_axum::routes;

use super::{Routes, Shared};
use crate::error::Result;
use crate::{Metrics, fleet, status};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_regions))
        .routes(routes!(get_status))
        .routes(routes!(list_webhooks))
        .routes(routes!(get_metrics))
}

/// Where there is room for a match
#[utoipa::path(get, path = "/v1/regions", responses((status = 200, body = Regions)))]
async fn list_regions(State(service): Shared) -> Result<Json<Regions>> {
    service.run(|s, now| fleet::regions(&s.store.read(), s.vigil.clock(now))).await.map(Json)
}

/// The servers, the backlogs, and what is wrong
#[utoipa::path(get, path = "/v1/status", responses((status = 200, body = FleetStatus)))]
async fn get_status(State(service): Shared) -> Result<Json<FleetStatus>> {
    service.run(|s, now| status::of(&s.store.read(), now)).await.map(Json)
}

/// The webhooks that have yet to be acknowledged
#[utoipa::path(get, path = "/v1/webhooks", responses((status = 200, body = Webhooks)))]
async fn list_webhooks(State(service): Shared) -> Result<Json<Webhooks>> {
    let oldest =
        service.run(|s, _| Ok(s.store.read().oldest_webhooks(*PAGE_SIZES.end() as usize)?));
    Ok(Json(Webhooks { webhooks: oldest.await?.into_iter().map(|webhook| webhook.view).collect() }))
}

/// This process's metrics, for Prometheus
#[utoipa::path(get, path = "/metrics", responses((status = 200, body = String, content_type = "application/openmetrics-text")))]
async fn get_metrics(State(service): Shared) -> impl IntoResponse {
    ([(CONTENT_TYPE, Metrics::CONTENT_TYPE)], service.config.metrics.text())
}
