//! The live log's rows.

use std::collections::BTreeMap;

use bytes::{Buf, BufMut, Bytes};
use serde::{Deserialize, Serialize};

use super::encoding::{self, Entry};
use super::{COMPACTIONS, LogId, LogPosition};
use crate::{Attachment, QueueItem, Record, Table, UnixMs};

/// A log that has not been removed. Only such a one gets segments.
#[derive(Serialize, Deserialize)]
pub(super) struct Log {
    /// In hex.
    pub(super) id: String,
    /// All that it has had, since any of them may have batches left.
    pub(super) writers: Vec<String>,
}

impl Record for Log {
    const TABLE: &'static Table = &Table::new("logs");

    fn id(&self) -> String {
        self.id.clone()
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Writer {
    pub(super) id: String,
    /// When its newest generation was opened, which also names that.
    pub(super) generation: UnixMs,
    /// `None` once that generation has closed.
    pub(super) open: Option<Size>,
    /// In the attachment, each as its id and seven numbers of 4 bytes.
    #[serde(skip)]
    pub(super) logs: BTreeMap<LogId, LogPosition>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Size {
    pub(super) batches: u32,
    /// Before compression.
    pub(super) bytes: u64,
}

const POSITION_BYTES: usize = 16 + 7 * 4;

impl Record for Writer {
    const TABLE: &'static Table = &Table::new("log_writers").attached(Attachment::Compressed);

    fn id(&self) -> String {
        self.id.clone()
    }

    fn attachment(&self) -> Bytes {
        let mut bytes = Vec::with_capacity(self.logs.len() * POSITION_BYTES);
        for (log, LogPosition { epoch, entries, marks }) in &self.logs {
            bytes.put_slice(log);
            [epoch, entries].into_iter().chain(marks).for_each(|&it| bytes.put_u32_le(it));
        }
        bytes.into()
    }

    fn attach(&mut self, bytes: Bytes) -> Result<(), String> {
        let (positions, []) = bytes.as_chunks::<POSITION_BYTES>() else {
            return Err("its list of logs is cut short".into());
        };
        let read = |position: &[u8; POSITION_BYTES]| {
            let (log, mut rest) = (std::array::from_fn(|at| position[at]), &position[16..]);
            let [epoch, entries, marks @ ..] = [(); 7].map(|()| rest.get_u32_le());
            (log, LogPosition { epoch, entries, marks })
        };
        self.logs = positions.iter().map(read).collect();
        Ok(())
    }
}

/// Its entries are divided among buckets by their logs' ids, so one log is read without the rest.
#[derive(Serialize, Deserialize)]
pub(super) struct Batch {
    /// `WRITER/GENERATION/NUMBER`
    pub(super) id: String,
    /// Where each bucket ends in the attachment.
    pub(super) ends: Vec<u32>,
    #[serde(skip)]
    pub(super) buckets: Bytes,
}

impl Record for Batch {
    const TABLE: &'static Table = &Table::new("log_batches").attached(Attachment::Compressed);

    fn id(&self) -> String {
        self.id.clone()
    }

    fn attachment(&self) -> Bytes {
        self.buckets.clone()
    }

    fn attach(&mut self, bytes: Bytes) -> Result<(), String> {
        self.buckets = bytes;
        Ok(())
    }
}

/// Some entries of one log. It never changes.
#[derive(Serialize, Deserialize)]
pub(super) struct Segment {
    /// `LOG/INDEX`, by its last entry.
    pub(super) id: String,
    #[serde(skip)]
    pub(super) entries: Vec<Entry>,
}

impl Segment {
    pub(super) fn id_of(log: &LogId, index: u32) -> String {
        format!("{}{index:010}", Self::prefix(log))
    }

    pub(super) fn prefix(log: &LogId) -> String {
        format!("{}/", hex::encode(log))
    }
}

impl Record for Segment {
    const TABLE: &'static Table = &Table::new("log_segments").attached(Attachment::Compressed);

    fn id(&self) -> String {
        self.id.clone()
    }

    fn attachment(&self) -> Bytes {
        encoding::pack(&self.entries).into()
    }

    fn attach(&mut self, bytes: Bytes) -> Result<(), String> {
        self.entries = encoding::unpack(&bytes).ok_or("its entries cannot be unpacked")?;
        Ok(())
    }
}

/// A generation that has yet to become segments.
#[derive(Serialize, Deserialize)]
pub(super) struct Compaction {
    pub(super) writer: String,
    pub(super) generation: UnixMs,
}

impl QueueItem for Compaction {
    const TABLE: &'static Table = &Table::queue(COMPACTIONS);

    /// With a slash, this begins the ids of the generation's batches.
    fn id(&self) -> String {
        format!("{}/{:016x}", self.writer, self.generation.0)
    }
}
