//! Settles closed matches by their seats' claims, where the policy allows.

use std::panic::resume_unwind;
use std::thread;

use crate::error::{Error, Result};
use crate::record::{Match, Purpose, Stage, UnixMs};
use crate::results::{add, seal};
use crate::store::{Listing, Place, Store};

/// Sealing a replay is mostly waiting for the disk or the bucket. Each holds one log in memory.
const COUNTS_AT_ONCE: usize = 8;

/// Finishes each closed match that its claims settle, and sends the others to the referee.
/// Each is tried, so that one that fails holds up no other.
pub(crate) fn count_claims(store: &Store, now: UnixMs) -> Result<()> {
    let (mut after, mut outcome) = (None, Ok(()));
    loop {
        let places = store.read().places(Listing::Counting, after.as_ref(), COUNTS_AT_ONCE)?;
        outcome = thread::scope(|scope| {
            let spawn = |Place { id, .. }: Place| scope.spawn(move || count(store, now, &id));
            let counts: Vec<_> = places.iter().cloned().map(spawn).collect();
            let counted =
                counts.into_iter().map(|it| it.join().unwrap_or_else(|e| resume_unwind(e)));
            counted.fold(outcome, Result::and)
        });
        // Those that have closed since are left to a call with a later time.
        after = places.into_iter().nth(COUNTS_AT_ONCE - 1).filter(|last| last.order <= now.0);
        if after.is_none() {
            return outcome;
        }
    }
}

fn count(store: &Store, now: UnixMs, id: &str) -> Result<()> {
    // Another center may just have done it.
    let is_due = |record: &Match| record.stage == Stage::Counting;
    let Some(record) = store.read().find(id)?.filter(is_due) else { return Ok(()) };
    let revision = match seal(store, now, &record, tickwarden_judge::settle) {
        Err(Error::Conflict(_)) => return Ok(()),
        sealed => sealed?,
    };
    store.write(|store| {
        let Some(mut record) = store.find(id)?.filter(is_due) else { return Ok(()) };
        if let Some(revision) = &revision {
            add(store, now, &mut record, revision.clone())?;
        } else {
            record.stage = Stage::Checking;
            record.queue(Purpose::Final, now);
        }
        Ok(store.save(&record)?)
    })
}
