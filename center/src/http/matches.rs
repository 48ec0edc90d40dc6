//! The routes for matchmakers and support staff.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{FromRequestParts, Path, State};
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use axum::http::request::Parts;
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, RequestPartsExt, Router};
use tickwarden_api::{MatchRequest, MatchView, validate_id};
use tickwarden_proto::limits::{MAX_REQUEST_BYTES, OFFER_TIMEOUT, PLACEMENT_TIMEOUT};
use tickwarden_proto::random_bytes;
use tokio_util::io::ReaderStream;

use super::read_body;
use crate::error::{Error, Result};
use crate::record::Stage;
use crate::service::Service;
use crate::view::{self, Tickets};
use crate::{StoreError, placement};

pub(super) fn routes() -> Router<Arc<Service>> {
    Router::new()
        .route("/v1/matches/{id}", get(show).put(create))
        .route("/v1/matches/{id}/replay", get(replay))
}

/// The id in the path, validated.
struct MatchId(String);

impl<S: Sync> FromRequestParts<S> for MatchId {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        // An id that is not even UTF-8 fails the same check as an empty one.
        let id = parts.extract::<Path<String>>().await.map(|Path(id)| id).unwrap_or_default();
        validate_id("id", &id)?;
        Ok(Self(id))
    }
}

/// Answers once a battle server has the room, so that the tickets work at once.
async fn create(
    State(service): State<Arc<Service>>,
    MatchId(id): MatchId,
    body: Body,
) -> Result<Json<MatchView>> {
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

async fn show(
    State(service): State<Arc<Service>>,
    MatchId(id): MatchId,
) -> Result<Json<MatchView>> {
    let view = service.run(move |s, _| {
        let store = s.store.read();
        view::of(&store, &view::find_placed(&store, &id)?, Tickets::Hidden)
    });
    view.await.map(Json)
}

async fn replay(
    State(service): State<Arc<Service>>,
    MatchId(id): MatchId,
) -> Result<impl IntoResponse> {
    let path = service.run(move |s, _| match view::find_placed(&s.store.read(), &id)?.stage {
        Stage::Finished { replay, .. } => Ok(s.store.replays.path(&replay)),
        Stage::Cancelled { .. } => {
            Err(Error::NotFound(format!("match {id} was cancelled, and has no replay")))
        }
        _ => Err(Error::Conflict(format!("match {id} has no replay until it is finished"))),
    });
    let file = tokio::fs::File::open(path.await?).await.map_err(StoreError::from)?;
    let len = file.metadata().await.map_err(StoreError::from)?.len();
    let headers =
        [(CONTENT_TYPE, "application/octet-stream".to_owned()), (CONTENT_LENGTH, len.to_string())];
    Ok((headers, Body::from_stream(ReaderStream::new(file))))
}
