//! Sealed replays and builds. Each is named by its SHA-256, so no user's text is ever part of a
//! path, and no file is ever replaced by another.

mod bucket;
mod folder;

use std::io;
use std::sync::Arc;

use bytes::Bytes;
use futures_util::stream::BoxStream;
use tickwarden_proto::sha256;

use super::{Result, StoreError};
use crate::record::UnixMs;
pub(super) use bucket::Bucket;
pub(super) use folder::Folder;

const KINDS: [(&str, &str); 2] = [("replays", "twr"), ("builds", "build")];

/// A file on its way out, which is never all in memory.
pub(crate) struct Download {
    pub(crate) len: u64,
    pub(crate) body: BoxStream<'static, io::Result<Bytes>>,
}

impl From<Vec<u8>> for Download {
    fn from(bytes: Vec<u8>) -> Self {
        Self {
            len: bytes.len() as u64,
            body: Box::pin(futures_util::stream::iter([Ok(bytes.into())])),
        }
    }
}

/// Files by folder and name.
pub(super) trait Shelf: Send + Sync {
    /// Writes a file whole or not at all, safe against power loss.
    fn put(&self, folder: &str, name: &str, bytes: &[u8]) -> Result<()>;
    fn get(&self, folder: &str, name: &str) -> Result<Option<Vec<u8>>>;
    fn download(&self, folder: &str, name: &str) -> Result<Option<Download>>;
    /// It is no error if there is none.
    fn remove(&self, folder: &str, name: &str) -> Result<()>;
    /// Every file's name, and when it was written.
    fn list(&self, folder: &str) -> Result<Vec<(String, UnixMs)>>;
}

/// The replays, or the builds. A `name` is a SHA-256 in hex.
pub(crate) struct Files {
    shelf: Arc<dyn Shelf>,
    folder: &'static str,
    extension: &'static str,
}

impl Files {
    pub(super) fn on(shelf: &Arc<dyn Shelf>) -> [Self; 2] {
        KINDS.map(|(folder, extension)| Self { shelf: Arc::clone(shelf), folder, extension })
    }

    pub(crate) fn name_of(bytes: &[u8]) -> String {
        hex::encode(sha256(bytes))
    }

    fn file_name(&self, name: &str) -> String {
        format!("{name}.{}", self.extension)
    }

    pub(crate) fn add(&self, bytes: &[u8]) -> Result<()> {
        self.shelf.put(self.folder, &self.file_name(&Self::name_of(bytes)), bytes)
    }

    /// A file that was changed where it lies is an error.
    pub(crate) fn read(&self, name: &str) -> Result<Vec<u8>> {
        match self.shelf.get(self.folder, &self.file_name(name))? {
            Some(bytes) if Self::name_of(&bytes) == name => Ok(bytes),
            found => {
                Err(self.damaged(name, if found.is_some() { "was changed" } else { "is missing" }))
            }
        }
    }

    pub(crate) fn download(&self, name: &str) -> Result<Option<Download>> {
        self.shelf.download(self.folder, &self.file_name(name))
    }

    /// The same for one that a record points to.
    pub(crate) fn require(&self, name: &str) -> Result<Download> {
        self.download(name)?.ok_or_else(|| self.damaged(name, "is missing"))
    }

    pub(crate) fn remove(&self, name: &str) -> Result<()> {
        self.shelf.remove(self.folder, &self.file_name(name))
    }

    /// Every name, with when it was written, oldest first.
    pub(crate) fn list(&self) -> Result<Vec<(UnixMs, String)>> {
        let ours = |(file, at): (String, UnixMs)| {
            Some((at, file.strip_suffix(&self.file_name(""))?.into()))
        };
        let mut files: Vec<_> =
            self.shelf.list(self.folder)?.into_iter().filter_map(ours).collect();
        files.sort_unstable();
        Ok(files)
    }

    fn damaged(&self, name: &str, how: &str) -> StoreError {
        StoreError::Damaged(format!("{}/{} {how}", self.folder, self.file_name(name)))
    }
}
