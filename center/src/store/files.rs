use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use tempfile::NamedTempFile;
use tickwarden_proto::sha256;

/// Sealed replays, or builds. Each is named by its SHA-256, so no user's text is ever part of a
/// path, and no file is ever replaced by another.
pub(crate) struct Files {
    pub(crate) folder: PathBuf,
    extension: &'static str,
}

impl Files {
    pub(super) fn open(folder: PathBuf, extension: &'static str) -> io::Result<Self> {
        fs::create_dir_all(&folder)?;
        Ok(Self { folder, extension })
    }

    /// `name` is a SHA-256 in hex.
    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}.{}", self.extension))
    }

    /// Writes a file whole or not at all, safe against power loss, and returns its name.
    pub(crate) fn add(&self, bytes: &[u8]) -> io::Result<String> {
        let name = hex::encode(sha256(bytes));
        let mut file = NamedTempFile::new_in(&self.folder)?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(self.path(&name))?;
        if cfg!(unix) {
            File::open(&self.folder)?.sync_all()?;
        }
        Ok(name)
    }
}
