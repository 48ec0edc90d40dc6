//! The routes of assets.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CACHE_CONTROL;
use axum::response::{IntoResponse, Response};
use tickwarden_api::{AssetView, Invalid};
use tickwarden_proto::AssetId;
use tickwarden_proto::limits::{ASSET_TRANSFER_TIME, HTTP_TIMEOUT, MAX_ASSET_BYTES};
use tickwarden_service::extract::{Ids, read_body_within};
use tickwarden_service::{Error, Lane, Result, send_file};
use utoipa_axum::routes;

use super::{Routes, Shared};
use crate::assets;

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(put_asset))
}

pub(super) fn open_routes() -> Routes {
    Routes::new().routes(routes!(get_asset))
}

pub(super) fn sha256_in_path(text: &str) -> Result<AssetId> {
    Ok(text.parse().map_err(|_| Invalid::at("sha256", "must be 64 hex digits"))?)
}

/// Upload an asset, for matches to name
#[utoipa::path(put, path = "/v1/assets/{sha256}",
    request_body(description = "Its bytes", content_type = "application/octet-stream"),
    responses(
        (status = 201, description = "It is new", body = AssetView),
        (status = 200, description = "The center had it already", body = AssetView),
    ),
)]
async fn put_asset(
    State(service): Shared,
    Ids([name]): Ids<1>,
    body: Body,
) -> Result<(StatusCode, Json<AssetView>)> {
    let id = sha256_in_path(&name)?;
    let turn = tokio::time::timeout(HTTP_TIMEOUT / 2, Arc::clone(&service.uploads).acquire_owned());
    let turn =
        turn.await.map_err(|_| Error::Unavailable("other assets are being uploaded".into()))?;
    let bytes = read_body_within(body, MAX_ASSET_BYTES, ASSET_TRANSFER_TIME).await?;
    let stored = service.core.run(Lane::Files, move |core, now| {
        let _turn = turn;
        assets::put(core, now, id, &bytes)
    });
    let (asset, is_new) = stored.await?;
    Ok((if is_new { StatusCode::CREATED } else { StatusCode::OK }, Json(asset)))
}

/// An asset, for whoever knows its SHA-256 from a match or a replay
#[utoipa::path(get, path = "/v1/assets/{sha256}", responses(
    (status = 200, description = "Its bytes", content_type = "application/octet-stream"),
    (status = 503, description = "The store is down or busy"),
))]
async fn get_asset(State(service): Shared, Ids([name]): Ids<1>) -> Result<Response> {
    let id = sha256_in_path(&name)?;
    let file = service.core.run(Lane::Assets, move |core, now| assets::get(core, now, id));
    let for_good = [(CACHE_CONTROL, "public, max-age=31536000, immutable")];
    Ok((for_good, send_file(file.await?)).into_response())
}
