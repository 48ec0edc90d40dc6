//! Each benchmark at a small size. They check their own work, and the center's are also held to
//! limits on what they count. No test judges a time.

use std::io::{BufRead, BufReader};
use std::ops::RangeBounds;
use std::process::{Command, Stdio};
use std::{env, fs};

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

#[track_caller]
fn assert_within(figures: &Value, pointer: &str, range: impl RangeBounds<f64>) {
    let figure = figures.pointer(pointer).and_then(Value::as_f64);
    assert!(figure.is_some_and(|figure| range.contains(&figure)), "{pointer} of {figures}");
}

/// Makes two tests of each function, which takes the flags that name a store.
macro_rules! on_both_stores {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            #[test]
            fn embedded() {
                super::$name("");
            }

            #[test]
            #[ignore = "needs .ci/with-services"]
            fn on_postgres_and_s3() {
                super::$name(&super::new_shared_store());
            }
        }
    )*};
}

on_both_stores!(
    live_rooms_write_far_fewer_rows_than_chunks,
    a_new_match_and_an_idle_server_cost_few_queries_in_any_fleet,
    many_spectators_cost_the_store_what_one_does,
    idle_players_cost_no_query_and_each_who_queues_gets_one_seat,
    a_lookup_reads_few_rows_in_a_store_of_any_size,
    a_killed_server_takes_no_frame_with_it,
    every_offline_run_gets_its_players_result_by_webhook,
);

/// The flags for a new database, after a space.
fn new_shared_store() -> String {
    let [server, bucket, _] = ["TICKWARDEN_TEST_POSTGRES", "TICKWARDEN_TEST_S3", "AWS_ENDPOINT"]
        .map(|name| env::var(name).expect(name));
    let name = format!("t{}", hex::encode(tickwarden_proto::random_bytes::<8>()));
    let create =
        [&format!("{server}/postgres"), "--quiet", "--command", &format!("CREATE DATABASE {name}")];
    assert!(Command::new("psql").args(create).status().unwrap().success());
    format!(" --database-url {server}/{name} --replay-store {bucket}/{name}")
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
#[ignore = "takes a minute; .ci/extended runs it"]
fn stream_keeps_to_5_kb_a_second_and_its_traffic_grows_no_faster_than_its_views() {
    let figures = bench("stream --matches 2 --seconds 2");
    assert_measured(&figures, &["matches_per_core", "delivered", "lockstep_lateness_p99_ms"]);
    assert_within(&figures, "/scenes/0/down_bytes_per_s", 1000.0..=5000.0);
    let growth = |key| [1, 0].map(|at| figures["scenes"][at][key].as_f64().unwrap());
    let [traffic, seen] =
        ["down_bytes_per_s", "units_seen"].map(growth).map(|[large, small]| large / small);
    assert!(traffic <= seen * 1.1, "{figures}");
}

#[test]
fn verify_proves_its_match_both_ways() {
    let figures = bench("verify --minutes 1");
    assert!((150..250).contains(&figures["units"].as_u64().unwrap()), "{figures}");
    assert_measured(&figures, &["wasm_over_native", "times_real_time", "mib_per_match"]);
}

fn live_rooms_write_far_fewer_rows_than_chunks(store: &str) {
    let figures = bench(&format!("center --rooms 200 --servers 2 --seconds 4{store}"));
    assert_eq!(figures["database_delay_ms"].as_f64(), (!store.is_empty()).then_some(2.0));
    assert_within(&figures, "/kept_up", 0.85..=1.0);
    // A row for each chunk would be 200. A tenth of that is the aim, and one ending adds a few.
    assert_within(&figures, "/rows_written_per_second", 1.0..=30.0);
    assert_within(&figures, "/queries_per_second", 1.0..=50.0);
    // Ten are ended by an order, and at least one by its players.
    assert_within(&figures, "/verified", 11.0..);
    assert_measured(&figures, &["batch_median_ms", "cores", "mib"]);
}

fn a_new_match_and_an_idle_server_cost_few_queries_in_any_fleet(store: &str) {
    let figures = bench(&format!("create --matches 100 --seconds 2{store}"));
    for (index, servers) in [2, 50].into_iter().enumerate() {
        assert_eq!(figures["fleets"][index]["servers"], servers);
        assert_within(&figures, &format!("/fleets/{index}/queries_per_match"), 1.0..=25.0);
        assert_within(&figures, &format!("/fleets/{index}/tried"), 0.9..=1.0);
    }
    assert_within(&figures, "/queries_per_idle_server", 0.01..=3.0);
    assert_within(&figures, "/burst/created", 100.0..=100.0);
    assert_within(&figures, "/burst/open_rooms", 100.0..=100.0);
    assert_within(&figures, "/burst/queries_per_match", 0.01..=25.0);
}

fn a_killed_server_takes_no_frame_with_it(store: &str) {
    let figures = bench(&format!("failover --duels 30 --seconds 1{store}"));
    assert_eq!([&figures["frames_taken_back"], &figures["verified"]], [0, 30]);
    assert_measured(&figures, &["median_s", "slowest_s"]);
}

fn every_offline_run_gets_its_players_result_by_webhook(store: &str) {
    let figures = bench(&format!("offline --runs 40{store}"));
    assert_eq!([&figures["runs"], &figures["minutes"]], [40, 3]);
    assert_measured(&figures, &["runs_per_second", "created_per_second", "log_bytes"]);
}

fn many_spectators_cost_the_store_what_one_does(store: &str) {
    let figures = bench(&format!("watch --spectators 100 --servers 2 --seconds 2{store}"));
    let one = figures["audiences"][0]["queries_per_second"].as_f64().unwrap();
    // They poll 200 times a second. The margin is for the center's periodic work.
    assert_within(&figures, "/audiences/1/queries_per_second", 1.0..=one + 10.0);
    assert_within(&figures, "/audiences/1/answered", 0.75..);
    assert_within(&figures, "/audiences/1/frames_behind", ..=45.0);
    assert_within(&figures, "/audiences/1/connections", 100.0..=100.0);
}

fn idle_players_cost_no_query_and_each_who_queues_gets_one_seat(store: &str) {
    let figures =
        bench(&format!("lobby --players 200 --queueing 20 --queue-seconds 0 --seconds 2{store}"));
    let empty = figures["empty_queries_per_second"].as_f64().unwrap();
    // The margin is for the center's periodic work.
    assert_within(&figures, "/idle_queries_per_second", 1.0..=empty + 10.0);
    assert_eq!(["cut", "tickets", "matches"].map(|it| figures[it].as_u64()), [0, 20, 10].map(Some));
}

fn a_lookup_reads_few_rows_in_a_store_of_any_size(store: &str) {
    let figures = bench(&format!("lookup --matches 40 --servers 2{store}"));
    assert_eq!([0, 1].map(|at| figures["stores"][at]["matches"].as_u64()), [Some(4), Some(40)]);
    let sampled = [0, 1, 2, 3].map(|at| figures["memory"][at]["matches"].as_u64().unwrap());
    assert_eq!(sampled, [10, 20, 30, 40]);
    assert_within(&figures, "/stores/1/queries_per_lookup", ..=8.0);
    assert_within(&figures, "/stores/1/rows_read_per_lookup", ..=10.0);
    assert_measured(&figures, &["slowdown", "memory_growth"]);
}

#[test]
fn a_database_that_cannot_be_given_a_delay_is_refused_with_the_way_around() {
    let folder = tempdir().unwrap();
    let store =
        "--database-url postgres://127.0.0.1:1,127.0.0.1:2/d --replay-store file:///replays";
    let refused = run(folder.path(), &format!("bench create {store}"));
    assert_ne!(refused.code, 0);
    for advice in ["several hosts", "--database-delay 0"] {
        assert!(refused.stderr.contains(advice), "{}", refused.stderr);
    }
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
    let mut command = command(folder.path(), "bench center --rooms 4 --servers 2 --seconds 600");
    let mut bench = command.env("TMPDIR", folder.path()).stderr(Stdio::piped()).spawn().unwrap();
    let mut told = BufReader::new(bench.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(told.any(|line| line.starts_with("They play for")));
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
        ("center --database-delay 2", "--database-url"),
        ("create --servers 0", "1..=500"),
        ("watch --spectators 0", "1..=20000"),
    ] {
        run(folder.path(), &format!("bench {args}")).assert_fails(2, cause);
    }
}
