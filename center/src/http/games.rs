//! The routes of the game registry.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CACHE_CONTROL;
use axum::response::{IntoResponse, Response};
use tickwarden_api::{GameView, Games};
use tickwarden_proto::limits::{HTTP_TIMEOUT, MAX_BUILD_BYTES, MAX_DRAWING_BYTES};
use tickwarden_service::extract::{Ids, read_body};
use tickwarden_service::{Error, Lane, Result, send_file};
use utoipa_axum::routes;

use super::assets::sha256_in_path;
use super::{Routes, Shared};
use crate::games::{self, drawing};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_games))
        .routes(routes!(get_build, publish_game))
        .routes(routes!(put_drawing))
}

pub(super) fn open_routes() -> Routes {
    Routes::new().routes(routes!(get_build_by_sha256)).routes(routes!(get_drawing))
}

/// A build, for whoever knows its SHA-256 from a ticket or a replay
#[utoipa::path(get, path = "/v1/builds/{sha256}", responses(
    (status = 200, description = "The module, or a program's inventory", content_type = "application/octet-stream"),
    (status = 503, description = "The store is down or busy"),
))]
async fn get_build_by_sha256(State(service): Shared, Ids([name]): Ids<1>) -> Result<Response> {
    let name = sha256_in_path(&name)?.to_string();
    let build = service.core.run(Lane::Spectators, move |core, _| {
        let build = core.store.builds.download(&name)?;
        build.ok_or_else(|| Error::NotFound(format!("there is no build {name}")))
    });
    let for_good = [(CACHE_CONTROL, "private, max-age=31536000, immutable")];
    Ok((for_good, send_file(build.await?)).into_response())
}

/// Every version of every game
#[utoipa::path(get, path = "/v1/games", responses((status = 200, body = Games)))]
async fn list_games(State(service): Shared) -> Result<Json<Games>> {
    let games =
        service.core.run(Lane::Api, |core, _| games::list(&core.store.read(), &core.bundled, None));
    Ok(Json(Games { games: games.await? }))
}

/// A version's build
#[utoipa::path(get, path = "/v1/games/{name}/{version}", responses(
    (status = 200, description = "The module, or a program's inventory", content_type = "application/octet-stream"),
))]
async fn get_build(State(service): Shared, Ids([name, version]): Ids<2>) -> Result<Response> {
    let build = service.core.run(Lane::Files, move |core, _| {
        let game = games::find(&core.store.read(), &core.bundled, &name, &version)?;
        let game =
            game.ok_or_else(|| Error::NotFound(format!("there is no game {name}@{version}")))?;
        Ok(core.store.builds.require(&game.sha256)?)
    });
    Ok(send_file(build.await?))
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
    // This handler is dropped when its caller hangs up, while the work below goes on.
    let abandoned = service.core.stopping.child_token();
    let _awaiting = abandoned.clone().drop_guard();
    let inspect_build = service.config.inspect_build;
    let published = service.core.run(Lane::Files, move |core, now| {
        let _turn = turn;
        games::publish(core, now, inspect_build, (&name, &version), &build, &|| {
            !abandoned.is_cancelled()
        })
    });
    let (game, is_new) = published.await?;
    Ok((if is_new { StatusCode::CREATED } else { StatusCode::OK }, Json(game)))
}

/// Give a version a drawing script, in place of any that it has
///
/// An empty body removes it. Versions with the same build share one.
#[utoipa::path(put, path = "/v1/games/{name}/{version}/drawing",
    request_body(description = "JavaScript", content_type = "application/octet-stream"),
    responses((status = 204, description = "It is stored")),
)]
async fn put_drawing(
    State(service): Shared,
    Ids([name, version]): Ids<2>,
    body: Body,
) -> Result<StatusCode> {
    let script = read_body(body, MAX_DRAWING_BYTES).await?;
    let put = move |core: &_, _| drawing::put(core, (&name, &version), &script);
    service.core.run(Lane::Api, put).await.map(|()| StatusCode::NO_CONTENT)
}

/// A build's drawing script
///
/// It is sent as plain text, so that no page can run it by its URL.
#[utoipa::path(get, path = "/v1/builds/{sha256}/drawing", responses(
    (status = 200, description = "The script", content_type = "text/plain", body = String),
    (status = 503, description = "The store is down or busy"),
))]
async fn get_drawing(State(service): Shared, Ids([name]): Ids<1>) -> Result<Response> {
    let name = sha256_in_path(&name)?.to_string();
    let script = service.core.run(Lane::Spectators, move |core, _| drawing::get(core, &name));
    Ok(([(CACHE_CONTROL, "no-cache")], script.await?).into_response())
}
