//! `serve --dev`: the server plays whatever a path holds just now.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use tickwarden_api::validate_id;
use tickwarden_center::{DevBuild, DevGame};
use tickwarden_host::{Build, Folder, Installed, Limits, MANIFEST, Source, WASM_IN_FOLDER};
use tickwarden_proto::{dev_version, sha256};

use crate::drawing;
use crate::flags::ProgramLimits;

/// Copies of a program that are kept, for the matches that began on them.
const KEPT_COPIES: usize = 16;
/// A program that failed is tried again after this long, even if it has not changed.
const RETRY: Duration = Duration::from_secs(15);

#[derive(clap::Args)]
#[command(next_help_heading = "Working on a game")]
pub(crate) struct DevFlags {
    /// Reload --game whenever it changes, and name its versions by their content
    #[arg(long, requires = "game")]
    pub(super) dev: bool,
    /// A WebAssembly build, or a game's folder
    #[arg(long, value_name = "PATH", requires = "dev")]
    game: Option<PathBuf>,
    /// What matches call it; by default the name of the file or folder
    #[arg(long, value_name = "NAME", requires = "dev")]
    game_name: Option<String>,
}

/// Follows one path.
pub(super) struct Watch {
    pub(super) name: String,
    pub(super) path: PathBuf,
    /// A games folder of its own. A program runs from a copy, which the next edit does not change.
    pub(super) copies: PathBuf,
    pub(super) limits: Limits,
    /// The last program that was tried; and if it failed, why and when.
    known: Option<(Folder, Option<(String, Instant)>)>,
}

impl DevFlags {
    pub(super) fn watch(&self, data: &Path, limits: &ProgramLimits) -> Result<Option<Watch>> {
        let Some(path) = self.game.clone() else { return Ok(None) };
        let limits = limits.for_own(&path, Some(data));
        let name = self.game_name.clone().map_or_else(|| name_of(&path), Ok)?;
        validate_id("the game's name", &name)
            .with_context(|| format!("cannot call the game {name:?}; give --game-name"))?;
        // A wrong path or build is far more often a slip than an edit in progress.
        let source = Source::read(&path).with_context(|| path.display().to_string())?;
        if let Source::Program(folder) = &source {
            let existing =
                std::path::absolute(data)?.ancestors().find_map(|it| it.canonicalize().ok());
            ensure!(
                !existing.is_some_and(|data| data.starts_with(folder.path())),
                "--data is inside the game's folder, which it would change; give one outside"
            );
        }
        Build::load_new(&source, limits.clone()).with_context(|| path.display().to_string())?;
        Ok(Some(Watch { name, path, copies: data.join("dev-games"), limits, known: None }))
    }
}

fn name_of(path: &Path) -> Result<String> {
    let whole = path.canonicalize().with_context(|| format!("cannot read {}", path.display()))?;
    // A link's own name is the one that its user knows.
    let given = if path.file_name().is_some() { std::path::absolute(path)? } else { whole };
    let name = match given.file_name() {
        Some(name) if name == MANIFEST || name == WASM_IN_FOLDER => {
            given.parent().and_then(Path::file_name)
        }
        name if given.is_dir() => name,
        _ => given.file_stem(),
    };
    Ok(name.unwrap_or_default().to_string_lossy().into())
}

impl Watch {
    pub(super) fn into_game(mut self, installed: Installed) -> Result<DevGame> {
        fs::create_dir_all(&self.copies)
            .with_context(|| format!("cannot make {}", self.copies.display()))?;
        let name = self.name.clone();
        let read = move || {
            self.read(&installed).map_err(|error| format!("{}: {error:#}", self.path.display()))
        };
        Ok(DevGame::new(&name, read))
    }

    fn read(&mut self, installed: &Installed) -> Result<DevBuild> {
        let holds = |(folder, failure): &(Folder, Option<(String, Instant)>)| {
            let is_copied = || self.place_of(folder).join(MANIFEST).exists();
            folder.is_at(&self.path)
                && failure.as_ref().map_or_else(is_copied, |(_, at)| at.elapsed() < RETRY)
        };
        let (folder, failure) = match self.known.clone().filter(holds) {
            Some(known) => known,
            None => match Source::read(&self.path)? {
                Source::Wasm(build) => {
                    let script =
                        drawing::beside(&self.path).as_deref().map(drawing::read).transpose()?;
                    return Ok(DevBuild { build, drawing: script.unwrap_or_default() });
                }
                Source::Program(folder) => {
                    let failure = self.install(&folder).err();
                    installed.rescan(|games| games == self.copies);
                    (folder, failure.map(|error| (format!("{error:#}"), Instant::now())))
                }
            },
        };
        match self.known.insert((folder, failure)) {
            (folder, None) => {
                Ok(DevBuild { build: folder.inventory().encode(), drawing: Vec::new() })
            }
            (_, Some((why, _))) => bail!("{why}"),
        }
    }

    fn place_of(&self, folder: &Folder) -> PathBuf {
        self.copies.join(dev_version(&sha256(&folder.inventory().encode())))
    }

    fn install(&self, folder: &Folder) -> Result<()> {
        fs::create_dir_all(&self.copies)?;
        // Its name begins with a dot, so no scan sees it half made.
        let copy = tempfile::tempdir_in(&self.copies)?;
        folder.copy_to(copy.path())?;
        ensure!(folder.is_intact(), "it is being written");
        Build::load(&Source::read(copy.path())?, self.limits.clone())?;
        let place = self.place_of(folder);
        if !matches!(Source::read(&place), Ok(Source::Program(it)) if it.inventory() == folder.inventory())
        {
            let _absent = fs::remove_dir_all(&place);
            fs::rename(copy.path(), &place)?;
        }
        let others = fs::read_dir(&self.copies)?.flatten().filter(|it| it.path() != place);
        let mut others: Vec<_> = others.collect();
        others.sort_by_cached_key(|it| it.metadata().and_then(|facts| facts.modified()).ok());
        Ok(others
            .iter()
            .rev()
            .skip(KEPT_COPIES)
            .try_for_each(|it| fs::remove_dir_all(it.path()))?)
    }
}
