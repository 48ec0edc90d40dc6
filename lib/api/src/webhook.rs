use serde::{Deserialize, Serialize};

use crate::MatchView;

/// The body of a webhook.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct WebhookBody {
    /// What has happened.
    #[serde(rename = "type")]
    pub kind: WebhookKind,
    /// When, in RFC 3339.
    pub timestamp: String,
    /// The match as it then was.
    pub data: MatchView,
}

/// What a webhook tells of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub enum WebhookKind {
    /// A match has its result.
    #[serde(rename = "match.finished")]
    Finished,
    /// A match will have none.
    #[serde(rename = "match.cancelled")]
    Cancelled,
    /// A recheck has given a further revision of a result.
    #[serde(rename = "match.revised")]
    Revised,
}

/// `GET /v1/webhooks`
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Webhooks {
    /// The oldest 200 that have yet to be acknowledged.
    pub webhooks: Vec<WebhookView>,
}

/// A webhook that has yet to be acknowledged.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct WebhookView {
    /// Its `webhook-id`, the same in every attempt.
    pub id: String,
    /// What it tells of.
    #[serde(rename = "type")]
    pub kind: WebhookKind,
    /// Its match.
    pub match_id: String,
    /// When that happened.
    pub created_unix_ms: u64,
    /// How many attempts have failed.
    pub failures: u32,
    /// Why the last one did.
    pub last_error: Option<String>,
    /// When it is tried next.
    pub next_attempt_unix_ms: u64,
    /// Whether it is held back because the receiver has answered 410 Gone. Every webhook is then
    /// kept, and none is tried until a center is restarted.
    #[serde(default)]
    pub stopped: bool,
}
