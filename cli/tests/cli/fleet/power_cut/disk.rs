//! A disk that loses what was not synced when its power is cut.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::synced::{Names, Synced};
use super::*;

const SECTOR_BYTES: usize = 512;

pub(super) struct Disk {
    synced: Synced,
    library: PathBuf,
}

/// Decides which unsynced writes have reached the disk.
pub(super) struct Luck {
    pub(super) seed: u64,
    /// The share of them that have, in 256ths.
    pub(super) share: u8,
}

impl Luck {
    fn survives(&mut self) -> bool {
        self.seed = self.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        ((self.seed >> 56) as u8) < self.share
    }
}

impl Disk {
    /// The folder `disk` of the fleet. Whatever is in it already counts as synced.
    pub(super) fn of(fleet: &Fleet) -> Self {
        let folder = fleet.folder.path().canonicalize().unwrap();
        let (library, synced) = (fleet.preload("power_cut"), Synced { root: folder.join("disk") });
        fs::create_dir_all(&synced.root).unwrap();
        let this = Self { synced, library };
        this.sync_all();
        this
    }

    pub(super) fn path(&self) -> &Path {
        &self.synced.root
    }

    pub(super) fn sync_all(&self) {
        let _ = fs::remove_dir_all(self.synced.record());
        fs::create_dir(self.synced.record()).unwrap();
        let all = walkdir::WalkDir::new(self.path());
        all.into_iter().for_each(|entry| self.synced.note(entry.unwrap().path()));
    }

    /// Starts a server on this disk. It dies at its sync of this number, counted from 1.
    pub(super) fn start(&self, mut server: Command, last_sync: Option<u64>) -> Process {
        server.env("LD_PRELOAD", &self.library).env("POWER_CUT_ROOT", self.path());
        server.envs(last_sync.map(|number| ("POWER_CUT_AT", number.to_string())));
        Process::spawn(server.stderr(File::create(self.path().with_extension("log")).unwrap()))
    }

    /// Leaves only what was synced, and a part of the rest. Its server must be dead.
    pub(super) fn cut_power(&self, mut luck: Luck) {
        let image = self.path().with_extension("image");
        self.copy_folder(self.path(), &image, &mut luck);
        fs::remove_dir_all(self.path()).and_then(|()| fs::rename(image, self.path())).unwrap();
        self.sync_all();
    }

    /// Each name that was added, removed or replaced since the last sync has its own luck,
    /// except that a rename never loses both names, as on any journaling file system.
    fn copy_folder(&self, folder: &Path, to: &Path, luck: &mut Luck) {
        fs::create_dir(to).unwrap();
        let lines = fs::read_to_string(self.synced.names_file(folder)).unwrap_or_default();
        let lines = lines.lines().map(|line| line.split_once('/').unwrap());
        let synced: Names = lines.map(|(name, inode)| (name.into(), inode.parse().ok())).collect();
        let latest = self.synced.names_now(folder);
        let names: BTreeSet<_> = synced.keys().chain(latest.keys()).collect();
        let lucky: Vec<_> = names.iter().copied().filter(|_| luck.survives()).collect();
        let displaced: Vec<u64> = lucky.iter().filter_map(|&name| *synced.get(name)?).collect();
        for name in names {
            let inode = latest.get(name).copied().flatten();
            let survives = lucky.contains(&name) || inode.is_some_and(|it| displaced.contains(&it));
            match if survives { latest.get(name) } else { synced.get(name) } {
                Some(&Some(inode)) => fs::write(to.join(name), self.bytes(inode, luck)).unwrap(),
                Some(None) => self.copy_folder(&folder.join(name), &to.join(name), luck),
                None => {}
            }
        }
    }

    /// So has a file's length, and each of its sectors.
    fn bytes(&self, inode: u64, luck: &mut Luck) -> Vec<u8> {
        let mut bytes = fs::read(self.synced.file(inode, "synced")).unwrap_or_default();
        let latest = fs::read(self.synced.file(inode, "latest")).unwrap();
        if luck.survives() {
            bytes.resize(latest.len(), 0);
        }
        for (old, new) in bytes.chunks_mut(SECTOR_BYTES).zip(latest.chunks(SECTOR_BYTES)) {
            if luck.survives() {
                let len = old.len().min(new.len());
                old[..len].copy_from_slice(&new[..len]);
            }
        }
        bytes
    }
}
