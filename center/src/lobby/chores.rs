//! What the lobby does unasked, until the center stops.

use std::sync::Arc;
use std::time::Duration;

use tickwarden_api::MatchRequest;
use tickwarden_api::lobby::Rules;
use tickwarden_proto::random_bytes;
use tokio::task::JoinSet;
use tokio::time::sleep;

use super::{bookings, expiry, queue, settlement};
use crate::chores::rest_after;
use crate::error::Error;
use crate::service::Service;
use crate::{creation, sweep};

/// Time for a few more players to come, among whom to choose.
const PAIRING_INTERVAL: Duration = Duration::from_secs(1);
/// Each waits for a referee and a battle server, and looks at the store meanwhile.
const CREATIONS_AT_ONCE: usize = 16;

pub(crate) async fn keep_pairing(service: Arc<Service>, rules: Arc<Rules>) {
    while !service.stopping.is_cancelled() {
        let rules = Arc::clone(&rules);
        let round = service.run(move |s, now| {
            queue::serve(&s.store, now, &rules, random_bytes).and(expiry::sweep(&s.store, now))
        });
        match round.await {
            Ok(()) => _ = service.stopping.run_until_cancelled(sleep(PAIRING_INTERVAL)).await,
            Err(error) => rest_after(&service, "pairing", Some(error)).await,
        }
    }
}

pub(crate) async fn keep_creating(service: Arc<Service>) {
    let mut creations = JoinSet::new();
    while !service.stopping.is_cancelled() {
        if creations.len() >= CREATIONS_AT_ONCE {
            creations.join_next().await;
        }
        let due = service
            .wait_for(sweep::INTERVAL, |s, now| s.store.write(|store| bookings::claim(store, now)));
        match due.await {
            Ok(Some((id, request))) => _ = creations.spawn(create(service.clone(), id, request)),
            Ok(None) => {}
            Err(error) => rest_after(&service, "looking for bookings", Some(error)).await,
        }
    }
}

/// If the store fails or the center stops, the booking falls due again.
async fn create(service: Arc<Service>, id: String, request: MatchRequest) {
    let centers = service.config.public_urls.clone();
    let failure = match creation::create(&service, id.clone(), request, centers).await {
        Err(Error::Store(error)) if error.is_passing() => return,
        Err(_) if service.stopping.is_cancelled() => return,
        created => created.err(),
    };
    let failure = failure.map(|error| {
        tracing::warn!(match_id = id, %error, "the lobby could not create a match");
        error.for_strangers()
    });
    let concluded = service
        .run(move |s, _| s.store.write(|store| bookings::conclude(store, &id, failure.as_deref())));
    let _ = concluded.await;
}

pub(crate) async fn keep_settling(service: Arc<Service>) {
    while !service.stopping.is_cancelled() {
        let round = service.wait_for(sweep::INTERVAL, |s, now| {
            settlement::take_news(&s.store, now).map(|()| None::<()>)
        });
        if let Err(error) = round.await {
            rest_after(&service, "rating", Some(error)).await;
        }
    }
}
