use std::collections::{BTreeMap, BTreeSet};

use bytes::Bytes;

use super::LogId;
use super::encoding::{self, Entry};
use super::records::{Batch, Log, Segment};
use crate::query::{Detail, Select};
use crate::{Position, Query, Record, Result, Scan, Store, Transaction};

/// A page of the largest segments must arrive within one call's timeout.
const SEGMENTS_AT_ONCE: usize = 32;
const BATCHES_AT_ONCE: usize = 512;
/// Of a short log: the longest match, with a segment more for each of its moves.
const SEGMENTS_OF_SHORT_LOG: usize = 512;
/// Of batches that are read for many logs together.
const MOST_BATCH_BYTES: u64 = 32 << 20;

/// How far a log has been read. The default is its start.
#[derive(Clone, Debug, Default)]
pub struct LogCursor {
    /// The index of the next entry.
    pub next: u32,
    /// For each writer, the last batch that holds no entry from `next` on.
    passed: BTreeMap<String, String>,
}

impl LogCursor {
    /// Before the entry with this index.
    pub fn at(next: u32) -> Self {
        Self { next, passed: BTreeMap::new() }
    }
}

impl Transaction<'_> {
    /// Whether a log has been opened, and not removed.
    pub fn has_log(&self, log: &LogId) -> Result<bool> {
        self.has::<Log>(&hex::encode(log))
    }

    /// A log's entries from `cursor` on, up to its end or to the first that is missing. It has none
    /// once it has been removed. No commit checks this read.
    pub fn read_log(&self, log: &LogId, cursor: &mut LogCursor) -> Result<Vec<Bytes>> {
        let writers = self.unchecked(|tx| tx.writers_of(&hex::encode(log)))?;
        let Some(writers) = writers else { return Ok(Vec::new()) };
        let (store, mut found) = (self.store(), BTreeMap::new());
        let mut keep = |entries: Vec<Entry>| {
            let own = entries.into_iter().filter(|it| it.log == *log && it.index >= cursor.next);
            found.extend(own.map(|Entry { index, bytes, .. }| (index, bytes)));
        };
        // Batches come first: whatever is compacted meanwhile is then in the segments.
        let (batches, passed) = batches(store, writers, &cursor.passed)?;
        let slices: Vec<_> = batches.iter().map(|it| (it.id.clone(), it.part_for(log))).collect();
        let has_slices = !slices.is_empty();
        let parts =
            Query { table: Batch::TABLE, select: Select::Slices(slices), detail: Detail::Whole };
        let mut parts = Some(parts).filter(|_| has_slices);
        let before = cursor.next.checked_sub(1).map(|index| Segment::id_of(log, index));
        let mut after = before.map(|id| Position { order: 0, id });
        loop {
            let scan = Scan::<Segment>::prefixed(&Segment::prefix(log), SEGMENTS_AT_ONCE);
            let (scan, view) = (scan.after(after), store.read());
            view.prefetch(parts.clone().into_iter().chain([scan.query()]))?;
            if let Some(parts) = parts.take() {
                for row in &view.answer(&parts)?.rows {
                    keep(encoding::unpack_bucket(
                        &row.id,
                        row.attachment.as_deref().unwrap_or_default(),
                    ));
                }
            }
            let page = view.page(&scan)?;
            page.records.into_iter().for_each(|segment| keep(segment.entries));
            after = page.next;
            if after.is_none() {
                break;
            }
        }
        let count = found.len();
        let in_order =
            (cursor.next..).zip(found).take_while(|(wanted, (index, _))| wanted == index);
        let entries: Vec<_> = in_order.map(|(_, (_, bytes))| bytes).collect();
        cursor.next += entries.len() as u32;
        // A gap may be of a writer that came after the list of them was read.
        cursor.passed = if entries.len() == count { passed } else { BTreeMap::new() };
        Ok(entries)
    }

    /// All entries of each of these logs, in four round trips. The caller must know that the logs are
    /// short. It gives `None` if their writers' batches are too large to read together.
    pub fn read_short_logs(&self, logs: &[LogId]) -> Result<Option<Vec<Vec<Bytes>>>> {
        let (store, mut writers) = (self.store(), BTreeSet::new());
        let view = store.read();
        view.prefetch([Query::logs(logs)])?;
        for log in logs {
            writers.extend(view.writers_of(&hex::encode(log))?.unwrap_or_default());
        }
        let (batches, _) = batches(store, writers.into_iter().collect(), &BTreeMap::new())?;
        let bytes = batches.iter().filter_map(|it| it.ends.last()).map(|&end| u64::from(end));
        if bytes.sum::<u64>() > MOST_BATCH_BYTES {
            return Ok(None);
        }
        // One round trip reads both at one moment, so nothing is compacted in between.
        let scan = |log| Scan::<Segment>::prefixed(&Segment::prefix(log), SEGMENTS_OF_SHORT_LOG);
        let whole = Query::ids::<Batch>(batches.iter().map(|batch| &batch.id));
        view.prefetch(logs.iter().map(|log| scan(log).query()).chain([whole]))?;
        let mut found: BTreeMap<_, _> = logs.iter().map(|log| (*log, BTreeMap::new())).collect();
        let mut keep = |Entry { log, index, bytes }| {
            found.entry(log).and_modify(|entries| _ = entries.insert(index, bytes));
        };
        for listed in &batches {
            if let Some(batch) = view.get_if_readable::<Batch>(&listed.id)? {
                batch.entries_near(logs).for_each(&mut keep);
            }
        }
        for log in logs {
            view.scan(&scan(log))?.into_iter().flat_map(|it| it.entries).for_each(&mut keep);
        }
        let in_order = |log| {
            let entries =
                (0..).zip(&found[log]).take_while(|(wanted, (index, _))| wanted == *index);
            entries.map(|(_, (_, bytes))| bytes.clone()).collect()
        };
        Ok(Some(logs.iter().map(in_order).collect()))
    }
}

/// These writers' batches after those that are `passed`, without their entries, and the last of each.
fn batches(
    store: &Store,
    mut writers: Vec<String>,
    passed: &BTreeMap<String, String>,
) -> Result<(Vec<Batch>, BTreeMap<String, String>)> {
    let (mut batches, mut passed) = (Vec::new(), passed.clone());
    while !writers.is_empty() {
        let scan = |writer: &String| {
            let after = passed.get(writer).map(|id| Position { order: 0, id: id.clone() });
            let scan = Scan::<Batch>::prefixed(&format!("{writer}/"), BATCHES_AT_ONCE);
            scan.after(after).without_attachments()
        };
        let (scans, view): (Vec<_>, _) = (writers.iter().map(scan).collect(), store.read());
        view.prefetch(scans.iter().map(Scan::query))?;
        for (writer, scan) in std::mem::take(&mut writers).into_iter().zip(&scans) {
            let page = view.page(scan)?;
            let last = page.records.last().map(|batch| batch.id.clone());
            let last = page.next.as_ref().map(|next| next.id.clone()).or(last);
            passed.extend(last.map(|id| (writer.clone(), id)));
            writers.extend(page.next.map(|_| writer));
            batches.extend(page.records);
        }
    }
    Ok((batches, passed))
}
