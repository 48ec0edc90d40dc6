//! The routes by which a player looks at others, and at matches.

use axum::Json;
use axum::extract::State;
use axum::http::{StatusCode, Uri};
use axum::response::Response;
use tickwarden_api::lobby::{Leaderboard, LobbyMatch, LobbyMatches, Mode, PageQuery, Player};
use tickwarden_api::{Invalid, MatchState, SpectatorView, read_query};
use tickwarden_proto::random_bytes;
use utoipa_axum::routes;

use super::caller::Caller;
use crate::error::{Error, Result};
use crate::http::extract::{Centers, Ids};
use crate::http::{Routes, Shared, files};
use crate::lobby::{accounts, view};
use crate::service::Share;
use crate::store::Bookings;
use crate::{results, watch};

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
async fn list_live_matches(
    State(service): Shared,
    Caller(viewer): Caller,
    uri: Uri,
) -> Result<Json<LobbyMatches>> {
    let PageQuery { cursor } = read_query(uri.query().unwrap_or_default())?;
    let page = service.run_in(Share::Lobby, move |s, now| {
        view::page(&s.store.read(), now, &viewer, Bookings::Live, cursor.as_deref())
    });
    page.await.map(Json)
}

/// One of the lobby's matches
#[utoipa::path(get, path = "/v1/lobby/matches/{id}", responses((status = 200, body = LobbyMatch)))]
async fn get_lobby_match(
    State(service): Shared,
    Caller(viewer): Caller,
    Ids([id]): Ids<1>,
) -> Result<Json<LobbyMatch>> {
    let found = service
        .run_in(Share::Lobby, move |s, now| view::lobby_match(&s.store.read(), now, &viewer, &id));
    found.await.map(Json)
}

/// Its replay
#[utoipa::path(get, path = "/v1/lobby/matches/{id}/replay", responses(
    (status = 200, description = "The file", content_type = "application/octet-stream"),
    (status = 409, description = "Its result is not shown yet, or it was cancelled"),
    (status = 410, description = "It is no longer kept"),
))]
async fn get_lobby_replay(
    State(service): Shared,
    Caller(viewer): Caller,
    Ids([id]): Ids<1>,
) -> Result<Response> {
    // A bucket that hangs must not hold up the queues, nor strangers the sealing of replays.
    let replay = service.run_in(Share::Spectators, move |s, now| {
        match view::lobby_match(&s.store.read(), now, &viewer, &id)?.state {
            MatchState::Finished => results::download(&s.store, &id, None),
            _ => Err(Error::Conflict(format!("match {id} is not finished"))),
        }
    });
    Ok(files::send(replay.await?))
}

/// Make a spectator's ticket for it
#[utoipa::path(post, path = "/v1/lobby/matches/{id}/spectators", responses(
    (status = 201, body = SpectatorView),
    (status = 410, description = "Its replay is no longer kept"),
))]
async fn watch_lobby_match(
    State(service): Shared,
    _: Caller,
    Ids([id]): Ids<1>,
    Centers(centers): Centers,
) -> Result<(StatusCode, Json<SpectatorView>)> {
    let issued = service.run_in(Share::Lobby, move |s, _| {
        let store = s.store.read();
        watch::issue(&store, &view::find_booking(&store, &id)?.id, centers, random_bytes())
    });
    Ok((StatusCode::CREATED, Json(issued.await?)))
}

/// A player's name and ratings
#[utoipa::path(get, path = "/v1/lobby/players/{id}", responses((status = 200, body = Player)))]
async fn get_player(State(service): Shared, _: Caller, Ids([id]): Ids<1>) -> Result<Json<Player>> {
    let account = service.run_in(Share::Lobby, move |s, _| accounts::find(&s.store.read(), &id));
    Ok(Json(view::player(&account.await?)))
}

/// A player's matches
#[utoipa::path(get, path = "/v1/lobby/players/{id}/matches", params(PageQuery), responses((status = 200, body = LobbyMatches)))]
async fn list_player_matches(
    State(service): Shared,
    Caller(viewer): Caller,
    Ids([id]): Ids<1>,
    uri: Uri,
) -> Result<Json<LobbyMatches>> {
    let PageQuery { cursor } = read_query(uri.query().unwrap_or_default())?;
    let page = service.run_in(Share::Lobby, move |s, now| {
        view::page(&s.store.read(), now, &viewer, Bookings::OfPlayer(&id), cursor.as_deref())
    });
    page.await.map(Json)
}

/// The players with the highest ratings
#[utoipa::path(get, path = "/v1/lobby/leaderboards/{mode}", responses((status = 200, body = Leaderboard)))]
async fn get_leaderboard(
    State(service): Shared,
    _: Caller,
    Ids([mode]): Ids<1>,
) -> Result<Json<Leaderboard>> {
    let mode = Mode::ALL.into_iter().find(|known| known.to_string() == mode);
    let mode = mode.ok_or(Invalid::at("mode", "must be 1v1 or 2v2"))?;
    service
        .run_in(Share::Lobby, move |s, _| view::leaderboard(&s.store.read(), mode))
        .await
        .map(Json)
}
