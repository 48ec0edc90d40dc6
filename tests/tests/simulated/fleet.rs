//! Whole fleets with a random mix of faults. `cargo xtask simulate` plays any number more.

use rayon::prelude::*;
use tickwarden_simulator::{FIRST_BACKEND_SEED, FIRST_STREAMED_SEED, Fault, Plan, Role, Tally};

use crate::*;

/// Seeds that have shown a fault, or that show one when it is put in.
const ONCE_FAILED: [u64; 14] =
    [85, 105, 116, 261, 419, 877, 988, 1182, 1792, 2321, 3668, 3913, 4869, 4938];

fn run(plan: &Plan) -> Tally {
    plan.run().unwrap_or_else(|error| panic!("{error:#}"))
}

#[test]
fn through_mixed_faults_each_match_has_one_result_and_it_is_what_honest_clients_saw() {
    let tallies = (0..60)
        .chain(ONCE_FAILED)
        .collect::<Vec<_>>()
        .into_par_iter()
        .map(|seed| run(&Plan::random(seed)));
    let tally = tallies.reduce(Tally::default, Tally::merge);
    println!("{tally}");
    let count = |what: &str| tally.0[what];
    assert!(count("matches") > 900 && count("of those, in time for a move") > 100);
    assert!(count("drained rooms") > 10 && count("ends announced more than once") > 10);
    assert!(count("ratings changed") > 60);
    assert!(count("of those, too late for a move") * 20 < count("steady honest seats"));
    assert!(count("matches inconclusive") * 100 < count("matches"));
}

#[test]
fn through_mixed_faults_what_a_backend_does_happens_once() {
    let seeds = (FIRST_BACKEND_SEED..FIRST_BACKEND_SEED + 10)
        .into_par_iter()
        .chain([10_025, 10_158, 10_503, 10_747, 10_975]);
    let tally = seeds.map(|seed| run(&Plan::random(seed))).reduce(Tally::default, Tally::merge);
    println!("{tally}");
    for what in [
        "events logged",
        "players who joined",
        "matches resumed",
        "forks that were played",
        "offline runs judged",
    ] {
        assert!(tally.0[what] > 20, "{tally}");
    }
}

#[test]
fn through_mixed_faults_streamed_matches_keep_the_same_promises() {
    let seeds = (FIRST_STREAMED_SEED..FIRST_STREAMED_SEED + 12).into_par_iter();
    let tally = seeds.map(|seed| run(&Plan::random(seed))).reduce(Tally::default, Tally::merge);
    assert!(tally.0["matches streamed"] > 80 && tally.0["failovers"] > 10, "{tally}");
}

#[test]
fn a_seed_gives_the_same_fleet_every_time() {
    assert_eq!(run(&Plan::random(3)), run(&Plan::random(3)));
}

/// Ten duels of twenty seconds, one every second, on two servers.
fn duels(faults: &[(f64, Fault)]) -> Tally {
    let duel = |number| (secs(1 + number), Scenario::new(number, DUEL, good(), 20));
    run(&Plan {
        seed: 1,
        centers: 1,
        battle_servers: 2,
        check_servers: 1,
        latency: millis(2),
        matches: (0..10).map(duel).collect(),
        has_lobby: true,
        newcomer: duel(0).1.seats[0].clone(),
        faults: faults.iter().map(|&(at, fault)| (Duration::from_secs_f64(at), fault)).collect(),
    })
}

#[track_caller]
fn assert_whole(tally: &Tally) {
    let lost = ["of those, too late for a move", "matches cancelled", "matches inconclusive"];
    assert_eq!(lost.map(|what| tally.0[what]), [0; 3], "{tally}");
}

#[test]
fn a_replica_that_is_behind_is_promoted_at_any_moment_and_nothing_is_lost() {
    for (tenths, lag_ms, downtime) in
        (40..330).step_by(13).flat_map(|at| [(at, 1200, 2), (at, 5000, 30)])
    {
        let promote = Fault::Promote { lag: millis(lag_ms), downtime: secs(downtime) };
        let tally = duels(&[(f64::from(tenths) / 10.0, promote)]);
        assert_whole(&tally);
        assert_eq!(tally.0["failovers"], 0);
    }
}

#[test]
fn a_result_that_was_announced_stands_though_its_rows_and_its_server_are_both_lost() {
    let promote = Fault::Promote { lag: secs(6), downtime: secs(2) };
    let mut faults = vec![(34.0, promote)];
    for server in [0, 1].map(Role::Battle) {
        faults.extend([
            (34.0, Fault::Kill(server)),
            (34.0, Fault::WipeDisk(server)),
            (35.0, Fault::Start(server)),
        ]);
    }
    let tally = duels(&faults);
    assert_whole(&tally);
    assert!(tally.0["ends announced more than once"] == 10, "{tally}");
}

#[test]
fn a_server_that_is_only_cut_off_keeps_its_rooms() {
    let tally = duels(&[(12.0, Fault::CutOff(Role::Battle(0), secs(40)))]);
    assert_whole(&tally);
    assert_eq!(tally.0["failovers"], 0);
}
