//! The routes for players and spectators. They take the pass of a ticket, and no key. Anybody can
//! call them, so they wait their turn for the store.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::http::header::{CACHE_CONTROL, CONNECTION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use tickwarden_api::{Invalid, RouteView};
use tickwarden_proto::{Message, Secret};
use utoipa_axum::routes;

use super::extract::{Ids, SeatOf, bearer};
use super::{Routes, Shared};
use crate::error::{Error, Result};
use crate::moves;
use crate::service::{Service, Share};
use crate::watch::Horizon;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(ask_route))
        .routes(routes!(watch_frames))
        .routes(routes!(watch_snapshot))
}

fn pass(headers: &HeaderMap) -> Option<Secret> {
    Secret::from_slice(&hex::decode(bearer(headers)?).ok()?)
}

/// Where a seat's room is
///
/// A client asks when it has lost its server. If that has lapsed and enough seats ask, the
/// room moves.
#[utoipa::path(post, path = "/v1/matches/{id}/seats/{seat}/route", responses((status = 200, body = RouteView)))]
async fn ask_route(
    State(service): Shared,
    SeatOf(id, seat): SeatOf,
    headers: HeaderMap,
) -> Result<Json<RouteView>> {
    let pass = pass(&headers);
    let route = service.run_in(Share::Routes, move |s, now| {
        s.store.write(|store| moves::ask(store, s.vigil.clock(now), &id, seat, pass.as_ref()))
    });
    route.await.map(Json)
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
) -> Response {
    let after = frame.parse().map_err(|_| Invalid::at("frame", "must be a frame's number, or 0"));
    show(service, id, &headers, |s, horizon| horizon.feed(&s.store, &s.sealed_logs, after?)).await
}

/// The referee's snapshot, if there is one that a spectator may see
#[utoipa::path(get, path = "/v1/matches/{id}/watch/snapshot", responses(
    (status = 200, description = "A `Snapshot` of cluster.proto", content_type = "application/x-protobuf"),
))]
async fn watch_snapshot(State(service): Shared, Ids([id]): Ids<1>, headers: HeaderMap) -> Response {
    show(service, id, &headers, |s, horizon| horizon.snapshot(&s.store.read())).await
}

/// Spectators keep no connection open between requests.
async fn show<M: Message + 'static>(
    service: Arc<Service>,
    id: String,
    headers: &HeaderMap,
    read: impl FnOnce(&Service, Horizon) -> Result<M> + Send + 'static,
) -> Response {
    let pass = pass(headers);
    let answer = async {
        let message = service.run_in(Share::Spectators, move |s, now| {
            read(s, Horizon::of(&s.store.read(), now, &id, pass.as_ref())?)
        });
        Ok::<_, Error>(([(CONTENT_TYPE, "application/x-protobuf")], message.await?.encode_to_vec()))
    };
    ([(CONNECTION, "close"), (CACHE_CONTROL, "no-store")], answer.await).into_response()
}
