//! Replays on either side of each limit on a WebAssembly build. If an upgrade of wasmtime makes one
//! of these tests fail, it would change the results of stored replays too: adapt `src/engine.rs`,
//! and leave the files here as they are. `game.wasm` is `game.wat`, and `record.rs` made the rest.

#![allow(clippy::unwrap_used)]

mod record;

use std::fs;
use std::path::{Path, PathBuf};

use tickwarden_host::{Build, referee};
use tickwarden_proto::replay::Replay;
use tickwarden_proto::wire::obstacle::Kind;
use tickwarden_proto::wire::verdict::Stop;

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/limits").join(name)
}

#[track_caller]
fn assert_holds(limit: &str, cause: &str) {
    let build = Build::compile(&fs::read(path("game.wasm")).unwrap()).unwrap();
    let run = |side: &str| {
        let replay =
            Replay::read(&fs::read(path(&format!("{limit}-{side}.twr"))).unwrap()).unwrap();
        assert_eq!(replay.header.build_sha256(), Some(build.sha256()));
        (referee(Some(&build), &replay), replay)
    };
    let (within, replay) = run("within");
    assert_eq!(within.stop, Some(Stop::Ending(replay.claims[0].outcome.clone())));
    assert_eq!(within.hashes.last().unwrap().hash, replay.claims[0].hash.0);
    let Some(Stop::Obstacle(past)) = run("past").0.stop else { panic!("it got past the limit") };
    assert!(past.kind() == Kind::GameFailed && past.detail.contains(cause), "{past:?}");
}

#[test]
fn a_call_has_the_fuel_that_it_had_to_the_unit() {
    assert_holds("fuel", "too long");
}

#[test]
fn from_the_second_judging_rules_a_slow_call_draws_on_a_reserve() {
    assert_holds("reserve", "too long");
}

/// A call's frame has another size on another architecture.
#[cfg(all(target_arch = "x86_64", unix))]
#[test]
fn calls_nest_as_deep_as_they_did_within_one_percent() {
    assert_holds("stack", "stack");
}

#[test]
fn memory_and_the_table_grow_as_far_as_they_did() {
    assert_holds("memory", "memory");
    assert_holds("table", "table");
}

/// `game.wasm` uses those that are not tried here.
#[test]
fn the_proposals_that_are_accepted_are_those_that_were() {
    let compile = |fields: &str| {
        let text = format!(
            r#"(module {fields}
                (func (export "tw_abi_version") (result i32) i32.const 1)
                (func (export "tw_input") (export "tw_call") (param i32) (result i32) i32.const 0))"#
        );
        Build::compile(&wat::parse_str(text).unwrap()).map(drop).map_err(|error| error.to_string())
    };
    assert_eq!(compile(r#"(memory (export "memory") i64 1) (table i64 1 funcref)"#), Ok(()));
    for (fields, cause) in [
        ("(memory 1)", "memory count"),
        ("(func (drop (i32.atomic.load (i32.const 0))))", "threads"),
        ("(tag)", "exception"),
        ("(func (param externref))", "gc"),
        ("(type (struct))", "gc"),
        ("(memory 1 (pagesize 1))", "page size"),
        (
            "(func (param i64) (result i64 i64) (i64.mul_wide_u (local.get 0) (local.get 0)))",
            "wide",
        ),
    ] {
        let error = compile(&format!(r#"(memory (export "memory") 1) {fields}"#)).unwrap_err();
        assert!(error.to_lowercase().contains(cause), "{fields}: {error}");
    }
}
