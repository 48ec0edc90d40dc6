//! The keys that sign results. A retired key stays listed, and its secret half is dropped.

use serde::{Deserialize, Serialize};
use tickwarden_api::{KeyView, Keys};
use tickwarden_proto::SigningKey;
use tickwarden_proto::limits::MAX_SIGNING_KEYS;
use tickwarden_service::{Error, Result};
use tickwarden_store::{Record, Scan, Table, Transaction, UnixMs};

use crate::core::Core;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SigningKeyRecord {
    /// Keys count from 0.
    pub(crate) number: usize,
    pub(crate) view: KeyView,
    /// Only the newest has one.
    pub(crate) seed: Option<[u8; 32]>,
}

impl Record for SigningKeyRecord {
    const TABLE: &'static Table = &Table::new("signing_keys");

    fn id(&self) -> String {
        format!("{:06}", self.number)
    }
}

/// Oldest first.
pub(crate) fn all() -> Scan<SigningKeyRecord> {
    Scan::all(2 * MAX_SIGNING_KEYS)
}

fn newest_seed(tx: &Transaction<'_>) -> Result<Option<[u8; 32]>> {
    Ok(tx.scan(&all())?.pop().and_then(|newest| newest.seed))
}

/// The key that signs. One is made if the store is new or rebuilt, or its key is damaged.
pub(crate) fn current(core: &Core, view: &Transaction<'_>, now: UnixMs) -> Result<SigningKey> {
    let seed = match newest_seed(view)? {
        Some(seed) => seed,
        None => core.store.write(|tx| newest_seed(tx)?.map_or_else(|| add(core, tx, now), Ok))?,
    };
    Ok(SigningKey::from_seed(&seed))
}

pub(crate) fn rotate(core: &Core, now: UnixMs) -> Result<Keys> {
    core.store.write(|tx| match tx.scan(&all())?.len() {
        MAX_SIGNING_KEYS.. => {
            Err(Error::Conflict(format!("there can be no more than {MAX_SIGNING_KEYS} keys")))
        }
        _ => add(core, tx, now),
    })?;
    list(&core.store.read())
}

/// Retires any key that signs, and returns the seed of a new one.
fn add(core: &Core, tx: &mut Transaction<'_>, now: UnixMs) -> Result<[u8; 32]> {
    let page = tx.page(&all())?;
    let numbers = page.unreadable.iter().filter_map(|id| id.parse().ok());
    let number =
        numbers.chain(page.records.iter().map(|key| key.number)).max().map_or(0, |it| it + 1);
    for mut old in page.records.into_iter().filter(|key| key.seed.is_some()) {
        (old.seed, old.view.retired_unix_ms) = (None, Some(now.0));
        tx.put(&old);
    }
    let seed = core.random.bytes();
    let public_key = SigningKey::from_seed(&seed).public().to_string();
    let view = KeyView { public_key, created_unix_ms: now.0, retired_unix_ms: None };
    tx.put(&SigningKeyRecord { number, view, seed: Some(seed) });
    Ok(seed)
}

pub(crate) fn list(tx: &Transaction<'_>) -> Result<Keys> {
    Ok(Keys { keys: tx.scan(&all())?.into_iter().map(|key| key.view).collect() })
}
