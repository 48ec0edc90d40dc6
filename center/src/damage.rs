//! What a record that cannot be read means for its match.

use tickwarden_service::{Error, Result};
use tickwarden_store::{QueueItem, Queued, Record, Transaction, UnixMs};

use crate::archive::{rebuild, removal};
use crate::checks::{Counting, Job};
use crate::core::Core;
use crate::fleet::{Disowned, Server};
use crate::matches::{Event, Loaded, Match};
use crate::messages::{Kind, Setup, id_under};

/// A match cannot do without its row in these.
const OWN: [&str; 2] = [Match::TABLE.name, Setup::TABLE.name];
/// A match waits for its row in these.
const AWAITED: [&str; 2] = [<Job as QueueItem>::TABLE.name, <Counting as QueueItem>::TABLE.name];

/// Sets aside the records that have been found damaged, and takes back those that are mended.
pub(crate) fn review(core: &Core, now: UnixMs) -> Result<()> {
    core.store.review_damage(now, |tx, damage| {
        if damage.table == Server::TABLE.name
            && tx.get::<Server>(&damage.id).is_err_and(|it| !it.is_temporary())
        {
            tx.put(&Server::unknown(&damage.id, now));
        }
        let is_of_a_match = OWN.iter().chain(&AWAITED).any(|table| *table == damage.table);
        if is_of_a_match { take_up(core, tx, now, &damage.id) } else { Ok(()) }
    })
}

/// Has a match go on, if all of it can be read.
fn take_up(core: &Core, tx: &mut Transaction<'_>, now: UnixMs, id: &str) -> Result<()> {
    let Some(mut loaded) = Loaded::find_if_readable(tx, id)? else { return Ok(()) };
    let server_id = loaded.record.room().map(|room| room.play.server_id.clone());
    let was_disowned =
        server_id.as_ref().map(|it| tx.has::<Disowned>(&id_under(id, it))).transpose()?;
    tx.delete_prefixed::<Disowned>(&id_under(id, ""));
    // Its row may be from a backup that is older than its result.
    if loaded.record.revisions().is_empty() && !tx.has_log(&loaded.record.room_id.0)? {
        let revisions = rebuild::revisions_of(tx, now, id)?;
        if !revisions.is_empty() {
            return loaded.apply(core, tx, now, Event::FoundSealed(revisions));
        }
    }
    if let Some(server_id) = server_id
        && (was_disowned == Some(true) || !tx.has::<Server>(&server_id)?)
    {
        return loaded.apply(core, tx, now, Event::Cut);
    }
    if tx.get_if_readable::<Queued<Job>>(id)?.is_none() {
        loaded.apply(core, tx, now, Event::Restored)?;
    }
    Ok(())
}

/// Deletes a record that cannot be read. If a match cannot do without it, the whole match goes.
pub(crate) fn delete(core: &Core, now: UnixMs, table: &str, id: &str) -> Result<()> {
    let table = table.strip_prefix("tickwarden_").unwrap_or(table);
    let whole = || Error::NotFound(format!("the table {table} has no damaged record {id}"));
    review(core, now)?;
    if !OWN.contains(&table) {
        core.store.write(|tx| tx.delete_damaged(table, id))?.then_some(()).ok_or_else(whole)?;
    } else if Loaded::find(&core.store.read(), id).is_err_and(|error| error.is_unreadable()) {
        removal::delete(core, now, id)?;
    } else {
        return Err(whole());
    }
    review(core, now)
}
