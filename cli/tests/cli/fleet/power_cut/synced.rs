//! A record of what has been synced under one folder, which is all that a disk promises to keep.
//! The test and its preloaded library share this file.
//!
//! | in the record's folder | |
//! |---|---|
//! | `INODE.synced` | a file's bytes when it was last synced |
//! | `INODE.latest` | a hard link to the file, which also keeps its inode from being reused |
//! | `PATH.names` | a folder's entries when it was last synced: lines of `NAME/INODE`, or `NAME/` for a folder |

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// Each name in a folder, with its file's inode, or `None` for a folder.
pub(crate) type Names = BTreeMap<String, Option<u64>>;

pub(crate) struct Synced {
    /// The folder that stands for the disk.
    pub(crate) root: PathBuf,
}

impl Synced {
    pub(crate) fn record(&self) -> PathBuf {
        self.root.with_extension("record")
    }

    pub(crate) fn file(&self, inode: u64, kind: &str) -> PathBuf {
        self.record().join(format!("{inode}.{kind}"))
    }

    pub(crate) fn names_file(&self, folder: &Path) -> PathBuf {
        let path = folder.strip_prefix(&self.root).unwrap().to_str().unwrap();
        self.record().join(format!("root+{}.names", path.replace('/', "+")))
    }

    /// Returns the file's inode, unless the file has just been removed.
    fn keep(&self, file: &Path) -> Option<u64> {
        let link = self.record().join("link");
        let _ = fs::remove_file(&link);
        fs::hard_link(file, &link).ok()?;
        let inode = link.metadata().unwrap().ino();
        fs::rename(link, self.file(inode, "latest")).unwrap();
        Some(inode)
    }

    /// A folder's entries as they are now.
    pub(crate) fn names_now(&self, folder: &Path) -> Names {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let describe = |entry: fs::DirEntry| {
            let path = entry.path();
            let inode = if path.is_dir() { None } else { Some(self.keep(&path)?) };
            Some((entry.file_name().into_string().unwrap(), inode))
        };
        entries.filter_map(describe).collect()
    }

    /// Notes a sync of a file or a folder. The process may be killed at any point in here.
    pub(crate) fn note(&self, path: &Path) {
        let unfinished = self.record().join("unfinished");
        let name = if path.is_dir() {
            let line = |(name, inode): (String, Option<u64>)| {
                format!("{name}/{}\n", inode.map_or(String::new(), |inode| inode.to_string()))
            };
            let lines: String = self.names_now(path).into_iter().map(line).collect();
            fs::write(&unfinished, lines).unwrap();
            self.names_file(path)
        } else {
            let Some(inode) = self.keep(path) else { return };
            fs::copy(self.file(inode, "latest"), &unfinished).unwrap();
            self.file(inode, "synced")
        };
        fs::rename(unfinished, name).unwrap();
    }
}
