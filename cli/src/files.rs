use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// Reads a file of at most `limit` bytes. A pipe or a device is read no further than that.
pub(crate) fn read(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let read = || {
        let (file, mut bytes) = (File::open(path)?, Vec::new());
        let fits = file.metadata()?.len() <= limit as u64;
        ensure!(
            fits && file.take(limit as u64 + 1).read_to_end(&mut bytes)? <= limit,
            "it is larger than {limit} bytes"
        );
        Ok(bytes)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}
