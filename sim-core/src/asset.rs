use std::fmt;
use std::ops::{Deref, Range};
use std::sync::Arc;

/// A file that a match names, such as its map. It reads as a slice of bytes, and clones share them.
///
/// A game gets its assets in [`Setup::assets`](crate::Setup::assets). To use one during play, keep it
/// in a field that serde skips, and copy that in [`Game::inherit`](crate::Game::inherit).
#[derive(Clone, Default)]
pub struct Asset {
    buffer: Arc<Vec<u8>>,
    range: Range<usize>,
}

impl Asset {
    /// Shares a part of `buffer`, so that a large asset is in a build's memory only once.
    pub(crate) fn within(buffer: &Arc<Vec<u8>>, range: Range<usize>) -> Self {
        Self { buffer: Arc::clone(buffer), range }
    }
}

impl From<Vec<u8>> for Asset {
    fn from(bytes: Vec<u8>) -> Self {
        Self { range: 0..bytes.len(), buffer: bytes.into() }
    }
}

impl Deref for Asset {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.buffer[self.range.clone()]
    }
}

impl PartialEq for Asset {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Asset {}

impl fmt::Debug for Asset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Asset({} bytes)", self.len())
    }
}
