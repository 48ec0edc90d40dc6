use std::fmt;

use serde::{Deserialize, Serialize};

/// The body of every HTTP error, as `application/problem+json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Problem {
    /// The HTTP status.
    pub status: u16,
    /// The status in words.
    pub title: String,
    /// What was wrong, and what to do about it.
    pub detail: String,
    /// The part of the request that was wrong, such as `seats[1].team`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
}

/// Input that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Invalid {
    /// Which part is wrong, if it is not the whole.
    pub field: Option<String>,
    /// What is wrong with it.
    pub message: String,
}

impl Invalid {
    /// Something is wrong with `field`.
    pub fn at(field: impl Into<String>, message: impl Into<String>) -> Self {
        Self { field: Some(field.into()), message: message.into() }
    }

    /// Something is wrong with the input as a whole.
    pub fn whole(message: impl Into<String>) -> Self {
        Self { field: None, message: message.into() }
    }

    /// A game's reason for refusing a setup, which may begin with a field, as in `config.size: odd`.
    pub fn of_refusal(reason: &str) -> Self {
        let is_field = |head: &str| {
            let first = head.split(['.', '[']).next();
            matches!(first, Some("config" | "seats")) && !head.contains(' ')
        };
        match reason.split_once(": ").filter(|(head, _)| is_field(head)) {
            Some((field, message)) => Self::at(field, message),
            None => Self::whole(reason),
        }
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.field {
            Some(field) => write!(f, "{field}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}
