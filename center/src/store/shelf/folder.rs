//! The shelf on a disk.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::NamedTempFile;
use tokio_util::io::ReaderStream;

use super::{Download, KINDS, Shelf};
use crate::record::UnixMs;
use crate::store::Result;

pub(in crate::store) struct Folder(PathBuf);

fn if_there<T>(result: io::Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => Ok(Some(result?)),
    }
}

impl Folder {
    pub(in crate::store) fn open(root: &Path) -> Result<Arc<dyn Shelf>> {
        KINDS.iter().try_for_each(|(folder, _)| fs::create_dir_all(root.join(folder)))?;
        Ok(Arc::new(Self(root.into())))
    }
}

impl Shelf for Folder {
    fn put(&self, folder: &str, name: &str, bytes: &[u8]) -> Result<()> {
        let folder = self.0.join(folder);
        let mut file = NamedTempFile::new_in(&folder)?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(folder.join(name)).map_err(|failure| failure.error)?;
        if cfg!(unix) {
            File::open(&folder)?.sync_all()?;
        }
        Ok(())
    }

    fn get(&self, folder: &str, name: &str) -> Result<Option<Vec<u8>>> {
        if_there(fs::read(self.0.join(folder).join(name)))
    }

    fn download(&self, folder: &str, name: &str) -> Result<Option<Download>> {
        let Some(file) = if_there(File::open(self.0.join(folder).join(name)))? else {
            return Ok(None);
        };
        let len = file.metadata()?.len();
        Ok(Some(Download {
            len,
            body: Box::pin(ReaderStream::new(tokio::fs::File::from_std(file))),
        }))
    }

    fn remove(&self, folder: &str, name: &str) -> Result<()> {
        if_there(fs::remove_file(self.0.join(folder).join(name))).map(drop)
    }

    fn list(&self, folder: &str) -> Result<Vec<(String, UnixMs)>> {
        let describe = |entry: io::Result<fs::DirEntry>| {
            let entry = entry?;
            Ok((entry.file_name().to_string_lossy().into(), entry.metadata()?.modified()?.into()))
        };
        fs::read_dir(self.0.join(folder))?.map(describe).collect()
    }
}
