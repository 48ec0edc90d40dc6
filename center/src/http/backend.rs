//! The routes by which a backend changes a match's course: events, seats, suspending and resuming.

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use tickwarden_api::{EventRequest, EventView, JoinRequest, MatchView, SeatView};
use tickwarden_proto::limits::{MAX_REQUEST_BYTES, ROOM_ANSWER_WAIT};
use tickwarden_service::extract::{Ids, SeatOf, read_body};
use tickwarden_service::{Lane, Poll, Result};
use tickwarden_store::UnixMs;
use utoipa_axum::routes;

use super::orders::give;
use super::{Routes, Service, Shared};
use crate::chores::following;
use crate::core::Core;
use crate::matches::orders::{self, Order};
use crate::matches::{self, events, suspension};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(post_event))
        .routes(routes!(give_seat))
        .routes(routes!(suspend_match))
        .routes(routes!(resume_match))
}

/// Calls `look` whenever the match changes, until it is ready or the wait is over.
async fn wait_on<T: Send + 'static>(
    Service { core, .. }: &Service,
    id: String,
    look: impl Fn(&Core, UnixMs, &str) -> Result<Poll<T>> + Send + Sync + 'static,
) -> Result<Option<T>> {
    let news = following(core, &matches::topic(&id));
    core.wait((Lane::Api, ROOM_ANSWER_WAIT), news, move |core, now| look(core, now, &id)).await
}

/// Put an event into the log, exactly once
///
/// Answers once it is in the stored log. The same id again gives the same answer.
#[utoipa::path(post, path = "/v1/matches/{id}/events", request_body = EventRequest, responses(
    (status = 200, body = EventView),
    (status = 409, description = "It is not in the log and will not be, or its id has another body"),
    (status = 429, description = "Too many are waiting for the room"),
    (status = 503, description = "It may yet get into the log; post it again"),
))]
async fn post_event(
    State(service): Shared,
    Ids([id]): Ids<1>,
    body: Body,
) -> Result<Json<EventView>> {
    let event = EventRequest::from_json(&read_body(body, MAX_REQUEST_BYTES).await?)?;
    let logged = wait_on(&service, id, move |core, now, id| events::post(core, now, id, &event));
    logged.await?.map(Json).ok_or_else(events::still_waiting)
}

/// Give an open seat, a bot's or a forfeited one to a player
///
/// The same player again gives the same ticket.
#[utoipa::path(put, path = "/v1/matches/{id}/seats/{seat}", request_body = JoinRequest, responses(
    (status = 200, description = "The seat, with its ticket", body = SeatView),
    (status = 409, description = "The seat has a player, the player has a seat, or play has ended"),
))]
async fn give_seat(
    State(service): Shared,
    SeatOf(id, seat): SeatOf,
    body: Body,
) -> Result<Json<SeatView>> {
    let join = JoinRequest::from_json(&read_body(body, MAX_REQUEST_BYTES).await?)?;
    Ok(Json(give(&service, id, Order::Give(seat, join)).await?.seats.swap_remove(seat.index())))
}

/// Stop a running match and free its room, so that it can go on later
#[utoipa::path(post, path = "/v1/matches/{id}/suspend", responses(
    (status = 200, description = "It is suspended", body = MatchView),
    (status = 409, description = "It is not running"),
    (status = 503, description = "Its room has yet to answer; ask again"),
))]
async fn suspend_match(State(service): Shared, Ids([id]): Ids<1>) -> Result<Json<MatchView>> {
    let own = id.clone();
    service
        .core
        .run(Lane::Api, move |core, now| orders::give(core, now, &own, &Order::Suspend))
        .await?;
    let suspended = wait_on(&service, id, |core, _, id| suspension::wait(&core.store.read(), id));
    suspended.await?.map(Json).ok_or_else(suspension::unanswered)
}

/// Give a suspended match a room, where it waits for its players
#[utoipa::path(post, path = "/v1/matches/{id}/resume", responses(
    (status = 200, description = "The match, with its tickets", body = MatchView),
    (status = 409, description = "Its play has ended"),
    (status = 503, description = "No battle server has room, or none has answered yet; ask again"),
))]
async fn resume_match(State(service): Shared, Ids([id]): Ids<1>) -> Result<Json<MatchView>> {
    wait_on(&service, id, suspension::resume).await?.map(Json).ok_or_else(suspension::unanswered)
}
