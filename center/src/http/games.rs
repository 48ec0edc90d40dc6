//! The routes of the game registry.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use tickwarden_api::{GameView, Games};
use tickwarden_proto::limits::{HTTP_TIMEOUT, MAX_BUILD_BYTES};
use utoipa_axum::routes;

use super::extract::{Ids, read_body};
use super::{Routes, Shared, files};
use crate::error::{Error, Result};
use crate::games;
use crate::service::Queue;

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(list_games)).routes(routes!(get_build, publish_game))
}

/// Every version of every game
#[utoipa::path(get, path = "/v1/games", responses((status = 200, body = Games)))]
async fn list_games(State(service): Shared) -> Result<Json<Games>> {
    let games = service.run(|s, _| games::list(&s.store.read(), &s.config.games, None));
    Ok(Json(Games { games: games.await? }))
}

/// A version's build
#[utoipa::path(get, path = "/v1/games/{name}/{version}", responses(
    (status = 200, description = "The module, or a program's inventory", content_type = "application/octet-stream"),
))]
async fn get_build(State(service): Shared, Ids([name, version]): Ids<2>) -> Result<Response> {
    let build = service.run_in(Queue::Files, move |s, _| {
        let game = games::find(&s.store.read(), &s.config.games, &name, &version)?;
        let game =
            game.ok_or_else(|| Error::NotFound(format!("there is no game {name}@{version}")))?;
        Ok(s.store.builds.require(&game.sha256)?)
    });
    Ok(files::send(build.await?))
}

/// Publish a version, which never changes
#[utoipa::path(put, path = "/v1/games/{name}/{version}",
    request_body(description = "The build", content_type = "application/octet-stream"),
    responses(
        (status = 201, description = "It is new", body = GameView),
        (status = 200, description = "It had this build already", body = GameView),
        (status = 409, description = "It has another build"),
    ),
)]
async fn publish_game(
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
