//! Reads any part of a log, and fetches the pages that are no longer in memory.

use std::collections::VecDeque;
use std::ops::Range;

use tickwarden_proto::{FrameNo, log};

use super::overflow::PendingPage;
use super::{PAGE_BYTES, RoomLog};

/// Pages up to this far past what is needed are fetched meanwhile.
const READ_AHEAD_BYTES: u32 = PAGE_BYTES;

/// Why a part of a log cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ReadError {
    /// It is on its way. Ask again soon.
    Loading,
    /// The disk has failed.
    Lost,
}

/// The few pages that one reader of a log needs now. Call [`LogReader::load`] for a range until
/// that succeeds, and then read within the range until the log next grows.
#[derive(Default)]
pub(crate) struct LogReader {
    /// The number of the first of `pages`.
    first: usize,
    pages: VecDeque<PendingPage>,
}

impl LogReader {
    /// Up to `most` of the whole frames in `range`, which begins with one, and their number.
    pub(crate) fn read_frames(
        &mut self,
        log: &RoomLog,
        range: Range<u32>,
        most: u32,
    ) -> Result<(Vec<u8>, u32), ReadError> {
        self.load(log, range.clone())?;
        let mut bytes = Vec::new();
        self.append_to(log, &mut bytes, range);
        let (mut rest, mut count) = (&bytes[..], 0);
        while count < most
            && let Ok(Some(_)) = log::take_delimited(&mut rest)
        {
            count += 1;
        }
        bytes.truncate(bytes.len() - rest.len());
        Ok((bytes, count))
    }

    /// Makes `range` readable, and lets go of the pages before it.
    #[inline]
    pub(crate) fn load(&mut self, log: &RoomLog, range: Range<u32>) -> Result<(), ReadError> {
        if range.start >= log.resident.offset {
            self.pages.clear();
            return Ok(());
        }
        let last_below = |end: u32| log.page_at(end.min(log.resident.offset) - 1);
        let first = log.page_at(range.start);
        let spent = first.checked_sub(self.first).unwrap_or(usize::MAX);
        self.pages.drain(..spent.min(self.pages.len()));
        self.first = first;
        for page in first + self.pages.len()..=last_below(range.end + READ_AHEAD_BYTES) {
            self.pages.push_back(log.pool.0.overflow.read(log.id, log.page_range(page)));
        }
        (first..=last_below(range.end)).try_for_each(|page| self.page(page).map(drop))
    }

    fn page(&self, page: usize) -> Result<&[u8], ReadError> {
        self.pages[page - self.first]
            .get()
            .ok_or(ReadError::Loading)?
            .as_deref()
            .ok_or(ReadError::Lost)
    }

    /// Appends a part of the range that was last loaded.
    #[inline]
    pub(crate) fn append_to(&self, log: &RoomLog, out: &mut Vec<u8>, mut range: Range<u32>) {
        while range.start < range.end.min(log.resident.offset) {
            let page = log.page_at(range.start);
            let Range { start, end } = log.page_range(page);
            let (bytes, until) = (self.page(page).expect("it was loaded"), end.min(range.end));
            out.extend_from_slice(&bytes[(range.start - start) as usize..(until - start) as usize]);
            range.start = until;
        }
        log.append_resident(out, range);
    }

    /// The offset at which the frame after `frame` begins. The log must have reached `frame`.
    pub(crate) fn offset_after(&mut self, log: &RoomLog, frame: FrameNo) -> Result<u32, ReadError> {
        if frame >= log.resident.after {
            return Ok(log.resident_offset_after(frame));
        }
        let page = log.pages.partition_point(|page| page.after <= frame) - 1;
        let range = log.page_range(page);
        self.load(log, range.clone())?;
        let mut rest = self.page(page)?;
        for _ in log.pages[page].after.0..frame.0 {
            log::take_delimited(&mut rest).ok().flatten().ok_or(ReadError::Lost)?;
        }
        Ok(range.end - rest.len() as u32)
    }
}
