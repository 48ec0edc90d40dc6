//! Ids, which stand in URLs without escaping.

use tickwarden_proto::limits::MAX_ID_BYTES;

use crate::Invalid;

/// Checks a match id, a region or a game's name. These stand in URLs, logs and store keys as they
/// are.
///
/// # Errors
/// Says which characters are allowed.
pub fn validate_id(field: &str, id: &str) -> Result<(), Invalid> {
    let allowed = |c: char| c.is_ascii_alphanumeric() || "-_.:".contains(c);
    if id.len() <= MAX_ID_BYTES && id.chars().all(allowed) && id.chars().any(|c| c != '.') {
        return Ok(());
    }
    Err(Invalid::at(field, format!("must be 1 to {MAX_ID_BYTES} ASCII letters, digits and `-_.:`")))
}

/// The path under which a match's routes lie.
///
/// # Errors
/// As for [`validate_id`].
pub fn match_path(id: &str) -> Result<String, Invalid> {
    validate_id("id", id).map(|()| format!("/v1/matches/{id}"))
}
