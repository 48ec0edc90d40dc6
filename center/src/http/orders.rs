//! The routes that act on a match while it has a room.

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use tickwarden_api::{ForfeitRequest, MatchView, SeatView, read_object};
use tickwarden_proto::limits::{MAX_LOBBY_BODY_BYTES, OFFER_TIMEOUT};
use tickwarden_service::extract::{Ids, SeatOf, read_body};
use tickwarden_service::{Lane, Result};
use utoipa_axum::routes;

use super::{Routes, Service, Shared};
use crate::matches;
use crate::matches::orders::{self, Given, Order};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(cancel_match))
        .routes(routes!(end_match))
        .routes(routes!(desert_match))
        .routes(routes!(kick_seat))
        .routes(routes!(surrender_seat))
        .routes(routes!(mute_seat, unmute_seat))
        .routes(routes!(reissue_ticket))
}

/// Stores an order, and gives the room a moment to hear it. It stands whether or not it does.
pub(super) async fn give(
    Service { core, .. }: &Service,
    id: String,
    order: Order,
) -> Result<MatchView> {
    let mut news = core.store.subscribe();
    news.follow(&matches::topic(&id));
    let given = core.run(Lane::Api, move |core, now| orders::give(core, now, &id, &order));
    let Given { view, mail } = given.await?;
    let heard = core.wait((Lane::Api, OFFER_TIMEOUT), news, move |core, _| {
        orders::heard(&core.store.read(), &mail)
    });
    let _ = heard.await;
    Ok(view)
}

/// Cancel a match that is loading or running, so that it has no result
#[utoipa::path(post, path = "/v1/matches/{id}/cancel", responses(
    (status = 200, body = MatchView),
    (status = 409, description = "Its play has ended"),
))]
async fn cancel_match(State(service): Shared, Ids([id]): Ids<1>) -> Result<Json<MatchView>> {
    give(&service, id, Order::Cancel).await.map(Json)
}

/// End a running match, so that the game places the teams as they stand
#[utoipa::path(post, path = "/v1/matches/{id}/end", responses(
    (status = 202, body = MatchView),
    (status = 409, description = "It is not running"),
))]
async fn end_match(
    State(service): Shared,
    Ids([id]): Ids<1>,
) -> Result<(StatusCode, Json<MatchView>)> {
    let view = give(&service, id, Order::End);
    Ok((StatusCode::ACCEPTED, Json(view.await?)))
}

/// Say that every player has left, so that bots do not play on
///
/// A running match ends by forfeit, and one that is loading is cancelled as `deserted`.
#[utoipa::path(post, path = "/v1/matches/{id}/desert", responses(
    (status = 202, body = MatchView),
    (status = 409, description = "Its play has ended"),
))]
async fn desert_match(
    State(service): Shared,
    Ids([id]): Ids<1>,
) -> Result<(StatusCode, Json<MatchView>)> {
    Ok((StatusCode::ACCEPTED, Json(give(&service, id, Order::Desert).await?)))
}

/// Give a seat up at its player's own wish, even while its room is loading or out of reach
#[utoipa::path(post, path = "/v1/matches/{id}/seats/{seat}/surrender", request_body = ForfeitRequest, responses(
    (status = 202, body = MatchView),
    (status = 409, description = "Play has ended, or the seat is a bot's"),
))]
async fn surrender_seat(
    State(service): Shared,
    SeatOf(id, seat): SeatOf,
    body: Body,
) -> Result<(StatusCode, Json<MatchView>)> {
    let order = Order::Surrender(seat, read_forfeit(body).await?);
    Ok((StatusCode::ACCEPTED, Json(give(&service, id, order).await?)))
}

async fn read_forfeit(body: Body) -> Result<ForfeitRequest> {
    let body = read_body(body, MAX_LOBBY_BODY_BYTES).await?;
    Ok(if body.is_empty() { ForfeitRequest::default() } else { read_object(&body)? })
}

/// Remove a seat's player, who forfeits
#[utoipa::path(post, path = "/v1/matches/{id}/seats/{seat}/kick", request_body = ForfeitRequest, responses(
    (status = 202, body = MatchView),
    (status = 409, description = "Play has ended, or the seat is a bot's"),
))]
async fn kick_seat(
    State(service): Shared,
    SeatOf(id, seat): SeatOf,
    body: Body,
) -> Result<(StatusCode, Json<MatchView>)> {
    let order = Order::Kick(seat, read_forfeit(body).await?);
    Ok((StatusCode::ACCEPTED, Json(give(&service, id, order).await?)))
}

/// Keep a seat's chat from reaching anybody
#[utoipa::path(put, path = "/v1/matches/{id}/seats/{seat}/mute", responses(
    (status = 200, body = MatchView),
    (status = 409, description = "Play has ended, or the seat is a bot's"),
))]
async fn mute_seat(State(service): Shared, SeatOf(id, seat): SeatOf) -> Result<Json<MatchView>> {
    give(&service, id, Order::Mute(seat, true)).await.map(Json)
}

/// Let a muted seat chat again
#[utoipa::path(delete, path = "/v1/matches/{id}/seats/{seat}/mute", responses(
    (status = 200, body = MatchView),
    (status = 409, description = "Play has ended, or the seat is a bot's"),
))]
async fn unmute_seat(State(service): Shared, SeatOf(id, seat): SeatOf) -> Result<Json<MatchView>> {
    give(&service, id, Order::Mute(seat, false)).await.map(Json)
}

/// Give a seat a new ticket, and shut out whoever has the old one
#[utoipa::path(post, path = "/v1/matches/{id}/seats/{seat}/ticket", responses(
    (status = 201, body = SeatView),
    (status = 409, description = "Play has ended, or the seat is a bot's or has forfeited"),
))]
async fn reissue_ticket(
    State(service): Shared,
    SeatOf(id, seat): SeatOf,
) -> Result<(StatusCode, Json<SeatView>)> {
    let view = give(&service, id, Order::Reissue(seat));
    Ok((StatusCode::CREATED, Json(view.await?.seats.swap_remove(seat.index()))))
}
