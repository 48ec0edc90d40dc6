//! The routes by which a player gets into a match. Each answers with how the player then stands.

use std::sync::Arc;

use axum::Json;
use axum::extract::{FromRequestParts, State};
use axum::http::Uri;
use axum::http::request::Parts;
use tickwarden_api::lobby::{Choices, Invitation, Me, MeQuery, Rules, Wish};
use tickwarden_api::read_query;
use tickwarden_proto::limits::LONG_POLL;
use tickwarden_proto::random_bytes;
use tokio::time::sleep;
use utoipa_axum::routes;

use super::caller::{Caller, Sent};
use crate::error::{Error, Result};
use crate::http::extract::{Centers, Ids};
use crate::http::{Routes, Shared};
use crate::lobby::{accounts, bookings, parties, queue, view};
use crate::record::UnixMs;
use crate::service::{Service, Share};
use crate::store::Transaction;

/// In one long poll. It is not woken by the store's news, which would wake every player's at once.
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
struct Actor {
    service: Arc<Service>,
    id: String,
    centers: Vec<String>,
}

impl FromRequestParts<Arc<Service>> for Actor {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, service: &Arc<Service>) -> Result<Self> {
        let Caller(id) = Caller::from_request_parts(parts, service).await?;
        let Centers(centers) = Centers::from_request_parts(parts, service).await?;
        service.throttles.actions.take(UnixMs::now(), id.clone())?;
        Ok(Self { service: Arc::clone(service), id, centers })
    }
}

impl Actor {
    async fn act(
        self,
        change: impl Fn(&mut Transaction<'_>, UnixMs, &Rules, &str) -> Result<()> + Send + 'static,
    ) -> Result<Json<Me>> {
        let Self { service, id, centers } = self;
        let me = service.run_in(Share::Lobby, move |s, now| {
            s.store.write(|store| change(store, now, &s.lobby()?.rules, &id))?;
            view::me(&s.store.read(), now, &id, &centers)
        });
        me.await.map(Json)
    }
}

/// One's own party, queue and ticket
///
/// Asking also says that the player is still here.
#[utoipa::path(get, path = "/v1/lobby/me", params(MeQuery), responses((status = 200, body = Me)))]
async fn get_me(
    State(service): Shared,
    Caller(id): Caller,
    Centers(centers): Centers,
    uri: Uri,
) -> Result<Json<Me>> {
    let MeQuery { unless } = read_query(uri.query().unwrap_or_default())?;
    let look = || {
        let (id, centers) = (id.clone(), centers.clone());
        service.run_in(Share::Lobby, move |s, now| {
            s.store.write(|store| {
                accounts::touch(store, now, &id).and_then(|()| view::me(store, now, &id, &centers))
            })
        })
    };
    let mut me = look().await?;
    for _ in 0..LOOKS {
        if unless.as_ref() != Some(&me.tag) || service.stopping.is_cancelled() {
            break;
        }
        sleep(LONG_POLL / LOOKS).await;
        me = look().await?;
    }
    Ok(Json(me))
}

/// Change one's name, loadout or team
#[utoipa::path(patch, path = "/v1/lobby/me", request_body = Choices, responses(
    (status = 200, body = Me),
    (status = 409, description = "Only a party has teams"),
))]
async fn choose(actor: Actor, Sent(choices): Sent<Choices>) -> Result<Json<Me>> {
    actor.act(move |store, _, rules, id| accounts::choose(store, rules, id, &choices)).await
}

/// Make a party, unless one is in one
#[utoipa::path(post, path = "/v1/lobby/party", responses((status = 200, body = Me)))]
async fn open_party(actor: Actor) -> Result<Json<Me>> {
    actor.act(|store, now, _, id| parties::open(store, now, id, random_bytes())).await
}

/// Join a party by its code
#[utoipa::path(post, path = "/v1/lobby/party/members", request_body = Invitation, responses(
    (status = 200, body = Me),
    (status = 404, description = "No party has that code"),
    (status = 409, description = "It is full, or in a queue"),
))]
async fn join_party(actor: Actor, Sent(invitation): Sent<Invitation>) -> Result<Json<Me>> {
    actor.act(move |store, now, _, id| parties::join(store, now, id, &invitation.code)).await
}

/// Leave one's party, or as its leader remove another member
#[utoipa::path(delete, path = "/v1/lobby/party/members/{id}", responses(
    (status = 200, body = Me),
    (status = 403, description = "One is not the leader"),
))]
async fn remove_member(actor: Actor, Ids([member]): Ids<1>) -> Result<Json<Me>> {
    let removed = actor.act(move |store, now, _, id| match id == member {
        true => parties::leave(store, id),
        false => parties::expel(store, now, id, &member, random_bytes()),
    });
    removed.await
}

/// Queue for a rated match
#[utoipa::path(put, path = "/v1/lobby/queue", request_body = Wish, responses(
    (status = 200, body = Me),
    (status = 403, description = "One is not the party's leader"),
    (status = 409, description = "The party is too large, or somebody is away or in a match"),
))]
async fn enter_queue(actor: Actor, Sent(Wish { mode }): Sent<Wish>) -> Result<Json<Me>> {
    actor.act(move |store, now, _, id| queue::enter(store, now, id, mode, random_bytes())).await
}

/// Leave the queue
#[utoipa::path(delete, path = "/v1/lobby/queue", responses((status = 200, body = Me)))]
async fn leave_queue(actor: Actor) -> Result<Json<Me>> {
    actor.act(|store, _, _, id| queue::leave(store, id)).await
}

/// Start an unrated match, with bots in the empty seats
#[utoipa::path(post, path = "/v1/lobby/matches", request_body = Wish, responses(
    (status = 200, body = Me),
    (status = 403, description = "One is not the party's leader"),
    (status = 409, description = "A team is too large, or somebody is away or in a match"),
))]
async fn start_match(actor: Actor, Sent(Wish { mode }): Sent<Wish>) -> Result<Json<Me>> {
    let match_id = bookings::new_id(random_bytes());
    let started = actor.act(move |store, now, rules, id| {
        bookings::book_private(store, now, rules, id, mode, (&match_id, random_bytes()))
    });
    started.await
}

/// Give up one's seat, even while the match is loading or its server is down
#[utoipa::path(delete, path = "/v1/lobby/me/match", responses(
    (status = 200, body = Me),
    (status = 409, description = "The match has no room yet"),
))]
async fn give_up_match(actor: Actor) -> Result<Json<Me>> {
    actor.act(|store, _, _, id| bookings::give_up(store, id)).await
}
