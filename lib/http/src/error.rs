//! Why a call failed, which includes an answer that cannot be decoded.

use serde::de::DeserializeOwned;
use tickwarden_proto::Message;

use crate::{Invalid, Problem};

/// Why a call to the center failed.
#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    /// The call was never made.
    #[error(transparent)]
    Invalid(#[from] Invalid),
    /// No whole answer came.
    #[error("cannot reach the center at {url}: {cause}")]
    Unreachable {
        /// Where it was sought.
        url: String,
        /// What went wrong.
        cause: String,
    },
    /// The center said no.
    #[error("the center answered {} {}: {}", .0.status, .0.title, .0.detail)]
    Refused(Problem),
    /// Something answered, and not as a center does.
    #[error("the answer is not a Tickwarden center's: {0}")]
    Strange(String),
}

impl ClientError {
    /// The status with which the center refused, if it did.
    pub fn status(&self) -> Option<u16> {
        if let Self::Refused(problem) = self { Some(problem.status) } else { None }
    }

    /// Whether the same call could succeed later.
    pub fn is_temporary(&self) -> bool {
        !matches!(self, Self::Invalid(_) | Self::Refused(Problem { status: 400..500, .. }))
    }
}

/// Decodes the body of an answer.
///
/// # Errors
/// It is not this message.
pub fn decode_protobuf<M: Message + Default>(body: &[u8]) -> Result<M, ClientError> {
    M::decode(body).map_err(|error| ClientError::Strange(error.to_string()))
}

/// Decodes the body of an answer.
///
/// # Errors
/// It is not JSON of this type.
pub fn decode_json<T: DeserializeOwned>(body: &[u8]) -> Result<T, ClientError> {
    serde_json::from_slice(body).map_err(|error| ClientError::Strange(error.to_string()))
}

/// An answer, or nothing in place of a 404.
///
/// # Errors
/// Any other error.
pub fn if_found<T>(answer: Result<T, ClientError>) -> Result<Option<T>, ClientError> {
    match answer {
        Err(error) if error.status() == Some(404) => Ok(None),
        answer => answer.map(Some),
    }
}
