use std::collections::BTreeMap;

use bytes::Bytes;

use super::{Entry, Ordered};
use crate::Result;

/// The new value of each key, or `None` to delete it.
pub(crate) type Written = BTreeMap<Vec<u8>, Option<Bytes>>;

/// Keys as they will be once some writes are made.
pub(crate) struct Overlay<'a> {
    base: &'a dyn Ordered,
    pub(crate) written: Written,
}

impl<'a> Overlay<'a> {
    pub(crate) fn on(base: &'a dyn Ordered) -> Self {
        Self { base, written: Written::new() }
    }
}

impl Ordered for Overlay<'_> {
    fn get(&self, key: &[u8]) -> Result<Option<Bytes>> {
        self.written.get(key).map_or_else(|| self.base.get(key), |value| Ok(value.clone()))
    }

    fn range(&self, from: &[u8], before: &[u8], limit: usize) -> Result<Vec<Entry>> {
        let written = self.written.range(from.to_vec()..before.to_vec());
        let deleted = written.clone().filter(|(_, value)| value.is_none()).count();
        let found = self.base.range(from, before, limit.saturating_add(deleted))?;
        let mut merged: BTreeMap<_, _> = found.into_iter().collect();
        for (key, value) in written {
            match value {
                Some(value) => merged.insert(key.clone(), value.clone()),
                None => merged.remove(key),
            };
        }
        Ok(merged.into_iter().take(limit).collect())
    }
}
