use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use tempfile::NamedTempFile;
use tickwarden_proto::sha256;

/// Sealed replays. Each is named by its SHA-256, so no user's text is ever part of a path, and no
/// file is ever replaced by another.
pub(crate) struct Replays {
    folder: PathBuf,
}

impl Replays {
    pub(super) fn open(folder: PathBuf) -> io::Result<Self> {
        fs::create_dir_all(&folder)?;
        Ok(Self { folder })
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// Writes a replay whole or not at all, safe against power loss, and returns its name.
    pub(crate) fn seal(&self, replay: &[u8]) -> io::Result<String> {
        let name = format!("{}.twr", hex::encode(sha256(replay)));
        let mut file = NamedTempFile::new_in(&self.folder)?;
        file.write_all(replay)?;
        file.as_file().sync_all()?;
        file.persist(self.path(&name))?;
        if cfg!(unix) {
            File::open(&self.folder)?.sync_all()?;
        }
        Ok(name)
    }
}
