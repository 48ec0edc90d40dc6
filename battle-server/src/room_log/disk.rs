//! Keeps the pages of each log in a temporary file, on a thread of its own.
//!
//! The files have no names, so they vanish with the process. They need not outlast it: the center
//! and the spool hold the copies that count.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use tickwarden_proto::limits::MAX_UNWRITTEN_LOG_BYTES;

use super::overflow::{LogId, Overflow, PendingPage};

/// How soon a write that failed is tried again, if nothing else happens.
const RETRY: Duration = Duration::from_secs(1);

enum Job {
    Write(Page),
    Read(LogId, Range<u32>, PendingPage),
    Remove(LogId),
}

struct Page {
    log: LogId,
    offset: u32,
    bytes: Vec<u8>,
}

pub(crate) struct DiskOverflow {
    jobs: Sender<Job>,
    unwritten_bytes: Arc<AtomicUsize>,
}

impl DiskOverflow {
    /// Its thread ends when this is dropped.
    pub(crate) fn start(folder: PathBuf) -> io::Result<Self> {
        let ((jobs, inbox), unwritten_bytes) = (mpsc::channel(), Arc::default());
        let (files, unwritten, is_failing) = Default::default();
        let disk = Disk {
            folder,
            files,
            unwritten,
            unwritten_bytes: Arc::clone(&unwritten_bytes),
            is_failing,
        };
        thread::Builder::new().name("log-overflow".into()).spawn(move || disk.run(&inbox))?;
        Ok(Self { jobs, unwritten_bytes })
    }
}

impl Overflow for DiskOverflow {
    fn has_room(&self) -> bool {
        self.unwritten_bytes.load(Ordering::Relaxed) < MAX_UNWRITTEN_LOG_BYTES
    }

    fn write(&self, log: LogId, offset: u32, bytes: Vec<u8>) {
        self.unwritten_bytes.fetch_add(bytes.len(), Ordering::Relaxed);
        let _ = self.jobs.send(Job::Write(Page { log, offset, bytes }));
    }

    fn read(&self, log: LogId, range: Range<u32>) -> PendingPage {
        let page = PendingPage::default();
        if self.jobs.send(Job::Read(log, range, page.clone())).is_err() {
            let _ = page.set(None);
        }
        page
    }

    fn remove(&self, log: LogId) {
        let _ = self.jobs.send(Job::Remove(log));
    }
}

struct Disk {
    folder: PathBuf,
    files: HashMap<LogId, File>,
    /// Pages that the disk has not taken, oldest first. They are read from here meanwhile.
    unwritten: VecDeque<Page>,
    /// The size of those, and of the pages that are still on their way to this thread.
    unwritten_bytes: Arc<AtomicUsize>,
    is_failing: bool,
}

impl Disk {
    fn run(mut self, inbox: &Receiver<Job>) {
        loop {
            match inbox.recv_timeout(RETRY) {
                Ok(Job::Write(page)) => self.unwritten.push_back(page),
                // A reader that has gone, as after a reconnect, no longer needs its page.
                Ok(Job::Read(_, _, page)) if Arc::strong_count(&page) == 1 => {}
                Ok(Job::Read(log, range, page)) => {
                    let read = self.read(log, range).inspect_err(|error| {
                        tracing::error!(%error, "a log cannot be read back, and its match is cut")
                    });
                    let _ = page.set(read.ok());
                }
                Ok(Job::Remove(log)) => self.remove(log),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            let written = self.write_all();
            if let (Err(error), false) = (&written, self.is_failing) {
                let folder = self.folder.display();
                tracing::error!(%error, %folder, "long logs cannot be written, and wait in memory");
            }
            self.is_failing = written.is_err();
        }
    }

    fn write_all(&mut self) -> io::Result<()> {
        while let Some(Page { log, offset, bytes }) = self.unwritten.front() {
            let file = match self.files.entry(*log) {
                Entry::Occupied(open) => open.into_mut(),
                Entry::Vacant(place) => place.insert(tempfile::tempfile_in(&self.folder)?),
            };
            file.seek(SeekFrom::Start((*offset).into()))?;
            file.write_all(bytes)?;
            self.unwritten_bytes.fetch_sub(bytes.len(), Ordering::Relaxed);
            self.unwritten.pop_front();
        }
        Ok(())
    }

    fn read(&self, log: LogId, range: Range<u32>) -> io::Result<Vec<u8>> {
        if let Some(page) =
            self.unwritten.iter().find(|it| (it.log, it.offset) == (log, range.start))
        {
            return Ok(page.bytes.clone());
        }
        let mut file = self.files.get(&log).ok_or(io::ErrorKind::NotFound)?;
        let mut bytes = vec![0; range.len()];
        file.seek(SeekFrom::Start(range.start.into()))?;
        file.read_exact(&mut bytes).map(|()| bytes)
    }

    fn remove(&mut self, log: LogId) {
        self.files.remove(&log);
        self.unwritten.retain(|page| {
            if page.log == log {
                self.unwritten_bytes.fetch_sub(page.bytes.len(), Ordering::Relaxed);
            }
            page.log != log
        });
    }
}
