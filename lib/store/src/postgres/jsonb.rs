//! `jsonb` cannot hold the character U+0000, which a game's or a server's message may have. So it
//! is stored as U+FFFF and `0`, and U+FFFF itself, which no real text has, is doubled.

use std::borrow::Cow;

const MARK: char = '\u{ffff}';
const NUL: &str = r"\u0000";

pub(super) fn escape(json: &str) -> Cow<'_, str> {
    if !json.contains(NUL) && !json.contains(MARK) {
        return json.into();
    }
    let doubled = json.replace(MARK, "\u{ffff}\u{ffff}");
    let parts: Vec<_> = doubled.split(r"\\").map(|part| part.replace(NUL, "\u{ffff}0")).collect();
    parts.join(r"\\").into()
}

pub(super) fn unescape(json: String) -> String {
    if !json.contains(MARK) {
        return json;
    }
    let parts = json.split("\u{ffff}\u{ffff}").map(|part| part.replace("\u{ffff}0", NUL));
    parts.collect::<Vec<_>>().join("\u{ffff}")
}
