//! Which text a player may show to others, as a line of chat or as a name.

use crate::limits::MAX_CHAT_BYTES;

/// Whether `c` would break a line, or change the direction of the text around it.
pub fn breaks_layout(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Whether `c` shows as nothing: a space, a joiner, a filler or a selector.
pub fn is_invisible(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, '\u{ad}' | '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{2800}' | '\u{3164}')
        || matches!(c, '\u{200b}'..='\u{200d}' | '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{ffa0}')
        || matches!(c, '\u{180b}'..='\u{180f}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0000}'..='\u{e0fff}')
        || matches!(c, '\u{17b4}' | '\u{17b5}' | '\u{fff0}'..='\u{fff8}')
        || matches!(c, '\u{1bca0}'..='\u{1bca3}' | '\u{1d173}'..='\u{1d17a}')
}

/// Whether `text` may be sent as chat: one line of bounded length, with something to see in it.
pub fn is_chat(text: &str) -> bool {
    text.len() <= MAX_CHAT_BYTES && !text.chars().all(is_invisible) && !text.contains(breaks_layout)
}
