//! Every build of Skirmish, on every machine, must get the recorded hashes.

#![allow(clippy::unwrap_used)]

use std::time::Duration;
use std::{env, fs};

use tickwarden_host::{Build, Limits, Source, referee};
use tickwarden_judge::{MatchResult, Outcome, decide};
use tickwarden_replays::{GOLDENS, path, read, trace};
use tickwarden_sim_core::{FrameBuf, FrameNo, Game, Native, Simulation};
use tickwarden_skirmish::Skirmish;
use tickwarden_system::bundled_build;

fn assert_golden(name: &str, game: &mut impl Simulation) {
    let found = trace(game, &read(name).unwrap()).unwrap();
    let expected = fs::read_to_string(path(name, "hashes")).unwrap();
    for (found, expected) in found.lines().zip(expected.lines()) {
        assert_eq!(found, expected, "{name}: if the rules changed, run `cargo xtask build-game`");
    }
    assert_eq!(found.lines().count(), expected.lines().count(), "{name}");
}

#[test]
fn the_native_crate_gets_the_golden_hashes() {
    GOLDENS.iter().for_each(|name| assert_golden(name, &mut Native::<Skirmish>::new()));
}

#[test]
fn the_bundled_build_gets_the_golden_hashes_and_the_recorded_results() {
    for name in GOLDENS {
        let replay = read(name).unwrap();
        let build = bundled_build(&replay.header.wire.build_sha256).unwrap().unwrap();
        assert_golden(name, &mut build.instantiate().unwrap());
        let recorded: MatchResult =
            serde_json::from_slice(replay.result.as_ref().unwrap()).unwrap();
        assert_eq!(decide(&replay, &referee(Some(&build), &replay)), recorded, "{name}");
        assert_eq!(recorded.outcome, if name == "ties" { Outcome::Draw } else { Outcome::Win });
    }
}

/// `GOLDEN_GAME` is a wasm build, or a program and its arguments, one to a line.
/// `GOLDEN_ONLY`, if set, names the replays to run.
#[test]
#[ignore = "`cargo xtask goldens` runs it once for each target and profile"]
fn another_build_gets_the_golden_hashes() {
    let (game, folder) = (env::var("GOLDEN_GAME").unwrap(), tempfile::tempdir().unwrap());
    let command = serde_json::json!(game.lines().collect::<Vec<_>>());
    fs::write(folder.path().join("game.toml"), format!("command = {command}")).unwrap();
    let source = Source::read(if game.ends_with(".wasm") { game.as_ref() } else { folder.path() });
    // An emulator takes much more of both.
    let mut limits =
        Limits { memory_mib: 4096, call_time: Duration::from_secs(60), ..Limits::default() };
    // It also reads its target's libraries, which the command names.
    limits.confinement.readable.extend(game.lines().map(Into::into));
    let build = Build::load(&source.unwrap(), limits).unwrap();
    for name in env::var("GOLDEN_ONLY").unwrap_or(GOLDENS.join(" ")).split(' ') {
        assert_golden(name, &mut build.instantiate().unwrap());
    }
}

#[test]
fn the_ties_replay_is_full_of_ties() {
    let replay = read("ties").unwrap();
    let mut game = Skirmish::start(&replay.header.setup).unwrap();
    let (mut next, mut frame) = (replay.player(), FrameBuf::new(FrameNo::START));
    let (mut tied_choices, mut deaths_together) = (0, 0);
    while next(&mut frame) {
        let before = game.units.clone();
        game.step(frame.as_frame());
        let units = &game.units;
        let dead = before.iter().filter(|&(id, kind)| !kind.is_building() && !units.contains(id));
        deaths_together += Some(dead.count()).filter(|&dead| dead > 1).unwrap_or(0);
        for (id, _) in units.iter().filter(|&(id, _)| before.target[id].is_none()) {
            let Some(target) = units.target[id] else { continue };
            let distance = |other| units.position[id].distance_squared(units.position[other]);
            let enemies = units.iter().filter(|&(other, _)| units.team[other] != units.team[id]);
            let as_near = enemies.filter(|&(other, _)| distance(other) == distance(target));
            tied_choices += usize::from(as_near.count() > 1);
        }
    }
    assert!(tied_choices >= 100 && deaths_together >= 10, "{tied_choices}, {deaths_together}");
    assert!(game.bases.iter().all(|&base| !game.units.contains(base)));
}
