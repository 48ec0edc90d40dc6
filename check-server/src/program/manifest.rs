//! The file that says how a program is started.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::process::Command;

use serde::Deserialize;
use tickwarden_api::read_toml;
use tickwarden_proto::limits::MAX_SETTINGS_BYTES;

/// The file that makes a folder a program.
pub const MANIFEST: &str = "game.toml";
const EXAMPLE: &str = r#"write it like command = ["lua5.4", "referee.lua"]"#;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Manifest {
    /// No shell reads it.
    command: Vec<String>,
}

impl Manifest {
    pub(super) fn read(folder: &Path) -> Result<Self, String> {
        let mut bytes = Vec::new();
        File::open(folder.join(MANIFEST))
            .and_then(|file| file.take(MAX_SETTINGS_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| format!("cannot read {MANIFEST}: {error}"))?;
        if bytes.len() > MAX_SETTINGS_BYTES {
            return Err(format!("{MANIFEST} is larger than {MAX_SETTINGS_BYTES} bytes"));
        }
        read_toml(&bytes).map_err(|error| format!("{MANIFEST}: {error}; {EXAMPLE}"))
    }

    /// The first word is looked up on this process's `PATH`, since the child gets none. With a
    /// slash in it, it is a path from the folder.
    pub(super) fn command(&self, folder: &Path) -> Result<Command, String> {
        let (name, arguments) = (self.command.split_first())
            .ok_or_else(|| format!("{MANIFEST}: the command is empty; {EXAMPLE}"))?;
        let is_left_out = |part: &str| part.starts_with('.') && part != ".";
        if Path::new(name).is_relative() && name.split('/').any(is_left_out) {
            return Err(format!(
                "{MANIFEST}: the command {name:?} is no part of the program, which is its folder \
                 without the names that begin with a dot; move it, or give its whole path"
            ));
        }
        let found = which::which_in(name, std::env::var_os("PATH"), folder);
        let found = found.ok().and_then(|found| std::path::absolute(found).ok());
        let mut command = Command::new(found.ok_or_else(|| not_found(name, folder))?);
        command.args(arguments).env_clear();
        Ok(command)
    }
}

fn not_found(name: &str, folder: &Path) -> String {
    let why = match (name.contains('/'), folder.join(name).is_file()) {
        (true, true) => "is not executable; run `chmod +x` on it, or name its interpreter first",
        (false, true) => "is not on the PATH; for the file in the folder, put ./ before it",
        _ if name.contains(' ') => "is not found; each word goes in quotes of its own",
        (true, false) => "is not found; a path starts from the program's folder",
        (false, false) => "is not on the PATH; install it, or give its whole path",
    };
    format!("{MANIFEST}: the command {name:?} {why}")
}
