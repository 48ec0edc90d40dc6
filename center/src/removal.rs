//! Deletes matches: when asked to, and when they have been kept long enough.

use std::time::Duration;

use crate::error::{Error, Result};
use crate::record::{Match, UnixMs};
use crate::store::{Listing, Store, Transaction};
use crate::{Policy, view};

/// Of each kind in one sweep, which must not be held up. It is still millions a day.
const PER_SWEEP: usize = 256;

/// Returns the names of its replays, which [`empty_trash`] has yet to remove.
pub(crate) fn delete(store: &mut Transaction<'_>, id: &str) -> Result<Vec<String>> {
    let record = view::find_placed(store, id)?;
    if record.has_room() {
        return Err(Error::Conflict(format!("match {id} is being played; cancel it first")));
    }
    store.remove(&record)?;
    store.note(id, "deleted");
    Ok(record.replays().map(String::from).collect())
}

pub(crate) fn empty_trash(store: &Store, names: &[String]) -> Result<()> {
    names.iter().try_for_each(|name| store.replays.remove(name))?;
    store.write(|store| {
        store.forget_trash(names);
        Ok(())
    })
}

pub(crate) fn sweep(store: &Store, now: UnixMs, policy: &Policy) -> Result<()> {
    expire(store, now, Listing::Ended, policy.keep_matches, |store, record| {
        store.note(&record.id, "expired");
        Ok(store.remove(&record)?)
    })?;
    expire(store, now, Listing::WithFrames, policy.keep_replays, |store, record| {
        store.remove_frames(&record);
        Ok(store.save(&Match { has_lost_frames: true, upload_frames: Vec::new(), ..record })?)
    })?;
    empty_trash(store, &store.read().trash(PER_SWEEP)?)
}

/// A match is spared while it is being rechecked, or its result has not reached the webhook.
fn expire(
    store: &Store,
    now: UnixMs,
    listing: Listing<'_>,
    keep: Option<Duration>,
    remove: impl Fn(&mut Transaction<'_>, Match) -> Result<()>,
) -> Result<()> {
    let Some(keep) = keep else { return Ok(()) };
    let is_old = |end: UnixMs| end + keep <= now;
    let places = store.read().places(listing, None, PER_SWEEP)?;
    places.iter().take_while(|place| is_old(UnixMs(place.order))).try_for_each(|place| {
        store.write(|store| match store.find(&place.id)? {
            Some(record)
                if record.play_ended_at.is_some_and(is_old)
                    && record.job.is_none()
                    && store.webhooks_of(&record.id)?.is_empty() =>
            {
                remove(store, record)
            }
            _ => Ok(()),
        })
    })
}
