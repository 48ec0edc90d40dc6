//! Tables, indexes and queues on top of keys that are kept in order. sled and memory share this.

mod keys;
mod overlay;
mod reading;
mod writing;

use bytes::Bytes;

use crate::Result;
pub(crate) use overlay::{Overlay, Written};
pub(crate) use reading::answer;

/// A key and its value.
pub(crate) type Entry = (Vec<u8>, Bytes);

pub(crate) trait Ordered {
    fn get(&self, key: &[u8]) -> Result<Option<Bytes>>;

    /// The first `limit` entries from `from` on, and before `before`, which is the greater.
    fn range(&self, from: &[u8], before: &[u8], limit: usize) -> Result<Vec<Entry>>;
}
