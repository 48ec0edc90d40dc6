//! The routes for matchmakers and support staff.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router};
use tickwarden_api::{MatchRequest, MatchView, Regions, Report, Revisions};
use tickwarden_proto::limits::{MAX_REQUEST_BYTES, OFFER_TIMEOUT, PLACEMENT_TIMEOUT};
use tickwarden_proto::random_bytes;

use super::{Ids, Shared, files, read_body, watch};
use crate::error::{Error, Result};
use crate::service::Service;
use crate::view::{self, Tickets};
use crate::{placement, report, results};

pub(super) fn routes() -> Router<Arc<Service>> {
    Router::new()
        .route("/v1/regions", get(regions))
        .route("/v1/matches/{id}", get(show).put(create))
        .route("/v1/matches/{id}/replay", get(replay))
        .route("/v1/matches/{id}/report", get(show_report))
        .route("/v1/matches/{id}/recheck", post(recheck))
        .route("/v1/matches/{id}/spectators", post(watch::issue))
        .route("/v1/matches/{id}/revisions", get(revisions))
        .route("/v1/matches/{id}/revisions/{revision}/replay", get(replay))
}

/// Answers once a battle server has the room, so that the tickets work at once.
async fn create(State(service): Shared, Ids([id]): Ids<1>, body: Body) -> Result<Json<MatchView>> {
    let request = MatchRequest::from_json(&read_body(body, MAX_REQUEST_BYTES).await?)?;
    let created = service.run(move |s, now| {
        s.store.write(|store| {
            placement::create(store, now, &id, &request, &s.config.games, random_bytes)
        })
    });
    let created = created.await?;
    let placed = service.wait_for(PLACEMENT_TIMEOUT + 2 * OFFER_TIMEOUT, move |s, now| {
        let record =
            s.store.write(|store| placement::advance(store, now, s.listening_since, &created))?;
        record.map(|record| view::of(&s.store.read(), &record, Tickets::Shown)).transpose()
    });
    placed
        .await?
        .map(Json)
        .ok_or_else(|| Error::Unavailable("the center is stopping; try again".into()))
}

async fn regions(State(service): Shared) -> Result<Json<Regions>> {
    service
        .run(|s, now| placement::regions(&s.store.read(), now, s.listening_since))
        .await
        .map(Json)
}

async fn show(State(service): Shared, Ids([id]): Ids<1>) -> Result<Json<MatchView>> {
    let view = service.run(move |s, _| {
        let store = s.store.read();
        view::of(&store, &view::find_placed(&store, &id)?, Tickets::Hidden)
    });
    view.await.map(Json)
}

/// With no revision in the path, the latest.
async fn replay(State(service): Shared, Ids([id, revision]): Ids<2>) -> Result<Response> {
    let path = service.run(move |s, _| {
        let record = results::find_finished(&s.store.read(), &id)?;
        let found = record
            .revisions
            .iter()
            .rfind(|found| revision.is_empty() || found.proof.revision.to_string() == revision);
        let missing = || Error::NotFound(format!("match {id} has no revision {revision}"));
        Ok(s.store.replays.path(&found.ok_or_else(missing)?.replay))
    });
    files::send(&path.await?, files::REPLAY).await
}

async fn show_report(State(service): Shared, Ids([id]): Ids<1>) -> Result<Json<Report>> {
    service.run(move |s, _| report::of(&s.store, &id)).await.map(Json)
}

async fn recheck(
    State(service): Shared,
    Ids([id]): Ids<1>,
) -> Result<(StatusCode, Json<MatchView>)> {
    let view = service.run(move |s, now| {
        let record = s.store.write(|store| results::recheck(store, now, &id))?;
        view::of(&s.store.read(), &record, Tickets::Hidden)
    });
    Ok((StatusCode::ACCEPTED, Json(view.await?)))
}

async fn revisions(State(service): Shared, Ids([id]): Ids<1>) -> Result<Json<Revisions>> {
    let record = service.run(move |s, _| view::find_placed(&s.store.read(), &id));
    view::revisions(&record.await?).map(Json)
}
