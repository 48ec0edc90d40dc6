//! Reads and writes that belong together. [`records`](super::records) gives them their meaning.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};

use bytes::Bytes;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tickwarden_proto::Message;

use super::table::{Change, PAST_ALL};
use super::{Result, Store, StoreError};
use crate::record::Match;

/// Longer than any key that is written.
const MAX_KEY_BYTES: usize = 256;

/// Reads by key see this transaction's own writes, and else the same each time. Scans see only what
/// is committed.
pub(crate) struct Transaction<'a> {
    store: &'a Store,
    read: RefCell<HashMap<String, Option<Bytes>>>,
    writes: BTreeMap<String, Option<Bytes>>,
    /// Whether a poll may be waiting for this.
    pub(super) is_news: bool,
    /// Each with its match, and any battle server that it concerns.
    events: Vec<(&'static str, String, Option<String>)>,
}

pub(super) fn from_json<T: DeserializeOwned>(bytes: Bytes) -> Result<T> {
    serde_json::from_slice(&bytes).map_err(StoreError::damaged)
}

pub(super) fn from_wire<T: Message + Default>(bytes: Bytes) -> Result<T> {
    T::decode(bytes).map_err(StoreError::damaged)
}

impl<'a> Transaction<'a> {
    pub(super) fn new(store: &'a Store) -> Self {
        let (read, writes, is_news, events) = Default::default();
        Self { store, read, writes, is_news, events }
    }

    /// Returns false, having changed nothing, if somebody else came first.
    pub(super) fn commit(self) -> Result<bool> {
        let mut read = self.read.into_inner();
        let change = |(key, value)| Change { was: read.remove(&key), key, value };
        let changes: Vec<_> = self.writes.into_iter().map(change).collect();
        if !changes.is_empty() && !self.store.table.commit(&changes, self.is_news)? {
            return Ok(false);
        }
        if self.is_news {
            self.store.news.send_replace(());
        }
        for (event, match_id, server_id) in self.events {
            tracing::info!(match_id, server_id, "{event}");
            self.store.events.get_or_create(&[("event", event)]).inc();
        }
        Ok(true)
    }

    /// Has this logged and counted, once it is committed.
    pub(crate) fn note(&mut self, match_id: &str, event: &'static str) {
        self.events.push((event, match_id.into(), None));
    }

    /// The same, naming the server that has the match.
    pub(crate) fn note_server(&mut self, record: &Match, event: &'static str) {
        self.events.push((event, record.id.clone(), Some(record.server_id.clone())));
    }

    pub(crate) fn has_webhook(&self) -> bool {
        self.store.has_webhook
    }

    /// Reads many keys in one call, for [`Transaction::get`] to find. One that could not have been
    /// written is not asked for, so no id from outside can upset a table.
    pub(super) fn fetch(&self, keys: impl IntoIterator<Item = String>) -> Result<()> {
        let mut read = self.read.borrow_mut();
        let could_exist =
            |key: &str| key.len() <= MAX_KEY_BYTES && key.bytes().all(|b| b.is_ascii_graphic());
        let keys: Vec<_> =
            keys.into_iter().filter(|key| !read.contains_key(key) && could_exist(key)).collect();
        if !keys.is_empty() {
            let values = self.store.table.get(&keys)?;
            read.extend(keys.into_iter().zip(values));
        }
        Ok(())
    }

    pub(super) fn get(&self, key: &str) -> Result<Option<Bytes>> {
        if let Some(written) = self.writes.get(key) {
            return Ok(written.clone());
        }
        self.fetch([key.into()])?;
        Ok(self.read.borrow().get(key).cloned().flatten())
    }

    pub(super) fn get_json<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        self.get(key)?.map(from_json).transpose()
    }

    pub(super) fn get_wire<T: Message + Default>(&self, key: &str) -> Result<Option<T>> {
        self.get(key)?.map(from_wire).transpose()
    }

    pub(super) fn put(&mut self, key: String, value: impl Into<Bytes>) {
        self.writes.insert(key, Some(value.into()));
    }

    pub(super) fn put_json(&mut self, key: String, value: &impl Serialize) {
        self.put(key, serde_json::to_vec(value).expect("a record is plain data"));
    }

    pub(super) fn put_wire(&mut self, key: String, value: &impl Message) {
        self.put(key, value.encode_to_vec());
    }

    pub(super) fn erase(&mut self, keys: impl IntoIterator<Item = String>) {
        self.writes.extend(keys.into_iter().map(|key| (key, None)));
    }

    /// Moves a record from the places that it had in listings to those that it has now.
    pub(super) fn relist(&mut self, old: Vec<String>, new: Vec<String>) {
        self.erase(old.iter().filter(|key| !new.contains(key)).cloned());
        new.into_iter().filter(|key| !old.contains(key)).for_each(|key| self.put(key, ""));
    }

    /// One page of the entries under `prefix`, after the one whose key goes on with `after`. Keys
    /// come without the prefix.
    pub(super) fn page(
        &self,
        prefix: &str,
        after: &str,
        size: usize,
    ) -> Result<Vec<(String, Bytes)>> {
        let (after, before) = (format!("{prefix}{after}"), format!("{prefix}{PAST_ALL}"));
        let entries = self.store.table.scan(&after, &before, size)?;
        Ok(entries
            .into_iter()
            .map(|(mut key, value)| (key.split_off(prefix.len()), value))
            .collect())
    }

    /// All of them, a page at a time. An error is the last item.
    pub(super) fn pages(
        &self,
        prefix: String,
        size: usize,
    ) -> impl Iterator<Item = Result<Vec<(String, Bytes)>>> {
        let mut after = Some(String::new());
        std::iter::from_fn(move || {
            let page = self.page(&prefix, &after.take()?, size);
            after = page.as_ref().ok().and_then(|page| Some(page.get(size - 1)?.0.clone()));
            Some(page)
        })
    }

    /// The same, an entry at a time.
    pub(super) fn scan(
        &self,
        prefix: String,
        page_size: usize,
    ) -> impl Iterator<Item = Result<(String, Bytes)>> {
        self.pages(prefix, page_size).flat_map(flatten)
    }

    /// For the few small records of one kind.
    pub(super) fn all_json<T: DeserializeOwned>(&self, prefix: &str) -> Result<Vec<T>> {
        self.scan(prefix.into(), 1024).map(|entry| from_json(entry?.1)).collect()
    }
}

/// A page's items, or its error.
pub(super) fn flatten<T>(page: Result<Vec<T>>) -> Vec<Result<T>> {
    page.map_or_else(|error| vec![Err(error)], |items| items.into_iter().map(Ok).collect())
}
