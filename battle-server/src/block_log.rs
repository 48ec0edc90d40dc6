//! A room's log: encoded once, in fixed-size blocks that go back to the shard's pool afterwards.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use tickwarden_link::Source;
use tickwarden_proto::limits::MAX_POOLED_BLOCKS;
use tickwarden_proto::{FrameNo, log};

const BLOCK_BYTES: usize = 4096;
/// The offset of every so-manyth frame is kept, and the others are found by walking from there.
const INDEX_STRIDE: u32 = 64;

type Block = Box<[u8; BLOCK_BYTES]>;

/// One shard's free blocks. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct Pool(Rc<RefCell<Vec<Block>>>);

pub(crate) struct BlockLog {
    pool: Pool,
    blocks: Vec<Block>,
    len: u32,
    last_frame: FrameNo,
    index: Vec<u32>,
}

impl BlockLog {
    pub(crate) fn new(pool: Pool) -> Self {
        Self { pool, blocks: Vec::new(), len: 0, last_frame: FrameNo::START, index: vec![0] }
    }

    pub(crate) fn last_frame(&self) -> FrameNo {
        self.last_frame
    }

    /// Adds the next frame, given with its length in front.
    pub(crate) fn append(&mut self, mut frame: &[u8]) {
        while !frame.is_empty() {
            let (block, at) = (self.len as usize / BLOCK_BYTES, self.len as usize % BLOCK_BYTES);
            if block == self.blocks.len() {
                let free = self.pool.0.borrow_mut().pop();
                self.blocks.push(free.unwrap_or_else(|| Box::new([0; BLOCK_BYTES])));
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
    }

    /// The offset at which the frame after `frame` begins, if the log has got that far.
    pub(crate) fn offset_after(&self, frame: FrameNo) -> Option<u32> {
        let near = *self.index.get((frame.0 / INDEX_STRIDE) as usize)?;
        (0..frame.0 % INDEX_STRIDE).try_fold(near, |offset, _| {
            let mut head = Vec::new();
            self.append_to(&mut head, offset..self.len.min(offset + log::MAX_VARINT_BYTES as u32));
            Some(offset + log::delimited_len(&head)? as u32)
        })
    }
}

impl Source for BlockLog {
    fn end(&self) -> u32 {
        self.len
    }

    fn append_to(&self, out: &mut Vec<u8>, range: Range<u32>) {
        let (mut at, end) = (range.start as usize, range.end as usize);
        while at < end {
            let block = &self.blocks[at / BLOCK_BYTES][at % BLOCK_BYTES..];
            let part = &block[..block.len().min(end - at)];
            out.extend_from_slice(part);
            at += part.len();
        }
    }
}

impl Drop for BlockLog {
    fn drop(&mut self) {
        let mut free = self.pool.0.borrow_mut();
        let wanted = MAX_POOLED_BLOCKS.saturating_sub(free.len());
        free.extend(self.blocks.drain(..).take(wanted));
    }
}

/// One player's view of the log: from `start` on, or nothing before that player has loaded.
pub(crate) struct Cursor<'a> {
    pub(crate) log: &'a BlockLog,
    pub(crate) start: Option<u32>,
}

impl Source for Cursor<'_> {
    fn end(&self) -> u32 {
        self.start.map_or(0, |start| self.log.len - start)
    }

    fn append_to(&self, out: &mut Vec<u8>, range: Range<u32>) {
        let start = self.start.unwrap_or(0);
        self.log.append_to(out, start + range.start..start + range.end);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_are_found_across_blocks_and_the_blocks_are_used_again() {
        let pool = Pool::default();
        let (mut log, mut plain) = (BlockLog::new(pool.clone()), vec![]);
        for frame in 1..=200 {
            let start = plain.len();
            log::put_delimited(&mut plain, &vec![frame as u8; frame * frame % 5000]);
            log.append(&plain[start..]);
            assert_eq!(log.offset_after(FrameNo(frame as u32)), Some(plain.len() as u32));
            assert_eq!(log.offset_after(FrameNo(frame as u32 + 1)), None);
        }
        let mut copy = vec![];
        Cursor { log: &log, start: Some(10) }.append_to(&mut copy, 5..plain.len() as u32 - 10);
        assert_eq!(copy, plain[15..]);

        let blocks = plain.len().div_ceil(BLOCK_BYTES);
        drop(log);
        assert_eq!(pool.0.borrow().len(), blocks);
        let mut next = BlockLog::new(pool.clone());
        next.append(&[0]);
        assert_eq!(pool.0.borrow().len(), blocks - 1);
    }
}
