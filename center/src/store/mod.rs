//! The embedded store: small records and live chunks in sled, sealed replays and builds as files.

mod files;
mod transaction;

use std::io;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use tokio::sync::watch;

pub(crate) use files::Files;
pub(crate) use transaction::Transaction;

const FORMAT_KEY: &str = "format";
const FORMAT: &str = "1";
/// sled's default is 1 GiB, and the records in use at one time are far smaller.
const CACHE_BYTES: u64 = 64 * 1024 * 1024;

/// The store failed.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// Its disk did.
    #[error("the store failed: {0}")]
    Io(#[from] io::Error),
    /// Its index did.
    #[error("the store failed: {0}")]
    Index(#[from] sled::Error),
    /// Another process has it open.
    #[error("another Tickwarden is using this data folder")]
    InUse,
    /// It needs another release.
    #[error("the store has format {0}, and this release reads format {FORMAT}; upgrade")]
    UnknownFormat(String),
    /// Something in it cannot be read.
    #[error("the store is damaged: {0}")]
    Damaged(String),
}

impl StoreError {
    pub(crate) fn damaged(error: impl ToString) -> Self {
        Self::Damaged(error.to_string())
    }
}

pub(crate) struct Store {
    index: sled::Db,
    /// Writers take turns, which makes every transaction serialisable.
    turn: Mutex<()>,
    changes: watch::Sender<()>,
    pub(crate) replays: Files,
    pub(crate) builds: Files,
}

impl Store {
    pub(crate) fn open(folder: &Path) -> Result<Self, StoreError> {
        let config = sled::Config::new().path(folder.join("index")).cache_capacity(CACHE_BYTES);
        let index = config.flush_every_ms(None).open().map_err(|error| match error {
            // sled gives this case no kind of its own.
            sled::Error::Io(io) if io.to_string().contains("acquire lock") => StoreError::InUse,
            other => other.into(),
        })?;
        match index.get(FORMAT_KEY)? {
            Some(found) if found == FORMAT => {}
            Some(found) => {
                return Err(StoreError::UnknownFormat(String::from_utf8_lossy(&found).into()));
            }
            None => drop(index.insert(FORMAT_KEY, FORMAT)?),
        }
        index.flush()?;
        let replays = Files::open(folder.join("replays"), "twr")?;
        let builds = Files::open(folder.join("builds"), "wasm")?;
        Ok(Self { index, turn: Mutex::new(()), changes: watch::Sender::new(()), replays, builds })
    }

    /// A view that waits for no writer, and so may see a write land between two reads.
    pub(crate) fn read(&self) -> Transaction<'_> {
        Transaction::new(&self.index)
    }

    /// Runs `work` alone, then writes all of its changes to disk, or none if it fails.
    pub(crate) fn write<T, E: From<StoreError>>(
        &self,
        work: impl FnOnce(&mut Transaction<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        // A panic in `work` leaves nothing half done, so a poisoned lock is still good.
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        let mut transaction = Transaction::new(&self.index);
        let value = work(&mut transaction)?;
        if transaction.commit()? {
            self.changes.send_replace(());
        }
        Ok(value)
    }

    /// Tells of every commit from now on.
    pub(crate) fn changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }
}
