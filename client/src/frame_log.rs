use tickwarden_proto::limits::{FRAME_RATES, MAX_LOG_BYTES, MAX_MATCH_SECONDS};
use tickwarden_sim_core::FrameNo;

use crate::Error;

const MAX_FRAMES: usize = (MAX_MATCH_SECONDS * *FRAME_RATES.end()) as usize;

/// Every frame that has arrived, as its encoded entries. Old ones are kept for a repair to run
/// again.
#[derive(Default)]
pub(crate) struct FrameLog {
    bytes: Vec<u8>,
    ends: Vec<u32>,
}

impl FrameLog {
    pub(crate) fn last(&self) -> FrameNo {
        FrameNo(self.ends.len() as u32)
    }

    pub(crate) fn push(&mut self, frame: &[u8]) -> Result<(), Error> {
        if self.bytes.len() + frame.len() > MAX_LOG_BYTES || self.ends.len() == MAX_FRAMES {
            return Err(Error::protocol("the log is longer than any match's"));
        }
        self.bytes.extend(frame);
        self.ends.push(self.bytes.len() as u32);
        Ok(())
    }

    /// Forgets the frames after this one.
    pub(crate) fn cut(&mut self, last: FrameNo) {
        self.ends.truncate(last.0 as usize);
        self.bytes.truncate(self.ends.last().map_or(0, |&end| end as usize));
    }

    pub(crate) fn get(&self, frame: FrameNo) -> Option<&[u8]> {
        let at = frame.0.checked_sub(1)? as usize;
        (at < self.ends.len()).then(|| self.at(at))
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        (0..self.ends.len()).map(|at| self.at(at))
    }

    fn at(&self, at: usize) -> &[u8] {
        let start = at.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.bytes[start as usize..self.ends[at] as usize]
    }
}
