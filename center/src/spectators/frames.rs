//! A watched match's frames, which only ever grow.

use std::sync::{PoisonError, RwLock};

use tickwarden_proto::limits::MAX_FEED_BYTES;
use tickwarden_proto::{log, replay};
use tickwarden_service::Result;
use tickwarden_store::{LogCursor, StoreError};

use crate::archive::results;
use crate::core::Core;
use crate::matches::Loaded;

#[derive(Default)]
pub(super) struct Frames {
    /// In the log encoding.
    bytes: Vec<u8>,
    /// Where each frame ends.
    ends: Vec<u32>,
    cursor: LogCursor,
    /// Whether they are all of a sealed replay's.
    is_whole: bool,
}

impl Frames {
    pub(super) fn count(&self) -> u32 {
        self.ends.len() as u32
    }

    pub(super) fn size(&self) -> usize {
        self.bytes.len() + size_of_val(&self.ends[..])
    }

    /// The frames after this one, as many as fit in one answer and no further than `horizon`. It also
    /// says whether the page is full, so that no later call would give more.
    pub(super) fn page(&self, after: u32, horizon: u32) -> (&[u8], bool) {
        let shown = &self.ends[..horizon.min(self.count()) as usize];
        let Some(rest) = shown.get(after as usize..).filter(|rest| !rest.is_empty()) else {
            return (&[], false);
        };
        let start = after.checked_sub(1).map_or(0, |last| shown[last as usize]);
        let count = rest.partition_point(|end| ((end - start) as usize) < MAX_FEED_BYTES).max(1);
        (&self.bytes[start as usize..rest[count - 1] as usize], count < rest.len())
    }

    /// Takes those that it lacks from a stretch of log which ends with frame `last`.
    fn extend(&mut self, stretch: &[u8], last: u32) {
        let before = last.saturating_sub(log::frames(stretch).count() as u32);
        let Some(known) = self.count().checked_sub(before) else { return };
        for frame in log::frames(stretch).map_while(std::result::Result::ok).skip(known as usize) {
            log::put_delimited(&mut self.bytes, frame);
            self.ends.push(self.bytes.len() as u32);
        }
    }

    /// Reads all that the store has beyond these. The lock is not held meanwhile.
    pub(super) fn bring_up_to_date(
        this: &RwLock<Self>,
        core: &Core,
        loaded: &Loaded,
    ) -> Result<()> {
        let (mut cursor, is_whole) = {
            let frames = this.read().unwrap_or_else(PoisonError::into_inner);
            (frames.cursor.clone(), frames.is_whole)
        };
        let lock = || this.write().unwrap_or_else(PoisonError::into_inner);
        if loaded.record.revisions().is_empty() {
            // If the match is sealed meanwhile there are none, and news of that is on its way.
            for bytes in core.store.read().read_log(&loaded.record.room_id.0, &mut cursor)? {
                let chunk = replay::read_chunk_record(&bytes).map_err(StoreError::damaged)?;
                lock().extend(&chunk.frames, chunk.last_frame);
            }
            lock().cursor = cursor;
        } else if !is_whole {
            let replay = results::read(&loaded.record, &results::log(core, loaded)?)?;
            let mut frames = lock();
            frames.extend(replay.log(), replay.last_frame.0);
            frames.is_whole = true;
        }
        Ok(())
    }
}
