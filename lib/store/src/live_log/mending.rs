//! A log's row and a compaction's say nothing that cannot be worked out again. Losing either would
//! strand frames, so a damaged one is written anew, and never set aside.

use std::collections::BTreeSet;

use super::records::{Compaction, Log, Writer};
use crate::{QueueItem, Queued, Record, Result, Scan, StoreError, Table, Transaction, UnixMs};

/// Far more than a fleet has of writers, or of generations that wait.
const MOST: usize = 65_536;

impl Transaction<'_> {
    /// All that may have batches of a log, unless it has been removed.
    pub(super) fn writers_of(&self, log_id: &str) -> Result<Option<Vec<String>>> {
        match self.get::<Log>(log_id) {
            Err(StoreError::Unreadable { .. }) => self.unchecked(Self::all_writers).map(Some),
            found => Ok(found?.map(|log| log.writers)),
        }
    }

    /// Those that can append, and those that have gone and left batches.
    fn all_writers(&self) -> Result<Vec<String>> {
        let [writers, generations] = [
            Scan::<Writer>::all(MOST).without_attachments().query(),
            Scan::<Queued<Compaction>>::all(MOST).query(),
        ];
        let (writers, generations) = (self.answer(&writers)?, self.answer(&generations)?);
        let gone = generations.rows.iter().filter_map(|row| Some(compaction_of(&row.id)?.writer));
        let all: BTreeSet<_> = writers.rows.iter().map(|row| row.id.clone()).chain(gone).collect();
        Ok(all.into_iter().collect())
    }

    /// Returns whether this damaged row is of either kind, and has been written anew.
    pub(crate) fn mend_live_log(&mut self, table: &Table, id: &str, now: UnixMs) -> Result<bool> {
        if table == Log::TABLE {
            let writers = self.writers_of(id)?.unwrap_or_default();
            self.put(&Log { id: id.into(), writers });
            return Ok(true);
        }
        let compaction = compaction_of(id).filter(|_| table == <Compaction as QueueItem>::TABLE);
        Ok(compaction.map(|it| self.put(&Queued::new("", now, it))).is_some())
    }
}

fn compaction_of(id: &str) -> Option<Compaction> {
    let (writer, generation) = id.rsplit_once('/')?;
    let generation = UnixMs(u64::from_str_radix(generation, 16).ok()?);
    Some(Compaction { writer: writer.into(), generation })
}
