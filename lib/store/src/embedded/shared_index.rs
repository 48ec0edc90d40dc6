//! sled, as the committer and the readers share it.

use std::io;
use std::sync::{Arc, PoisonError, RwLock};

use bytes::Bytes;

use super::index::{self, COUNT_KEY};
use super::journal::Sink;
use crate::Result;
use crate::ordered::{Entry, Ordered, Written};

/// A checkpoint reads about this much at a time, and commits wait meanwhile.
const CHECKPOINT_STEP_BYTES: usize = 256 * 1024;

/// The index, or `None` from its failure until it has been restored.
#[derive(Clone)]
pub(super) struct SharedIndex(Arc<RwLock<Option<sled::Db>>>);

impl Ordered for sled::Db {
    fn get(&self, key: &[u8]) -> Result<Option<Bytes>> {
        Ok(sled::Tree::get(self, key).map_err(io::Error::other)?.map(Bytes::from_owner))
    }

    fn range(&self, from: &[u8], before: &[u8], limit: usize) -> Result<Vec<Entry>> {
        sled::Tree::range(self, from..before).take(limit).map(read_entry).collect()
    }
}

fn read_entry(entry: sled::Result<(sled::IVec, sled::IVec)>) -> Result<Entry> {
    let (key, value) = entry.map_err(io::Error::other)?;
    Ok((key.to_vec(), Bytes::from_owner(value)))
}

impl SharedIndex {
    pub(super) fn new(index: sled::Db) -> Self {
        Self(Arc::new(RwLock::new(Some(index))))
    }

    /// No commit lands during `work`. After one failure, as on a full disk, sled cannot be trusted
    /// to hold all that it was given.
    pub(super) fn with<T>(&self, work: impl FnOnce(&sled::Db) -> Result<T>) -> Result<T> {
        let done = self.0.read().unwrap_or_else(PoisonError::into_inner).as_ref().map(work);
        let closed = || io::Error::other("the index has failed, and is not restored yet");
        done.ok_or_else(closed)?.inspect_err(|_| _ = self.replace(None))
    }

    /// Makes changes that the journal already has. `answer` is called first, because callers need
    /// not wait for sled: every read from then on waits until all of the changes are made.
    pub(super) fn apply(&self, written: Written, answer: impl FnOnce()) {
        let mut slot = self.0.write().unwrap_or_else(PoisonError::into_inner);
        answer();
        // It is out of its slot meanwhile, so that not even a panic shows half of a commit.
        let Some(open) = slot.take() else { return };
        match written.iter().try_for_each(|(key, it)| index::change(&open, key, it.as_deref())) {
            Ok(()) => *slot = Some(open),
            Err(error) => tracing::error!(%error, "the index failed; the journal has every commit"),
        }
    }

    pub(super) fn replace(&self, index: Option<sled::Db>) -> Option<sled::Db> {
        std::mem::replace(&mut self.0.write().unwrap_or_else(PoisonError::into_inner), index)
    }

    /// Gives `sink` every entry in order, while commits go on.
    pub(super) fn give_all(&self, sink: Sink<'_>) -> Result<()> {
        let mut from = Vec::new();
        loop {
            let step = self.with(|index| {
                let (mut step, mut bytes) = (Vec::new(), 0);
                for entry in sled::Tree::range(index, &from[..]..COUNT_KEY.as_bytes()) {
                    let (key, value) = step.push_mut(read_entry(entry)?);
                    bytes += key.len() + value.len();
                    if bytes >= CHECKPOINT_STEP_BYTES {
                        break;
                    }
                }
                Ok(step)
            })?;
            let Some((last, _)) = step.last() else { return Ok(()) };
            from = [&last[..], &[0]].concat();
            step.iter().try_for_each(|(key, value)| sink(key, Some(value)))?;
        }
    }
}
