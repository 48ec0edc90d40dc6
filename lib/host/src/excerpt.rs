//! Keeps enough of what a game prints to explain its failure, however much it prints.

use std::collections::VecDeque;

/// Of each end: a runtime says what went wrong first, and a game that logs says it last.
const KEPT_BYTES: usize = 400;

#[derive(Default)]
pub(crate) struct Excerpt {
    head: Vec<u8>,
    has_gap: bool,
    tail: VecDeque<u8>,
}

impl Excerpt {
    pub(crate) fn add(&mut self, bytes: &[u8]) {
        let (head, rest) = bytes.split_at(bytes.len().min(KEPT_BYTES - self.head.len()));
        self.head.extend(head);
        self.has_gap |= self.tail.len() + rest.len() > KEPT_BYTES;
        self.tail.extend(&rest[rest.len().saturating_sub(KEPT_BYTES)..]);
        self.tail.drain(..self.tail.len().saturating_sub(KEPT_BYTES));
    }

    /// The text, cut in the middle and on one line.
    pub(crate) fn text(&self) -> String {
        let gap: &[u8] = if self.has_gap { b" [...] " } else { b"" };
        let bytes: Vec<u8> = self.head.iter().chain(gap).chain(&self.tail).copied().collect();
        String::from_utf8_lossy(&bytes).split_whitespace().collect::<Vec<_>>().join(" ")
    }
}
