//! The fuzz targets on seeded input. With no coverage to steer by, the input is made to look like
//! protobuf, and each test checks that enough of it got past the parser to mean something.

use std::cell::Cell;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

fn field(body: impl Strategy<Value = Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
    let number = prop_oneof![4 => (0..5_u8).prop_map(|small| vec![small]), 1 => Just(vec![0xff, 0xff, 0xff, 0xff, 0x0f])];
    prop_oneof![
        (1..13_u8, number).prop_map(|(tag, number)| [vec![tag << 3], number].concat()),
        (1..13_u8, body)
            .prop_map(|(tag, body)| [vec![tag << 3 | 2, body.len() as u8], body].concat()),
    ]
}

fn message() -> impl Strategy<Value = Vec<u8>> {
    let leaf = prop_oneof![vec(0..70_u8, 0..6), Just(vec![7; 16])];
    let inner = vec(field(leaf), 0..4).prop_map(|fields| fields.concat());
    prop_oneof![6 => field(inner), 2 => Just(vec![]), 1 => vec(any::<u8>(), 0..80)]
}

fn script() -> impl Strategy<Value = Vec<u8>> {
    let step = (any::<u8>(), message())
        .prop_map(|(kind, body)| [vec![kind, body.len() as u8], body].concat());
    vec(step, 0..12).prop_map(|steps| steps.concat())
}

/// Returns how many of 3,000 inputs got anywhere.
fn run(input: impl Strategy<Value = Vec<u8>>, target: fn(&[u8]) -> usize) -> u32 {
    let config = ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    };
    let reached = Cell::new(0);
    let result = TestRunner::new(config).run(&input, |bytes| {
        reached.set(reached.get() + u32::from(target(&bytes) > 0));
        Ok(())
    });
    result.map(|()| reached.get()).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn hostile_players_cannot_break_a_room() {
    let reached = run(script(), tickwarden_fuzz::server_packets);
    assert!(reached >= 10, "{reached}");
}

#[test]
fn hostile_players_cannot_forge_a_tail_or_hold_a_room_back_with_one() {
    let reached = run(script(), tickwarden_fuzz::tail);
    assert!((1500..2900).contains(&reached), "{reached}");
}

#[test]
fn a_hostile_server_cannot_crash_a_client() {
    let reached = run(script(), tickwarden_fuzz::client_packets);
    assert!(reached >= 100, "{reached}");
}

#[test]
fn any_view_comes_back_and_any_bytes_are_decoded_or_refused() {
    let reached = run(script(), tickwarden_fuzz::views);
    assert!(reached >= 1000, "{reached}");
}

#[test]
fn any_replay_is_judged_or_refused() {
    let reached = run(script(), tickwarden_fuzz::replay);
    assert!(reached >= 100, "{reached}");
}

#[test]
fn any_uploaded_log_is_refused_or_holds_only_its_players_commands() {
    let reached = run(script(), tickwarden_fuzz::run_log);
    assert!((500..2500).contains(&reached), "{reached}");
}

#[test]
fn any_ticket_is_read_or_refused() {
    let sound = [&[4 << 3 | 2, 16][..], &[1; 16], &[5 << 3 | 2, 32], &[2; 32]].concat();
    let spectators = [&[4 << 3 | 2, 32][..], &[3; 32]].concat();
    let input = (prop_oneof![Just(sound), Just(spectators), Just(vec![])], message());
    let reached =
        run(input.prop_map(|(sound, more)| [sound, more].concat()), tickwarden_fuzz::ticket);
    assert!(reached >= 100, "{reached}");
}
