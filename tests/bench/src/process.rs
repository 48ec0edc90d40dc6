use std::fs;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use tempfile::NamedTempFile;

use crate::{Harness, system};

/// A server that is being measured. Dropping it kills it.
pub struct Process {
    name: &'static str,
    child: Child,
    /// All that it has printed.
    output: NamedTempFile,
}

impl Process {
    /// Starts `command` on the cores that this thread may use. It ends with this thread.
    ///
    /// # Errors
    /// It would not start.
    pub fn start(name: &'static str, command: &mut Command) -> Result<Self> {
        let output = NamedTempFile::new().context("cannot make a temporary file")?;
        let file = output.as_file();
        command.stdin(Stdio::null()).stdout(file.try_clone()?).stderr(file.try_clone()?);
        system::tie(command);
        let child = command.spawn().with_context(|| format!("cannot start {name}"))?;
        Ok(Self { name, child, output })
    }

    /// Waits until it has printed a line that begins with `start`, and gives the rest of that.
    ///
    /// # Errors
    /// It ends first, or takes minutes.
    pub fn line_after(&mut self, harness: &Harness<'_>, start: &str) -> Result<String> {
        harness.wait_for(self.name, || {
            self.require_alive()?;
            let text = self.printed()?;
            let mut lines = text.split_inclusive('\n').filter_map(|line| line.strip_suffix('\n'));
            Ok(lines.find_map(|line| line.strip_prefix(start)).map(String::from))
        })
    }

    fn printed(&self) -> Result<String> {
        Ok(String::from_utf8_lossy(&fs::read(self.output.path())?).into())
    }

    pub(crate) fn require_alive(&mut self) -> Result<()> {
        let Some(status) = self.child.try_wait()? else { return Ok(()) };
        let text = self.printed()?;
        let last = text.lines().last().unwrap_or_default().trim_start_matches("error: ");
        bail!("{} has ended ({status}): {last}", self.name)
    }

    pub(crate) fn cpu_time(&mut self) -> Result<Duration> {
        self.require_alive()?;
        Ok(system::cpu_time(self.child.id())?)
    }

    pub(crate) fn resident_bytes(&mut self) -> Result<u64> {
        self.require_alive()?;
        Ok(system::resident_bytes(self.child.id())?)
    }

    pub(crate) fn open_files(&mut self) -> Result<usize> {
        self.require_alive()?;
        Ok(system::open_files(self.child.id())?)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
