//! Deletes matches: when asked to, and when they have been kept long enough.

use std::time::Duration;

use tickwarden_proto::limits::HTTP_TIMEOUT;

use crate::error::{Error, Result};
use crate::record::{Match, UnixMs};
use crate::store::{Listing, Place, Store, Transaction};
use crate::{Timings, view};

/// Of each kind in one sweep, which must not be held up. It is still millions a day.
const PER_SWEEP: usize = 256;
/// A replay that a center is just writing has landed after this long, or never will.
pub(crate) const LATEST_WRITE: Duration = HTTP_TIMEOUT.saturating_mul(2);

/// Returns the names of its replays. A later sweep removes those, if the caller does not.
pub(crate) fn delete(store: &mut Transaction<'_>, now: UnixMs, id: &str) -> Result<Vec<String>> {
    let record = view::find_placed(store, id)?;
    if record.has_room() {
        return Err(Error::Conflict(format!("match {id} is being played; cancel it first")));
    }
    store.remove(&record, now + LATEST_WRITE)?;
    store.note(id, "deleted");
    Ok(record.replays().map(String::from).collect())
}

/// Where the last sweep stopped in each listing, so that matches which are spared hold up no other.
#[derive(Default)]
pub(crate) struct Bookmarks([Option<Place>; 2]);

pub(crate) fn sweep(
    store: &Store,
    now: UnixMs,
    timings: &Timings,
    Bookmarks([matches, replays]): &mut Bookmarks,
) -> Result<()> {
    expire(store, now, (Listing::Ended, matches), timings.keep_matches, |store, record| {
        store.note(&record.id, "expired");
        Ok(store.remove(&record, now)?)
    })?;
    expire(store, now, (Listing::WithFrames, replays), timings.keep_replays, |store, record| {
        store.remove_frames(&record, now);
        Ok(store.save(&Match { has_expired_frames: true, upload_frames: Vec::new(), ..record })?)
    })?;
    let trash = store.read().trash(now, 2 * PER_SWEEP)?;
    trash.iter().try_for_each(|place| store.replays.remove(&place.id))?;
    store.write(|store| {
        store.forget_trash(&trash);
        Ok(())
    })
}

/// A match is spared while it is being rechecked, or its result has not reached the webhook.
fn expire(
    store: &Store,
    now: UnixMs,
    (listing, bookmark): (Listing<'_>, &mut Option<Place>),
    keep: Option<Duration>,
    remove: impl Fn(&mut Transaction<'_>, Match) -> Result<()>,
) -> Result<()> {
    let Some(keep) = keep else { return Ok(()) };
    let is_old = |end: UnixMs| end + keep <= now;
    let mut places = store.read().places(listing, bookmark.as_ref(), PER_SWEEP)?;
    places.retain(|place| is_old(UnixMs(place.order)));
    *bookmark = places.get(PER_SWEEP - 1).cloned();
    places.iter().try_for_each(|place| {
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
