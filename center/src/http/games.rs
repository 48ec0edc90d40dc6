//! The routes of the game registry.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::get;
use axum::{Json, Router};
use tickwarden_api::{GameView, Games};
use tickwarden_proto::limits::{HTTP_TIMEOUT, MAX_BUILD_BYTES};

use super::{Ids, Shared, files, read_body};
use crate::error::{Error, Result};
use crate::games;
use crate::service::Service;

pub(super) fn routes() -> Router<Arc<Service>> {
    Router::new()
        .route("/v1/games", get(list))
        .route("/v1/games/{name}/{version}", get(download).put(publish))
}

async fn list(State(service): Shared) -> Result<Json<Games>> {
    let games = service.run(|s, _| games::list(&s.store.read(), &s.config.games, None));
    Ok(Json(Games { games: games.await? }))
}

async fn download(State(service): Shared, Ids([name, version]): Ids<2>) -> Result<Response> {
    let path = service.run(move |s, _| {
        let game = games::find(&s.store.read(), &s.config.games, &name, &version)?;
        let game =
            game.ok_or_else(|| Error::NotFound(format!("there is no game {name}@{version}")))?;
        Ok(s.store.builds.path(&game.sha256))
    });
    files::send(&path.await?, files::BUILD).await
}

async fn publish(
    State(service): Shared,
    Ids([name, version]): Ids<2>,
    body: Body,
) -> Result<(StatusCode, Json<GameView>)> {
    let turn = Arc::clone(&service.inspections).acquire_owned();
    let turn = tokio::time::timeout(HTTP_TIMEOUT / 2, turn).await;
    let turn = turn.map_err(|_| Error::Unavailable("another build is being published".into()))?;
    let build = read_body(body, MAX_BUILD_BYTES).await?;
    let published = service.run(move |s, now| {
        let _turn = turn;
        games::publish(&s.store, now, &s.config, &name, &version, &build)
    });
    let (game, is_new) = published.await?;
    Ok((if is_new { StatusCode::CREATED } else { StatusCode::OK }, Json(game)))
}
