use crate::limits::MAX_CHAT_BYTES;

/// Whether `text` may be sent as chat: one line of bounded length, with something in it.
pub fn is_chat(text: &str) -> bool {
    text.len() <= MAX_CHAT_BYTES
        && !text.trim().is_empty()
        && !text.chars().any(|c| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'))
}
