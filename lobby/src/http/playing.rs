//! The routes by which a player gets into a match. Each answers with how the player then stands.

use axum::Json;
use axum::extract::FromRequestParts;
use axum::http::Uri;
use axum::http::request::Parts;
use tickwarden_api::lobby::{Choices, Invitation, Me, MeQuery, Wish};
use tickwarden_api::read_query;
use tickwarden_proto::limits::LONG_POLL;
use tickwarden_service::extract::{Centers, Ids};
use tickwarden_service::{Error, Lane, Result, clock};
use tokio::time::sleep;
use utoipa_axum::routes;

use super::caller::{Caller, Sent};
use super::{Routes, Shared};
use crate::actions::Action;

/// In one long poll.
const LOOKS: u32 = 5;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_me, choose))
        .routes(routes!(open_party))
        .routes(routes!(join_party))
        .routes(routes!(remove_member))
        .routes(routes!(enter_queue, leave_queue))
        .routes(routes!(start_match))
        .routes(routes!(give_up_match))
}

/// A player who is changing something.
struct Actor(Caller, Vec<String>);

impl FromRequestParts<Shared> for Actor {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, shared: &Shared) -> Result<Self> {
        let Caller(lobby, id) = Caller::from_request_parts(parts, shared).await?;
        let Centers(centers) = Centers::from_request_parts(parts, shared).await?;
        lobby.throttles.actions.take(clock::steady(), id.clone())?;
        Ok(Self(Caller(lobby, id), centers))
    }
}

impl Actor {
    async fn act(self, action: Action) -> Result<Json<Me>> {
        let Self(Caller(lobby, id), centers) = self;
        let me = lobby.run(Lane::Lobby, move |lobby, now| {
            lobby.act(now, &id, &action).and_then(|()| lobby.me(now, &id, &centers))
        });
        me.await.map(Json)
    }
}

/// One's own party, queue and ticket
///
/// Asking also says that the player is still here.
#[utoipa::path(get, path = "/v1/lobby/me", params(MeQuery), responses((status = 200, body = Me)))]
async fn get_me(
    Caller(lobby, id): Caller,
    Centers(centers): Centers,
    uri: Uri,
) -> Result<Json<Me>> {
    let MeQuery { unless } = read_query(uri.query().unwrap_or_default())?;
    let look = || {
        let (id, centers) = (id.clone(), centers.clone());
        lobby.run(Lane::Lobby, move |lobby, now| lobby.me(now, &id, &centers))
    };
    let mut me = look().await?;
    for _ in 0..LOOKS {
        if unless.as_ref() != Some(&me.tag) || lobby.stopping.is_cancelled() {
            break;
        }
        sleep(LONG_POLL / LOOKS).await;
        me = look().await?;
    }
    Ok(Json(me))
}

/// Change one's name, loadout or team
#[utoipa::path(patch, path = "/v1/lobby/me", operation_id = "update_me", request_body = Choices, responses(
    (status = 200, body = Me),
    (status = 409, description = "Only a party has teams"),
))]
async fn choose(actor: Actor, Sent(choices): Sent<Choices>) -> Result<Json<Me>> {
    actor.act(Action::Choose(choices)).await
}

/// Make a party, unless one is in one
#[utoipa::path(post, path = "/v1/lobby/party", responses((status = 200, body = Me)))]
async fn open_party(actor: Actor) -> Result<Json<Me>> {
    actor.act(Action::OpenParty).await
}

/// Join a party by its code
#[utoipa::path(post, path = "/v1/lobby/party/members", request_body = Invitation, responses(
    (status = 200, body = Me),
    (status = 404, description = "No party has that code"),
    (status = 409, description = "It is full, or in a queue"),
))]
async fn join_party(actor: Actor, Sent(invitation): Sent<Invitation>) -> Result<Json<Me>> {
    actor.act(Action::JoinParty(invitation.code)).await
}

/// Leave one's party, or as its leader remove another member
#[utoipa::path(delete, path = "/v1/lobby/party/members/{id}", responses(
    (status = 200, body = Me),
    (status = 403, description = "One is not the leader"),
))]
async fn remove_member(actor: Actor, Ids([member]): Ids<1>) -> Result<Json<Me>> {
    actor.act(Action::RemoveMember(member)).await
}

/// Queue for a rated match
#[utoipa::path(put, path = "/v1/lobby/queue", request_body = Wish, responses(
    (status = 200, body = Me),
    (status = 403, description = "One is not the party's leader"),
    (status = 409, description = "The party is too large, or somebody is away or in a match"),
))]
async fn enter_queue(actor: Actor, Sent(Wish { mode }): Sent<Wish>) -> Result<Json<Me>> {
    actor.act(Action::EnterQueue(mode)).await
}

/// Leave the queue
#[utoipa::path(delete, path = "/v1/lobby/queue", responses((status = 200, body = Me)))]
async fn leave_queue(actor: Actor) -> Result<Json<Me>> {
    actor.act(Action::LeaveQueue).await
}

/// Start an unrated match, with bots in the empty seats
#[utoipa::path(post, path = "/v1/lobby/matches", request_body = Wish, responses(
    (status = 200, body = Me),
    (status = 403, description = "One is not the party's leader"),
    (status = 409, description = "A team is too large, or somebody is away or in a match"),
))]
async fn start_match(actor: Actor, Sent(Wish { mode }): Sent<Wish>) -> Result<Json<Me>> {
    actor.act(Action::StartMatch(mode)).await
}

/// Give up one's seat, even while the match is loading or its server is down
#[utoipa::path(delete, path = "/v1/lobby/me/match", responses(
    (status = 200, body = Me),
    (status = 409, description = "The match has no room yet"),
))]
async fn give_up_match(actor: Actor) -> Result<Json<Me>> {
    actor.act(Action::GiveUp).await
}
