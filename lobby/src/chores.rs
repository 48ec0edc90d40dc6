//! Drives what the lobby does unasked, until its center stops.

use std::time::Duration;

use tickwarden_api::{MatchRequest, MatchView};
use tickwarden_proto::limits::HTTP_TIMEOUT;
use tickwarden_service::{Error, Lane, Result, Runner};
use tickwarden_store::QueueItem;
use tokio::task::JoinSet;
use tokio::time::sleep;

use crate::lobby::Lobby;
use crate::records::{Perishable, Wanted};
use crate::settlement::Patrol;

/// Time for a few more players to come, among whom to choose.
pub const PAIRING_INTERVAL: Duration = Duration::from_secs(1);
/// Between two steps of the [`Patrol`].
pub const PATROL_INTERVAL: Duration = Duration::from_secs(10);
/// The topic on which there is work for [`Lobby::claim_bookings`].
pub const BOOKINGS: &str = Wanted::TABLE.name;
/// The center creates these in shared batches.
const CREATIONS_AT_ONCE: usize = 256;

/// `create` stands for `PUT /v1/matches/{id}`.
pub fn spawn_chores<F: Future<Output = Result<MatchView>> + Send + 'static>(
    lobby: &Runner<Lobby>,
    create: impl Fn(String, MatchRequest) -> F + Send + 'static,
    tasks: &mut JoinSet<()>,
) {
    tasks.spawn(lobby.clone().repeat("pairing", lobby.store.subscribe(), |lobby, now| {
        lobby.serve_queues(now).map(|()| Some(now + PAIRING_INTERVAL))
    }));
    let mut news = lobby.store.subscribe();
    news.follow(Perishable::TABLE.name);
    tasks.spawn(lobby.clone().repeat("forgetting guests", news, Lobby::expire));
    let mut patrol = Patrol::default();
    tasks.spawn(lobby.clone().repeat(
        "following matches",
        lobby.store.subscribe(),
        move |lobby, now| patrol.step(lobby, now).map(|()| Some(now + PATROL_INTERVAL)),
    ));
    tasks.spawn(keep_creating(lobby.clone(), create));
}

async fn keep_creating<F: Future<Output = Result<MatchView>> + Send + 'static>(
    lobby: Runner<Lobby>,
    create: impl Fn(String, MatchRequest) -> F,
) {
    let mut creations = JoinSet::new();
    while !lobby.stopping.is_cancelled() {
        while creations.try_join_next().is_some() {}
        if creations.len() >= CREATIONS_AT_ONCE {
            creations.join_next().await;
        }
        let (mut news, most) = (lobby.store.subscribe(), CREATIONS_AT_ONCE - creations.len());
        news.follow(BOOKINGS);
        let claim = move |lobby: &Lobby, now| lobby.claim_bookings(now, most);
        // A store that is down has been logged already.
        let Ok(due) = lobby.wait((Lane::Lobby, HTTP_TIMEOUT), news, claim).await else {
            lobby.stopping.run_until_cancelled(sleep(PAIRING_INTERVAL)).await;
            continue;
        };
        for (id, request) in due.into_iter().flatten() {
            creations.spawn(see_through(lobby.clone(), id.clone(), create(id, request)));
        }
    }
}

/// If the store fails or the center stops, the booking falls due again.
async fn see_through(
    lobby: Runner<Lobby>,
    id: String,
    created: impl Future<Output = Result<MatchView>>,
) {
    let failure = match created.await {
        Err(Error::Store(error)) if error.is_temporary() => return,
        Err(_) if lobby.stopping.is_cancelled() => return,
        created => created.err(),
    };
    let _ = lobby.run(Lane::Lobby, move |lobby, _| lobby.conclude(&id, failure.as_ref())).await;
}
