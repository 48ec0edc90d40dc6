//! Values by key, in order, with one atomic compare-and-set.

mod embedded;
mod postgres;

use bytes::Bytes;

use super::Result;
pub(super) use embedded::Embedded;
pub(super) use postgres::Postgres;

/// Keys are printable ASCII, so this sorts after every key that has the same beginning.
pub(super) const PAST_ALL: char = '\x7f';

pub(super) struct Change {
    pub(super) key: String,
    /// What the key was read as, if it was read.
    pub(super) was: Option<Option<Bytes>>,
    /// Nothing removes it.
    pub(super) value: Option<Bytes>,
}

pub(super) trait Table: Send + Sync {
    fn get(&self, keys: &[String]) -> Result<Vec<Option<Bytes>>>;

    /// The first `limit` entries whose keys lie strictly between these two.
    fn scan(&self, after: &str, before: &str, limit: usize) -> Result<Vec<(String, Bytes)>>;

    /// Makes all of the changes durably. It makes none, and returns false, if a key is no longer as
    /// it was read. With `is_news`, other centers are told.
    fn commit(&self, changes: &[Change], is_news: bool) -> Result<bool>;

    /// Called now and then while commits fail.
    fn recover(&self) {}
}
