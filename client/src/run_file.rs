//! Keeps an offline run's frames on disk, so that a client which is killed can go on.
//!
//! The file is the log just as it is uploaded. It stays after that, so a client that never heard the
//! center's answer uploads the same log again.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tickwarden_proto::RoomId;
use tickwarden_proto::limits::{DEADLINE_SECONDS, MAX_IMPORTED_LOG_BYTES};

use crate::Error;

const LOG: &str = "log";
/// An empty file of this kind beside the log says that the player has surrendered.
const SURRENDERED: &str = "surrendered";
/// No run can be uploaded this long after its file was last written.
const KEPT_FOR: Duration = Duration::from_secs(*DEADLINE_SECONDS.end() as u64 + 24 * 3600);

pub(crate) struct RunFile {
    path: PathBuf,
    /// It is locked, since two clients would mix their frames.
    file: File,
    /// How much of the log it has. Whatever follows is cut off with the first write.
    written: Option<usize>,
    is_marked: bool,
}

fn failed(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::RunFile(format!("{}: {error}", path.display()))
}

impl RunFile {
    /// Also gives what it holds, and whether the player has surrendered.
    pub(crate) fn open(folder: &Path, room: RoomId) -> Result<(Self, Vec<u8>, bool), Error> {
        fs::create_dir_all(folder).map_err(failed(folder))?;
        remove_old(folder);
        let path = folder.join(format!("{room:?}.{LOG}"));
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let (file, mut saved) = (file.map_err(failed(&path))?, Vec::new());
        // A file system that has no locks still keeps the run.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::RunFile(format!(
                "{}: another client is playing this run",
                path.display()
            )));
        }
        (&file)
            .take(MAX_IMPORTED_LOG_BYTES as u64)
            .read_to_end(&mut saved)
            .map_err(failed(&path))?;
        let is_marked = path.with_extension(SURRENDERED).exists();
        Ok((Self { path, file, written: None, is_marked }, saved, is_marked))
    }

    /// Adds what is new in `log`. The first call must give the part of the file that was whole.
    pub(crate) fn save(&mut self, log: &[u8], has_surrendered: bool) -> Result<(), Error> {
        let mut write = || {
            match self.written.replace(log.len()) {
                Some(written) => self.file.write_all(&log[written..])?,
                None => {
                    self.file.set_len(log.len() as u64)?;
                    self.file.seek(SeekFrom::End(0))?;
                }
            }
            if has_surrendered && !std::mem::replace(&mut self.is_marked, true) {
                File::create(self.path.with_extension(SURRENDERED))?;
            }
            Ok(())
        };
        write().map_err(failed(&self.path))
    }

    /// Work for another thread, after which the frames outlast a power cut.
    pub(crate) fn syncing(&self) -> impl FnOnce() + Send + use<> {
        let path = self.path.clone();
        move || _ = File::options().write(true).open(path).and_then(|file| file.sync_data())
    }
}

/// It leaves alone whatever else the folder holds.
fn remove_old(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let is_own =
            name.to_str().and_then(|name| name.split_once('.')).is_some_and(|(id, kind)| {
                id.len() == 32
                    && id.bytes().all(|it| it.is_ascii_hexdigit())
                    && [LOG, SURRENDERED].contains(&kind)
            });
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if is_own && age().is_some_and(|age| age > KEPT_FOR) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
