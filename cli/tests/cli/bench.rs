//! Each benchmark at a small size. They check their own work; no test judges a time.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::Value;
use tempfile::{TempDir, tempdir};

use crate::{command, run, stop};

/// Its figures, once it has cleared up after itself.
fn bench(args: &str) -> Value {
    let folder = tempdir().unwrap();
    let mut command = command(folder.path(), &format!("bench {args} --json"));
    // A server that was handed this would refuse to start.
    command.env("TMPDIR", folder.path()).env("TICKWARDEN_LISTEN", "nowhere");
    let figures = crate::Run::from(command.output().unwrap()).json(0);
    assert_empty(&folder);
    figures
}

#[track_caller]
fn assert_empty(folder: &TempDir) {
    assert_eq!(fs::read_dir(folder).unwrap().count(), 0);
}

#[track_caller]
fn assert_measured(figures: &Value, keys: &[&str]) {
    for key in keys {
        assert!(figures[key].as_f64() > Some(0.0), "{key} of {figures}");
    }
}

#[test]
fn relay_measures_a_battle_server_and_the_floor() {
    let figures = bench("relay --players 8 --seconds 2");
    assert_eq!(figures["players"], 8);
    assert_measured(&figures, &["cpu_us_per_player_frame", "floor_cpu_us_per_player_frame"]);
    assert_measured(&figures, &["kib_per_player", "delivered", "lateness_p99_ms"]);
    assert_measured(&figures, &["commands_carried", "floor_delivered"]);
    assert!(figures["delivered"].as_f64() <= Some(1.0));
}

#[test]
fn sim_holds_its_armies_at_their_sizes() {
    let figures = bench("sim --seconds 2");
    let scenes = figures["scenes"].as_array().unwrap();
    assert_eq!(scenes.len(), 3);
    for (scene, units) in scenes.iter().zip([150.0, 1500.0, 5000.0]) {
        assert!((scene["units"].as_f64().unwrap() / units - 1.0).abs() < 0.05, "{scene}");
        assert_measured(scene, &["fighting", "us_per_frame", "hash_us_per_frame"]);
    }
}

#[test]
fn verify_proves_its_match_both_ways() {
    let figures = bench("verify --minutes 1");
    assert!((150..250).contains(&figures["units"].as_u64().unwrap()), "{figures}");
    assert_measured(&figures, &["wasm_over_native", "times_real_time", "mib_per_match"]);
}

#[test]
fn center_takes_chunks() {
    assert_measured(&bench("center --rooms 20 --seconds 2"), &["kept_up", "batch_median_ms"]);
}

#[test]
fn lookup_finds_every_match_that_it_stored() {
    let figures = bench("lookup --matches 20");
    assert_eq!([0, 1].map(|at| figures["stores"][at]["matches"].as_u64()), [Some(2), Some(20)]);
    assert_measured(&figures, &["slowdown"]);
}

#[test]
fn after_churn_the_battle_server_has_closed_every_players_socket() {
    let rests = bench("churn --matches 18")["rests"].take();
    assert_eq!(rests[1]["matches"], 18);
    assert_measured(&rests[1]["check_server"], &["mib", "files"]);
    // Twelve players came on each kind of stream. It may keep a few more ways to the center.
    let [before, after] = [0, 1].map(|at| rests[at]["battle_server"]["files"].as_u64().unwrap());
    assert!(after < before + 6, "{rests}");
}

#[test]
fn an_interrupted_benchmark_clears_up_and_gives_no_figures() {
    let folder = tempdir().unwrap();
    let mut command = command(folder.path(), "bench center --rooms 4 --seconds 600");
    let mut bench = command.env("TMPDIR", folder.path()).stderr(Stdio::piped()).spawn().unwrap();
    let mut told = BufReader::new(bench.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(told.any(|line| line.starts_with("It takes their chunks")));
    assert_ne!(stop(&mut bench, "INT"), Some(0));
    assert!(told.any(|line| line.contains("the benchmark was stopped")));
    assert_empty(&folder);
}

#[test]
fn sizes_that_make_no_sense_are_refused() {
    let folder = tempdir().unwrap();
    for (args, cause) in [
        ("relay --players 6", "a multiple of 4"),
        ("relay --players 0", "a multiple of 4"),
        ("relay --seconds 0", "1..=600"),
        ("sim --seconds soon", "invalid digit"),
        ("verify --minutes 181", "1..=180"),
        ("center --database-url postgres://", "--replay-store"),
    ] {
        run(folder.path(), &format!("bench {args}")).assert_fails(2, cause);
    }
}
