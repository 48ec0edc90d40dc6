//! The routes that create, find and delete matches.

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::{StatusCode, Uri};
use tickwarden_api::{MatchPage, MatchQuery, MatchRequest, MatchView, SpectatorView};
use tickwarden_proto::limits::MAX_REQUEST_BYTES;
use tickwarden_proto::random_bytes;
use utoipa_axum::routes;

use super::extract::{Centers, Ids, read_body};
use super::{Routes, Shared};
use crate::error::Result;
use crate::service::Share;
use crate::view::{self, Tickets};
use crate::{creation, list, removal, watch};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_matches))
        .routes(routes!(create_match, get_match, delete_match))
        .routes(routes!(add_spectator))
}

/// Create a match
///
/// Answers once a battle server has the room. The same body again gives the same match.
#[utoipa::path(put, path = "/v1/matches/{id}", request_body = MatchRequest, responses(
    (status = 200, description = "The match, with its tickets", body = MatchView),
    (status = 409, description = "The id has another body"),
    (status = 503, description = "No battle server has room, the referee is too far behind or lacks the game's program, or the store is down"),
))]
async fn create_match(
    State(service): Shared,
    Ids([id]): Ids<1>,
    Centers(centers): Centers,
    body: Body,
) -> Result<Json<MatchView>> {
    let request = MatchRequest::from_json(&read_body(body, MAX_REQUEST_BYTES).await?)?;
    creation::create(&service, id, request, centers).await.map(Json)
}

/// List matches, newest first
#[utoipa::path(get, path = "/v1/matches", params(MatchQuery), responses((status = 200, body = MatchPage)))]
async fn list_matches(State(service): Shared, uri: Uri) -> Result<Json<MatchPage>> {
    let query = MatchQuery::from_url(uri.query().unwrap_or_default())?;
    service.run(move |s, _| list::page(&s.store.read(), &query)).await.map(Json)
}

/// A match, without its tickets
#[utoipa::path(get, path = "/v1/matches/{id}", responses((status = 200, body = MatchView)))]
async fn get_match(State(service): Shared, Ids([id]): Ids<1>) -> Result<Json<MatchView>> {
    let view = service.run(move |s, _| {
        let store = s.store.read();
        view::of(&store, &view::find_placed(&store, &id)?, Tickets::Hidden)
    });
    view.await.map(Json)
}

/// Delete a match, with its results, replays and webhooks
#[utoipa::path(delete, path = "/v1/matches/{id}", responses(
    (status = 204, description = "It is gone, and its id is free"),
    (status = 409, description = "It is being played"),
))]
async fn delete_match(State(service): Shared, Ids([id]): Ids<1>) -> Result<StatusCode> {
    let replays =
        service.run(move |s, now| s.store.write(|store| removal::delete(store, now, &id))).await?;
    let removed = service.run_in(Share::Files, move |s, _| {
        Ok(replays.iter().try_for_each(|name| s.store.replays.remove(name))?)
    });
    // What cannot be removed now is marked, and a sweep sees to it.
    let _ = removed.await;
    Ok(StatusCode::NO_CONTENT)
}

/// Make a spectator's ticket
#[utoipa::path(post, path = "/v1/matches/{id}/spectators", responses(
    (status = 201, body = SpectatorView),
    (status = 410, description = "Its replay is no longer kept"),
))]
async fn add_spectator(
    State(service): Shared,
    Ids([id]): Ids<1>,
    Centers(centers): Centers,
) -> Result<(StatusCode, Json<SpectatorView>)> {
    let view = service.run(move |s, _| watch::issue(&s.store.read(), &id, centers, random_bytes()));
    Ok((StatusCode::CREATED, Json(view.await?)))
}
