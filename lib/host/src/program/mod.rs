//! Runs a game as a child process that answers the ABI on stdin and stdout.
//!
//! Limits keep a faulty game from taking the server with it, and confinement keeps it from the server's
//! secrets. Only an operator can put a program where a server will run it.

mod confinement;
mod folder;
mod instance;
mod manifest;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use tempfile::TempDir;
use tickwarden_proto::limits::{PROGRAM_CALL_TIME, PROGRAM_MEMORY_MIB};

pub use confinement::Confinement;
pub(crate) use folder::Fingerprint;
pub use folder::Folder;
pub(crate) use instance::Instance;
pub use manifest::MANIFEST;
use manifest::Manifest;

/// What one run of a program may take.
#[derive(Clone, Debug)]
pub struct Limits {
    /// Of memory that it can write to. Enforced on Linux.
    pub memory_mib: u32,
    /// For all its calls together, besides what the referee allows for the match's length. By
    /// default there is no limit, since a player who can make a match slow could void it by one.
    pub job_time: Duration,
    /// For one call, besides what the referee allows for the match's length. It has twice that to
    /// start.
    pub call_time: Duration,
    /// What it may reach.
    pub confinement: Confinement,
}

impl Limits {
    /// Those of the program that its user knows by this path.
    #[must_use]
    pub fn of(&self, path: &Path) -> Self {
        let mut limits = self.clone();
        limits.confinement.choose_for(path);
        limits
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            memory_mib: PROGRAM_MEMORY_MIB,
            job_time: Duration::MAX,
            call_time: PROGRAM_CALL_TIME,
            confinement: Confinement::default(),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Program {
    folder: Folder,
    manifest: Arc<Manifest>,
    limits: Limits,
}

impl Program {
    /// Starts it once, to hear that it follows the ABI.
    pub(crate) fn new(folder: Folder, limits: Limits) -> Result<Self, String> {
        let manifest = Manifest::read(folder.path())?.into();
        let program = Self { folder, manifest, limits };
        drop(program.start()?);
        program.require_intact().map(|()| program)
    }

    pub(crate) fn folder(&self) -> &Folder {
        &self.folder
    }

    pub(crate) fn start(&self) -> Result<Instance, String> {
        self.require_intact()?;
        let mut command = self.manifest.command(self.folder.path())?;
        let working_dir = self.folder.mirror();
        let working_dir =
            working_dir.map_err(|error| format!("it gets no temporary folder: {error}"))?;
        let place = working_dir.as_ref().map_or(self.folder.path(), TempDir::path);
        command.current_dir(place).envs(working_dir.as_ref().map(|it| ("TMPDIR", it.path())));
        let is_confined = self.limits.confinement.apply(&mut command, &self.folder, place)?;
        Instance::start(command, working_dir, self.limits.clone(), is_confined)
    }

    fn require_intact(&self) -> Result<(), String> {
        self.folder.change().map_or(Ok(()), |change| {
            Err(format!("its files have changed ({change}); a program must not write beside them"))
        })
    }
}
