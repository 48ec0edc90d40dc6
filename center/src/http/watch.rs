//! The routes for spectators. They take the pass in a spectator's ticket, and no key.

use std::sync::Arc;

use axum::extract::State;
use axum::http::header::{CACHE_CONTROL, CONNECTION, CONTENT_TYPE, HOST};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use tickwarden_api::{Invalid, SpectatorView};
use tickwarden_proto::limits::{HTTP_TIMEOUT, MAX_URL_BYTES};
use tickwarden_proto::{Message, Secret, random_bytes};
use tokio::time::timeout;

use super::{Ids, Shared, bearer};
use crate::error::{Error, Result};
use crate::service::Service;
use crate::watch::{self, Horizon};

pub(super) fn routes() -> Router<Arc<Service>> {
    Router::new()
        .route("/v1/matches/{id}/watch/after/{frame}", get(feed))
        .route("/v1/matches/{id}/watch/snapshot", get(snapshot))
}

/// This one takes the API key.
pub(super) async fn issue(
    State(service): Shared,
    Ids([id]): Ids<1>,
    headers: HeaderMap,
) -> Result<(StatusCode, Json<SpectatorView>)> {
    let host = headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let as_asked =
        host.map(|host| format!("http://{host}")).filter(|url| url.len() <= MAX_URL_BYTES);
    let center = service.config.public_url.clone().or(as_asked);
    let center = center.ok_or(Invalid::whole("the request has no usable Host header"))?;
    let view = service.run(move |s, _| watch::issue(&s.store.read(), &id, center, random_bytes()));
    Ok((StatusCode::CREATED, Json(view.await?)))
}

async fn feed(State(service): Shared, Ids([id, frame]): Ids<2>, headers: HeaderMap) -> Response {
    let after = frame.parse().map_err(|_| Invalid::at("frame", "must be a frame's number, or 0"));
    show(service, id, &headers, |s, horizon| horizon.feed(&s.store, &s.sealed_logs, after?)).await
}

async fn snapshot(State(service): Shared, Ids([id]): Ids<1>, headers: HeaderMap) -> Response {
    show(service, id, &headers, |s, horizon| horizon.snapshot(&s.store.read())).await
}

/// Spectators wait their turn for the store, and keep no connection open between requests.
async fn show<M: Message + 'static>(
    service: Arc<Service>,
    id: String,
    headers: &HeaderMap,
    read: impl FnOnce(&Service, Horizon) -> Result<M> + Send + 'static,
) -> Response {
    let pass = bearer(headers).and_then(|text| Secret::from_slice(&hex::decode(text).ok()?));
    let answer = async {
        let turn =
            timeout(HTTP_TIMEOUT / 2, Arc::clone(&service.spectator_reads).acquire_owned()).await;
        let turn = turn.map_err(|_| Error::Unavailable("there are too many spectators".into()))?;
        let message = service.run(move |s, now| {
            let _turn = turn;
            read(s, Horizon::of(&s.store.read(), now, &id, pass.as_ref())?)
        });
        Ok::<_, Error>(([(CONTENT_TYPE, "application/x-protobuf")], message.await?.encode_to_vec()))
    };
    ([(CONNECTION, "close"), (CACHE_CONTROL, "no-store")], answer.await).into_response()
}
