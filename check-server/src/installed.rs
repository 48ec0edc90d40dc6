//! The programs in the operator's games folders.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, io};

use tickwarden_proto::limits::MAX_PROGRAMS;

use crate::program::{Limits, Stamp};
use crate::{Build, Source};

/// A program that failed is tried again after this long: its runtime may have been installed since.
const RETRY: Duration = Duration::from_secs(15);

/// The programs that a check server may run. Clones share them.
#[derive(Clone, Debug, Default)]
pub struct Installed(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    folders: Vec<PathBuf>,
    limits: Limits,
    /// Locked for the whole of a scan, which can be slow. Jobs need only `builds`.
    seen: Mutex<BTreeMap<PathBuf, Seen>>,
    builds: Mutex<BTreeMap<[u8; 32], Build>>,
}

#[derive(Debug)]
struct Seen {
    stamp: Option<Stamp>,
    at: Instant,
    build: Result<Build, String>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Installed {
    /// Each folder in one of `folders` is a program. None is known until [`Installed::rescan`].
    pub fn new(folders: Vec<PathBuf>, limits: Limits) -> Self {
        Self(Arc::new(Shared { folders, limits, ..Shared::default() }))
    }

    /// Takes in what is new or has changed, and logs that or why it cannot be run.
    pub fn rescan(&self) {
        let mut seen = lock(&self.0.seen);
        let mut before = std::mem::take(&mut *seen);
        for folder in &self.0.folders {
            for (path, problem) in candidates(folder) {
                let now = self.look_at(&path, problem, before.remove(&path));
                seen.insert(path, now);
            }
        }
        for (path, _) in before.iter().filter(|(_, seen)| seen.build.is_ok()) {
            tracing::info!(folder = %path.display(), "a program has been removed");
        }
        let builds = seen.values().flat_map(|seen| &seen.build).take(MAX_PROGRAMS);
        *lock(&self.0.builds) = builds.map(|build| (build.sha256(), build.clone())).collect();
    }

    fn look_at(&self, path: &Path, problem: Option<String>, before: Option<Seen>) -> Seen {
        let stamp = problem.is_none().then(|| Stamp::of(path).ok()).flatten();
        let last = match before {
            Some(seen) if seen.stamp == stamp && seen.holds() => return seen,
            before => before.map(|seen| seen.build.map(|build| build.sha256())),
        };
        let build = problem.map_or_else(|| self.load(path), Err);
        let folder = path.display();
        match build.as_ref().map(Build::sha256).map_err(String::clone) {
            now if Some(&now) == last.as_ref() => {}
            Ok(sha256) => {
                tracing::info!(%folder, sha256 = hex::encode(sha256), "a program is installed");
            }
            Err(error) => tracing::warn!(%folder, error, "a program cannot be run"),
        }
        Seen { stamp, at: Instant::now(), build }
    }

    fn load(&self, path: &Path) -> Result<Build, String> {
        match Source::read(path).map_err(|error| error.0)? {
            Source::Wasm(_) => Err(WASM_ADVICE.into()),
            program => Build::load(&program, self.0.limits).map_err(|error| error.0),
        }
    }

    pub(crate) fn get(&self, sha256: [u8; 32]) -> Option<Build> {
        lock(&self.0.builds).get(&sha256).cloned()
    }

    /// The identity of each.
    pub(crate) fn list(&self) -> Vec<Vec<u8>> {
        lock(&self.0.builds).keys().map(Vec::from).collect()
    }
}

impl Seen {
    fn holds(&self) -> bool {
        self.build.as_ref().map_or(self.at.elapsed() < RETRY, Build::is_intact)
    }
}

const WASM_ADVICE: &str = "a WebAssembly build needs no installing; use `game publish` alone";

/// What in a games folder is meant as a game, each with what is plainly wrong with it.
fn candidates(folder: &Path) -> Vec<(PathBuf, Option<String>)> {
    let list = || fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>();
    let mut paths: Vec<PathBuf> = match list() {
        Ok(paths) => paths,
        Err(error) => return vec![(folder.into(), Some(format!("cannot read it: {error}")))],
    };
    paths.retain(|path| path.file_name().is_some_and(|it| it.as_encoded_bytes()[0] != b'.'));
    paths.sort();
    let mut programs = 0;
    let candidate = |path: PathBuf| {
        programs += usize::from(path.is_dir());
        let problem = match path.file_name()?.to_string_lossy() {
            _ if path.is_dir() => (programs > MAX_PROGRAMS)
                .then(|| format!("a check server runs at most {MAX_PROGRAMS} programs")),
            name if name.ends_with(".wasm") => Some(WASM_ADVICE.into()),
            name if name == crate::MANIFEST => {
                Some("each program needs a folder of its own inside the games folder".into())
            }
            _ => return None,
        };
        Some((path, problem))
    };
    paths.into_iter().filter_map(candidate).collect()
}
