//! The routes that act on a match while it has a room.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use tickwarden_api::{MatchView, SeatView};
use tickwarden_proto::limits::OFFER_TIMEOUT;
use tickwarden_proto::{random_bytes, wire};
use utoipa_axum::routes;

use super::extract::{Ids, SeatOf};
use super::{Routes, Shared};
use crate::error::Result;
use crate::orders;
use crate::record::{Match, UnixMs};
use crate::service::Service;
use crate::store::Transaction;
use crate::view::{self, Tickets};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(cancel_match))
        .routes(routes!(end_match))
        .routes(routes!(kick_seat))
        .routes(routes!(reissue_ticket))
}

/// Stores a decision, and gives the room a moment to hear it. It stands whether or not it does.
async fn decide(
    service: &Arc<Service>,
    tickets: Tickets,
    decision: impl Fn(&mut Transaction<'_>, UnixMs) -> Result<Match> + Send + 'static,
) -> Result<MatchView> {
    let decided = service.run(move |s, now| {
        s.store.write(|store| {
            let record = decision(store, now)?;
            Ok((view::of(store, &record, tickets)?, record))
        })
    });
    let (view, record) = decided.await?;
    let heard = service.wait_for(OFFER_TIMEOUT, move |s, _| {
        Ok(s.store
            .read()
            .mail::<wire::Orders>(&record.server_id, &record.id)?
            .is_none()
            .then_some(()))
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
    decide(&service, Tickets::Hidden, move |store, now| orders::cancel(store, now, &id))
        .await
        .map(Json)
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
    let view = decide(&service, Tickets::Hidden, move |store, _| orders::end(store, &id));
    Ok((StatusCode::ACCEPTED, Json(view.await?)))
}

/// Remove a seat's player, who forfeits
#[utoipa::path(post, path = "/v1/matches/{id}/seats/{seat}/kick", responses(
    (status = 202, body = MatchView),
    (status = 409, description = "Play has ended, or the seat is a bot's"),
))]
async fn kick_seat(
    State(service): Shared,
    SeatOf(id, seat): SeatOf,
) -> Result<(StatusCode, Json<MatchView>)> {
    let view = decide(&service, Tickets::Hidden, move |store, _| orders::kick(store, &id, seat));
    Ok((StatusCode::ACCEPTED, Json(view.await?)))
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
    let view = decide(&service, Tickets::Shown, move |store, _| {
        orders::reissue(store, &id, seat, random_bytes())
    });
    Ok((StatusCode::CREATED, Json(view.await?.seats.swap_remove(seat.index()))))
}
