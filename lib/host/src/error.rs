//! Why a build cannot be used.

/// Why something is not a usable build.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BuildError {
    /// The fault is the build's.
    #[error("not a usable game build: {0}")]
    Unusable(String),
    /// The fault is this machine's.
    #[error("the build could not be compiled here: {0}")]
    NotCompiled(String),
}

impl BuildError {
    /// Whether another try could end otherwise.
    pub fn is_transient(&self) -> bool {
        matches!(self, Self::NotCompiled(_))
    }

    pub(crate) fn cause(self) -> String {
        let (Self::Unusable(cause) | Self::NotCompiled(cause)) = self;
        cause
    }
}
