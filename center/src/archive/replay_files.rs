//! Which files a match has, and the removal of those that it no longer needs.
//!
//! A file is noted before it is written. So deleting a match finds them all, even that of a center
//! which died while sealing, and even if the match's own record is damaged.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwarden_proto::limits::HTTP_TIMEOUT;
use tickwarden_service::Result;
use tickwarden_store::{Claim, QueueItem, Queued, Record, Scan, Table, Transaction, UnixMs};

use crate::core::Core;
use crate::matches::Match;
use crate::messages::id_under;

/// A replay that a center is just writing has landed after this long, or never will.
pub(crate) const LATEST_WRITE: Duration = HTTP_TIMEOUT.saturating_mul(2);
/// Far more than one match's revisions, and their failed attempts.
const MOST_FILES: usize = 1024;
const REMOVED_AT_ONCE: usize = 256;

/// A replay that may have been written for a match.
#[derive(Serialize, Deserialize)]
pub(crate) struct ReplayFile {
    pub(crate) match_id: String,
    /// Its SHA-256 in hex.
    pub(crate) name: String,
    /// The key of the pointer that may have been written to it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) pointer: Option<String>,
    /// The JSON of its result, if it has a pointer and is no revision's yet.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) drafted_result: Option<String>,
}

impl ReplayFile {
    pub(crate) fn new(match_id: &str, name: &str) -> Self {
        Self { match_id: match_id.into(), name: name.into(), pointer: None, drafted_result: None }
    }
}

impl Record for ReplayFile {
    const TABLE: &'static Table = &Table::new("replays");

    fn id(&self) -> String {
        id_under(&self.match_id, &self.name)
    }
}

/// A replay that has yet to be removed.
#[derive(Serialize, Deserialize)]
pub(crate) struct Trash {
    pub(crate) name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) pointer: Option<String>,
}

impl QueueItem for Trash {
    const TABLE: &'static Table = &Table::queue("trash");

    fn id(&self) -> String {
        self.name.clone()
    }
}

pub(crate) fn of(match_id: &str) -> Scan<ReplayFile> {
    Scan::prefixed(&id_under(match_id, ""), MOST_FILES)
}

/// Has the files that are not to be `kept` removed at `time`, and returns their names.
fn discard(
    tx: &mut Transaction<'_>,
    time: UnixMs,
    match_id: &str,
    kept: &[&str],
) -> Result<Vec<String>> {
    let page = tx.page(&of(match_id))?;
    let ids = page.records.iter().map(Record::id).chain(page.unreadable.iter().cloned());
    let names = ids.filter_map(|id| Some(id.split_once('/')?.1.to_owned()));
    let names: Vec<_> = names.filter(|name| !kept.contains(&&name[..])).collect();
    for name in &names {
        tx.delete::<ReplayFile>(&id_under(match_id, name));
        // A draft shares its pointer with the replay that won.
        let own = page.records.iter().find(|file| file.name == *name && kept.is_empty());
        let pointer = own.and_then(|file| file.pointer.clone());
        tx.put(&Queued::new("", time, Trash { name: name.clone(), pointer }));
    }
    Ok(names)
}

pub(crate) fn discard_all(
    tx: &mut Transaction<'_>,
    time: UnixMs,
    match_id: &str,
) -> Result<Vec<String>> {
    discard(tx, time, match_id, &[])
}

/// Those that lost a race, so that no rebuild takes one for the result.
pub(crate) fn discard_drafts(tx: &mut Transaction<'_>, now: UnixMs, record: &Match) -> Result<()> {
    let kept: Vec<_> = record.revisions().iter().map(|revision| &revision.replay[..]).collect();
    for file in tx.page(&of(&record.id))?.records {
        if file.drafted_result.is_some() && kept.contains(&&file.name[..]) {
            tx.put(&ReplayFile { drafted_result: None, ..file });
        }
    }
    discard(tx, now + LATEST_WRITE, &record.id, &kept).map(drop)
}

/// Removes some of the files that are due. Returns when more will be.
pub(crate) fn empty_trash(core: &Core, now: UnixMs) -> Result<Option<UnixMs>> {
    let until = Some(now + LATEST_WRITE);
    let claim = Claim { queue: String::new(), now, most: REMOVED_AT_ONCE, until, token: 0 };
    let due = match core.store.claim_or_wait::<Trash>(&claim)? {
        Ok(due) => due,
        Err(later) => return Ok(later),
    };
    for Queued { item: Trash { name, pointer }, .. } in &due {
        core.store.replays.remove(name)?;
        core.store.pointers.iter().zip(pointer).try_for_each(|(it, key)| it.remove(key))?;
    }
    core.store.write(|tx| {
        due.iter().for_each(|trash| tx.delete::<Queued<Trash>>(&trash.item.name));
        Ok(Some(now))
    })
}
