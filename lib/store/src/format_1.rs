//! Migrates what release 0.1 stored: one table of keys and values.
//!
//! Each transaction converts a page and notes how far it has got, so a migration can be cut short
//! and run again, by any number of centers at once. The old table is removed when all is converted.

use std::collections::HashMap;

use bytes::Bytes;

use crate::backend::KeyValues;
use crate::query::PAST_ALL;
use crate::settings::MIGRATION;
use crate::{Result, Store, Transaction};

const DONE: &str = "done";
/// The log tells of progress after this many entries.
const TELL_EVERY: u64 = 50_000;

/// The old table.
pub struct Format1<'a>(&'a dyn KeyValues);

impl Format1<'_> {
    /// The values of those of these keys that it has, in one round trip.
    pub fn get(&self, keys: impl IntoIterator<Item = String>) -> Result<HashMap<String, Bytes>> {
        let keys: Vec<_> = keys.into_iter().collect();
        Ok(self.0.get(&keys)?.into_iter().collect())
    }
}

/// One kind of old entry.
#[derive(Clone, Copy)]
pub struct Format1Kind {
    /// What its keys begin with. It begins no other kind's prefix.
    pub prefix: &'static str,
    /// How many fit in one transaction.
    pub page_size: usize,
    /// Writes the records for a page of them, whose keys come without the prefix.
    pub convert: Convert,
}

type Convert = fn(&mut Transaction<'_>, &Format1<'_>, &[(String, Bytes)]) -> Result<()>;

impl Store {
    pub(crate) fn format_1_setting(&self, key: &str) -> Result<Option<String>> {
        let found = match self.backend.format_1()?.map(|old| old.get(&[key.into()])) {
            // Another center has just finished the migration.
            Some(Err(_)) if self.backend.format_1()?.is_none() => None,
            found => found.transpose()?,
        };
        let value = found.into_iter().flatten().next();
        Ok(value.map(|(_, value)| String::from_utf8_lossy(&value).into()))
    }

    /// Converts any entries of format 1, and then removes them. Those of no kind are dropped.
    ///
    /// # Errors
    /// The store failed. Calling this again goes on from the last page.
    pub fn migrate(&self, kinds: &[Format1Kind]) -> Result<()> {
        let Some(old) = self.backend.format_1()? else { return Ok(()) };
        tracing::info!("the store has format 1, and is being migrated; matches play on");
        let mut kinds = kinds.to_vec();
        kinds.sort_by_key(|kind| kind.prefix);
        let mut entries = 0;
        loop {
            match self.write(|tx| convert_page(tx, old, &kinds)) {
                Ok(None) => break,
                Ok(Some(count)) => {
                    if (entries + count) / TELL_EVERY > entries / TELL_EVERY {
                        tracing::info!(entries = entries + count, "the migration goes on");
                    }
                    entries += count;
                }
                // Another center is at it too, and may have finished.
                Err(crate::StoreError::Contended) => {}
                Err(_) if self.read().setting(MIGRATION)?.as_deref() == Some(DONE) => break,
                Err(error) => return Err(error),
            }
        }
        old.remove_all()?;
        tracing::info!(entries, "the store is migrated");
        Ok(())
    }
}

/// Returns how many entries it converted, or `None` once all have been.
fn convert_page(
    tx: &mut Transaction<'_>,
    old: &dyn KeyValues,
    kinds: &[Format1Kind],
) -> Result<Option<u64>> {
    let progress = tx.setting(MIGRATION)?.unwrap_or_default();
    if progress == DONE {
        return Ok(None);
    }
    let last_key = progress.strip_prefix("after ").unwrap_or_default();
    for kind in kinds {
        let before = format!("{}{PAST_ALL}", kind.prefix);
        if last_key >= before.as_str() {
            continue;
        }
        // A key may be all prefix, so the scan begins just before that.
        let after =
            if last_key >= kind.prefix { last_key.into() } else { just_before(kind.prefix) };
        let page = old.scan(&after, &before, kind.page_size)?;
        let Some((last, _)) = page.last() else { continue };
        tx.set(MIGRATION, &format!("after {last}"));
        let named = page.iter().filter_map(|(key, value)| {
            Some((key.strip_prefix(kind.prefix)?.to_owned(), value.clone()))
        });
        (kind.convert)(tx, &Format1(old), &named.collect::<Vec<_>>())?;
        return Ok(Some(page.len() as u64));
    }
    tx.set(MIGRATION, DONE);
    Ok(None)
}

fn just_before(prefix: &str) -> String {
    let mut bytes = prefix.as_bytes().to_vec();
    bytes.last_mut().into_iter().for_each(|last| *last -= 1);
    format!("{}{PAST_ALL}", String::from_utf8_lossy(&bytes))
}
