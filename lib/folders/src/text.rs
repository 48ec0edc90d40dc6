//! Text as editors save it.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

/// A file's text: UTF-8, or whatever a byte-order mark announces.
///
/// # Errors
/// It is no text.
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>, &'static str> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]);
    text.filter(|text| !text.contains('\0')).ok_or("it is not UTF-8 text; save it as UTF-8")
}
