//! The programs in the operator's games folders.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, io};

use tickwarden_proto::limits::{MAX_PROGRAMS, RESCAN_INTERVAL};

use crate::build::Build;
use crate::error::BuildError;
use crate::program::{Fingerprint, Folder, Limits, MANIFEST};
use crate::source::Source;

/// A program that failed is tried again after this long: its runtime may have been installed since.
const RETRY: Duration = Duration::from_secs(10);
/// The wait doubles up to this, so that one which hangs seldom holds up the others.
const LONGEST_RETRY: Duration = Duration::from_secs(60);

/// The programs that a server may run. Clones share them.
#[derive(Clone, Debug, Default)]
pub struct Installed(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    /// Each is locked while it is scanned, which can be slow.
    folders: Vec<(PathBuf, Limits, Mutex<()>)>,
    programs: Mutex<BTreeMap<PathBuf, Arc<ProgramState>>>,
}

#[derive(Debug)]
enum ProgramState {
    Ready(Build),
    /// It ran, and has since failed to.
    Withdrawn(Build),
    Failed {
        why: String,
        fingerprint: Option<Fingerprint>,
        at: Instant,
        wait: Duration,
    },
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Installed {
    /// Each folder in one of `folders` is a program, which runs within the limits that go with that.
    /// None is known until it has been scanned.
    pub fn new(folders: impl IntoIterator<Item = (PathBuf, Limits)>) -> Self {
        let folders = folders.into_iter().map(|(path, limits)| (path, limits, Mutex::default()));
        Self(Arc::new(Shared { folders: folders.collect(), programs: Mutex::default() }))
    }

    /// Takes in what is new or has changed in those folders that `is_wanted` picks, and logs that
    /// or why it cannot be run.
    pub fn rescan(&self, is_wanted: impl Fn(&Path) -> bool) {
        for (folder, limits, scan_lock) in self.0.folders.iter().filter(|it| is_wanted(&it.0)) {
            let (_scanning, candidates) = (lock(scan_lock), candidates(folder));
            lock(&self.0.programs).retain(|path, state| {
                let is_gone = (path == folder || path.parent() == Some(folder))
                    && candidates.iter().all(|(found, _)| found != path);
                if is_gone && matches!(**state, ProgramState::Ready(_)) {
                    tracing::info!(folder = %path.display(), "a program has been removed");
                }
                !is_gone
            });
            candidates
                .into_iter()
                .for_each(|(path, problem)| self.scan_program(path, limits, problem));
        }
    }

    /// Rescans all folders now and then, until `is_stopping` is set.
    pub fn keep_scanning(&self, is_stopping: &AtomicBool) {
        while !self.0.folders.is_empty() && !is_stopping.load(Ordering::Relaxed) {
            self.rescan(|_| true);
            std::thread::sleep(RESCAN_INTERVAL);
        }
    }

    fn scan_program(&self, path: PathBuf, limits: &Limits, problem: Option<String>) {
        let folder = path.display();
        let before = lock(&self.0.programs).get(&path).cloned();
        let fingerprint_now = || problem.is_none().then(|| Fingerprint::of(&path).ok()).flatten();
        let last_problem = match before.as_deref() {
            Some(ProgramState::Failed { fingerprint, at, wait, .. })
                if at.elapsed() < *wait && *fingerprint == fingerprint_now() =>
            {
                return;
            }
            Some(ProgramState::Failed { why, wait, .. }) => Some((why, *wait)),
            Some(state @ (ProgramState::Ready(build) | ProgramState::Withdrawn(build))) => {
                match build.change().or_else(|| link_change(build, &path)) {
                    Some(change) => {
                        tracing::warn!(%folder, change, "an installed program has changed")
                    }
                    None if matches!(state, ProgramState::Ready(_)) => return,
                    None => {}
                }
                lock(&self.0.programs).remove(&path);
                None
            }
            None => None,
        };
        let state = match problem.clone().map_or_else(|| load(&path, limits), Err) {
            Ok(build) => {
                let sha256 = hex::encode(build.sha256());
                tracing::info!(%folder, sha256, "a program is installed");
                ProgramState::Ready(build)
            }
            Err(why) => {
                let last_wait =
                    last_problem.filter(|(last, _)| **last == why).map(|(_, wait)| wait);
                if last_wait.is_none() {
                    tracing::warn!(%folder, error = why, "a program cannot be run");
                }
                let wait = last_wait.map_or(RETRY, |wait| LONGEST_RETRY.min(2 * wait));
                // Taken after the try, or one that writes to its folder would be tried in every scan.
                ProgramState::Failed {
                    why,
                    fingerprint: fingerprint_now(),
                    at: Instant::now(),
                    wait,
                }
            }
        };
        lock(&self.0.programs).insert(path, state.into());
    }

    /// Stops offering this program until a scan has seen it start.
    pub fn withdraw(&self, sha256: [u8; 32]) {
        for state in lock(&self.0.programs).values_mut() {
            if let Some(build) = state.build().filter(|build| build.sha256() == sha256) {
                *state = ProgramState::Withdrawn(build.clone()).into();
            }
        }
    }

    /// The program with this identity.
    pub fn get(&self, sha256: [u8; 32]) -> Option<Build> {
        let programs = lock(&self.0.programs);
        programs
            .values()
            .filter_map(|it| it.build())
            .find(|build| build.sha256() == sha256)
            .cloned()
    }

    /// The identity of each.
    pub fn list(&self) -> Vec<Vec<u8>> {
        let programs = lock(&self.0.programs);
        let builds = programs.values().filter_map(|it| it.build()).take(MAX_PROGRAMS);
        builds.map(|build| build.sha256().into()).collect()
    }
}

impl ProgramState {
    fn build(&self) -> Option<&Build> {
        match self {
            Self::Ready(build) => Some(build),
            _ => None,
        }
    }
}

fn load(path: &Path, limits: &Limits) -> Result<Build, String> {
    match Source::read(path).map_err(BuildError::cause)? {
        Source::Wasm(_) => Err(WASM_ADVICE.into()),
        program => Build::load(&program, limits.of(path)).map_err(BuildError::cause),
    }
}

fn link_change(build: &Build, path: &Path) -> Option<String> {
    let has_moved = build.folder().map(Folder::path) != path.canonicalize().ok().as_deref();
    has_moved.then(|| "its link leads to another folder".into())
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
                .then(|| format!("a server runs at most {MAX_PROGRAMS} programs")),
            name if name.ends_with(".wasm") => Some(WASM_ADVICE.into()),
            name if name == MANIFEST => {
                Some("each program needs a folder of its own inside the games folder".into())
            }
            _ => return None,
        };
        Some((path, problem))
    };
    paths.into_iter().filter_map(candidate).collect()
}
