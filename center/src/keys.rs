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

/// Does nothing in a store that has a key.
pub(crate) fn make_first(
    store: &mut Transaction<'_>,
    now: UnixMs,
    seed: [u8; 32],
) -> std::result::Result<(), StoreError> {
    match store.newest_key()? {
        Some(_) => Ok(()),
        None => store.save_key(&record(0, now, seed)),
    }
}

pub(crate) fn rotate(store: &mut Transaction<'_>, now: UnixMs, seed: [u8; 32]) -> Result<()> {
    let mut old = newest(store)?;
    if old.number + 1 >= MAX_SIGNING_KEYS {
        return Err(Error::Conflict(format!("there can be no more than {MAX_SIGNING_KEYS} keys")));
    }
    (old.seed, old.view.retired_unix_ms) = (None, Some(now.0));
    store.save_key(&old)?;
    Ok(store.save_key(&record(old.number + 1, now, seed))?)
}

fn newest(store: &Transaction<'_>) -> Result<KeyRecord> {
    Ok(store.newest_key()?.ok_or_else(|| StoreError::damaged("it has no signing key"))?)
}

pub(crate) fn current(store: &Transaction<'_>) -> Result<SigningKey> {
    let seed = newest(store)?.seed.ok_or_else(|| StoreError::damaged("its key has no secret"))?;
    Ok(SigningKey::from_seed(&seed))
}

pub(crate) fn list(store: &Transaction<'_>) -> Result<Keys> {
    Ok(Keys { keys: store.keys()?.into_iter().map(|key| key.view).collect() })
}
