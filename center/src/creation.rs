//! Sees a new match through to its room. The API and the lobby both come by here.

use std::sync::Arc;

use tickwarden_api::{MatchRequest, MatchView};
use tickwarden_proto::limits::{OFFER_TIMEOUT, PLACEMENT_TIMEOUT};
use tickwarden_proto::random_bytes;

use crate::dev;
use crate::error::{Error, Result};
use crate::placement::{self, NewMatch};
use crate::service::{Service, Share};
use crate::view::{self, Tickets};

/// Returns once a battle server has the room. The same request again gives the same match.
pub(crate) async fn create(
    service: &Arc<Service>,
    id: String,
    request: MatchRequest,
    centers: Vec<String>,
) -> Result<MatchView> {
    if service.config.dev_game.as_ref().is_some_and(|game| game.name() == request.game) {
        let id = id.clone();
        let reloaded =
            service.run_in(Share::Files, move |s, now| match s.store.read().find(&id)? {
                Some(record) if record.holds_its_id(now) => Ok(()),
                _ => dev::reload(&s.store, now, &s.config),
            });
        reloaded.await?;
    }
    let created = service.run(move |s, now| {
        let new = NewMatch { id: &id, request: &request, centers: &centers };
        s.store.write(|store| {
            placement::create(store, now, &new, &s.config.games, &s.config.timings, random_bytes)
        })
    });
    let created = created.await?;
    let placed = service.wait_for(PLACEMENT_TIMEOUT + 2 * OFFER_TIMEOUT, move |s, now| {
        let record =
            s.store.write(|store| placement::advance(store, s.vigil.clock(now), &created))?;
        record.map(|record| view::of(&s.store.read(), &record, Tickets::Shown)).transpose()
    });
    placed.await?.ok_or_else(|| Error::Unavailable("the center is stopping; try again".into()))
}
