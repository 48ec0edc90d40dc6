//! How entries lie in a batch's bucket and in a segment. Either is a *block*: the length of its
//! content in 4 bytes, and then that content in LZ4's block format. The content is entries, each its
//! log's id, its index (4 bytes), its length (4 bytes) and its bytes. Numbers are little-endian.

use std::collections::BTreeSet;
use std::ops::Range;

use bytes::{Buf, BufMut, Bytes};

use super::LogId;
use super::records::Batch;
use crate::Record;

/// What a reader of one log has to unpack of each batch.
const BUCKET_BYTES: usize = 16 * 1024;
const MOST_BUCKETS: usize = 128;
/// LZ4 never packs more tightly than this.
const BEST_RATIO: usize = 255;

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) log: LogId,
    pub(super) index: u32,
    pub(super) bytes: Bytes,
}

pub(super) fn pack<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Vec<u8> {
    let mut content = Vec::new();
    for Entry { log, index, bytes } in entries {
        content.put_slice(log);
        content.put_u32_le(*index);
        content.put_u32_le(bytes.len() as u32);
        content.put_slice(bytes);
    }
    lz4_flex::block::compress_prepend_size(&content)
}

/// Gives `None` if it is damaged.
pub(super) fn unpack(block: &[u8]) -> Option<Vec<Entry>> {
    let (size, packed) = lz4_flex::block::uncompressed_size(block).ok()?;
    let is_possible = size <= packed.len() * BEST_RATIO;
    let mut rest =
        Bytes::from(is_possible.then(|| lz4_flex::block::decompress(packed, size).ok())??);
    let next = || {
        let mut log = LogId::default();
        rest.try_copy_to_slice(&mut log).ok()?;
        let (index, length) = (rest.try_get_u32_le().ok()?, rest.try_get_u32_le().ok()? as usize);
        (length <= rest.len()).then(|| Entry { log, index, bytes: rest.split_to(length) })
    };
    Some(std::iter::from_fn(next).collect())
}

/// A batch with a damaged bucket is not set aside, since its other buckets are good.
pub(super) fn unpack_bucket(batch_id: &str, block: &[u8]) -> Vec<Entry> {
    unpack(block).unwrap_or_else(|| {
        let table = Batch::TABLE.name;
        tracing::error!(table, id = batch_id, "a part of a record cannot be read");
        Vec::new()
    })
}

fn bucket_of(log: &LogId, buckets: usize) -> usize {
    usize::from(u16::from_le_bytes([log[0], log[1]])) % buckets.max(1)
}

impl Batch {
    pub(super) fn new(id: String, entries: &[Entry]) -> Self {
        let size: usize = entries.iter().map(|entry| entry.bytes.len()).sum();
        let count = size.div_ceil(BUCKET_BYTES).clamp(1, MOST_BUCKETS);
        let (mut sorted, mut buckets) = (vec![Vec::new(); count], Vec::new());
        entries.iter().for_each(|entry| sorted[bucket_of(&entry.log, count)].push(entry));
        let ends = sorted.into_iter().map(|bucket| {
            buckets.extend(pack(bucket));
            buckets.len() as u32
        });
        Self { id, ends: ends.collect(), buckets: buckets.into() }
    }

    fn bucket(&self, number: usize) -> Range<u32> {
        let end =
            |number: Option<usize>| number.and_then(|it| self.ends.get(it)).map_or(0, |it| *it);
        let within = |at: u32| at.min(i32::MAX.cast_unsigned() - 1);
        within(end(number.checked_sub(1)))..within(end(Some(number)))
    }

    /// The part of its attachment that has this log's entries.
    pub(super) fn part_for(&self, log: &LogId) -> Range<u32> {
        self.bucket(bucket_of(log, self.ends.len()))
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = Entry> {
        self.entries_in(0..self.ends.len())
    }

    /// Those of these logs, and of any others that share their buckets.
    pub(super) fn entries_near(&self, logs: &[LogId]) -> impl Iterator<Item = Entry> {
        let numbers: BTreeSet<_> = logs.iter().map(|log| bucket_of(log, self.ends.len())).collect();
        self.entries_in(numbers.into_iter())
    }

    fn entries_in(&self, buckets: impl Iterator<Item = usize>) -> impl Iterator<Item = Entry> {
        let parts = buckets.map(|number| self.bucket(number));
        let blocks = parts.map(|part| self.buckets.get(part.start as usize..part.end as usize));
        blocks.flat_map(|block| unpack_bucket(&self.id, block.unwrap_or_default()))
    }
}
