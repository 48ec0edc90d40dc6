//! The routes by which a player looks at others, and at matches.

use axum::Json;
use axum::http::{StatusCode, Uri};
use axum::response::Response;
use tickwarden_api::lobby::{Leaderboard, LobbyMatch, LobbyMatches, Mode, PageQuery, Player};
use tickwarden_api::{Invalid, MatchState, SpectatorView, read_query};
use tickwarden_service::extract::{Centers, Ids};
use tickwarden_service::{Error, Lane, Result, send_file};
use utoipa_axum::routes;

use super::Routes;
use super::caller::Caller;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_live_matches))
        .routes(routes!(get_lobby_match))
        .routes(routes!(get_lobby_replay))
        .routes(routes!(watch_lobby_match))
        .routes(routes!(get_player))
        .routes(routes!(list_player_matches))
        .routes(routes!(get_leaderboard))
}

/// The lobby's matches that are being played
#[utoipa::path(get, path = "/v1/lobby/matches", params(PageQuery), responses((status = 200, body = LobbyMatches)))]
async fn list_live_matches(Caller(lobby, viewer): Caller, uri: Uri) -> Result<Json<LobbyMatches>> {
    let PageQuery { cursor } = read_query(uri.query().unwrap_or_default())?;
    let page = lobby.run(Lane::Lobby, move |lobby, now| {
        lobby.list_matches(now, &viewer, None, cursor.as_deref())
    });
    page.await.map(Json)
}

/// One of the lobby's matches
#[utoipa::path(get, path = "/v1/lobby/matches/{id}", responses((status = 200, body = LobbyMatch)))]
async fn get_lobby_match(
    Caller(lobby, viewer): Caller,
    Ids([id]): Ids<1>,
) -> Result<Json<LobbyMatch>> {
    let found = lobby.run(Lane::Lobby, move |lobby, now| lobby.show_match(now, &viewer, &id));
    found.await.map(Json)
}

/// Its replay
#[utoipa::path(get, path = "/v1/lobby/matches/{id}/replay", responses(
    (status = 200, description = "The file", content_type = "application/octet-stream"),
    (status = 409, description = "Its result is not shown yet, or it was cancelled"),
    (status = 410, description = "It is no longer kept"),
))]
async fn get_lobby_replay(Caller(lobby, viewer): Caller, Ids([id]): Ids<1>) -> Result<Response> {
    // A bucket that hangs must not hold up the queues, nor strangers the sealing of replays.
    let replay = lobby.run(Lane::Spectators, move |lobby, now| {
        match lobby.show_match(now, &viewer, &id)?.state {
            MatchState::Finished => lobby.matches.replay(&id),
            _ => Err(Error::Conflict(format!("match {id} is not finished"))),
        }
    });
    Ok(send_file(replay.await?))
}

/// Make a spectator's ticket for it
#[utoipa::path(post, path = "/v1/lobby/matches/{id}/spectators", responses(
    (status = 201, body = SpectatorView),
    (status = 409, description = "It is streamed, and not over yet"),
    (status = 410, description = "Its replay is no longer kept"),
))]
async fn watch_lobby_match(
    Caller(lobby, viewer): Caller,
    Ids([id]): Ids<1>,
    Centers(centers): Centers,
) -> Result<(StatusCode, Json<SpectatorView>)> {
    let issued = lobby.run(Lane::Lobby, move |lobby, now| {
        match lobby.show_match(now, &viewer, &id)?.is_watchable {
            true => lobby.matches.add_spectator(&id, centers),
            false => Err(Error::Conflict(format!(
                "match {id} has secrets, so it can be watched only once it is over"
            ))),
        }
    });
    Ok((StatusCode::CREATED, Json(issued.await?)))
}

/// A player's name and ratings
#[utoipa::path(get, path = "/v1/lobby/players/{id}", responses((status = 200, body = Player)))]
async fn get_player(Caller(lobby, _): Caller, Ids([id]): Ids<1>) -> Result<Json<Player>> {
    lobby.run(Lane::Lobby, move |lobby, _| lobby.player(&id)).await.map(Json)
}

/// A player's matches
#[utoipa::path(get, path = "/v1/lobby/players/{id}/matches", params(PageQuery), responses((status = 200, body = LobbyMatches)))]
async fn list_player_matches(
    Caller(lobby, viewer): Caller,
    Ids([id]): Ids<1>,
    uri: Uri,
) -> Result<Json<LobbyMatches>> {
    let PageQuery { cursor } = read_query(uri.query().unwrap_or_default())?;
    let page = lobby.run(Lane::Lobby, move |lobby, now| {
        lobby.list_matches(now, &viewer, Some(&id), cursor.as_deref())
    });
    page.await.map(Json)
}

/// The players with the highest ratings
#[utoipa::path(get, path = "/v1/lobby/leaderboards/{mode}", responses((status = 200, body = Leaderboard)))]
async fn get_leaderboard(
    Caller(lobby, _): Caller,
    Ids([mode]): Ids<1>,
) -> Result<Json<Leaderboard>> {
    let mode = Mode::ALL.into_iter().find(|known| known.to_string() == mode);
    let mode = mode.ok_or(Invalid::at("mode", "must be 1v1 or 2v2"))?;
    lobby.run(Lane::Lobby, move |lobby, _| lobby.leaderboard(mode)).await.map(Json)
}
