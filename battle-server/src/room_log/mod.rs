//! A room's log, encoded once for all its readers.
//!
//! The newest part is in memory, in fixed-size blocks that go back to the shard's pool afterwards.
//! Older frames are cut off in pages and given to an [`Overflow`], so a room's memory does not grow
//! with its log. A [`LogReader`] gets them back for a rejoin, or for a center that is far behind.

mod disk;
mod overflow;
mod reader;
mod tags;
#[cfg(test)]
mod tests;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;

use tickwarden_link::prefetch;
use tickwarden_proto::limits::{MAX_POOLED_BLOCKS, MAX_SHARD_LOG_BYTES, ROOM_LOG_MEMORY_BYTES};
use tickwarden_proto::{FrameNo, LogKey, log};

pub(crate) use disk::DiskOverflow;
#[cfg(test)]
pub(crate) use overflow::PendingPage;
pub(crate) use overflow::{LogId, MemoryOverflow, Overflow};
pub(crate) use reader::{LogReader, ReadError};
use tags::Tags;

const BLOCK_BYTES: usize = 4096;
const USUAL_FRAME_BYTES: usize = 100;
/// The offset of every so-manyth frame is kept, and the others are found by walking from there.
const INDEX_STRIDE: u32 = 64;
/// A page is the fewest whole frames that make up this much.
const PAGE_BYTES: u32 = 64 * 1024;
/// When the disk takes pages again, a room catches up by this many with each frame.
const PAGES_PER_FRAME: usize = 4;

type Block = Box<[u8; BLOCK_BYTES]>;

/// The memory and the overflow that one shard's logs share. Clones share them too.
#[derive(Clone)]
pub(crate) struct Pool(Rc<Shared>);

struct Shared {
    free: RefCell<Vec<Block>>,
    /// How many blocks the logs hold, and how many they may.
    held: Cell<usize>,
    most_held: usize,
    overflow: Box<dyn Overflow>,
    next_id: Cell<u64>,
}

impl Default for Pool {
    fn default() -> Self {
        Self::new(MemoryOverflow::default(), MAX_SHARD_LOG_BYTES)
    }
}

impl Pool {
    pub(crate) fn new(overflow: impl Overflow + 'static, most_bytes: usize) -> Self {
        let ((free, held, next_id), most_held) = (Default::default(), most_bytes / BLOCK_BYTES);
        Self(Rc::new(Shared { free, held, most_held, overflow: Box::new(overflow), next_id }))
    }

    fn take(&self) -> Block {
        self.0.held.update(|held| held + 1);
        self.0.free.borrow_mut().pop().unwrap_or_else(|| Box::new([0; BLOCK_BYTES]))
    }

    fn give_back(&self, blocks: impl ExactSizeIterator<Item = Block>) {
        self.0.held.update(|held| held - blocks.len());
        let mut free = self.0.free.borrow_mut();
        let wanted = MAX_POOLED_BLOCKS.saturating_sub(free.len());
        free.extend(blocks.take(wanted));
    }
}

/// A place between two frames.
#[derive(Clone, Copy, Default)]
struct Mark {
    /// The frame before it.
    after: FrameNo,
    offset: u32,
}

pub(crate) struct RoomLog {
    pool: Pool,
    id: LogId,
    /// Where each page in the overflow begins.
    pages: Vec<Mark>,
    /// Where the part in memory begins. That is within the first of the blocks.
    resident: Mark,
    blocks: VecDeque<Block>,
    len: u32,
    last_frame: FrameNo,
    index: Vec<u32>,
    /// `None` for a match that has no key.
    pub(crate) tags: Option<Tags>,
}

impl RoomLog {
    pub(crate) fn new(pool: Pool) -> Self {
        let id = LogId(pool.0.next_id.replace(pool.0.next_id.get() + 1));
        let (pages, resident, blocks, len, last_frame) = Default::default();
        Self { pool, id, pages, resident, blocks, len, last_frame, index: vec![0], tags: None }
    }

    /// The same, with a tag for each frame.
    pub(crate) fn tagged(pool: Pool, key: Option<LogKey>) -> Self {
        let mut log = Self::new(pool);
        log.tags = key.map(Tags::new);
        log
    }

    /// The places that the next frame is written to.
    pub(crate) fn prefetch(&self) {
        self.tags.iter().for_each(Tags::prefetch);
        let (block, at) = self.locate(self.len);
        self.blocks
            .get(block)
            .into_iter()
            .for_each(|block| prefetch(&block[at..BLOCK_BYTES.min(at + USUAL_FRAME_BYTES)]));
    }

    pub(crate) fn last_frame(&self) -> FrameNo {
        self.last_frame
    }

    /// The offset just past the last frame.
    pub(crate) fn end(&self) -> u32 {
        self.len
    }

    fn resident_bytes(&self) -> usize {
        (self.len - self.resident.offset) as usize
    }

    /// Whether the overflow has fallen so far behind that this log must not take more commands.
    pub(crate) fn is_out_of_memory(&self) -> bool {
        self.resident_bytes() > ROOM_LOG_MEMORY_BYTES
            && self.pool.0.held.get() > self.pool.0.most_held
    }

    /// The block that holds `offset`, which must be in memory, and the place in that block.
    fn locate(&self, offset: u32) -> (usize, usize) {
        let first = self.resident.offset as usize / BLOCK_BYTES;
        (offset as usize / BLOCK_BYTES - first, offset as usize % BLOCK_BYTES)
    }

    /// Adds the next frame, given with its length in front.
    pub(crate) fn append(&mut self, mut frame: &[u8]) {
        if let Some(tags) = &mut self.tags {
            tags.add(self.last_frame.next(), frame);
        }
        while !frame.is_empty() {
            let (block, at) = self.locate(self.len);
            if block == self.blocks.len() {
                self.blocks.push_back(self.pool.take());
            }
            let (now, later) = frame.split_at(frame.len().min(BLOCK_BYTES - at));
            self.blocks[block][at..at + now.len()].copy_from_slice(now);
            self.len += now.len() as u32;
            frame = later;
        }
        self.last_frame = self.last_frame.next();
        if self.last_frame.0.is_multiple_of(INDEX_STRIDE) {
            self.index.push(self.len);
        }
        for _ in 0..PAGES_PER_FRAME {
            if self.resident_bytes() <= ROOM_LOG_MEMORY_BYTES || !self.pool.0.overflow.has_room() {
                break;
            }
            self.page_out();
        }
    }

    /// Moves the oldest frames that are in memory to the overflow.
    fn page_out(&mut self) {
        let (start, mut end, mut head) = (self.resident, self.resident, Vec::new());
        while end.offset - start.offset < PAGE_BYTES {
            end = self.after_next_frame(end, &mut head);
        }
        let mut page = Vec::with_capacity((end.offset - start.offset) as usize);
        self.append_resident(&mut page, start.offset..end.offset);
        self.pool.0.overflow.write(self.id, start.offset, page);
        let (spent_blocks, _) = self.locate(end.offset);
        self.pool.give_back(self.blocks.drain(..spent_blocks));
        self.pages.push(start);
        self.resident = end;
    }

    /// The mark one frame further on. That frame must be in memory.
    fn after_next_frame(&self, Mark { after, offset }: Mark, head: &mut Vec<u8>) -> Mark {
        head.clear();
        self.append_resident(head, offset..self.len.min(offset + log::MAX_VARINT_BYTES as u32));
        let len = log::delimited_len(head).expect("the log holds whole frames");
        Mark { after: after.next(), offset: offset + len as u32 }
    }

    /// The offset at which the frame after `frame` begins. That place must be in memory.
    fn resident_offset_after(&self, frame: FrameNo) -> u32 {
        let stride = frame.0 / INDEX_STRIDE;
        let indexed =
            Mark { after: FrameNo(stride * INDEX_STRIDE), offset: self.index[stride as usize] };
        let mut mark = if indexed.after < self.resident.after { self.resident } else { indexed };
        let mut head = Vec::new();
        while mark.after < frame {
            mark = self.after_next_frame(mark, &mut head);
        }
        mark.offset
    }

    fn append_resident(&self, out: &mut Vec<u8>, Range { mut start, end }: Range<u32>) {
        while start < end {
            let (block, at) = self.locate(start);
            let rest = &self.blocks[block][at..];
            let part = &rest[..rest.len().min((end - start) as usize)];
            out.extend_from_slice(part);
            start += part.len() as u32;
        }
    }

    /// The offsets that this page covers.
    fn page_range(&self, page: usize) -> Range<u32> {
        self.pages[page].offset..self.pages.get(page + 1).unwrap_or(&self.resident).offset
    }

    /// The page that holds `offset`, which must be before the part in memory.
    fn page_at(&self, offset: u32) -> usize {
        self.pages.partition_point(|page| page.offset <= offset) - 1
    }
}

impl Drop for RoomLog {
    fn drop(&mut self) {
        self.pool.give_back(self.blocks.drain(..));
        if !self.pages.is_empty() {
            self.pool.0.overflow.remove(self.id);
        }
    }
}
