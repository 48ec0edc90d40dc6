use std::collections::BTreeMap;
use std::time::Duration;

use super::LogId;
use super::encoding::Entry;
use super::records::{Batch, Compaction};
use crate::{Claim, Query, QueueItem, Queued, Result, Scan, Store, UnixMs};

/// Another center takes a compaction over after this long. Doing one twice is harmless.
const LEASE: Duration = Duration::from_secs(60);
const BATCHES_AT_ONCE: usize = 8;
/// A transaction writes segments for about this much, so that none holds its locks for long.
const BYTES_AT_ONCE: usize = 2 << 20;

impl Store {
    /// Turns one closed generation into segments, if one is due. Returns when to call this next,
    /// or `None` if that is only after news on [`COMPACTIONS`](crate::COMPACTIONS).
    pub fn compact_logs(&self, now: UnixMs) -> Result<Option<UnixMs>> {
        let claim =
            Claim { queue: String::new(), now, most: 1, until: Some(now + LEASE), token: 0 };
        match self.claim_or_wait::<Compaction>(&claim)? {
            Ok(due) => due.iter().try_for_each(|due| self.compact(&due.item)).map(|()| Some(now)),
            Err(later) => Ok(later),
        }
    }

    fn compact(&self, generation: &Compaction) -> Result<()> {
        self.write(|tx| tx.close_generation(generation))?;
        let prefix = format!("{}/", generation.id());
        let (mut logs, mut after) = (BTreeMap::<LogId, Vec<Entry>>::new(), None);
        loop {
            let scan = Scan::<Batch>::prefixed(&prefix, BATCHES_AT_ONCE).after(after);
            let page = self.read().page(&scan)?;
            let entries = page.records.iter().flat_map(Batch::entries);
            entries.for_each(|entry| logs.entry(entry.log).or_default().push(entry));
            after = page.next;
            if after.is_none() {
                break;
            }
        }
        while !logs.is_empty() {
            let (mut some, mut bytes) = (BTreeMap::new(), 0);
            while bytes < BYTES_AT_ONCE
                && let Some((log, entries)) = logs.pop_first()
            {
                bytes += entries.iter().map(|entry| entry.bytes.len()).sum::<usize>();
                some.insert(log, entries);
            }
            self.write(|tx| -> Result<()> {
                tx.prefetch([Query::logs(some.keys())])?;
                for (log, entries) in &some {
                    if tx.has_log(log)? {
                        tx.put_segment(entries);
                    }
                }
                Ok(())
            })?;
        }
        self.write(|tx| {
            tx.delete_prefixed::<Batch>(&prefix);
            tx.delete::<Queued<Compaction>>(&generation.id());
            Ok(())
        })
    }
}
