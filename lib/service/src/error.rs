use tickwarden_api::Invalid;
use tickwarden_store::StoreError;

/// Why a request was not carried out. Each variant has its own HTTP status.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// 400
    #[error(transparent)]
    Invalid(#[from] Invalid),
    /// 401, with what was to be shown.
    #[error("the {0} is wrong or missing; send it as `Authorization: Bearer KEY`")]
    Unauthorized(&'static str),
    /// 401
    #[error("the token is refused: {0}")]
    BadToken(String),
    /// 403
    #[error("{0}")]
    Forbidden(&'static str),
    /// 404
    #[error("{0}")]
    NotFound(String),
    /// 410, with the match's id.
    #[error("the replay of match {0} is no longer kept")]
    Gone(String),
    /// 405
    #[error("this route does not take that method")]
    WrongMethod,
    /// 408
    #[error("the request did not arrive in time")]
    TimedOut,
    /// 409
    #[error("{0}")]
    Conflict(String),
    /// 413, with the limit.
    #[error("the body is cut short, or larger than {0} bytes")]
    TooLarge(usize),
    /// 425
    #[error("{0}")]
    TooEarly(String),
    /// 429, with what there were too many of and the seconds to wait.
    #[error("too many {0}; try again in {1} s")]
    TooOften(&'static str, u64),
    /// 503
    #[error("{0}")]
    Unavailable(String),
    /// 503 if it is temporary, and else 500.
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl Error {
    /// Its text, less anything of the store's insides but which record is damaged.
    pub fn for_strangers(&self) -> String {
        match self {
            Self::Store(StoreError::Unreadable { .. } | StoreError::Contended) => self.to_string(),
            Self::Store(_) => "the store failed; the center's log says why".into(),
            other => other.to_string(),
        }
    }

    /// Whether the same work could succeed later, with nothing mended.
    pub fn is_temporary(&self) -> bool {
        match self {
            Self::Store(error) => error.is_temporary(),
            other => matches!(other, Self::Unavailable(_)),
        }
    }

    /// Whether it comes of one damaged record, which must hold up nothing else.
    pub fn is_unreadable(&self) -> bool {
        matches!(self, Self::Store(StoreError::Unreadable { .. }))
    }

    /// The failure of a whole batch, for one more of those who waited for it.
    pub fn repeat(&self) -> Self {
        match self {
            Self::Store(StoreError::Contended) => StoreError::Contended.into(),
            Self::Store(error) if error.is_temporary() => {
                StoreError::Unavailable(error.to_string()).into()
            }
            Self::Unavailable(why) => Self::Unavailable(why.clone()),
            other => StoreError::damaged(other).into(),
        }
    }
}

/// Of any operation.
pub type Result<T> = std::result::Result<T, Error>;
