//! Matches with a random mix of faults.

use std::ops::Range;

use rayon::prelude::*;
use tickwarden_battle_server::Flaw;
use tickwarden_client::Transport;

use crate::*;

/// What a match went through, so that a fault which never comes up cannot go unnoticed.
fn tally(played: &Finished) -> [(&'static str, usize); 12] {
    let seats = |count: fn(&Trace) -> usize| played.traces.iter().map(count).sum();
    let dropped = |flaw| played.dropped.of(flaw) as usize;
    [
        ("commands", seats(|trace| trace.sent.len())),
        ("refused", seats(|trace| trace.sent.iter().filter(|sent| sent.refused.is_some()).count())),
        ("reconnects", seats(|trace| trace.stats.reconnects as usize)),
        ("restarts", seats(|trace| trace.restarts as usize)),
        ("on TCP", seats(|trace| usize::from(trace.stats.transport == Some(Transport::Tcp)))),
        ("pauses", played.replay.pauses.len()),
        ("snapshots asked for", played.replay.snapshot_seats.len() as usize),
        ("seats", played.traces.len()),
        (
            "seats proved in sync",
            played.result.seats.iter().filter(|seat| seat.sync == SyncState::Ok).count(),
        ),
        ("stray packets", dropped(Flaw::Stray)),
        ("forged packets", dropped(Flaw::Forged)),
        ("replayed packets", dropped(Flaw::Replayed)),
    ]
}

fn play_seeds(seeds: Range<u64>) -> Vec<(&'static str, usize)> {
    let one = |seed| {
        let played = Scenario::random(seed).run().map_err(|error| format!("{error:#}"))?;
        let is_whole = played.result.frames == played.replay.header.rules.max_frames
            && played.result.seats.iter().all(|seat| seat.forfeited_at.is_none());
        is_whole.then(|| tally(&played)).ok_or(format!("seed {seed}: {:?}", played.result))
    };
    let outcomes: Vec<_> = seeds.into_par_iter().map(one).collect();
    let failures: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.clone().err()).collect();
    assert!(
        failures.is_empty(),
        "to play one again, set SEED and run `the_seed`:\n{}",
        failures.join("\n")
    );
    let add = |sum: [(_, usize); 12], one: [(_, usize); 12]| {
        std::array::from_fn(|at| (sum[at].0, sum[at].1 + one[at].1))
    };
    let sum = outcomes.into_iter().flatten().reduce(add).unwrap();
    println!("{sum:?}");
    sum.into()
}

#[test]
fn through_mixed_faults_no_command_is_lost_doubled_or_reordered() {
    assert!(play_seeds(0..200).iter().all(|&(_, count)| count > 0), "every kind of fault came up");
}

#[test]
#[ignore = "it takes minutes; the first 200 always run"]
fn the_same_over_ten_thousand_matches() {
    play_seeds(0..10_000);
}

#[test]
#[ignore = "it plays the one match that the variable SEED names, or else seed 0"]
fn the_seed() {
    let seed = std::env::var("SEED").map_or(0, |seed| seed.parse().expect("SEED is a number"));
    let scenario = Scenario::random(seed);
    println!("{scenario:?}");
    let mut statuses = vec![None; scenario.seats.len()];
    watch(&scenario, |Moment { now, seat, session, stats, .. }| {
        if statuses[seat].replace(session.status()) != Some(session.status()) {
            println!(
                "{now:.3?}: seat {seat} is {:?} at frame {}, on {:?}",
                session.status(),
                session.game().1,
                stats.transport
            );
        }
    });
}

#[test]
fn a_seed_gives_the_same_match_every_time() {
    let [first, second] = [7, 7].map(|seed| play(&Scenario::random(seed)));
    assert_eq!((first.result, first.dropped), (second.result, second.dropped));
    assert!(
        first
            .traces
            .iter()
            .zip(second.traces)
            .all(|(a, b)| (&a.ran_at, a.bytes_up) == (&b.ran_at, b.bytes_up))
    );
}

#[test]
fn a_failure_names_its_seed() {
    let doomed = Scenario::new(41, DUEL, good(), 5).with(1, 2.0, Act::Blackout(secs(500)));
    let error = format!("{:#}", doomed.run().err().unwrap());
    assert!(error.contains("seed 41") && error.contains("seat 1: it did not end"), "{error}");
}
