use tickwarden_api::Invalid;

use crate::StoreError;

/// Why a request was not carried out. Each variant has its own HTTP status.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Invalid(#[from] Invalid),
    #[error("the {0} is wrong or missing; send it as `Authorization: Bearer KEY`")]
    Unauthorized(&'static str),
    #[error("this is the read-only key; this route needs the API key")]
    ReadOnly,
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
    #[error("{0}")]
    Unavailable(String),
    #[error(transparent)]
    Store(#[from] StoreError),
}

pub(crate) type Result<T> = std::result::Result<T, Error>;
