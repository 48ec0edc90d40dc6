//! The table in sled.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::ops::Bound::Excluded;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError, RwLock};
use std::thread;
use std::time::Duration;

use bytes::Bytes;
use tempfile::NamedTempFile;

use super::{Change, Table};
use crate::store::{FORMAT, Result, StoreError};

/// sled's default is 1 GiB, and the records in use at one time are far smaller.
const CACHE_BYTES: u64 = 64 * 1024 * 1024;

/// How many commits there have been. It sorts after all that a scan sees.
const COUNT_KEY: &str = "\x7fcommits";
/// The same in a file among sled's, a little behind. sled opens a damaged log in whatever older
/// state it can still read, and says nothing.
const COUNT_FILE: &str = "commits";
const COUNT_FILED_EVERY: u64 = 4;

pub(in crate::store) struct Embedded {
    path: PathBuf,
    /// After one failed write, as on a full disk, sled fails all until it is opened again.
    index: RwLock<Option<sled::Db>>,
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

/// Its last user's threads can hold the lock for a moment more.
fn open_index(path: &Path) -> Result<sled::Db> {
    let open = || {
        sled::Config::new()
            .path(path)
            .cache_capacity(CACHE_BYTES)
            .flush_every_ms(None)
            .open()
            .map_err(failed)
    };
    for _ in 0..20 {
        match open() {
            Err(StoreError::Unusable(_)) => thread::sleep(Duration::from_millis(50)),
            opened => return require_whole(opened?, path),
        }
    }
    require_whole(open()?, path)
}

fn count(index: &sled::Db) -> sled::Result<u64> {
    Ok(index
        .get(COUNT_KEY)?
        .and_then(|bytes| bytes[..].try_into().ok())
        .map_or(0, u64::from_le_bytes))
}

/// An index that has gone back in time would cancel matches whose results have been announced.
fn require_whole(index: sled::Db, path: &Path) -> Result<sled::Db> {
    let filed = fs::read_to_string(path.join(COUNT_FILE)).ok().and_then(|text| text.parse().ok());
    match filed.unwrap_or(0_u64).saturating_sub(count(&index).map_err(failed)?) {
        0 => Ok(index),
        lost => Err(StoreError::Damaged(format!(
            "its index has lost {lost} or more of its last writes. Move `index` away to have it rebuilt \
             from the replays, or remove `index/{COUNT_FILE}` to go on with it as it is"
        ))),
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
        let path = folder.join("index");
        Ok(Self { index: RwLock::new(Some(open_index(&path)?)), path, committing: Mutex::new(()) })
    }

    fn with_index<T>(&self, work: impl FnOnce(&sled::Db) -> sled::Result<T>) -> Result<T> {
        let done = self.index.read().unwrap_or_else(PoisonError::into_inner).as_ref().map(work);
        let closed = || io::Error::other("the index will not open again after a failed write");
        done.ok_or_else(closed)?.map_err(failed)
    }

    fn apply(&self, index: &sled::Db, changes: &[Change]) -> sled::Result<bool> {
        let mut batch = sled::Batch::default();
        // A panic in here leaves nothing half done, so a poisoned lock is still good.
        let committing = self.committing.lock().unwrap_or_else(PoisonError::into_inner);
        for Change { key, was, value } in changes {
            if let Some(was) = was
                && index.get(key)?.as_deref() != was.as_deref()
            {
                return Ok(false);
            }
            match value {
                Some(value) => batch.insert(key.as_str(), &value[..]),
                None => batch.remove(key.as_str()),
            }
        }
        let count = count(index)? + 1;
        batch.insert(COUNT_KEY, &count.to_le_bytes());
        index.apply_batch(batch)?;
        drop(committing);
        index.flush()?;
        if count.is_multiple_of(COUNT_FILED_EVERY) {
            // Only a guard: a count that is old, or no number, refuses nothing.
            let file = File::options()
                .write(true)
                .create(true)
                .truncate(false)
                .open(self.path.join(COUNT_FILE));
            let _ = file.and_then(|mut file| file.write_all(format!("{count:020}").as_bytes()));
        }
        Ok(true)
    }
}

impl Table for Embedded {
    fn get(&self, keys: &[String]) -> Result<Vec<Option<Bytes>>> {
        self.with_index(|index| {
            keys.iter().map(|key| Ok(index.get(key)?.map(Bytes::from_owner))).collect()
        })
    }

    fn scan(&self, after: &str, before: &str, limit: usize) -> Result<Vec<(String, Bytes)>> {
        let read = |(key, value): (sled::IVec, _)| {
            (String::from_utf8_lossy(&key).into(), Bytes::from_owner(value))
        };
        self.with_index(|index| {
            let entries = index.range::<&str, _>((Excluded(after), Excluded(before))).take(limit);
            entries.map(|entry| entry.map(read)).collect()
        })
    }

    fn commit(&self, changes: &[Change], _: bool) -> Result<bool> {
        self.with_index(|index| self.apply(index, changes))
    }

    fn recover(&self) {
        let mut index = self.index.write().unwrap_or_else(PoisonError::into_inner);
        *index = None;
        *index = open_index(&self.path).ok();
    }
}
