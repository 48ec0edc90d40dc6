use std::path::Path;

use anyhow::{Context, Result};
use tickwarden_folders::read_at_most;

/// Reads a file of at most `limit` bytes. An error names the file.
pub(crate) fn read(path: &Path, limit: usize) -> Result<Vec<u8>> {
    read_at_most(path, limit).with_context(|| format!("cannot read {}", path.display()))
}
