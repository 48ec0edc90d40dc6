//! A program's files, which are its identity.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use tempfile::TempDir;
use tickwarden_proto::limits::{MAX_PROGRAM_BYTES, MAX_PROGRAM_FILES};
use tickwarden_proto::{Inventory, sha256_of_stream};
use walkdir::{DirEntry, WalkDir};

use super::manifest::{MANIFEST, Manifest};

const ADVICE: &str = "keep only what the game needs in its folder";

/// A program's folder, as it was when it was read.
#[derive(Clone, Debug)]
pub struct Folder(Arc<(PathBuf, Fingerprint, Inventory)>);

/// Each file's name with what shows a change to it, so that no file need be read.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Fingerprint(BTreeMap<String, FileFingerprint>);

/// The last part is for tools that set a file's time back, or give all files the same.
type FileFingerprint = (u64, Option<SystemTime>, [i64; 3]);

fn file_fingerprint(file: &Metadata) -> FileFingerprint {
    #[cfg(unix)]
    let inode = {
        use std::os::unix::fs::MetadataExt;
        [file.ino().cast_signed(), file.ctime(), file.ctime_nsec()]
    };
    #[cfg(not(unix))]
    let inode = [0; 3];
    (file.len(), file.modified().ok(), inode)
}

impl Fingerprint {
    /// Names that begin with a dot are left out: editors and file managers make those unasked.
    pub(crate) fn of(folder: &Path) -> Result<Self, String> {
        let is_hidden = |entry: &DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
        let walk = WalkDir::new(folder).min_depth(1).follow_links(true);
        let (mut files, mut bytes) = (BTreeMap::new(), 0u64);
        for (count, entry) in walk.into_iter().filter_entry(|it| !is_hidden(it)).enumerate() {
            let facts = entry.and_then(|entry| Ok((entry.metadata()?, entry.into_path())));
            let (facts, path) = facts.map_err(|error| error.to_string())?;
            if count >= MAX_PROGRAM_FILES {
                return Err(format!("it has over {MAX_PROGRAM_FILES} files; {ADVICE}"));
            }
            if facts.is_file() {
                bytes = bytes.saturating_add(facts.len());
                files.insert(name_of(folder, &path)?, file_fingerprint(&facts));
            }
        }
        match bytes {
            ..=MAX_PROGRAM_BYTES => Ok(Self(files)),
            _ => Err(format!("it has over {MAX_PROGRAM_BYTES} bytes; {ADVICE}")),
        }
    }
}

fn name_of(folder: &Path, file: &Path) -> Result<String, String> {
    let parts = file.strip_prefix(folder).unwrap_or(file).iter().map(|part| part.to_str());
    let name = parts.collect::<Option<Vec<_>>>().map(|parts| parts.join("/"));
    name.filter(|name| !name.contains(char::is_control))
        .ok_or_else(|| format!("the name {file:?} is not one line of UTF-8; rename the file"))
}

impl Folder {
    pub(crate) fn read(path: &Path) -> Result<Self, String> {
        // Through no link, so that pointing one elsewhere changes no program that is known.
        let path = path.canonicalize().map_err(|error| format!("cannot read it: {error}"))?;
        Manifest::read(&path)?;
        let fingerprint = Fingerprint::of(&path)?;
        let sum = |name: &String| {
            let sum =
                File::open(path.join(name)).map(io::BufReader::new).and_then(sha256_of_stream);
            Ok((name.clone(), sum.map_err(|error| format!("cannot read {name}: {error}"))?))
        };
        let inventory = Inventory(fingerprint.0.keys().map(sum).collect::<Result<_, String>>()?);
        Ok(Self(Arc::new((path, fingerprint, inventory))))
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.0.0
    }

    /// What it held.
    pub fn inventory(&self) -> &Inventory {
        &self.0.2
    }

    /// Whether it holds the same still.
    pub fn is_intact(&self) -> bool {
        self.change().is_none()
    }

    /// The first way in which it does not.
    pub(crate) fn change(&self) -> Option<String> {
        let (Fingerprint(then), Fingerprint(now)) = match Fingerprint::of(self.path()) {
            Ok(now) => (&self.0.1, now),
            Err(error) => return Some(error),
        };
        let name = then.keys().chain(now.keys()).find(|&name| then.get(name) != now.get(name))?;
        Some(match (then.get(name), now.get(name)) {
            (None, _) => format!("{name} is new"),
            (_, None) => format!("{name} is gone"),
            _ => format!("{name} was altered"),
        })
    }

    /// A temporary folder with links to the files in this one. A program runs there, so that a log
    /// or a crash report which it drops does not change its identity.
    #[cfg(unix)]
    pub(crate) fn mirror(&self) -> io::Result<Option<TempDir>> {
        let mirror = tempfile::Builder::new().prefix("tickwarden-program-").tempdir()?;
        for name in self.inventory().0.keys() {
            let link = mirror.path().join(name);
            fs::create_dir_all(link.parent().unwrap_or(&link))?;
            std::os::unix::fs::symlink(self.path().join(name), link)?;
        }
        Ok(Some(mirror))
    }

    #[cfg(not(unix))]
    pub(crate) fn mirror(&self) -> io::Result<Option<TempDir>> {
        Ok(None)
    }

    /// Whether reading `path`, which may be a link or the manifest, would give this again.
    pub fn is_at(&self, path: &Path) -> bool {
        let is_ours = |found: PathBuf| found == self.path() || found == self.path().join(MANIFEST);
        path.canonicalize().is_ok_and(is_ours) && self.is_intact()
    }

    /// Copies its files into another folder.
    ///
    /// # Errors
    /// One cannot be read or written.
    pub fn copy_to(&self, folder: &Path) -> io::Result<()> {
        self.inventory().0.keys().try_for_each(|name| {
            let copy = folder.join(name);
            fs::create_dir_all(copy.parent().unwrap_or(folder))?;
            fs::copy(self.path().join(name), copy).map(drop)
        })
    }
}
