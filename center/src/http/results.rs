//! The routes for support staff: replays, reports and revisions.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use tickwarden_api::{MatchView, Report, Revisions};
use tickwarden_service::extract::Ids;
use tickwarden_service::{Lane, Result, send_file};
use utoipa_axum::routes;

use super::{Routes, Shared};
use crate::archive::{report, results};
use crate::matches::{Loaded, view};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_replay))
        .routes(routes!(get_report))
        .routes(routes!(recheck_match))
        .routes(routes!(list_revisions))
        .routes(routes!(get_revision_replay))
}

/// The replay, with the latest result
#[utoipa::path(get, path = "/v1/matches/{id}/replay", responses(
    (status = 200, description = "The file", content_type = "application/octet-stream"),
    (status = 409, description = "The match is not finished"),
    (status = 410, description = "It is no longer kept"),
))]
async fn get_replay(State(service): Shared, Ids([id]): Ids<1>) -> Result<Response> {
    Ok(send_file(
        service.core.run(Lane::Files, move |core, _| results::download(core, &id, None)).await?,
    ))
}

/// The replay, with this result
#[utoipa::path(get, path = "/v1/matches/{id}/revisions/{revision}/replay", responses(
    (status = 200, description = "The file", content_type = "application/octet-stream"),
    (status = 409, description = "The match is not finished"),
    (status = 410, description = "It is no longer kept"),
))]
async fn get_revision_replay(
    State(service): Shared,
    Ids([id, revision]): Ids<2>,
) -> Result<Response> {
    Ok(send_file(
        service
            .core
            .run(Lane::Files, move |core, _| results::download(core, &id, Some(&revision)))
            .await?,
    ))
}

/// What happened to each seat
#[utoipa::path(get, path = "/v1/matches/{id}/report", responses(
    (status = 200, body = Report),
    (status = 410, description = "Its replay is no longer kept"),
))]
async fn get_report(State(service): Shared, Ids([id]): Ids<1>) -> Result<Json<Report>> {
    service.core.run(Lane::Files, move |core, _| report::of(core, &id)).await.map(Json)
}

/// Have the referee run a finished match again, for a new revision of its result
#[utoipa::path(post, path = "/v1/matches/{id}/recheck", responses(
    (status = 202, body = MatchView),
    (status = 409, description = "It is not finished, has no build, or has all its revisions"),
    (status = 410, description = "Its replay is no longer kept"),
))]
async fn recheck_match(
    State(service): Shared,
    Ids([id]): Ids<1>,
) -> Result<(StatusCode, Json<MatchView>)> {
    let view = service.core.run(Lane::Api, move |core, now| results::recheck(core, now, &id));
    Ok((StatusCode::ACCEPTED, Json(view.await?)))
}

/// Every result that a match has had
#[utoipa::path(get, path = "/v1/matches/{id}/revisions", responses((status = 200, body = Revisions)))]
async fn list_revisions(State(service): Shared, Ids([id]): Ids<1>) -> Result<Json<Revisions>> {
    let found =
        service.core.run(Lane::Api, move |core, _| Loaded::find_placed(&core.store.read(), &id));
    view::revisions(&found.await?.record).map(Json)
}
