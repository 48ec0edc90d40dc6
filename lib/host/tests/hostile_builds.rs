//! Builds that break the rules are refused or stopped, with the cause.

use tickwarden_host::{Build, referee, run};
use tickwarden_proto::replay::{self, HashReport, Replay};
use tickwarden_proto::wire::obstacle::Kind;
use tickwarden_proto::wire::verdict::Stop;
use tickwarden_proto::wire::{self, Obstacle};
use tickwarden_proto::{AssetId, FrameNo, SeatSet, StateHash};

/// A game that answers every call well, except that its step is `step`. At address 0 stands an
/// empty reply, at 16 a hash, and at 64 an outcome that places only one team.
fn game(step: &str) -> String {
    format!(
        r#"(module
            (memory (export "memory") 1)
            (data (i32.const 20) "\10")
            (data (i32.const 68) "\09\00\00\00\01\00\00\00\01")
            (func (export "tw_abi_version") (result i32) i32.const 1)
            (func (export "tw_input") (param i32) (result i32) i32.const 1024)
            (func $call (export "tw_call") (param i32) (result i32)
                (if (i32.eq (local.get 0) (i32.const 2)) (then {step} return))
                (select (i32.const 16) (i32.const 0) (i32.eq (local.get 0) (i32.const 3)))))"#
    )
}

fn compile(text: &str) -> Result<Build, String> {
    Build::compile(&wat::parse_str(text).expect("valid text")).map_err(|error| error.to_string())
}

fn three_frames() -> Replay {
    let chunk = wire::Chunk { last_frame: 3, frames: vec![0; 3], ..Default::default() };
    let file = [replay::opening(&wire::Header::sample(&[0, 1])), replay::chunk_record(&chunk)];
    Replay::read(&file.concat()).expect("a replay")
}

fn obstacle(build: Option<&Build>) -> Obstacle {
    match referee(build, &three_frames()).stop {
        Some(Stop::Obstacle(obstacle)) => obstacle,
        other => panic!("the referee went on to {other:?}"),
    }
}

#[test]
fn a_game_that_keeps_the_rules_is_run_to_the_last_frame() {
    let verdict = referee(Some(&compile(&game("i32.const 0")).unwrap()), &three_frames());
    assert_eq!(verdict.hashes.iter().map(|hash| hash.frame).collect::<Vec<_>>(), [0, 3]);
    assert_eq!((verdict.last_frame, verdict.stop), (3, None));
}

#[test]
fn a_module_that_breaks_the_abi_is_refused() {
    let good = game("i32.const 0");
    let cases = [
        (good.replace("(module", r#"(module (import "env" "now" (func))"#), "imports \"now\""),
        (good.replace("tw_input", "other"), "`tw_input`"),
        (good.replace("(result i32) i32.const 1)", "(result i32) i32.const 9)"), "ABI 9"),
        (good.replace(r#""memory") 1"#, r#""memory") 60000"#), "memory"),
    ];
    for (text, cause) in cases {
        let error = compile(&text).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    assert!(Build::compile(b"hello").unwrap_err().to_string().contains("not a WebAssembly"));
}

#[test]
fn a_game_that_misbehaves_is_stopped() {
    let cases = [
        ("unreachable", "panicked"),
        ("(loop br 0) i32.const 0", "too long"),
        ("(call $call (i32.const 2))", "stack"),
        ("(loop (drop (memory.grow (i32.const 1000))) br 0) i32.const 0", "memory"),
        ("i32.const -1", "outside its memory"),
        ("i32.const 64", "each of 2 teams"),
    ];
    for (step, cause) in cases {
        let obstacle = obstacle(Some(&compile(&game(step)).unwrap()));
        assert_eq!(obstacle.kind(), Kind::GameFailed);
        assert!(obstacle.detail.contains(cause), "{}", obstacle.detail);
    }
}

#[test]
fn a_panic_is_told_in_the_games_own_words_if_it_has_any() {
    for (address, expected) in [(300, "it panicked: boom"), (0, "it panicked"), (-1, "it panicked")]
    {
        let words = format!(
            r#"(data (i32.const 300) "\04\00\00\00boom")
               (func (export "tw_panic") (result i32) i32.const {address}) (func $call"#
        );
        let build = compile(&game("unreachable").replace("(func $call", &words)).unwrap();
        assert!(obstacle(Some(&build)).detail.ends_with(expected));
    }
}

#[test]
fn a_missing_build_is_named() {
    let obstacle = obstacle(None);
    assert_eq!(obstacle.kind(), Kind::MissingBuild);
    assert!(obstacle.detail.contains("test@1"));
}

#[test]
fn a_missing_asset_is_named_and_the_game_is_not_run_without_it() {
    let (mut header, id) = (wire::Header::sample(&[0, 1]), AssetId::of(b"map"));
    header.setup.as_mut().unwrap().assets.push(id.0.into());
    let replay = Replay::read(&replay::opening(&header)).unwrap();
    let verdict = referee(Some(&compile(&game("i32.const 0")).unwrap()), &replay);
    let Some(Stop::Obstacle(obstacle)) = verdict.stop else { panic!("{verdict:?}") };
    assert_eq!((obstacle.kind(), verdict.hashes), (Kind::MissingAsset, vec![]));
    assert!(obstacle.detail.contains(&id.to_string()), "{}", obstacle.detail);
}

/// Seat 0 has the game's true hash on this frame, and seat 1 the one that begins with a 7.
fn split_on(frame: u32) -> Replay {
    let (mut replay, mut other) = (three_frames(), [0; 16]);
    other[0] = 7;
    for (hash, seats) in [([0; 16], 0b01), (other, 0b10)] {
        let (frame, hash, seats) = (FrameNo(frame), StateHash(hash), SeatSet(seats));
        replay.hashes.push(HashReport { frame, hash, seats });
    }
    replay
}

fn resumed(build: &Build, replay: &Replay, frame: u32) -> wire::Verdict {
    let resume = Some(wire::Snapshot { frame, ..Default::default() });
    let job = wire::Job { until_frame: 3, snapshot: resume, ..Default::default() };
    run(|| build.instantiate(), replay, &job, || true).expect("it is never stopped")
}

#[test]
fn a_faulty_snapshot_can_neither_end_a_match_nor_side_with_a_seat_that_was_given_it() {
    let mut replay = split_on(3);
    let remedy = wire::repair::Remedy::Snapshot.into();
    replay.repairs.push(wire::Repair { seat: 1, remedy, ..Default::default() });
    for step in ["unreachable", "(i32.store (i32.const 24) (i32.const 7))"] {
        // Loading sets a flag that starting does not.
        let is_load = "(i32.eq (local.get 0) (i32.const 5))";
        let load = format!("(if {is_load} (then (i32.store (i32.const 200) (i32.const 1))))");
        let text = game(&format!("(if (i32.load (i32.const 200)) (then {step})) i32.const 0"));
        let build = compile(&text.replace("(select", &format!("{load} (select"))).unwrap();
        assert_eq!(resumed(&build, &replay, 1), referee(Some(&build), &replay), "{step}");
    }
}

#[test]
fn a_snapshot_spares_the_frames_before_it_unless_the_split_is_among_them() {
    let build = compile(&game("i32.const 0")).unwrap();
    for (split, expected) in [(3, vec![2, 3]), (1, vec![0, 1, 3])] {
        let hashes = resumed(&build, &split_on(split), 2).hashes;
        assert_eq!(hashes.iter().map(|hash| hash.frame).collect::<Vec<_>>(), expected);
    }
}
