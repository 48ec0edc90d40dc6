use std::collections::BTreeMap;
use std::time::Duration;

use bytes::Bytes;

use super::encoding::Entry;
use super::records::{Batch, Compaction, Log, Segment, Size, Writer};
use super::{LogId, LogPosition, SEGMENT_INTERVAL};
use crate::{Query, QueueItem, Queued, Result, Transaction, UnixMs};

/// A generation closes early at either of these, so that compacting one takes bounded memory.
const LARGEST_GENERATION: Size = Size { batches: 256, bytes: 48 << 20 };
/// Time for a writer that is still there to close a generation itself.
const COMPACTION_DELAY: Duration = Duration::from_secs(2);

/// What became of an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Appended {
    /// It is the log's next.
    Stored,
    /// The log has it already.
    Repeated,
    /// It does not follow the log's last.
    Gap,
    /// The writer does not have this log, in this epoch.
    Fenced,
}

/// The writers that a transaction has read, by their ids.
#[derive(Default)]
pub(crate) struct OpenWriters(BTreeMap<String, OpenWriter>);

struct OpenWriter {
    writer: Writer,
    has_changed: bool,
    appended: Vec<Entry>,
    appended_at: UnixMs,
}

impl Query {
    /// For prefetching what any call with one of these writers reads.
    pub fn log_writers(ids: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::ids::<Writer>(ids)
    }

    /// For prefetching what opening or reading one of these logs reads first.
    pub fn logs<'a>(ids: impl IntoIterator<Item = &'a LogId>) -> Self {
        Self::ids::<Log>(ids.into_iter().map(hex::encode))
    }
}

impl Transaction<'_> {
    /// A writer whose row is damaged has lost its logs, and must open each again.
    fn with_writer<T>(&self, id: &str, work: impl FnOnce(&mut OpenWriter) -> T) -> Result<T> {
        let mut open = self.log_writers.borrow_mut();
        if let Some(writer) = open.0.get_mut(id) {
            // So that the row is checked, even if it was first read as a hint.
            self.has::<Writer>(id)?;
            return Ok(work(writer));
        }
        let writer = self.get_if_readable(id)?;
        let writer = writer.unwrap_or_else(|| Writer { id: id.into(), ..Writer::default() });
        let (has_changed, appended, appended_at) = Default::default();
        let new = OpenWriter { writer, has_changed, appended, appended_at };
        Ok(work(open.0.entry(id.into()).or_insert(new)))
    }

    /// The end of a log, if this writer has it.
    pub fn log_position(&self, writer: &str, log: &LogId) -> Result<Option<LogPosition>> {
        self.with_writer(writer, |open| open.writer.logs.get(log).copied())
    }

    /// The end of every log that this writer has.
    pub fn log_positions(&self, writer: &str) -> Result<BTreeMap<LogId, LogPosition>> {
        self.with_writer(writer, |open| open.writer.logs.clone())
    }

    /// Lets a writer append to a log, whose end is at `position`. Any other must have been fenced.
    pub fn open_log(&mut self, writer: &str, log: &LogId, position: LogPosition) -> Result<()> {
        let id = hex::encode(log);
        let mut writers = self.writers_of(&id)?.unwrap_or_default();
        if writers.iter().all(|known| known != writer) {
            writers.push(writer.into());
            self.put(&Log { id, writers });
        }
        self.with_writer(writer, |open| {
            open.writer.logs.insert(*log, position);
            open.has_changed = true;
        })
    }

    /// Appends an entry, if the log then ends at `end`.
    pub fn append_to_log(
        &mut self,
        (writer, log): (&str, &LogId),
        (bytes, end): (Bytes, LogPosition),
        now: UnixMs,
    ) -> Result<Appended> {
        self.with_writer(writer, |open| match open.writer.logs.get_mut(log) {
            Some(last) if last.epoch == end.epoch => match end.entries.checked_sub(last.entries) {
                None | Some(0) => Appended::Repeated,
                Some(1) => {
                    open.appended.push(Entry { log: *log, index: last.entries, bytes });
                    (*last, open.has_changed, open.appended_at) = (end, true, now);
                    Appended::Stored
                }
                Some(_) => Appended::Gap,
            },
            _ => Appended::Fenced,
        })
    }

    /// Lets a writer append no more to a log. Returns the log's end, if the writer had it.
    pub fn fence_log(&mut self, writer: &str, log: &LogId) -> Result<Option<LogPosition>> {
        self.with_writer(writer, |open| {
            let position = open.writer.logs.remove(log);
            open.has_changed |= position.is_some();
            position
        })
    }

    /// Adds entries that were stored some other way, each with its index. They come in order.
    pub fn import_log(&mut self, log: &LogId, entries: impl IntoIterator<Item = (u32, Bytes)>) {
        let entry = |(index, bytes)| Entry { log: *log, index, bytes };
        self.put_segment(&entries.into_iter().map(entry).collect::<Vec<_>>());
        self.put(&Log { id: hex::encode(log), writers: Vec::new() });
    }

    /// Writes entries of one log, which come in order.
    pub(super) fn put_segment(&mut self, entries: &[Entry]) {
        let Some(last) = entries.last() else { return };
        self.put(&Segment { id: Segment::id_of(&last.log, last.index), entries: entries.to_vec() });
    }

    /// Removes a log. Its last entries leave the store with the generation that they are in.
    pub fn remove_log(&mut self, log: &LogId) {
        self.delete::<Log>(&hex::encode(log));
        self.delete_prefixed::<Segment>(&Segment::prefix(log));
    }

    /// Forgets a writer, which fences it off from every log. What it has appended stays.
    pub fn remove_log_writer(&mut self, id: &str) {
        self.log_writers.get_mut().0.remove(id);
        self.delete::<Writer>(id);
    }

    /// Has the writer's next batch begin a new generation, unless this one has closed already.
    pub(super) fn close_generation(&mut self, of: &Compaction) -> Result<()> {
        self.with_writer(&of.writer, |OpenWriter { writer, has_changed, .. }| {
            *has_changed |= writer.open.take_if(|_| writer.generation == of.generation).is_some();
        })
    }

    pub(crate) fn save_log_writers(&mut self) {
        let changed = self.log_writers.take().0.into_values().filter(|open| open.has_changed);
        for OpenWriter { mut writer, appended, appended_at, .. } in changed {
            if !appended.is_empty() {
                self.put_batch(&mut writer, &appended, appended_at);
            }
            self.put(&writer);
        }
    }

    fn put_batch(&mut self, writer: &mut Writer, entries: &[Entry], now: UnixMs) {
        let compaction =
            |it: &Writer| Compaction { writer: it.id.clone(), generation: it.generation };
        let open = writer.open.filter(|_| now < writer.generation + SEGMENT_INTERVAL);
        let mut size = open.unwrap_or_else(|| {
            writer.generation = now.max(writer.generation + Duration::from_millis(1));
            let due = now + SEGMENT_INTERVAL + COMPACTION_DELAY;
            self.put(&Queued::new("", due, compaction(writer)));
            Size::default()
        });
        let id = format!("{}/{:03}", compaction(writer).id(), size.batches);
        self.put(&Batch::new(id, entries));
        size.batches += 1;
        size.bytes += entries.iter().map(|entry| entry.bytes.len() as u64).sum::<u64>();
        let is_full =
            size.batches >= LARGEST_GENERATION.batches || size.bytes >= LARGEST_GENERATION.bytes;
        writer.open = Some(size).filter(|_| !is_full);
        if is_full {
            self.put(&Queued::new("", now, compaction(writer)));
        }
    }
}
