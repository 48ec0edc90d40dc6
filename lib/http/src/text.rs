//! Text in a request or in a file of settings.

use std::borrow::Cow;

use crate::Invalid;

/// As [`tickwarden_folders::decode_text`], with the error that the API gives for any bad input.
///
/// # Errors
/// It is no text.
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>, Invalid> {
    tickwarden_folders::decode_text(bytes).map_err(Invalid::whole)
}
