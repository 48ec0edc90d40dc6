//! Deletes matches: when asked to, when they have been kept long enough, and when they never got a
//! room.

use std::time::Duration;

use tickwarden_proto::limits::HTTP_TIMEOUT;
use tickwarden_service::{Error, Result};
use tickwarden_store::{Index, LogId, Position, Query, Queued, Scan, Transaction, UnixMs};

use super::replay_files::{self, LATEST_WRITE};
use crate::assets;
use crate::checks::{Counting, Job};
use crate::core::Core;
use crate::fleet::Disowned;
use crate::matches::backend::EventRow;
use crate::matches::{
    self, ENDED, Event, Loaded, Match, Recheck, Rejection, SeatRow, UNPLACED, WITH_FRAMES,
};
use crate::messages::{self, Explanations, Kept, Setup, Snapshot, Upload, id_under};
use crate::webhooks::{self, MatchNews, Webhook};

/// Of each kind in one sweep, which must not be held up. It is still millions a day.
const PER_SWEEP: usize = 256;

/// Returns the names of its replays. They are removed later, if the caller does not remove them.
pub(crate) fn delete(core: &Core, now: UnixMs, id: &str) -> Result<Vec<String>> {
    core.store.write(|tx| {
        tx.prefetch(Loaded::queries([id]).into_iter().chain([replay_files::of(id).query()]))?;
        match Loaded::find_placed(tx, id) {
            Ok(found) if found.record.ended().is_none() => {
                return Err(Error::Conflict(format!(
                    "match {id} is being played or can go on; cancel it first"
                )));
            }
            // Nothing else can be done with one that is damaged.
            Err(error) if !error.is_unreadable() => return Err(error),
            _ => core.note(tx, "deleted", id, None),
        }
        remove(tx, now, now + LATEST_WRITE, id)
    })
}

/// Removes a match with all that belongs to it, as far as either of its two records tells. Its
/// replays go at `time`.
fn remove(tx: &mut Transaction<'_>, now: UnixMs, time: UnixMs, id: &str) -> Result<Vec<String>> {
    let (record, setup) = (tx.get_if_readable::<Match>(id)?, messages::get::<Setup>(tx, id)?);
    setup.iter().for_each(|setup| assets::release(tx, setup));
    let named = setup.and_then(|setup| LogId::try_from(setup.room_id).ok());
    record
        .as_ref()
        .map(|record| record.room_id.0)
        .or(named)
        .iter()
        .for_each(|log| tx.remove_log(log));
    if record.is_none_or(|record| record.is_for_lobby)
        && id.starts_with(tickwarden_lobby::MATCH_ID_PREFIX)
    {
        tx.put(&Queued::new("", now, MatchNews { match_id: id.into() }));
    }
    tx.delete::<Match>(id);
    tx.delete::<Kept<Setup>>(id);
    tx.delete::<Kept<Snapshot>>(id);
    tx.delete::<Kept<Explanations>>(id);
    tx.delete::<Queued<Job>>(id);
    tx.delete::<Queued<Counting>>(id);
    let prefix = id_under(id, "");
    tx.delete_prefixed::<SeatRow>(&prefix);
    tx.delete_prefixed::<EventRow>(&prefix);
    tx.delete_prefixed::<Disowned>(&prefix);
    tx.delete_prefixed::<Kept<Upload>>(&prefix);
    tx.delete_prefixed::<Queued<Webhook>>(&prefix);
    tx.announce(&matches::topic(id));
    replay_files::discard_all(tx, time, id)
}

/// Where the last sweep stopped among matches and among replays, so that those which are spared
/// hold up no other.
#[derive(Default)]
pub(crate) struct Bookmarks([Option<Position>; 2]);

const RETAINED: [&Index; 2] = [&ENDED, &WITH_FRAMES];

impl Bookmarks {
    fn periods(core: &Core) -> [Option<Duration>; 2] {
        [core.timings.keep_matches, core.timings.keep_replays]
    }

    fn scan(&self, kind: usize, most: usize) -> Scan<Match> {
        Scan::by(RETAINED[kind], "", most).after(self.0[kind].clone())
    }

    /// The oldest of each kind, which tells whether there is anything to do.
    pub(crate) fn queries(&self, core: &Core) -> impl Iterator<Item = Query> {
        let kinds = (0..2).filter(|&kind| Self::periods(core)[kind].is_some());
        kinds.map(|kind| self.scan(kind, 1).query()).chain([unplaced(1).query()])
    }

    pub(crate) fn expire(
        &mut self,
        core: &Core,
        view: &Transaction<'_>,
        now: UnixMs,
    ) -> Result<()> {
        for (kind, keep) in Self::periods(core).into_iter().enumerate() {
            let is_old =
                |it: &Match| it.ended().zip(keep).is_some_and(|(it, keep)| it.at + keep <= now);
            if keep.is_none() || !view.scan(&self.scan(kind, 1))?.iter().any(is_old) {
                self.0[kind] = None;
                continue;
            }
            let page = view.page(&self.scan(kind, PER_SWEEP))?;
            self.0[kind] = page.next.filter(|_| page.records.iter().all(is_old));
            let old: Vec<_> =
                page.records.iter().filter(|it| is_old(it)).map(|it| &it.id[..]).collect();
            for some in old.chunks(16) {
                core.store.write(|tx| expire_some(core, tx, now, some, (kind == 0, &is_old)))?;
            }
        }
        Ok(())
    }
}

/// A match is spared while it is being rechecked, or its result has not reached the webhook.
fn expire_some(
    core: &Core,
    tx: &mut Transaction<'_>,
    now: UnixMs,
    ids: &[&str],
    (is_whole, is_old): (bool, &dyn Fn(&Match) -> bool),
) -> Result<()> {
    let belongings =
        ids.iter().flat_map(|id| [replay_files::of(id).query(), webhooks::of(id).query()]);
    tx.prefetch(Loaded::queries(ids.iter().copied()).into_iter().chain(belongings))?;
    for id in ids {
        let found = Loaded::find_if_readable(tx, id)?.filter(|it| is_old(&it.record));
        let found = found.filter(|it| !matches!(it.record.recheck(), Some(Recheck::Queued { .. })));
        let Some(mut loaded) = found else { continue };
        if !tx.scan(&webhooks::of(id))?.is_empty() {
            continue;
        } else if is_whole {
            core.note(tx, "expired", id, None);
            remove(tx, now, now, id)?;
        } else {
            loaded.apply(core, tx, now, Event::FramesExpired)?;
        }
    }
    Ok(())
}

fn unplaced(most: usize) -> Scan<Match> {
    Scan::by(&UNPLACED, "", most)
}

/// Their creators stopped waiting long ago.
pub(crate) fn forget_unplaced(core: &Core, view: &Transaction<'_>, now: UnixMs) -> Result<()> {
    let is_old = |it: &Match| !it.is_placed() && it.created_at + HTTP_TIMEOUT < now;
    if !view.scan(&unplaced(1))?.iter().any(is_old) {
        return Ok(());
    }
    let old: Vec<_> = view.scan(&unplaced(4 * PER_SWEEP))?.into_iter().filter(is_old).collect();
    core.store.write(|tx| {
        tx.prefetch(Loaded::queries(old.iter().map(|it| &it.id[..])))?;
        for Match { id, .. } in &old {
            if tx.get_if_readable(id)?.is_some_and(|it| is_old(&it)) {
                if let Some(mut loaded) = Loaded::find_if_readable(tx, id)? {
                    loaded.apply(core, tx, now, Event::Rejected(Rejection::Overloaded))?;
                    assets::release(tx, &loaded.setup);
                }
                tx.delete::<Match>(id);
                tx.delete::<Kept<Setup>>(id);
            }
        }
        Ok(())
    })
}
