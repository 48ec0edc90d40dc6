//! The keys that sign results. A retired key stays listed, and its secret half is dropped.

use tickwarden_api::{KeyView, Keys};
use tickwarden_proto::SigningKey;
use tickwarden_proto::limits::MAX_SIGNING_KEYS;

use crate::StoreError;
use crate::error::{Error, Result};
use crate::record::{KeyRecord, UnixMs};
use crate::store::Transaction;

fn record(number: usize, now: UnixMs, seed: [u8; 32]) -> KeyRecord {
    let public_key = SigningKey::from_seed(&seed).public().to_string();
    let view = KeyView { public_key, created_unix_ms: now.0, retired_unix_ms: None };
    KeyRecord { number, view, seed: Some(seed) }
}

/// Does nothing in a store that can sign. One that was rebuilt has only retired keys.
pub(crate) fn make_if_none(
    store: &mut Transaction<'_>,
    now: UnixMs,
    seed: [u8; 32],
) -> std::result::Result<(), StoreError> {
    let keys = store.keys()?;
    if keys.last().is_none_or(|last| last.seed.is_none()) && store.key(keys.len())?.is_none() {
        store.save_key(&record(keys.len(), now, seed));
    }
    Ok(())
}

pub(crate) fn rotate(store: &mut Transaction<'_>, now: UnixMs, seed: [u8; 32]) -> Result<()> {
    let mut old = newest(store)?;
    let number = old.number + 1;
    if number >= MAX_SIGNING_KEYS {
        return Err(Error::Conflict(format!("there can be no more than {MAX_SIGNING_KEYS} keys")));
    }
    // If there is one, somebody else has just done this.
    if store.key(number)?.is_none() {
        (old.seed, old.view.retired_unix_ms) = (None, Some(now.0));
        store.save_key(&old);
        store.save_key(&record(number, now, seed));
    }
    Ok(())
}

fn newest(store: &Transaction<'_>) -> Result<KeyRecord> {
    Ok(store.keys()?.pop().ok_or_else(|| StoreError::damaged("it has no signing key"))?)
}

pub(crate) fn current(store: &Transaction<'_>) -> Result<SigningKey> {
    let seed = newest(store)?.seed.ok_or_else(|| StoreError::damaged("its key has no secret"))?;
    Ok(SigningKey::from_seed(&seed))
}

pub(crate) fn list(store: &Transaction<'_>) -> Result<Keys> {
    Ok(Keys { keys: store.keys()?.into_iter().map(|key| key.view).collect() })
}
