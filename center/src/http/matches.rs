//! The routes that create, find and delete matches.

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::{StatusCode, Uri};
use tickwarden_api::{MatchPage, MatchQuery, MatchRequest, MatchView, SpectatorView};
use tickwarden_proto::limits::MAX_REQUEST_BYTES;
use tickwarden_service::extract::{Centers, Ids, read_body};
use tickwarden_service::{Lane, Result};
use utoipa_axum::routes;

use super::{Routes, Shared};
use crate::archive::removal;
use crate::matches::{NewMatch, list, view};
use crate::spectators;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_matches))
        .routes(routes!(create_match, get_match, delete_match))
        .routes(routes!(add_spectator))
}

/// Create a match
///
/// Answers once a battle server has the room, if it needs one. The same body again gives the same match.
#[utoipa::path(put, path = "/v1/matches/{id}", request_body = MatchRequest, responses(
    (status = 200, description = "The match, with its tickets", body = MatchView),
    (status = 409, description = "The id has another body"),
    (status = 503, description = "No battle server has room, the referee is too far behind or lacks the game's program, or the center is overloaded or its store down"),
))]
async fn create_match(
    State(service): Shared,
    Ids([id]): Ids<1>,
    Centers(centers): Centers,
    body: Body,
) -> Result<Json<MatchView>> {
    let request = MatchRequest::from_json(&read_body(body, MAX_REQUEST_BYTES).await?)?;
    service.create(NewMatch::new(id, request, centers)).await.map(Json)
}

/// List matches, newest first
#[utoipa::path(get, path = "/v1/matches", params(MatchQuery), responses((status = 200, body = MatchPage)))]
async fn list_matches(State(service): Shared, uri: Uri) -> Result<Json<MatchPage>> {
    let query = MatchQuery::from_url(uri.query().unwrap_or_default())?;
    service
        .core
        .run(Lane::Api, move |core, _| list::page(&core.store.read(), &query))
        .await
        .map(Json)
}

/// A match, without its tickets
#[utoipa::path(get, path = "/v1/matches/{id}", responses((status = 200, body = MatchView)))]
async fn get_match(State(service): Shared, Ids([id]): Ids<1>) -> Result<Json<MatchView>> {
    service.core.run(Lane::Api, move |core, _| view::find(&core.store.read(), &id)).await.map(Json)
}

/// Delete a match, with its results, replays and webhooks
#[utoipa::path(delete, path = "/v1/matches/{id}", responses(
    (status = 204, description = "It is gone, and its id is free"),
    (status = 409, description = "It is being played, is suspended or waits for its log"),
))]
async fn delete_match(State(service): Shared, Ids([id]): Ids<1>) -> Result<StatusCode> {
    let replays =
        service.core.run(Lane::Api, move |core, now| removal::delete(core, now, &id)).await?;
    let removed = service.core.run(Lane::Files, move |core, _| {
        Ok(replays.iter().try_for_each(|name| core.store.replays.remove(name))?)
    });
    // What cannot be removed now is marked, and is removed later.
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
    let view = service.core.run(Lane::Api, move |core, _| spectators::issue(core, &id, centers));
    Ok((StatusCode::CREATED, Json(view.await?)))
}
