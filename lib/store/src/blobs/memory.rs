//! Files in memory.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{BlobStore, Download};
use crate::{Result, StoreError, UnixMs};

/// By folder and name.
type Contents = BTreeMap<(String, String), Vec<u8>>;

#[derive(Default)]
pub(crate) struct MemoryFiles {
    contents: Mutex<Contents>,
    pub(crate) is_down: AtomicBool,
}

impl MemoryFiles {
    fn files(&self) -> Result<MutexGuard<'_, Contents>> {
        if self.is_down.load(Ordering::Relaxed) {
            return Err(StoreError::Unavailable("the replay store is down".into()));
        }
        Ok(self.contents.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn get(&self, folder: &str, name: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.files()?.get(&(folder.into(), name.into())).cloned())
    }
}

impl BlobStore for MemoryFiles {
    fn put(&self, folder: &str, name: &str, bytes: &[u8]) -> Result<()> {
        self.files()?.insert((folder.into(), name.into()), bytes.into());
        Ok(())
    }

    fn read(&self, folder: &str, name: &str, sink: &mut dyn FnMut(&[u8])) -> Result<bool> {
        Ok(self.get(folder, name)?.inspect(|bytes| sink(bytes)).is_some())
    }

    fn download(&self, folder: &str, name: &str) -> Result<Option<Download>> {
        Ok(self.get(folder, name)?.map(Into::into))
    }

    fn remove(&self, folder: &str, name: &str) -> Result<()> {
        self.files()?.remove(&(folder.into(), name.into()));
        Ok(())
    }

    /// Memory has no clock, so every file is from 1970.
    fn list(&self, folder: &str) -> Result<Vec<(String, UnixMs)>> {
        let files = self.files()?;
        Ok(files.keys().filter(|it| it.0 == folder).map(|it| (it.1.clone(), UnixMs(0))).collect())
    }
}
