//! sled, which serves the embedded table's reads. It is trusted only if it was closed cleanly, and
//! is otherwise made again from the [`Journal`].

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::Duration;
use std::{panic, thread};

use tickwarden_folders as folders;

use super::journal::Journal;
use crate::{Result, StoreError};

/// sled takes several times this, and the system's own cache holds its files as well.
const CACHE_BYTES: u64 = 8 * 1024 * 1024;

/// How many commits there had been when sled was closed. It sorts after all that a scan sees.
pub(super) const COUNT_KEY: &str = "\x7fcommits";
/// The same in a file among sled's. sled opens a damaged log in whatever older state it can still
/// read, and says nothing.
const COUNT_FILE: &str = "commits";
/// In that file while sled is open.
const IN_USE: u64 = u64::MAX;
const JOURNAL: &str = "journal";
const SLED_LOG: &str = "db";
const SLED_BLOBS: &str = "blobs";

pub(super) fn failed(error: sled::Error) -> StoreError {
    match error {
        sled::Error::Io(error) => error.into(),
        other => StoreError::Damaged(format!("{other}; move `index` away to have it rebuilt")),
    }
}

/// The last user's threads can hold the lock for a moment more.
pub(super) fn lock(path: &Path) -> Result<File> {
    let file = File::options().write(true).create(true).truncate(false).open(path)?;
    for _ in 0..40 {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(50)),
            Err(TryLockError::Error(error)) => return Err(error.into()),
        }
    }
    Err(StoreError::Unusable("another Tickwarden is using this data folder".into()))
}

/// sled holds a lock on its log until all of its threads have finished with its files.
fn wait_for_sled(path: &Path) -> Result<()> {
    let log = path.join(SLED_LOG);
    // A child process that is being started shares the file, so closing it may not release it.
    if fs::exists(&log)? { Ok(lock(&log)?.unlock()?) } else { Ok(()) }
}

fn open_sled(path: &Path) -> Result<sled::Db> {
    let config = sled::Config::new().path(path).cache_capacity(CACHE_BYTES);
    config.flush_every_ms(None).open().map_err(failed)
}

/// Opens files that were there already, and reads how many commits they hold.
fn reopen_sled(path: &Path) -> Result<(sled::Db, u64)> {
    // sled panics if its snapshot points past the end of its log, as it does once the log is cut.
    let opened = panic::catch_unwind(|| {
        let index = open_sled(path)?;
        let bytes = index.get(COUNT_KEY).map_err(failed)?;
        Ok((index, bytes.and_then(|it| it[..].try_into().ok()).map_or(0, u64::from_le_bytes)))
    });
    opened.unwrap_or_else(|_| {
        Err(StoreError::Damaged(
            "its index cannot be read. Move `index` away to have it rebuilt from the replays"
                .into(),
        ))
    })
}

/// Replaces the file whole, because a torn count could pass for a true one.
fn file_count(path: &Path, count: u64) -> io::Result<()> {
    folders::replace(&path.join(COUNT_FILE), format!("{count:020}").as_bytes())
}

/// Opens the journal in the folder `path`, and an index that holds the same.
pub(super) fn open(path: &Path) -> Result<(Journal, sled::Db)> {
    wait_for_sled(path)?;
    let filed = fs::read_to_string(path.join(COUNT_FILE)).ok().and_then(|text| text.parse().ok());
    let closed_at = filed.filter(|&count| count != IN_USE);
    let mut journal = match Journal::open(&path.join(JOURNAL)) {
        Ok(Some(journal)) if closed_at.is_none_or(|count| count <= journal.commits()) => journal,
        Ok(None) if filed.is_none() && !fs::exists(path.join(SLED_LOG))? => {
            Journal::create(&path.join(JOURNAL), 0, |_| Ok(()))?
        }
        Err(error @ StoreError::Damaged(_)) if closed_at.is_none() => return Err(error),
        Ok(_) | Err(StoreError::Damaged(_)) => return adopt(path, filed),
        Err(error) => return Err(error),
    };
    file_count(path, IN_USE)?;
    let index = match closed_at.and_then(|_| reopen_sled(path).ok()) {
        Some((index, commits)) if commits == journal.commits() => index,
        stale => {
            drop(stale);
            restore(path, &mut journal)?
        }
    };
    Ok((journal, index))
}

/// Makes the journal from the index: the folder is from a release that had none, or its journal was
/// damaged after a clean stop.
fn adopt(path: &Path, filed: Option<u64>) -> Result<(Journal, sled::Db)> {
    sync_sled_files(path)?;
    let (index, commits) = reopen_sled(path)?;
    // An index that has gone back in time would cancel matches whose results have been announced.
    if filed.is_some_and(|filed| filed > commits) {
        return Err(StoreError::Damaged(format!(
            "its index has lost its last writes, and no journal has them. Move `index` away to have \
             it rebuilt from the replays, or remove `index/{COUNT_FILE}` and any `index/{JOURNAL}` \
             to go on with it as it is"
        )));
    }
    let journal = Journal::create(&path.join(JOURNAL), commits, |sink| {
        for entry in index.range(..COUNT_KEY) {
            entry.map_err(failed).and_then(|(key, value)| sink(&key, Some(&value)))?;
        }
        // Opening sled has written to it, so it must not pass for closed once the journal counts.
        if filed.is_some() {
            fs::remove_file(path.join(COUNT_FILE)).and_then(|()| folders::sync(path))?;
        }
        Ok(())
    })?;
    file_count(path, IN_USE)?;
    Ok((journal, index))
}

/// Throws sled's files away unread, and fills new ones from the journal.
pub(super) fn restore(path: &Path, journal: &mut Journal) -> Result<sled::Db> {
    wait_for_sled(path)?;
    if journal.commits() > 0 {
        tracing::info!("the index was not closed cleanly, and is being restored from its journal");
    }
    for entry in fs::read_dir(path)? {
        let entry = entry?;
        match &*entry.file_name().to_string_lossy() {
            SLED_BLOBS => fs::remove_dir_all(entry.path())?,
            SLED_LOG | "conf" => fs::remove_file(entry.path())?,
            name if name.starts_with("snap.") => fs::remove_file(entry.path())?,
            _ => {}
        }
    }
    let index = open_sled(path)?;
    journal.replay(&mut |key, value| change(&index, key, value).map_err(failed))?;
    Ok(index)
}

/// A `value` of `None` deletes the key.
pub(super) fn change(index: &sled::Db, key: &[u8], value: Option<&[u8]>) -> sled::Result<()> {
    match value {
        Some(value) => index.insert(key, value).map(drop),
        None => index.remove(key).map(drop),
    }
}

/// Puts the index on the disk, so that the next start need not restore it.
pub(super) fn close(path: &Path, index: sled::Db, commits: u64) -> Result<()> {
    index.insert(COUNT_KEY, &commits.to_le_bytes()).and_then(|_| index.flush()).map_err(failed)?;
    drop(index);
    wait_for_sled(path)?;
    sync_sled_files(path)?;
    Ok(file_count(path, commits)?)
}

fn sync_sled_files(path: &Path) -> io::Result<()> {
    for folder in [path.join(SLED_BLOBS), path.into()] {
        let entries = match fs::read_dir(&folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            entries => entries?,
        };
        for entry in entries {
            let entry = entry?;
            if entry.file_type()?.is_file() {
                File::options().write(true).open(entry.path())?.sync_all()?;
            }
        }
        folders::sync(&folder)?;
    }
    Ok(())
}
