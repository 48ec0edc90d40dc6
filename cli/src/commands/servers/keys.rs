//! The keys of a center, and the folder that it keeps them in.

use std::fs::{self, DirBuilder};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};
use tempfile::NamedTempFile;
use tickwarden_api::Key;

use crate::files;
use crate::flags::key_from_env;

const MAX_KEY_FILE_BYTES: usize = 1024;

/// The store holds every seat's secret, so a folder made here is for its owner alone.
pub(super) fn make_private_folder(path: &Path) -> Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
        .recursive(true)
        .create(path)
        .with_context(|| format!("cannot make the folder {}", path.display()))
}

/// The key from the environment, or else from `file`, which is made if need be; and which it was.
pub(super) fn key(variable: &'static str, file: &Path) -> Result<(Key, String)> {
    if let Some(key) = key_from_env(variable)? {
        return Ok((key, variable.into()));
    }
    let name = file.display().to_string();
    if !fs::exists(file)? {
        write_new_key(file).with_context(|| format!("cannot write {name}"))?;
    }
    let key = String::from_utf8_lossy(&files::read(file, MAX_KEY_FILE_BYTES)?).parse();
    Ok((key.context(name.clone())?, name))
}

fn write_new_key(path: &Path) -> Result<()> {
    let Some(folder) = path.parent() else { bail!("it has no folder") };
    let mut file = NamedTempFile::new_in(folder)?;
    writeln!(file, "{}", Key::generate().expose())?;
    file.as_file().sync_all()?;
    file.persist_noclobber(path)?;
    Ok(())
}
