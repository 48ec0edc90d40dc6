//! Views come back as they went in, and what a game usually does to them costs little.

#![allow(clippy::unwrap_used)]

use std::fmt::Write;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use tickwarden_codec::{BadView, Decoder, Encoder};
use tickwarden_sim_core::Rng;

/// The size of each view as it is coded.
fn sizes(views: impl IntoIterator<Item = Vec<u8>>) -> Vec<usize> {
    let (mut encoder, mut decoder) = (Encoder::default(), Decoder::new(1 << 20));
    let code = |view: Vec<u8>| {
        let coded = encoder.encode(&view);
        assert_eq!(decoder.decode(&coded), Ok(view));
        coded.len()
    };
    views.into_iter().map(code).collect()
}

fn varints(numbers: &[u32]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for mut number in numbers.iter().copied() {
        while number >= 0x80 {
            bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        bytes.push(number as u8);
    }
    bytes
}

fn words(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// A list of units, each a kind, a place that moves in steps of 256, and health. Now and then one is hurt or
/// turns, or goes, and another comes.
fn battle(units: u32, views: usize, write: fn(&[u32]) -> Vec<u8>) -> Vec<Vec<u8>> {
    let mut rng = Rng::new(units.into());
    let new = |rng: &mut Rng| {
        let place = (20_000 + rng.below(10_000)) << 8;
        ([rng.below(5), place, place * 2, 500], rng.below(9).wrapping_sub(4) << 8)
    };
    let mut army: Vec<_> = (0..units).map(|_| new(&mut rng)).collect();
    let view = |_| {
        let at = rng.below(army.len() as u32) as usize;
        match rng.below(8) {
            0 => army.insert(at, new(&mut rng)),
            1 if army.len() > 1 => _ = army.remove(at),
            2 => army[at].1 = army[at].1.wrapping_neg() ^ 512,
            _ => army[at].0[3] -= 7,
        }
        army.iter_mut().for_each(|(unit, pace)| unit[1] = unit[1].wrapping_add(*pace));
        write(&army.iter().flat_map(|(unit, _)| *unit).collect::<Vec<_>>())
    };
    (0..views).map(view).collect()
}

fn noise(rng: &mut Rng, len: u32) -> Vec<u8> {
    (0..len).map(|_| rng.below(256) as u8).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn any_edits_of_any_bytes_come_back(
        mut view in vec(any::<u8>(), 0..400),
        edits in vec((any::<Index>(), 0..40_usize, vec(any::<u8>(), 0..40), any::<bool>()), 1..40),
    ) {
        sizes(edits.into_iter().map(|(place, cut, new, turns)| {
            let at = place.index(view.len() + 1);
            match turns {
                true => view.rotate_left(at),
                false => _ = view.splice(at..view.len().min(at + cut), new),
            }
            view.clone()
        }));
    }
}

#[test]
fn two_hundred_units_that_move_come_and_go_cost_about_a_bit_each_in_either_layout() {
    for write in [varints, words] {
        let sizes = sizes(battle(200, 400, write));
        let mean = sizes[200..].iter().sum::<usize>() / 200;
        assert!(mean <= 32, "{mean}");
    }
}

#[test]
fn a_view_that_stays_the_same_costs_next_to_nothing() {
    let sizes = sizes(vec![noise(&mut Rng::new(1), 20_000); 100]);
    assert!(sizes[50..].iter().all(|&size| size <= 4), "{sizes:?}");
}

#[test]
fn noise_of_the_largest_size_grows_by_less_than_half() {
    let mut rng = Rng::new(1);
    let sizes = sizes([(); 2].map(|()| noise(&mut rng, 1 << 20)));
    assert!(sizes.iter().all(|&size| size < 3 << 19), "{sizes:?}");
}

#[test]
fn a_view_over_the_limit_is_refused() {
    for view in [vec![0; 101], varints(&[1 << 20; 34])] {
        let coded = Encoder::default().encode(&view);
        assert_eq!(Decoder::new(view.len()).decode(&coded).as_ref(), Ok(&view));
        assert_eq!(Decoder::new(view.len() - 1).decode(&coded), Err(BadView));
    }
}

const VECTORS_HEAD: &str = "\
Test vectors for a decoder of views. Each block is a title, and then the views of one connection.
A line is a view as it is coded, `>`, and the view, both in hex. The decoder's limit is 1,000 bytes.
Where it must refuse, the line says so, and the next line is for a new decoder.
";

/// The TypeScript client's tests read the same file.
#[test]
fn the_vectors_are_what_this_codec_gives() {
    let (mut rng, mut text) = (Rng::new(1), String::from(VECTORS_HEAD));
    let coded = |views: Vec<Vec<u8>>| {
        let mut encoder = Encoder::default();
        let code = |(nth, view): (usize, &Vec<u8>)| {
            if nth == 40 {
                encoder.forget();
            }
            encoder.encode(view)
        };
        views.iter().enumerate().map(code).collect::<Vec<_>>()
    };
    let odd = [&[][..], &[0x80], &[0x80, 0], &[0xff; 9], b"text", &[0; 1000], &[], &[0; 1001]];
    let twice = noise(&mut rng, 60);
    let padded = battle(6, 20, words).into_iter().map(|view| [view, vec![7]].concat());
    let mut damaged = Vec::new();
    for round in 0..60 {
        let mut chain = coded(battle(3, 6, [varints, words][round % 2]));
        let at = rng.below(chain[5].len() as u32 + 1) as usize;
        chain[5].splice(at.., noise(&mut rng, 12));
        // The last is nearly always refused, so that the next round has a new decoder.
        damaged.extend(chain.into_iter().chain([vec![0x7f; 12]]));
    }
    for (title, chain) in [
        ("varints, with fresh odds after 40 views", coded(battle(8, 60, varints))),
        ("words, with padding", coded(padded.collect())),
        ("odd views", coded(odd.map(Vec::from).into())),
        ("a part that is kept twice", coded(vec![twice.clone(), twice.repeat(2), twice.repeat(3)])),
        ("damaged views", damaged),
    ] {
        let mut decoder = Decoder::new(1000);
        writeln!(text, "\n{title}").unwrap();
        for coded in chain {
            let view = decoder.decode(&coded);
            if view.is_err() {
                decoder = Decoder::new(1000);
            }
            writeln!(text, "{}>{}", hex::encode(coded), view.map_or("refused".into(), hex::encode))
                .unwrap();
        }
    }
    expect_test::expect_file!["../vectors.txt"].assert_eq(&text);
}
