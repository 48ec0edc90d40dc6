//! The spool as a folder with one file per batch. The next process to open it delivers them.

use std::collections::VecDeque;
use std::fs::{self, File, TryLockError};
use std::io::ErrorKind::{InvalidData, NotFound};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use tickwarden_folders as folders;
use tickwarden_proto::limits::MAX_CLUSTER_BODY_BYTES;
use tickwarden_proto::{Message, wire};

use super::{Spool, SpoolStatus};

/// The folder's format, which stands in its lock file.
const FORMAT: &str = "1";
/// The file with the ids of the last processes that had the folder, one on a line.
const SERVERS: &str = "servers";
/// More than can crash in a row before one of them has reached a center.
const KEPT_SERVERS: usize = 8;
const EXTENSION: &str = "batch";
/// A file takes at least this much of a disk.
const BLOCK_BYTES: u64 = 4096;

pub(crate) struct DiskSpool {
    folder: PathBuf,
    /// Each file's number and cost, oldest first.
    files: VecDeque<(u64, u64)>,
    bytes: u64,
    most_bytes: u64,
    next_number: u64,
    lost: u64,
    _lock: File,
}

impl DiskSpool {
    pub(crate) fn open(folder: &Path, most_bytes: u64) -> io::Result<Self> {
        folders::create_private(folder)?;
        let _lock = lock(&folder.join("format"))?;
        folders::sync(folder)?;
        let (mut files, mut next_number) = (Vec::new(), 0);
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            let number = path.file_stem().and_then(|stem| stem.to_str()?.parse::<u64>().ok());
            next_number = next_number.max(number.map_or(0, |number| number.saturating_add(1)));
            if let Some(number) = number.filter(|_| path.extension() == Some(EXTENSION.as_ref())) {
                files.push((number, cost(fs::metadata(&path)?.len())));
            }
        }
        files.sort_unstable();
        Ok(Self {
            folder: folder.into(),
            bytes: files.iter().map(|(_, bytes)| bytes).sum(),
            next_number,
            files: files.into(),
            most_bytes,
            lost: 0,
            _lock,
        })
    }

    /// Notes that the folder is now this server's, and returns the ids of the earlier ones. They held its
    /// lock as long as they ran, so they have ended. Without them a failover only takes a little longer.
    pub(crate) fn take_over(&self, server_id: &str) -> Vec<String> {
        let path = self.folder.join(SERVERS);
        let text = fs::read_to_string(&path).unwrap_or_default();
        let ids = text.lines().filter(|id| tickwarden_api::validate_id("", id).is_ok());
        let earlier: Vec<_> = ids.take(KEPT_SERVERS).map(str::to_owned).collect();
        if let Err(error) = fs::write(&path, format!("{server_id}\n{}\n", earlier.join("\n"))) {
            tracing::warn!(%error, file = %path.display(), "the server's id cannot be written");
        }
        earlier
    }

    fn path(&self, number: u64) -> PathBuf {
        self.folder.join(format!("{number:020}.{EXTENSION}"))
    }

    fn forget_front(&mut self) -> Option<PathBuf> {
        let (number, cost) = self.files.pop_front()?;
        self.bytes -= cost;
        Some(self.path(number))
    }
}

impl Spool for DiskSpool {
    /// A file is there whole, or not at all.
    fn push(&mut self, batch: &wire::Batch) -> io::Result<()> {
        let bytes = batch.encode_to_vec();
        let cost = cost(bytes.len() as u64);
        if self.bytes + cost > self.most_bytes {
            return Err(io::Error::other(format!("it has reached {} bytes", self.most_bytes)));
        }
        // After a failure the next attempt takes the same number, and so replaces this file.
        folders::replace(&self.path(self.next_number), &bytes)?;
        self.files.push_back((self.next_number, cost));
        (self.next_number, self.bytes) = (self.next_number + 1, self.bytes + cost);
        Ok(())
    }

    fn front(&mut self) -> io::Result<Option<wire::Batch>> {
        while let Some(&(number, _)) = self.files.front() {
            match read(&self.path(number)) {
                Err(error) if matches!(error.kind(), InvalidData | NotFound) => {
                    self.set_aside(&error.to_string())
                }
                read => return read.map(Some),
            }
        }
        Ok(None)
    }

    /// Keeps the oldest batch for the operator, and never sends it.
    fn set_aside(&mut self, why: &str) {
        let Some(path) = self.forget_front() else { return };
        self.lost += 1;
        let kept = path.with_extension("damaged");
        let _ = fs::rename(path, &kept);
        tracing::error!(%why, file = %kept.display(), "a spooled batch is unusable; its rooms or their clients send its frames again");
    }

    /// A file that cannot be removed is sent again by the next process, which is harmless.
    fn pop(&mut self) {
        let _ = self.forget_front().map(fs::remove_file);
    }

    fn status(&self) -> SpoolStatus {
        SpoolStatus { batches: self.files.len(), bytes: self.bytes, lost: self.lost }
    }
}

fn cost(bytes: u64) -> u64 {
    bytes.max(1).next_multiple_of(BLOCK_BYTES)
}

fn lock(path: &Path) -> io::Result<File> {
    let mut file =
        File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    file.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => io::Error::other("another battle server is using it"),
        TryLockError::Error(error) => error,
    })?;
    let mut found = String::new();
    (&file).take(16).read_to_string(&mut found)?;
    // A power cut during the first start can leave zeros in place of the number.
    match found.trim_matches('\0').trim() {
        "" => {
            file.rewind().and_then(|()| file.write_all(format!("{FORMAT}\n").as_bytes()))?;
            file.sync_all()?;
        }
        FORMAT => {}
        other => {
            let message =
                format!("it has format {other}, and this release reads format {FORMAT}; upgrade");
            return Err(io::Error::other(message));
        }
    }
    Ok(file)
}

fn read(path: &Path) -> io::Result<wire::Batch> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_CLUSTER_BODY_BYTES as u64).read_to_end(&mut bytes)?;
    wire::Batch::decode(&bytes[..]).map_err(|error| io::Error::new(InvalidData, error))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn batch(open_rooms: u32) -> wire::Batch {
        wire::Batch { open_rooms, ..Default::default() }
    }

    fn drain(spool: &mut DiskSpool) -> Vec<u32> {
        std::iter::from_fn(|| spool.front().unwrap().inspect(|_| spool.pop()))
            .map(|b| b.open_rooms)
            .collect()
    }

    #[test]
    fn batches_outlast_the_process_in_order_and_a_damaged_one_is_set_aside() {
        let folder = tempfile::tempdir().unwrap();
        let mut spool = DiskSpool::open(folder.path(), u64::MAX).unwrap();
        (1..=12).for_each(|number| spool.push(&batch(number)).unwrap());
        spool.pop();
        let damaged = spool.path(2);
        fs::write(&damaged, [0xff; 9]).unwrap();
        drop(spool);

        let mut spool = DiskSpool::open(folder.path(), u64::MAX).unwrap();
        spool.push(&batch(13)).unwrap();
        assert_eq!(drain(&mut spool), [2, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13]);
        assert_eq!(spool.status(), SpoolStatus { batches: 0, bytes: 0, lost: 1 });
        assert!(damaged.with_extension("damaged").exists());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }

    #[test]
    fn a_batch_that_cannot_be_read_just_now_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let mut spool = DiskSpool::open(folder.path(), u64::MAX).unwrap();
        spool.push(&batch(1)).unwrap();
        let (path, elsewhere) = (spool.path(0), folder.path().join("elsewhere"));
        fs::rename(&path, &elsewhere).and_then(|()| fs::create_dir(&path)).unwrap();
        assert!(spool.front().is_err());
        fs::remove_dir(&path).and_then(|()| fs::rename(&elsewhere, &path)).unwrap();
        assert_eq!(drain(&mut spool), [1]);
    }

    #[test]
    fn each_server_learns_of_the_last_few_that_had_the_folder() {
        let folder = tempfile::tempdir().unwrap();
        let start = |id: u32| DiskSpool::open(folder.path(), 0).unwrap().take_over(&id.to_string());
        assert_eq!([start(0), start(1), start(2)], [&[][..], &["0"], &["1", "0"]]);
        assert_eq!((3..20).map(|number| start(number).len()).max(), Some(KEPT_SERVERS));
    }

    #[test]
    fn a_full_spool_refuses_until_there_is_room_again() {
        let folder = tempfile::tempdir().unwrap();
        let mut spool = DiskSpool::open(folder.path(), 2 * BLOCK_BYTES).unwrap();
        assert_eq!([1, 2, 3].map(|number| spool.push(&batch(number)).is_ok()), [true, true, false]);
        spool.pop();
        spool.push(&batch(3)).unwrap();
        assert_eq!(drain(&mut spool), [2, 3]);
    }

    #[test]
    fn a_folder_in_use_or_from_a_newer_release_is_refused_and_left_as_it_is() {
        let folder = tempfile::tempdir().unwrap();
        let error = || DiskSpool::open(folder.path(), 0).err().unwrap().to_string();
        let first = DiskSpool::open(folder.path(), 0).unwrap();
        assert!(error().contains("another battle server"));
        drop(first);
        fs::write(folder.path().join("format"), "2\n").unwrap();
        assert!(error().contains("format 2"));
        assert_eq!(fs::read_to_string(folder.path().join("format")).unwrap(), "2\n");
    }
}
