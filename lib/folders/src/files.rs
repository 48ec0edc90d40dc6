//! Reading and writing a whole file.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use crate::sync;

/// Reads a file of at most `limit` bytes. A pipe or a device is read no further than that.
///
/// # Errors
/// It cannot be read, or it is larger.
pub fn read_at_most(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    let fits = file.metadata()?.len() <= limit as u64;
    if fits && file.take(limit as u64 + 1).read_to_end(&mut bytes)? <= limit {
        return Ok(bytes);
    }
    Err(io::Error::new(ErrorKind::FileTooLarge, format!("it is larger than {limit} bytes")))
}

/// Gives `path` these bytes whole or not at all, even through a power cut. They are first written to
/// `unfinished` in the same folder, so only one writer at a time may use a folder.
///
/// # Errors
/// The disk fails or is full.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let unfinished = path.with_file_name("unfinished");
    let mut file = File::create(&unfinished)?;
    file.write_all(bytes).and_then(|()| file.sync_all())?;
    fs::rename(unfinished, path)?;
    path.parent().map_or(Ok(()), sync)
}

#[test]
fn a_file_is_replaced_and_is_read_only_up_to_a_limit() -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("file");
    replace(&path, b"before").and_then(|()| replace(&path, b"after"))?;
    assert_eq!((read_at_most(&path, 5)?, fs::read_dir(&folder)?.count()), (b"after".into(), 1));
    assert_eq!(read_at_most(&path, 4).map_err(|it| it.kind()), Err(ErrorKind::FileTooLarge));
    Ok(())
}
