//! The routes for players and spectators. They take the pass of a ticket, and no key. Anybody can
//! call them, so they wait their turn for the store.

use axum::Json;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use tickwarden_api::{Invalid, RouteView};
use tickwarden_proto::Secret;
use tickwarden_service::Result;
use tickwarden_service::extract::{Ids, SeatOf, bearer};
use utoipa_axum::routes;

use super::{Routes, Service, Shared};
use crate::fleet::RouteRequest;
use crate::spectators::{Answer, Credential, Request};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(ask_route))
        .routes(routes!(check_in))
        .routes(routes!(watch_frames))
        .routes(routes!(watch_snapshot))
}

pub(super) fn open_routes() -> Routes {
    Routes::new().routes(routes!(watch_segment))
}

pub(super) fn pass(headers: &HeaderMap) -> Option<Secret> {
    Secret::from_slice(&hex::decode(bearer(headers)?).ok()?)
}

/// Where a seat's room is
///
/// A client asks when it has lost its server. If the center does not hear that server either, the
/// room moves. The answer may take a second.
#[utoipa::path(post, path = "/v1/matches/{id}/seats/{seat}/route", responses((status = 200, body = RouteView)))]
async fn ask_route(
    State(service): Shared,
    SeatOf(match_id, seat): SeatOf,
    headers: HeaderMap,
) -> Result<Json<RouteView>> {
    service
        .route(RouteRequest { match_id, seat, pass: pass(&headers), proof: None })
        .await
        .map(Json)
}

/// Proof that a seat's server is alive
///
/// A client brings this when its server says that it cannot reach a center.
#[utoipa::path(post, path = "/v1/matches/{id}/seats/{seat}/check-in/{proof}", responses((status = 200, body = RouteView)))]
async fn check_in(
    State(service): Shared,
    SeatOf(match_id, seat): SeatOf,
    Ids([_, _, proof]): Ids<3>,
    headers: HeaderMap,
) -> Result<Json<RouteView>> {
    let proof = hex::decode(proof).map_err(|_| Invalid::at("proof", "must be in hex"))?;
    let request = RouteRequest { match_id, seat, pass: pass(&headers), proof: Some(proof) };
    service.route(request).await.map(Json)
}

/// The frames after this one that a spectator may see
#[utoipa::path(get, path = "/v1/matches/{id}/watch/after/{frame}", responses(
    (status = 200, description = "A `Feed` of watch.proto", content_type = "application/x-protobuf"),
    (status = 410, description = "The frames are no longer kept"),
))]
async fn watch_frames(
    State(service): Shared,
    Ids([id, frame]): Ids<2>,
    headers: HeaderMap,
) -> Result<Response> {
    Ok(show(&service, id, Credential::Pass(pass(&headers)), Some(frame_number(&frame)?)).await)
}

/// The same for a CDN to cache, by the `segments_key` of an earlier answer
#[utoipa::path(get, path = "/v1/matches/{id}/segments/{key}/after/{frame}", responses(
    (status = 200, description = "A `Feed` of watch.proto", content_type = "application/x-protobuf"),
    (status = 401, description = "The key is not this match's"),
    (status = 410, description = "The frames are no longer kept"),
    (status = 500, description = "The store is damaged; the center's log says how"),
    (status = 503, description = "The store is down or busy"),
))]
async fn watch_segment(State(service): Shared, Ids([id, key, frame]): Ids<3>) -> Result<Response> {
    Ok(show(&service, id, Credential::SegmentsKey(key), Some(frame_number(&frame)?)).await)
}

fn frame_number(text: &str) -> Result<u32> {
    Ok(text.parse().map_err(|_| Invalid::at("frame", "must be a frame's number, or 0"))?)
}

/// The referee's snapshot, if there is one that a spectator may see
#[utoipa::path(get, path = "/v1/matches/{id}/watch/snapshot", responses(
    (status = 200, description = "A `Snapshot` of cluster.proto", content_type = "application/x-protobuf"),
))]
async fn watch_snapshot(State(service): Shared, Ids([id]): Ids<1>, headers: HeaderMap) -> Response {
    show(&service, id, Credential::Pass(pass(&headers)), None).await
}

async fn show(
    service: &Service,
    match_id: String,
    credential: Credential,
    after: Option<u32>,
) -> Response {
    let is_shared = matches!(credential, Credential::SegmentsKey(_));
    let answer = service.watch(Request { match_id, credential, after }).await;
    let caching = match &answer {
        Ok(Answer { is_immutable: true, .. }) => "public, max-age=3600, immutable",
        Ok(_) if is_shared => "public, max-age=1",
        _ => "no-store",
    };
    let answer = answer.map(|answer| ([(CONTENT_TYPE, "application/x-protobuf")], answer.body));
    ([(CACHE_CONTROL, caching)], answer).into_response()
}
