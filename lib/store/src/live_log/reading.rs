use std::collections::BTreeMap;

use bytes::Bytes;

use super::LogId;
use super::encoding::{self, Entry};
use super::records::{Batch, Log, Segment};
use crate::query::{Detail, Select};
use crate::{Position, Query, Record, Result, Scan, Store, Transaction};

/// A page of the largest segments must arrive within one call's timeout.
const SEGMENTS_AT_ONCE: usize = 32;
const BATCHES_AT_ONCE: usize = 512;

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
        let (slices, passed) = batches(store, log, writers, &cursor.passed)?;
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
}

type Slices = Vec<(String, std::ops::Range<u32>)>;

/// This log's part of each batch after those that are `passed`, and the last of each writer.
fn batches(
    store: &Store,
    log: &LogId,
    mut writers: Vec<String>,
    passed: &BTreeMap<String, String>,
) -> Result<(Slices, BTreeMap<String, String>)> {
    let (mut slices, mut passed) = (Vec::new(), passed.clone());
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
            slices.extend(page.records.iter().map(|batch| (batch.id.clone(), batch.part_for(log))));
            let last = page.records.last().map(|batch| batch.id.clone());
            let last = page.next.as_ref().map(|next| next.id.clone()).or(last);
            passed.extend(last.map(|id| (writer.clone(), id)));
            writers.extend(page.next.map(|_| writer));
        }
    }
    Ok((slices, passed))
}
