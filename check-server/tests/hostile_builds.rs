//! Builds that break the rules are refused or stopped, with the cause.

use tickwarden_check_server::{Build, referee, run};
use tickwarden_proto::replay::{self, HashReport, Replay};
use tickwarden_proto::wire::obstacle::Kind;
use tickwarden_proto::wire::verdict::Stop;
use tickwarden_proto::wire::{self, Obstacle};
use tickwarden_proto::{FrameNo, SeatSet, StateHash};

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
fn a_missing_build_is_named() {
    let obstacle = obstacle(None);
    assert_eq!(obstacle.kind(), Kind::MissingBuild);
    assert!(obstacle.detail.contains("test@1"));
}

#[test]
fn a_snapshot_that_misleads_the_game_can_neither_end_a_match_nor_blame_its_build() {
    for step in ["unreachable", "(i32.store (i32.const 24) (i32.const 7))"] {
        // Loading sets a flag that starting does not.
        let text = game(&format!("(if (i32.load (i32.const 200)) (then {step})) i32.const 0")).replace(
            "(select",
            "(if (i32.eq (local.get 0) (i32.const 5)) (then (i32.store (i32.const 200) (i32.const 1)))) (select",
        );
        let (build, mut replay) = (compile(&text).unwrap(), three_frames());
        replay.hashes.push(HashReport {
            frame: FrameNo(3),
            hash: StateHash([0; 16]),
            seats: SeatSet(1),
        });
        let resume = Some(wire::Snapshot { frame: 1, bytes: vec![] });
        let job = wire::Job { until_frame: 3, resume, ..Default::default() };
        let verdict = run(|| build.instantiate(), &replay, &job, || true).unwrap();
        assert_eq!(verdict, referee(Some(&build), &replay), "{step}");
    }
}

#[test]
fn a_sound_snapshot_spares_the_frames_before_it() {
    let build = compile(&game("i32.const 0")).unwrap();
    let resume = Some(wire::Snapshot { frame: 2, bytes: vec![] });
    let job = wire::Job { until_frame: 3, resume, is_live: true, ..Default::default() };
    let verdict = run(|| build.instantiate(), &three_frames(), &job, || true).unwrap();
    assert_eq!(verdict.hashes.iter().map(|hash| hash.frame).collect::<Vec<_>>(), [2, 3]);
    assert_eq!(verdict.snapshot.map(|snapshot| snapshot.frame), Some(3));
}
