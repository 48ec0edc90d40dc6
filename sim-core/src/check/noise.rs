//! Command bytes that are random, yet shaped so that some get past a game's parser.

use crate::Rng;

/// The longest command that a server passes on.
const LONGEST: u32 = 1000;
/// Bytes at the edges of signed numbers, varints and UTF-8.
const EDGES: [u8; 6] = [0, 1, 0x7f, 0x80, 0xfe, 0xff];
const TEXT: &[u8] = b"0123456789-.,: \"{}[]aemx";

/// A command. Half are `samples`, whole or altered, if there are any.
pub(super) fn command(rng: &mut Rng, samples: &[Vec<u8>]) -> Vec<u8> {
    if !samples.is_empty() && rng.chance(1, 2) {
        let sample = pick(rng, samples).clone();
        return if rng.chance(1, 2) { sample } else { alter(rng, sample) };
    }
    let len = match rng.below(100) {
        0 => LONGEST,
        1..=9 => rng.below(64),
        _ => rng.below(9),
    };
    let style = rng.below(8);
    let byte = |at: u32| match style {
        0 => any(rng),
        1 => *pick(rng, &EDGES),
        2 => *pick(rng, TEXT),
        3 | 4 => rng.below(8) as u8,
        // Most formats open with a small tag or two.
        _ if at < style - 4 => rng.below(8 >> at) as u8,
        _ => any(rng),
    };
    (0..len).map(byte).collect()
}

fn alter(rng: &mut Rng, mut bytes: Vec<u8>) -> Vec<u8> {
    let at = rng.below(bytes.len() as u32) as usize;
    match (rng.below(5), bytes.get_mut(at)) {
        (0, Some(byte)) => *byte = any(rng),
        (1, Some(byte)) => *byte = *pick(rng, &EDGES),
        (2, Some(byte)) => *byte ^= 1 << rng.below(8),
        (3, _) => bytes.truncate(at),
        _ => bytes.insert(at, any(rng)),
    }
    bytes.truncate(LONGEST as usize);
    bytes
}

fn any(rng: &mut Rng) -> u8 {
    rng.below(256) as u8
}

pub(super) fn pick<'a, T>(rng: &mut Rng, items: &'a [T]) -> &'a T {
    &items[rng.below(items.len() as u32) as usize]
}
