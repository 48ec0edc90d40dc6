//! The tags of a log's newest frames, which go to the clients with those frames.

use std::collections::VecDeque;

use tickwarden_link::prefetch;
use tickwarden_proto::limits::MAX_KEPT_TAGS;
use tickwarden_proto::{Epoch, FrameNo, FrameTag, LogDigest, LogKey};

/// A list that grew past this while the center was down is given back afterwards.
const USUAL_TAGS: usize = 256;

pub(crate) struct Tags {
    pub(crate) key: LogKey,
    /// Of the whole log.
    pub(crate) digest: LogDigest,
    /// That of the server which closed the frames being added. Stored frames have none, and get no tag.
    pub(crate) epoch: Option<Epoch>,
    /// Each with the offset at which its frame ends.
    recent: VecDeque<(u32, FrameTag)>,
}

impl Tags {
    pub(super) fn prefetch(&self) {
        self.recent.back().into_iter().for_each(prefetch);
    }

    pub(super) fn new(key: LogKey) -> Self {
        let (digest, recent) = Default::default();
        Self { key, digest, epoch: Some(Epoch(0)), recent }
    }

    pub(super) fn add(&mut self, frame: FrameNo, encoded: &[u8]) {
        self.digest.add(encoded);
        let Some(epoch) = self.epoch else { return };
        if self.recent.len() == MAX_KEPT_TAGS {
            self.recent.pop_front();
        }
        self.recent.push_back((self.digest.bytes(), self.key.tag(epoch, frame, &self.digest)));
    }

    /// That of the last frame which ends at or before this offset.
    pub(crate) fn before(&self, end: u32) -> Option<FrameTag> {
        let count = match self.recent.back() {
            Some(&(last, _)) if last <= end => self.recent.len(),
            _ => self.recent.partition_point(|&(at, _)| at <= end),
        };
        self.recent.get(count.checked_sub(1)?).map(|&(_, tag)| tag)
    }

    /// The center has stored the log up to this offset.
    pub(crate) fn forget_before(&mut self, offset: u32) {
        while self.recent.pop_front_if(|(end, _)| *end < offset).is_some() {}
        self.recent.shrink_to(USUAL_TAGS);
    }
}
