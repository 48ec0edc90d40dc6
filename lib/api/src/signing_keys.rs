//! The keys that sign results.

use serde::{Deserialize, Serialize};

/// `GET /v1/keys`
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Keys {
    /// Oldest first. The last signs new results.
    pub keys: Vec<KeyView>,
}

/// A key that signs, or has signed, results.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct KeyView {
    /// Ed25519, in hex.
    pub public_key: String,
    /// When it began to sign.
    pub created_unix_ms: u64,
    /// When it stopped.
    pub retired_unix_ms: Option<u64>,
}
