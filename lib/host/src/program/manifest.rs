//! The file that says how a program is started.

use std::path::Path;
use std::process::Command;

use serde::Deserialize;
use tickwarden_folders::{decode_text, read_at_most};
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
        let bytes = read_at_most(&folder.join(MANIFEST), MAX_SETTINGS_BYTES)
            .map_err(|error| format!("cannot read {MANIFEST}: {error}"))?;
        Self::parse(&bytes).map_err(|error| format!("{MANIFEST}: {error}; {EXAMPLE}"))
    }

    fn parse(bytes: &[u8]) -> Result<Self, String> {
        let text = decode_text(bytes)?;
        toml::from_str(&text).map_err(|error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            let index = before.matches('\n').count();
            let mut words = text.lines().nth(index).unwrap_or_default().split_whitespace();
            let cause = if text.trim_start().starts_with('{') {
                "this file must be TOML, and not JSON,"
            } else if words.any(|word| word.starts_with("//") || word.starts_with("/*")) {
                "only # begins a comment in TOML,"
            } else {
                error.message()
            };
            format!("{cause} at line {}", index + 1)
        })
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_manifest_is_read_however_an_editor_saved_it() {
        let text = "\u{feff}command = ['lua']\r\n";
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.as_bytes(), &utf16] {
            assert_eq!(Manifest::parse(bytes).map(|it| it.command), Ok(vec!["lua".into()]));
        }
        assert!(Manifest::parse(&utf16[2..]).is_err_and(|error| error.contains("save it as")));
    }
}
