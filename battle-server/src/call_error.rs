use std::fmt;

use tickwarden_api::ClientError;

/// Why a call to the center failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallError {
    /// The HTTP status of the center's refusal, or `None` if no answer came. In that case the call
    /// may still have taken effect.
    pub status: Option<u16>,
    /// For the operator.
    pub message: String,
}

impl CallError {
    /// A call that got no usable answer.
    pub fn unanswered(message: impl ToString) -> Self {
        Self { status: None, message: message.to_string() }
    }

    /// Whether the center will refuse the same request however often it is sent.
    pub(crate) fn is_bad_request(&self) -> bool {
        self.status == Some(400)
    }
}

impl From<ClientError> for CallError {
    fn from(error: ClientError) -> Self {
        Self { status: error.status(), message: error.to_string() }
    }
}

impl fmt::Display for CallError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
