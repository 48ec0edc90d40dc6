//! The table in sled.

use std::fs::{self, File};
use std::io::{ErrorKind, Read, Write};
use std::ops::Bound::Excluded;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use bytes::Bytes;
use tempfile::NamedTempFile;

use super::{Change, Table};
use crate::store::{FORMAT, Result, StoreError};

/// sled's default is 1 GiB, and the records in use at one time are far smaller.
const CACHE_BYTES: u64 = 64 * 1024 * 1024;

pub(in crate::store) struct Embedded {
    index: sled::Db,
    committing: Mutex<()>,
}

fn failed(error: sled::Error) -> StoreError {
    match error {
        // sled gives this case no kind of its own.
        sled::Error::Io(error) if error.to_string().contains("acquire lock") => {
            StoreError::Unusable("another Tickwarden is using this data folder".into())
        }
        sled::Error::Io(error) => error.into(),
        other => StoreError::Damaged(format!("{other}; move `index` away to have it rebuilt")),
    }
}

impl Embedded {
    /// Returns whether the folder has a format at all. That stands in a file of its own, since
    /// merely opening sled writes to it.
    pub(in crate::store) fn check_format(folder: &Path) -> Result<bool> {
        let mut found = Vec::new();
        match File::open(folder.join("format")) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(false),
            file => file?.take(16).read_to_end(&mut found)?,
        };
        match String::from_utf8_lossy(found.trim_ascii()) {
            found if found == FORMAT.to_string() => Ok(true),
            found => Err(StoreError::UnknownFormat(found.into())),
        }
    }

    pub(in crate::store) fn open(folder: &Path) -> Result<Self> {
        if !Self::check_format(folder)? {
            fs::create_dir_all(folder)?;
            let mut file = NamedTempFile::new_in(folder)?;
            writeln!(file, "{FORMAT}").and_then(|()| file.as_file().sync_all())?;
            file.persist(folder.join("format")).map_err(|failure| failure.error)?;
        }
        let config = sled::Config::new().path(folder.join("index")).cache_capacity(CACHE_BYTES);
        let index = config.flush_every_ms(None).open().map_err(failed)?;
        Ok(Self { index, committing: Mutex::new(()) })
    }
}

impl Table for Embedded {
    fn get(&self, keys: &[String]) -> Result<Vec<Option<Bytes>>> {
        let get = |key| Ok(self.index.get(key).map_err(failed)?.map(Bytes::from_owner));
        keys.iter().map(get).collect()
    }

    fn scan(&self, after: &str, before: &str, limit: usize) -> Result<Vec<(String, Bytes)>> {
        let entries = self.index.range::<&str, _>((Excluded(after), Excluded(before))).take(limit);
        let read = |(key, value): (sled::IVec, _)| {
            (String::from_utf8_lossy(&key).into(), Bytes::from_owner(value))
        };
        entries.map(|entry| entry.map(read).map_err(failed)).collect()
    }

    fn commit(&self, changes: &[Change], _: bool) -> Result<bool> {
        let mut batch = sled::Batch::default();
        // A panic in here leaves nothing half done, so a poisoned lock is still good.
        let committing = self.committing.lock().unwrap_or_else(PoisonError::into_inner);
        for Change { key, was, value } in changes {
            if let Some(was) = was
                && self.index.get(key).map_err(failed)?.as_deref() != was.as_deref()
            {
                return Ok(false);
            }
            match value {
                Some(value) => batch.insert(key.as_str(), &value[..]),
                None => batch.remove(key.as_str()),
            }
        }
        self.index.apply_batch(batch).map_err(failed)?;
        drop(committing);
        self.index.flush().map(|_| true).map_err(failed)
    }
}
