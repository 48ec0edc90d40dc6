//! The routes that show how the fleet is doing.

use axum::Json;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::http::{StatusCode, Uri};
use axum::response::IntoResponse;
use serde::Deserialize;
use tickwarden_api::{FleetStatus, Regions, Webhooks, read_query};
use tickwarden_proto::limits::PAGE_SIZES;
use tickwarden_service::{Lane, Result};
use utoipa_axum::routes;

use super::{Routes, Shared};
use crate::fleet::{self, status};
use crate::{Metrics, damage, webhooks};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_regions))
        .routes(routes!(get_status))
        .routes(routes!(list_webhooks))
        .routes(routes!(delete_damaged_record))
        .routes(routes!(get_metrics))
}

/// Where there is room for a match
#[utoipa::path(get, path = "/v1/regions", responses((status = 200, body = Regions)))]
async fn list_regions(State(service): Shared) -> Result<Json<Regions>> {
    service
        .core
        .run(Lane::Api, |core, now| fleet::regions(&core.store.read(), core.clock(now)))
        .await
        .map(Json)
}

/// The servers, the backlogs, and what is wrong
#[utoipa::path(get, path = "/v1/status", responses((status = 200, body = FleetStatus)))]
async fn get_status(State(service): Shared) -> Result<Json<FleetStatus>> {
    let status = service.core.run(Lane::Api, |core, now| {
        // So that it names a record which has only just been found. A full store can still be read.
        let _ = damage::review(core, now);
        status::of(core, &core.store.read(), now)
    });
    status.await.map(Json)
}

/// The webhooks that have yet to be acknowledged
#[utoipa::path(get, path = "/v1/webhooks", responses((status = 200, body = Webhooks)))]
async fn list_webhooks(State(service): Shared) -> Result<Json<Webhooks>> {
    let most = *PAGE_SIZES.end() as usize;
    let oldest =
        service.core.run(Lane::Api, move |core, _| webhooks::list(&core.store.read(), most));
    Ok(Json(Webhooks { webhooks: oldest.await? }))
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct DamagedQuery {
    /// As the status has it in `damaged_records`.
    table: String,
    /// The same.
    id: String,
}

/// Delete a record that cannot be read
///
/// If it is a match's own or its setup, the whole match is deleted.
#[utoipa::path(delete, path = "/v1/damaged-records", params(DamagedQuery), responses(
    (status = 204, description = "It is gone"),
    (status = 404, description = "There is no such record, or it can be read"),
))]
async fn delete_damaged_record(State(service): Shared, uri: Uri) -> Result<StatusCode> {
    let DamagedQuery { table, id } = read_query(uri.query().unwrap_or_default())?;
    service.core.run(Lane::Api, move |core, now| damage::delete(core, now, &table, &id)).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// This process's metrics, for Prometheus
#[utoipa::path(get, path = "/metrics", responses((status = 200, body = String, content_type = "application/openmetrics-text")))]
async fn get_metrics(State(service): Shared) -> impl IntoResponse {
    ([(CONTENT_TYPE, Metrics::CONTENT_TYPE)], service.config.metrics.text())
}
