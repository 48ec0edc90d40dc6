//! Settles closed matches by their seats' claims, where the policy allows.

use serde::{Deserialize, Serialize};
use tickwarden_proto::limits::JOB_LEASE;
use tickwarden_service::{Error, Result};
use tickwarden_store::{Claim, QueueItem, Queued, Table, UnixMs};

use crate::archive::{replay_files, sealing};
use crate::core::Core;
use crate::matches::{Event, Loaded, Stage};

/// A match whose claims are to be counted.
#[derive(Serialize, Deserialize)]
pub(crate) struct Counting {
    pub(crate) match_id: String,
}

impl QueueItem for Counting {
    const TABLE: &'static Table = &Table::queue("countings");

    fn id(&self) -> String {
        self.match_id.clone()
    }
}

/// Takes up to `most` matches to [`count`]. One whose count fails falls due again.
pub(crate) fn claim(now: UnixMs, most: usize) -> Claim {
    Claim { queue: String::new(), now, most, until: Some(now + JOB_LEASE), token: 0 }
}

/// Finishes a match if its claims settle it, and otherwise sends it to the referee.
pub(crate) fn count(
    core: &Core,
    now: UnixMs,
    Queued { item, .. }: &Queued<Counting>,
) -> Result<()> {
    let id = &item.match_id[..];
    let is_due = |found: &Loaded| matches!(found.record.stage, Stage::Counting(_));
    let counted = Loaded::find_if_readable(&core.store.read(), id)?.filter(is_due);
    let sealed = counted
        .as_ref()
        .map(|it| sealing::seal(core, now, it, tickwarden_judge::settle, |_| Ok(())));
    let revision = match sealed.transpose() {
        // Another center has just done it, or the match has yet to end again.
        Err(Error::Conflict(_)) => return Ok(()),
        sealed => sealed?.flatten(),
    };
    core.store.write(|tx| {
        tx.prefetch(Loaded::queries([id]).into_iter().chain([replay_files::of(id).query()]))?;
        let Some(mut loaded) = Loaded::find_if_readable(tx, id)?.filter(is_due) else {
            tx.delete::<Queued<Counting>>(id);
            return Ok(());
        };
        if counted.as_ref().is_none_or(|counted| counted.record.room_id != loaded.record.room_id) {
            return Ok(());
        }
        let sealed = |revision| Event::Sealed { revision, is_explained: false };
        loaded.apply(core, tx, now, revision.clone().map_or(Event::ClaimsUndecided, sealed))
    })
}
