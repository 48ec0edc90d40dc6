//! Keeps assets on disk, so that a map is downloaded once.

use std::cmp::Reverse;
use std::env;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::PathBuf;
use std::time::SystemTime;

use tickwarden_proto::limits::{ASSET_CACHE_BYTES, MAX_ASSET_BYTES};
use tickwarden_proto::{AssetId, random_bytes};

use crate::{ClientError, HttpClient};

/// Names the folder, in place of the one in the home folder.
const VARIABLE: &str = "TICKWARDEN_ASSET_CACHE";
const NAME_BYTES: usize = 64;

/// A folder of assets, each named by its SHA-256. Any number of processes may share one.
#[derive(Clone, Debug)]
pub struct AssetCache {
    folder: PathBuf,
    most_bytes: u64,
}

impl AssetCache {
    /// The one in this folder, which is made when it is first needed.
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, most_bytes: ASSET_CACHE_BYTES }
    }

    /// The user's own folder, unless there is no home folder, as on a phone.
    pub fn default_folder() -> Option<PathBuf> {
        let given = env::var_os(VARIABLE).filter(|path| !path.is_empty()).map(PathBuf::from);
        given.or_else(|| Some(env::home_dir()?.join(".tickwarden").join("assets")))
    }

    /// The asset, if it is here and has the right bytes.
    pub fn get(&self, id: AssetId) -> Option<Vec<u8>> {
        let (file, mut bytes) = (File::open(self.folder.join(id.to_string())).ok()?, Vec::new());
        (&file).take(MAX_ASSET_BYTES as u64 + 1).read_to_end(&mut bytes).ok()?;
        // A folder that cannot be written still serves what it has.
        let _ = file.set_modified(SystemTime::now());
        (AssetId::of(&bytes) == id).then_some(bytes)
    }

    /// Adds an asset, and removes those that were used least lately if the folder is then too full.
    ///
    /// # Errors
    /// The folder cannot be written.
    pub fn put(&self, id: AssetId, bytes: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let draft = self.folder.join(format!("{id}.{}", hex::encode(random_bytes::<4>())));
        fs::write(&draft, bytes)
            .and_then(|()| fs::rename(&draft, self.folder.join(id.to_string())))
            .inspect_err(|_| _ = fs::remove_file(&draft))?;
        self.trim()
    }

    /// The asset from `cache`, or else from `center` and then into `cache`.
    ///
    /// # Errors
    /// As for [`HttpClient::download_asset`].
    pub fn fetch(
        cache: Option<&Self>,
        center: &HttpClient,
        id: AssetId,
    ) -> Result<Vec<u8>, ClientError> {
        if let Some(bytes) = cache.and_then(|cache| cache.get(id)) {
            return Ok(bytes);
        }
        let bytes = center.download_asset(id)?;
        // A full disk costs only another download.
        let _ = cache.map(|cache| cache.put(id, &bytes));
        Ok(bytes)
    }

    /// It touches no file whose name does not begin with a SHA-256.
    fn trim(&self) -> io::Result<()> {
        let describe = |entry: fs::DirEntry| {
            entry.file_name().to_str()?.get(..NAME_BYTES)?.parse::<AssetId>().ok()?;
            let facts = entry.metadata().ok()?;
            Some((Reverse(facts.modified().ok()?), facts.len(), entry.path()))
        };
        let mut files: Vec<_> =
            fs::read_dir(&self.folder)?.flatten().filter_map(describe).collect();
        files.sort();
        let mut held = 0;
        for (_, len, path) in files {
            held += len;
            if held > self.most_bytes {
                // Another process may have been first.
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn it_gives_no_wrong_bytes_and_drops_what_was_used_least_lately_but_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let cache = AssetCache { folder: folder.path().into(), most_bytes: 25 };
        let (maps, notes) = ([[1; 10], [2; 10], [3; 10]], folder.path().join("notes.txt"));
        let ids = maps.map(|map| AssetId::of(&map));
        let path = |at: usize| folder.path().join(ids[at].to_string());
        fs::write(&notes, [0; 100]).unwrap();
        for at in 0..2 {
            cache.put(ids[at], &maps[at]).unwrap();
            let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(at as u64);
            File::open(path(at)).unwrap().set_modified(long_ago).unwrap();
        }
        assert_eq!(cache.get(ids[0]).unwrap(), maps[0]);
        cache.put(ids[2], &maps[2]).unwrap();
        assert_eq!(ids.map(|id| cache.get(id).is_some()), [true, false, true]);
        assert!(notes.exists());

        fs::write(path(0), maps[1]).unwrap();
        assert_eq!(cache.get(ids[0]), None);
    }
}
