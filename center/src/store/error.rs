use std::io;

use super::FORMAT;

/// The store failed.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// Its disk did.
    #[error("the store's disk failed: {0}")]
    Io(#[from] io::Error),
    /// Its database or its bucket did, or cannot be reached.
    #[error("{0}")]
    Unavailable(String),
    /// It cannot be used as it was given.
    #[error("{0}")]
    Unusable(String),
    /// Others kept changing the same records.
    #[error("the store is too busy")]
    Contended,
    /// A match was deleted while it was being read.
    #[error("the match has just been deleted")]
    Vanished,
    /// It needs another release.
    #[error("the store has format {0}, and this release reads format {FORMAT}; upgrade")]
    UnknownFormat(String),
    /// Something in it cannot be read.
    #[error("the store is damaged: {0}")]
    Damaged(String),
}

impl StoreError {
    pub(crate) fn damaged(error: impl ToString) -> Self {
        Self::Damaged(error.to_string())
    }

    /// Whether the same work could succeed later, with nothing in the store mended.
    pub(crate) fn is_passing(&self) -> bool {
        matches!(self, Self::Io(_) | Self::Unavailable(_) | Self::Contended)
    }
}
