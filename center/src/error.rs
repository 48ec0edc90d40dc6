use tickwarden_api::Invalid;

use crate::StoreError;

/// Why a request was not carried out. Each variant has its own HTTP status.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Invalid(#[from] Invalid),
    #[error("the {0} is wrong or missing; send it as `Authorization: Bearer KEY`")]
    Unauthorized(&'static str),
    #[error("the token is refused: {0}")]
    BadToken(String),
    #[error("{0}")]
    Forbidden(&'static str),
    #[error("{0}")]
    NotFound(String),
    #[error("the replay of match {0} is no longer kept")]
    Gone(String),
    #[error("this route does not take that method")]
    WrongMethod,
    #[error("the request did not arrive in time")]
    TimedOut,
    #[error("{0}")]
    Conflict(String),
    #[error("the body is cut short, or larger than {0} bytes")]
    TooLarge(usize),
    #[error("too many {0}; try again in {1} s")]
    TooOften(&'static str, u64),
    #[error("{0}")]
    Unavailable(String),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl Error {
    /// Its text, less anything of the store's insides.
    pub(crate) fn for_strangers(&self) -> String {
        match self {
            Self::Store(error) if !matches!(error, StoreError::Vanished) => {
                "the store failed; the center's log says why".into()
            }
            other => other.to_string(),
        }
    }
}

pub(crate) type Result<T> = std::result::Result<T, Error>;
