//! Small files beside the replays, each of which names one. They outlast a database that goes back.

use std::sync::Arc;

use super::{BlobStore, KINDS};
use crate::Result;

/// A SHA-256 in hex.
const NAME_BYTES: usize = 64;

/// Finds a replay by a key of the caller's, which must be safe in a path.
pub struct Pointers(pub(crate) Arc<dyn BlobStore>);

fn place(key: &str) -> (&'static str, String) {
    (KINDS[0].0, format!("{key}.sealed"))
}

impl Pointers {
    /// Once this returns, the pointer outlasts a power cut.
    pub fn put(&self, key: &str, replay: &str) -> Result<()> {
        let (folder, file) = place(key);
        self.0.put(folder, &file, replay.as_bytes())
    }

    /// The replay's name, unless there is no such pointer or it is damaged.
    pub fn get(&self, key: &str) -> Result<Option<String>> {
        let ((folder, file), mut name) = (place(key), Vec::new());
        self.0.read(folder, &file, &mut |bytes| {
            name.extend(bytes.iter().take((NAME_BYTES + 1).saturating_sub(name.len())));
        })?;
        let is_name = name.len() == NAME_BYTES && name.iter().all(u8::is_ascii_hexdigit);
        Ok(String::from_utf8(name).ok().filter(|_| is_name))
    }

    /// It is no error if there is none.
    pub fn remove(&self, key: &str) -> Result<()> {
        let (folder, file) = place(key);
        self.0.remove(folder, &file)
    }
}
