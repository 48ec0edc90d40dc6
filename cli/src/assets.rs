//! Finds the assets that a replay or a match file names.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tickwarden_api::{AssetCache, CenterClient};
use tickwarden_proto::limits::MAX_ASSET_BYTES;
use tickwarden_proto::{AssetId, Header};
use tickwarden_sim_core::Asset;

use crate::files;

pub(crate) const HOW_TO_GIVE_ONE: &str = "give that file with --asset";

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    files::read(path, MAX_ASSET_BYTES)
}

/// The user's own.
pub(crate) fn cache() -> Option<AssetCache> {
    AssetCache::default_folder().map(AssetCache::new)
}

/// The files that the user has named, and other places to look.
pub(crate) struct Finder {
    given: Vec<(AssetId, PathBuf)>,
    center: Option<CenterClient>,
}

impl Finder {
    /// Each of `paths` is an asset, or a folder with assets under any names.
    pub(crate) fn new(paths: &[PathBuf], center: Option<CenterClient>) -> Result<Self> {
        let mut given = Vec::new();
        for path in paths {
            for file in if path.is_dir() { files_in(path)? } else { vec![path.clone()] } {
                given.push((AssetId::of(&read(&file)?), file));
            }
        }
        Ok(Self { given, center })
    }

    /// Puts those that it finds into the setup of `header`, which came from the file at `origin`.
    pub(crate) fn attach(&self, header: &mut Header, origin: &Path) -> Result<()> {
        header.attach_assets(|id| Ok(self.find(id, origin)?.map(Asset::from)))
    }

    fn find(&self, id: AssetId, origin: &Path) -> Result<Option<Vec<u8>>> {
        let given =
            self.given.iter().filter(|(known, _)| *known == id).map(|(_, path)| path.clone());
        // The second is where a center's data folder has it, seen from a replay there.
        let near =
            [id.to_string(), format!("../assets/{id}.asset")].map(|it| origin.with_file_name(it));
        let mut on_disk = given.chain(near).filter_map(|path| read(&path).ok());
        if let Some(bytes) = on_disk.find(|bytes| AssetId::of(bytes) == id) {
            return Ok(Some(bytes));
        }
        let Some(center) = &self.center else { return Ok(cache().and_then(|cache| cache.get(id))) };
        match AssetCache::fetch(cache().as_ref(), center, id) {
            Err(error) => {
                crate::output::note(&format!("note: the asset {id} cannot be fetched: {error}"));
                Ok(None)
            }
            Ok(bytes) => Ok(Some(bytes)),
        }
    }
}

/// Those that are small enough to be assets.
fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries =
        fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let could_be_one = |path: &PathBuf| {
        path.metadata().is_ok_and(|facts| facts.is_file() && facts.len() <= MAX_ASSET_BYTES as u64)
    };
    Ok(entries.flatten().map(|entry| entry.path()).filter(could_be_one).collect())
}

/// Says which asset this match lacks, if any.
pub(crate) fn missing(header: &Header) -> Option<String> {
    header
        .missing_asset()
        .map(|id| format!("there is no asset with SHA-256 {id}; {HOW_TO_GIVE_ONE}"))
}
