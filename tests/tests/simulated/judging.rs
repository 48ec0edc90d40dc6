//! Clients that lie, and what the judging makes of them.

use std::collections::BTreeMap;
use std::ops::Range;

use tickwarden_judge::report::Remedy;
use tickwarden_judge::{Basis, SyncState};
use tickwarden_proto::limits::{MAX_CLAIMS_PER_SEAT, MAX_REPAIRS};
use tickwarden_proto::wire::Policy;
use tickwarden_sim_core::{Rng, Team};
use tickwarden_simulator::Behaviour::{self, *};
use tickwarden_simulator::{FAULTY_LOAD, Finished, Scenario};
use tickwarden_system::Conditions;

use crate::{play, skirmish_commands};

const ROSTERS: [&[u32]; 3] = [&[0, 1], &[0, 0, 1, 1], &[0, 1, 2, 3]];

struct Stage {
    policy: Policy,
    goal: u32,
    state_bytes: usize,
    max_frames: u32,
    can_save: bool,
}

/// A seat scores about a point on every frame.
const USUAL: Stage =
    Stage { policy: Policy::Always, goal: 300, state_bytes: 0, max_frames: 450, can_save: true };

fn plan(seed: u64, teams: &[u32], seats: &[(Behaviour, u32)], stage: &Stage) -> Scenario {
    let mut scenario = Scenario::new(seed, teams, Conditions::new(70, 25, 3.0), 0);
    (scenario.goal, scenario.padding, scenario.can_save) =
        (stage.goal, stage.state_bytes, stage.can_save);
    (scenario.rules.max_frames, scenario.rules.abandon_after_s) = (stage.max_frames, 10);
    scenario.rules.set_verify(stage.policy);
    scenario.seats.iter_mut().zip(seats).for_each(|(plan, &behaviour)| plan.behaviour = behaviour);
    scenario
}

/// One seat is honest. The others are anything, and as often as not all do the same.
fn behaviours(rng: &mut Rng, teams: &[u32]) -> Vec<(Behaviour, u32)> {
    let any = |rng: &mut Rng| {
        let team = Team(teams[rng.below(teams.len() as u32) as usize] as u8);
        let all = [
            Honest,
            Restarts,
            FallsSilent,
            Quits,
            Tampers(team),
            Tampers(team),
            ReportsFalseHashes,
            ClaimsWin(team),
            DeniesTheEnd,
            UploadsGarbage,
        ];
        (all[rng.below(all.len() as u32) as usize], 1 + rng.below(250))
    };
    let plot = rng.chance(1, 2).then(|| any(rng));
    let mut seats: Vec<_> = teams.iter().map(|_| plot.unwrap_or_else(|| any(rng))).collect();
    seats[rng.below(teams.len() as u32) as usize] = (Honest, 0);
    seats
}

fn play_seeds(seeds: Range<u64>) {
    let mut seen: BTreeMap<String, u32> = BTreeMap::new();
    for seed in seeds {
        let (mut rng, teams) = (Rng::new(seed), ROSTERS[seed as usize % 3]);
        let seats = behaviours(&mut rng, teams);
        let stage = Stage { can_save: rng.chance(3, 4), max_frames: 200 + rng.below(400), ..USUAL };
        let Finished { result, report, check_jobs, traces, .. } =
            play(&plan(seed, teams, &seats, &stage));
        let name = format!("seed {seed}: {seats:?} gave {result:?}");
        assert_eq!(result.basis, Basis::Resimulation, "{name}");
        for (seat, &(behaviour, _)) in seats.iter().enumerate() {
            if matches!(behaviour, Honest | Restarts | FallsSilent | Quits) {
                let is_accused = result.seats[seat].sync == SyncState::Diverged;
                assert!(!is_accused && report[seat].divergences.is_empty(), "{name}");
            }
            if behaviour == Honest {
                let seen_by_it =
                    teams.iter().map(|&team| Some(traces[seat].places.as_ref()?[team as usize]));
                assert!(result.seats.iter().map(|seat| seat.place).eq(seen_by_it), "{name}");
                assert_eq!(result.seats[seat].sync, SyncState::Ok, "{name}");
            }
        }
        assert!(
            check_jobs <= (MAX_REPAIRS + 2 + u32::from(MAX_CLAIMS_PER_SEAT)) * teams.len() as u32,
            "{name}"
        );

        let diverged = result.seats.iter().filter(|seat| seat.sync == SyncState::Diverged).count();
        let repaired =
            report.iter().flat_map(|seat| &seat.divergences).filter(|d| d.repaired_at.is_some());
        for (what, count) in [
            ("diverged seats", diverged),
            ("repairs", repaired.count()),
            ("check jobs", check_jobs as usize),
        ] {
            *seen.entry(what.into()).or_default() += count as u32;
        }
        *seen.entry(format!("ended by {:?}", result.ended_by.unwrap())).or_default() += 1;
    }
    println!("{seen:?}");
    assert!(
        seen.len() == 6 && seen.values().all(|&count| count > 0),
        "every kind of ending came up"
    );
}

#[test]
fn whatever_clients_do_the_winner_is_right_and_no_honest_seat_is_accused() {
    play_seeds(0..120);
}

#[test]
#[ignore = "it takes a minute; the first 120 always run"]
fn the_same_over_a_thousand_matches() {
    play_seeds(0..1000);
}

#[test]
fn a_diverged_client_is_back_in_sync_within_three_seconds_with_or_without_snapshots() {
    for (seed, can_save) in (0..10).zip([true, false].into_iter().cycle()) {
        let (from, stage) = (31 + 7 * seed as u32, Stage { can_save, ..USUAL });
        let played = play(&plan(seed, &[0, 1], &[(Tampers(Team(0)), from), (Honest, 0)], &stage));
        let [found] = &played.report[0].divergences[..] else { panic!("{:?}", played.report[0]) };
        assert_eq!(
            (found.frame, found.remedy),
            (from, Some(if can_save { Remedy::Snapshot } else { Remedy::Rerun }))
        );
        assert!(found.repaired_at.unwrap() <= from + 3 * 15, "{found:?}");
        let fields: Vec<_> = found.fields.iter().map(|field| field.field.as_str()).collect();
        assert_eq!(
            (found.compared_at, fields),
            if can_save { (Some(from), vec!["scores[0]"]) } else { (None, vec![]) }
        );
        assert_eq!(
            played.traces[0].places, played.traces[1].places,
            "it ends as the honest one does"
        );
        assert_eq!(played.result.seats[0].diverged_at, Some(from), "a repair clears nothing");
    }
}

#[test]
fn a_state_of_many_packets_goes_both_ways() {
    let stage = Stage { state_bytes: 300_000, max_frames: 150, ..USUAL };
    let mut plan = plan(1, &[0, 1], &[(Tampers(Team(0)), 30), (Honest, 0)], &stage);
    plan.rules.hash_every = 15;
    let played = play(&plan);
    let found = &played.report[0].divergences[0];
    assert_eq!((found.remedy, found.fields.len()), (Some(Remedy::Snapshot), 1));
    assert!(found.repaired_at.is_some() && played.traces[0].places == played.traces[1].places);
}

#[test]
fn a_state_of_four_megabytes_is_shown_and_repaired() {
    let stage = Stage { state_bytes: 4 << 20, max_frames: 90, ..USUAL };
    let mut plan = plan(1, &[0, 1], &[(Tampers(Team(0)), 20), (Honest, 0)], &stage);
    plan.rules.hash_every = 30;
    let found = &play(&plan).report[0].divergences[0];
    assert_eq!(found.remedy, Some(Remedy::Snapshot));
    assert!(found.repaired_at.is_some() && found.compared_at.is_some(), "{found:?}");
}

#[test]
fn a_game_whose_snapshots_are_faulty_gives_a_cheat_no_way_to_void_the_match() {
    let stage = Stage { state_bytes: FAULTY_LOAD, ..USUAL };
    let played = play(&plan(1, &[0, 1], &[(Tampers(Team(0)), 20), (Honest, 0)], &stage));
    let named = played.report.iter().map(|seat| seat.divergences.len() as u32);
    assert_eq!(named.collect::<Vec<_>>(), [MAX_REPAIRS + 1, 0]);
    assert_eq!(
        (played.result.basis, played.result.seats[1].sync),
        (Basis::Resimulation, SyncState::Ok)
    );
}

#[test]
fn an_upload_that_is_no_state_is_said_to_be_so() {
    let played = play(&plan(1, &[0, 1], &[(UploadsGarbage, 30), (Honest, 0)], &USUAL));
    assert!(played.report[0].divergences[0].no_fields.as_ref().unwrap().contains("does not load"));
    assert_eq!(played.result.seats[1].sync, SyncState::Ok);
}

#[test]
fn a_client_that_lies_on_every_frame_costs_a_few_jobs_however_long_it_goes_on() {
    let stage = Stage { goal: u32::MAX, max_frames: 3000, ..USUAL };
    let played = play(&plan(1, &[0, 1], &[(ReportsFalseHashes, 1), (Honest, 0)], &stage));
    assert_eq!(played.report[0].divergences.len() as u32, MAX_REPAIRS + 1);
    assert_eq!(played.check_jobs, MAX_REPAIRS + 2);
}

#[test]
fn under_disputes_one_false_client_in_four_costs_no_job() {
    let stage = Stage { policy: Policy::Disputes, ..USUAL };
    for (seed, behaviour) in
        (0..).zip([Tampers(Team(1)), ReportsFalseHashes, FallsSilent, DeniesTheEnd])
    {
        let played = play(&plan(
            seed,
            ROSTERS[1],
            &[(Honest, 0), (Honest, 0), (Honest, 0), (behaviour, 40)],
            &stage,
        ));
        assert_eq!((played.result.basis, played.check_jobs), (Basis::Majority, 0), "{behaviour:?}");
        assert_eq!(
            played.result.seats[0].place,
            Some(played.traces[0].places.as_ref().unwrap()[0])
        );
    }
}

#[test]
fn twenty_minutes_of_2v2_at_150_commands_a_minute_take_at_most_300_kb() {
    let stage = Stage { goal: u32::MAX, max_frames: 20 * 60 * 15, ..USUAL };
    let commands = skirmish_commands();
    let played = play(&Scenario { commands, ..plan(1, ROSTERS[1], &[(Honest, 0); 4], &stage) });
    let logged: u32 = played.report.iter().map(|seat| seat.commands.logged).sum();
    println!("{} bytes, with {logged} commands", played.file_bytes);
    assert!(played.result.frames == 18_000 && logged > 11_700 && played.file_bytes <= 300_000);
}
