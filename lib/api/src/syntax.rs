//! Tells JSON from TOML, and names the cause when a file has the syntax of the other.

/// Whether it begins with a brace, after any comments. No TOML file does.
pub(crate) fn is_json(text: &str) -> bool {
    let mut rest = text.trim_start();
    loop {
        let end_of_comment = match rest.as_bytes() {
            [b'#', ..] | [b'/', b'/', ..] => "\n",
            [b'/', b'*', ..] => "*/",
            _ => return rest.starts_with('{'),
        };
        rest = rest.split_once(end_of_comment).unwrap_or_default().1.trim_start();
    }
}

/// The cause of a JSON parser's error, if it stopped at a comment.
pub(crate) fn not_json(text: &str, error: &serde_json::Error) -> Option<String> {
    let (line, column) = (error.line(), error.column());
    let rest = text.lines().nth(line.checked_sub(1)?)?.get(column.checked_sub(1)?..)?;
    let is_comment = error.is_syntax() && ["//", "/*", "#"].iter().any(|it| rest.starts_with(it));
    is_comment.then(|| format!("JSON has no comments; remove the one at line {line}"))
}

/// The cause of a TOML parser's error at the byte `offset`, if the text is JSON or has a comment
/// of another language there.
pub fn not_toml(text: &str, offset: usize) -> Option<&'static str> {
    if is_json(text) {
        return Some("this file must be TOML, and not JSON");
    }
    let start = text.get(..offset)?.rfind('\n').map_or(0, |at| at + 1);
    let mut words = text[start..].lines().next()?.split_whitespace();
    let has_comment = words.any(|word| word.starts_with("//") || word.starts_with("/*"));
    has_comment.then_some("only # begins a comment in TOML")
}
