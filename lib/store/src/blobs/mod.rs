//! Sealed replays, builds and assets. Each is named by its SHA-256, so no user's text is ever part of a
//! path, and no file is ever replaced by another.

mod bucket;
mod bucket_http;
mod folder;
mod memory;
mod pointers;

use std::io;
use std::sync::Arc;

use bytes::Bytes;
use futures_util::TryStreamExt;
use futures_util::stream::{self, BoxStream};
use ring::digest::{Context, SHA256};
use tickwarden_proto::limits::MAX_REPLAY_BYTES;
use tickwarden_proto::sha256;

use crate::UnixMs;
use crate::{Result, StoreError};
pub(crate) use bucket::Bucket;
pub(crate) use folder::Folder;
pub(crate) use memory::MemoryFiles;
pub use pointers::Pointers;

const KINDS: [(&str, &str); 3] = [("replays", "twr"), ("builds", "build"), ("assets", "asset")];
/// A download up to this size is read once. A larger one is read to check it, and again to send it.
const SMALL_FILE_BYTES: usize = 256 * 1024;

/// A file on its way out, which is all in memory only if it is small.
pub struct Download {
    /// In bytes.
    pub len: u64,
    /// Its pieces. They end in an error if the file is changed meanwhile.
    pub body: BoxStream<'static, io::Result<Bytes>>,
}

impl From<Vec<u8>> for Download {
    fn from(bytes: Vec<u8>) -> Self {
        Self { len: bytes.len() as u64, body: Box::pin(stream::iter([Ok(bytes.into())])) }
    }
}

impl Download {
    /// Fails in place of its last bytes if the whole does not have the SHA-256 `name`. So a file that
    /// is replaced while it is sent never arrives whole.
    fn checked(self, name: &str) -> Self {
        let start = (self.body, self.len, Context::new(&SHA256), name.to_owned());
        let body = stream::try_unfold(start, async |(mut body, left, mut hash, name)| {
            if left == 0 {
                return Ok(None);
            }
            let changed = || io::Error::other("the file was changed while it was being sent");
            let bytes = body.try_next().await?.ok_or_else(changed)?;
            let left = left.checked_sub(bytes.len() as u64).ok_or_else(changed)?;
            hash.update(&bytes);
            if left == 0 && hex::encode(hash.clone().finish()) != name {
                return Err(changed());
            }
            Ok(Some((bytes, (body, left, hash, name))))
        });
        Self { len: self.len, body: Box::pin(body) }
    }
}

/// Files by folder and name.
pub(crate) trait BlobStore: Send + Sync {
    /// Writes a file whole or not at all, safe against power loss.
    fn put(&self, folder: &str, name: &str, bytes: &[u8]) -> Result<()>;
    /// Gives a file to `sink` piece by piece. Returns false if there is none.
    fn read(&self, folder: &str, name: &str, sink: &mut dyn FnMut(&[u8])) -> Result<bool>;
    fn download(&self, folder: &str, name: &str) -> Result<Option<Download>>;
    /// It is no error if there is none.
    fn remove(&self, folder: &str, name: &str) -> Result<()>;
    /// Every file's name, and when it was written.
    fn list(&self, folder: &str) -> Result<Vec<(String, UnixMs)>>;
}

/// The replays, the builds or the assets. A `name` is a SHA-256 in hex.
pub struct Files {
    blobs: Arc<dyn BlobStore>,
    folder: &'static str,
    extension: &'static str,
}

impl Files {
    pub(crate) fn on(blobs: &Arc<dyn BlobStore>) -> [Self; 3] {
        KINDS.map(|(folder, extension)| Self { blobs: Arc::clone(blobs), folder, extension })
    }

    /// The name that these bytes are stored under.
    pub fn name_of(bytes: &[u8]) -> String {
        hex::encode(sha256(bytes))
    }

    fn file_name(&self, name: &str) -> String {
        format!("{name}.{}", self.extension)
    }

    /// Once this returns, the file outlasts a power cut.
    pub fn add(&self, bytes: &[u8]) -> Result<()> {
        self.put_as(&Self::name_of(bytes), bytes)
    }

    /// Reads a file, and fails if it does not have its SHA-256. Returns its size and, if that is no
    /// more than `most`, its bytes.
    fn check(&self, name: &str, most: usize) -> Result<Option<(usize, Option<Vec<u8>>)>> {
        let (mut hash, mut len, mut kept) = (Context::new(&SHA256), 0, Some(Vec::new()));
        let is_there = self.blobs.read(self.folder, &self.file_name(name), &mut |bytes| {
            hash.update(bytes);
            len += bytes.len();
            kept.take_if(|_| len > most);
            kept.iter_mut().for_each(|kept| kept.extend_from_slice(bytes));
        })?;
        if is_there && hex::encode(hash.finish()) != name {
            return Err(self.changed(name));
        }
        Ok(is_there.then_some((len, kept)))
    }

    /// A file that is missing, or was changed where it lies, is an error.
    pub fn read(&self, name: &str) -> Result<Vec<u8>> {
        let found = self.check(name, MAX_REPLAY_BYTES)?;
        let (_, bytes) = found.ok_or_else(|| self.damaged(name, "is missing"))?;
        bytes.ok_or_else(|| self.damaged(name, "is larger than any replay or build"))
    }

    /// The same, with `None` in place of those errors.
    pub fn read_if_intact(&self, name: &str) -> Result<Option<Vec<u8>>> {
        match self.read(name) {
            Err(StoreError::Damaged(_)) => Ok(None),
            read => read.map(Some),
        }
    }

    /// A file that was changed is an error, before any of it is sent.
    pub fn download(&self, name: &str) -> Result<Option<Download>> {
        match self.check(name, SMALL_FILE_BYTES)? {
            None => Ok(None),
            Some((_, Some(bytes))) => Ok(Some(bytes.into())),
            Some((len, None)) => match self.blobs.download(self.folder, &self.file_name(name))? {
                Some(file) if file.len != len as u64 => Err(self.changed(name)),
                file => Ok(file.map(|file| file.checked(name))),
            },
        }
    }

    /// As [`Files::download`], for one that a record points to.
    pub fn require(&self, name: &str) -> Result<Download> {
        self.download(name)?.ok_or_else(|| self.damaged(name, "is missing"))
    }

    /// Writes a file whose name need not fit its bytes.
    pub(crate) fn put_as(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.blobs.put(self.folder, &self.file_name(name), bytes)
    }

    /// It is no error if there is none.
    pub fn remove(&self, name: &str) -> Result<()> {
        self.blobs.remove(self.folder, &self.file_name(name))
    }

    /// Every name, with when it was written, oldest first.
    pub fn list(&self) -> Result<Vec<(UnixMs, String)>> {
        let ours = |(file, at): (String, UnixMs)| {
            Some((at, file.strip_suffix(&self.file_name(""))?.into()))
        };
        let mut files: Vec<_> =
            self.blobs.list(self.folder)?.into_iter().filter_map(ours).collect();
        files.sort_unstable();
        Ok(files)
    }

    fn changed(&self, name: &str) -> StoreError {
        self.damaged(name, "was changed, and no longer has the SHA-256 in its name")
    }

    fn damaged(&self, name: &str, how: &str) -> StoreError {
        StoreError::Damaged(format!("{}/{} {how}", self.folder, self.file_name(name)))
    }
}
