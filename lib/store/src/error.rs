use std::io;

use crate::FORMAT;

/// Of any call to the store.
pub type Result<T> = std::result::Result<T, StoreError>;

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
    /// One record cannot be read. It is set aside, and all else goes on.
    #[error("the record {id} in the table {table} cannot be read, and is set aside: {why}")]
    Unreadable {
        /// Its table's name.
        table: &'static str,
        /// Its id.
        id: String,
        /// What is wrong with it. This quotes nothing of its content.
        why: String,
    },
    /// It needs another release.
    #[error("the store has format {0}, and this release reads format {FORMAT}; upgrade")]
    UnknownFormat(String),
    /// Something in it cannot be read.
    #[error("the store is damaged: {0}")]
    Damaged(String),
}

impl StoreError {
    /// For something stored that makes no sense.
    pub fn damaged(error: impl ToString) -> Self {
        Self::Damaged(error.to_string())
    }

    /// Whether the same work could succeed later, with nothing in the store mended.
    pub fn is_temporary(&self) -> bool {
        matches!(self, Self::Io(_) | Self::Unavailable(_) | Self::Contended)
    }
}

/// The innermost error's text. A client library's wrappers add nothing to what the server or the system said.
pub(crate) fn cause_of(error: &(dyn std::error::Error + 'static)) -> String {
    let causes = std::iter::successors(Some(error), |&error| error.source());
    causes.last().unwrap_or(error).to_string()
}
