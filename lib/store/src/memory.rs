//! A store in memory, which fails when it is told to.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bytes::Bytes;

use crate::backend::{Answer, Backend, Commit, Row};
use crate::blobs::{BlobStore, MemoryFiles};
use crate::news::News;
use crate::ordered::{self, Entry, Ordered, Overlay, Written};
use crate::{Claim, Query, Result, StoreError, Table};

/// How many commits can be taken back.
const UNDOABLE: usize = 1024;

/// A way in which a store fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// It cannot be reached.
    Down,
    /// It can be read, and not written.
    Full,
    /// A write is made, and its caller is told that it failed.
    LostAcknowledgement,
    /// A commit is refused as if somebody else had come first.
    Conflict,
}

/// The tables, files and news of one store. Clones share them. It reads no clock and starts no
/// thread, so the same calls always give the same answers.
#[derive(Clone, Default)]
pub struct Memory {
    state: Arc<Mutex<State>>,
    files: Arc<MemoryFiles>,
    news: Arc<News>,
}

#[derive(Default)]
struct State {
    keys: Keys,
    last_version: u64,
    writes: usize,
    /// For each of the last writes, what undoes it.
    undo: VecDeque<Written>,
    /// With the number of calls that it has yet to hit.
    fault: Option<(Fault, u64)>,
}

#[derive(Default)]
struct Keys(BTreeMap<Vec<u8>, Bytes>);

impl Ordered for Keys {
    fn get(&self, key: &[u8]) -> Result<Option<Bytes>> {
        Ok(self.0.get(key).cloned())
    }

    fn range(&self, from: &[u8], before: &[u8], limit: usize) -> Result<Vec<Entry>> {
        let entries = self.0.range(from.to_vec()..before.to_vec()).take(limit);
        Ok(entries.map(|(key, value)| (key.clone(), value.clone())).collect())
    }
}

impl Keys {
    /// Returns what undoes it.
    fn apply(&mut self, written: Written) -> Written {
        let swap = |(key, value): (Vec<u8>, _)| match value {
            Some(value) => (key.clone(), self.0.insert(key, value)),
            None => (key.clone(), self.0.remove(&key)),
        };
        written.into_iter().map(swap).collect()
    }
}

impl State {
    fn strikes(&mut self, fault: Fault) -> bool {
        let Some((_, left)) = self.fault.as_mut().filter(|it| it.0 == fault && it.1 > 0) else {
            return false;
        };
        *left -= 1;
        true
    }

    fn require_up(&mut self) -> Result<()> {
        let down = || StoreError::Unavailable("the store in memory is down".into());
        if self.strikes(Fault::Down) { Err(down()) } else { Ok(()) }
    }

    fn write<T>(&mut self, plan: impl FnOnce(&mut Overlay<'_>, u64) -> Result<T>) -> Result<T> {
        self.require_up()?;
        self.last_version += 1;
        let mut overlay = Overlay::on(&self.keys);
        let (value, written) = (plan(&mut overlay, self.last_version)?, overlay.written);
        if written.is_empty() {
            return Ok(value);
        } else if self.strikes(Fault::Full) {
            return Err(io::Error::from(io::ErrorKind::StorageFull).into());
        }
        let undo = self.keys.apply(written);
        self.writes += 1;
        self.undo.push_back(undo);
        self.undo.drain(..self.undo.len().saturating_sub(UNDOABLE));
        match self.strikes(Fault::LostAcknowledgement) {
            true => Err(StoreError::Unavailable("the store's answer was lost".into())),
            false => Ok(value),
        }
    }
}

impl Memory {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Has the next `calls` that `fault` can hit fail by it. It replaces any earlier fault.
    pub fn inject(&self, fault: Fault, calls: u64) {
        self.state().fault = Some((fault, calls));
    }

    /// Has every call for a file fail, as in an outage of a bucket, or ends that.
    pub fn set_files_down(&self, is_down: bool) {
        self.files.is_down.store(is_down, std::sync::atomic::Ordering::Relaxed);
    }

    /// How many writes it has had, less those that were taken back.
    pub fn writes(&self) -> usize {
        self.state().writes
    }

    /// Undoes the last `writes`, as when a replica that is behind is promoted. Files stay.
    pub fn take_back(&self, writes: usize) {
        let state = &mut *self.state();
        let first = state.undo.len().saturating_sub(writes);
        state.writes -= state.undo.len() - first;
        state.undo.drain(first..).rev().for_each(|undo| _ = state.keys.apply(undo));
        self.news.publish_all();
    }

    pub(crate) fn news(&self) -> Arc<News> {
        Arc::clone(&self.news)
    }

    pub(crate) fn files(&self) -> Arc<dyn BlobStore> {
        self.files.clone()
    }
}

impl Backend for Memory {
    fn read(&self, queries: &[Query]) -> Result<Vec<Answer>> {
        let mut state = self.state();
        state.require_up()?;
        queries.iter().map(|query| ordered::answer(&state.keys, query)).collect()
    }

    fn commit(&self, commit: Commit) -> Result<Option<u64>> {
        let mut state = self.state();
        if state.strikes(Fault::Conflict) {
            return Ok(None);
        }
        state.write(|keys, version| keys.commit(commit, version))
    }

    fn claim(&self, table: &'static Table, claim: &Claim) -> Result<Vec<Row>> {
        self.state().write(|keys, version| keys.claim(table, claim, version))
    }
}
