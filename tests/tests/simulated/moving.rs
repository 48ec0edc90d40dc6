//! Failover and drain. The checker holds every run to no lost command and one log.

use rayon::prelude::*;
use tickwarden_client::{DeclineReason, WaitCause};
use tickwarden_judge::Outcome;
use tickwarden_sim_core::Entry;
use tickwarden_simulator::{Behaviour, Conduct, ServerFault};

use crate::*;

/// Half a minute at 100 ms and 2% loss, in which every command must be answered.
fn game(seed: u64, teams: &[u32]) -> Scenario {
    let mut scenario = Scenario::new(seed, teams, Conditions::new(100, 10, 2.0), 30);
    scenario.quiet_from = Some(secs(25));
    scenario.seats[0].predicts = true;
    scenario
}

fn syncs(finished: &Finished) -> Vec<SyncState> {
    finished.result.seats.iter().map(|seat| seat.sync).collect()
}

fn is_spotless(finished: &Finished) -> bool {
    let is_away = |entry| matches!(entry, Entry::Disconnected { .. } | Entry::Forfeited { .. });
    syncs(finished).iter().all(|&sync| sync == SyncState::Ok)
        && !finished.replay.entries().any(|(_, it)| is_away(it.entry))
}

/// The most frames that a seat took back, and the longest that one went without running a frame.
fn cost(scenario: &Scenario) -> (Finished, u32, Duration) {
    let (mut last, mut stall) = (vec![(0, Duration::ZERO); scenario.seats.len()], Duration::ZERO);
    let finished = watch(scenario, |moment| {
        let ((frame, at), held) = (&mut last[moment.seat], moment.session.frames().len());
        if held > *frame {
            stall = stall.max(if *frame > 0 { moment.now - *at } else { Duration::ZERO });
            *at = moment.now;
        }
        *frame = held;
    });
    let events = finished.traces.iter().flat_map(|trace| &trace.events);
    let lost = events.filter_map(|(_, event)| {
        if let Event::Moved { frames_lost, .. } = event { Some(*frames_lost) } else { None }
    });
    let lost = lost.max().unwrap();
    (finished, lost, stall)
}

fn worst_of_each_moment(fault: ServerFault) -> (u32, Duration) {
    let costs = (0..40).map(|seed| {
        let (finished, lost, stall) =
            cost(&game(seed, TWO_ON_TWO).with_server_fault(10.0 + seed as f64 / 40.0, fault));
        assert!(is_spotless(&finished) && finished.moves.len() == 1, "seed {seed}");
        (lost, stall)
    });
    let worst =
        costs.fold((0, Duration::ZERO), |worst, cost| (worst.0.max(cost.0), worst.1.max(cost.1)));
    println!("{fault:?}: at most {} frames taken back, and {:?} without a frame", worst.0, worst.1);
    worst
}

#[test]
fn a_crash_costs_no_frame_and_under_four_seconds() {
    let (lost, stall) = worst_of_each_moment(ServerFault::Crash);
    assert!(lost == 0 && stall < secs(4));
}

#[test]
fn a_drain_costs_no_frame_and_under_a_second() {
    let (lost, stall) = worst_of_each_moment(ServerFault::Drain);
    assert!(lost == 0 && stall < secs(1));
}

#[test]
fn a_crash_at_any_moment_of_loading_or_ending_gives_one_proven_result() {
    for (tenths, can_save) in (1..25).chain(290..318).zip([true, false].into_iter().cycle()) {
        let mut scenario =
            game(tenths, DUEL).with_server_fault(tenths as f64 / 10.0, ServerFault::Crash);
        scenario.can_save = can_save;
        let finished = play(&scenario);
        assert!(is_spotless(&finished) && finished.result.frames == 450, "{tenths}");
    }
}

#[test]
fn a_losing_side_cannot_fork_a_match_whose_server_is_only_cut_off_from_the_center() {
    for teams in [DUEL, TWO_ON_TWO, &[0, 0, 0, 1]] {
        let mut scenario = game(1, teams).with_server_fault(3.0, ServerFault::CutOff(secs(20)));
        let losers = scenario.seats.iter_mut().filter(|seat| seat.team == 0);
        losers.for_each(|seat| seat.conduct = Conduct::ReportsServerLost);
        let finished = play(&scenario);
        assert!(is_spotless(&finished) && finished.moves.is_empty());
    }
}

#[test]
fn a_seat_that_plays_on_at_a_cut_off_server_hears_of_a_move_when_it_checks_in() {
    let mut scenario = game(1, DUEL).with_server_fault(3.0, ServerFault::CutOff(secs(60)));
    scenario.seats[1].conduct = Conduct::ReportsServerLost;
    // For a moment nobody vouches for the server.
    let finished = play(&scenario.with(0, 10.0, Act::Freeze(millis(2800))));
    assert!(finished.moves.len() == 1 && syncs(&finished) == [SyncState::Ok; 2]);
    assert!(
        events(&finished.traces[0])
            .iter()
            .any(|it| matches!(it, Event::Moved { frames_lost: 0, .. }))
    );
}

#[test]
fn a_seat_that_is_away_through_two_moves_finds_the_room_again() {
    let scenario = game(1, TWO_ON_TWO).with(3, 5.9, Act::Freeze(secs(20)));
    let finished = scenario
        .with_server_fault(5.95, ServerFault::Crash)
        .with_server_fault(20.0, ServerFault::Drain)
        .run()
        .unwrap();
    assert!(finished.moves.len() == 2 && syncs(&finished) == [SyncState::Ok; 4]);
}

#[test]
fn a_forfeit_and_a_used_up_pause_budget_outlast_a_move() {
    for fault in [ServerFault::Crash, ServerFault::Drain] {
        let mut scenario =
            game(1, TWO_ON_TWO).with(1, 2.0, Act::Surrender).with_server_fault(12.0, fault);
        scenario.rules.pause_budget_s = 3;
        let finished = scenario.with(0, 4.0, Act::Pause).with(0, 22.0, Act::Pause).run().unwrap();
        let forfeits =
            finished.replay.entries().filter(|(_, it)| matches!(it.entry, Entry::Forfeited { .. }));
        assert_eq!((forfeits.count(), finished.replay.pauses.len()), (1, 1));
        assert!(
            finished.traces[0]
                .events
                .iter()
                .any(|(_, it)| *it == Event::Declined(DeclineReason::NoPauseLeft))
        );
    }
}

#[test]
fn a_drain_waits_for_a_pause_to_end() {
    let scenario = game(1, DUEL).with(0, 4.0, Act::Pause).with(0, 10.0, Act::Resume);
    let finished = scenario.with_server_fault(5.0, ServerFault::Drain).run().unwrap();
    assert!(finished.replay.pauses[0].length_ms > 8000 && finished.moves.len() == 1);
}

#[test]
fn a_cheat_is_named_and_repaired_wherever_the_move_falls_in_that() {
    for (tenths, fault) in
        (40..80).zip([ServerFault::Crash, ServerFault::Drain].into_iter().cycle())
    {
        let mut scenario = game(tenths, DUEL).with_server_fault(tenths as f64 / 10.0, fault);
        scenario.seats[0].behaviour = (Behaviour::Tampers(Team(0)), 60);
        let finished = play(&scenario);
        assert_eq!(syncs(&finished), [SyncState::Diverged, SyncState::Ok], "{tenths}");
        // A move loses the hashes that are on their way, of frames that are stored already.
        let found_at = finished.result.seats[0].diverged_at.unwrap();
        assert!((60..=63).contains(&found_at), "{tenths}: {found_at}");
        assert_eq!(finished.traces[0].hash, finished.traces[1].hash, "{tenths}");
    }
}

fn mixed(seeds: std::ops::Range<u64>) {
    let failures: Vec<_> = seeds
        .into_par_iter()
        .filter_map(|seed| {
            let mut scenario = Scenario::random(seed);
            let at = |salt: u64| (seed * salt % 1500) as f64 / 100.0;
            let first = if seed % 2 == 0 { ServerFault::Crash } else { ServerFault::Drain };
            // A client that has never connected gives up on a server that is gone and a dead center.
            if first == ServerFault::Crash || at(37) < 1.0 {
                scenario.center_down.start = scenario.center_down.start.max(secs(10));
            }
            // One that is killed takes with it the commands that only a crashed server had.
            if first == ServerFault::Crash {
                scenario
                    .seats
                    .iter_mut()
                    .for_each(|seat| seat.acts.retain(|(_, act)| !matches!(act, Act::Restart)));
            }
            match scenario
                .with_server_fault(at(37), first)
                .with_server_fault(at(101), ServerFault::Drain)
                .run()
            {
                Ok(finished) => (finished.result.outcome == Outcome::Inconclusive)
                    .then(|| format!("{seed} is inconclusive")),
                Err(error) => Some(format!("{error:#}")),
            }
        })
        .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn moves_amid_mixed_faults_lose_nothing() {
    mixed(100..200);
}

#[test]
#[ignore = "takes two minutes"]
fn two_thousand_moves_amid_mixed_faults_lose_nothing() {
    mixed(0..2000);
}

#[test]
fn a_moments_trouble_on_the_winners_link_gains_a_lying_loser_no_frame_and_no_forfeit() {
    for (tenths, act) in (31..60).zip([Act::Blackout, Act::Freeze].into_iter().cycle()) {
        let mut scenario = game(tenths, DUEL).with_server_fault(2.0, ServerFault::CutOff(secs(25)));
        scenario.seats[0].conduct = Conduct::ReportsServerLost;
        let finished = play(&scenario.with(1, 10.0, act(millis(tenths * 100))));
        let is_loss = |it: &&Event| matches!(it, Event::Moved { frames_lost: 1.., .. });
        // After five seconds it may come too late for the new server to take its tail.
        assert!(tenths > 50 || !events(&finished.traces[1]).iter().any(is_loss), "{tenths}");
        assert_eq!(finished.result.seats[1].forfeited_at, None, "{tenths}");
    }
}

#[test]
fn whatever_a_loser_does_after_a_crash_the_winner_gets_its_win() {
    use Conduct::*;
    for conduct in [AsksAndStaysAway, NeverAsks, PosesAsOld, VouchesForTheDead] {
        let mut scenario = game(1, DUEL)
            .with_server_fault(2.0, ServerFault::CutOff(secs(8)))
            .with_server_fault(8.0, ServerFault::Crash);
        (scenario.rules.abandon_after_s, scenario.quiet_from) = (5, None);
        scenario.seats[0].conduct = conduct;
        let result = play(&scenario).result;
        assert_eq!((result.outcome, result.winning_team), (Outcome::Win, Some(1)), "{conduct:?}");
    }
}

#[test]
fn a_crash_while_the_opponent_is_away_does_not_wait_for_its_vote() {
    let mut scenario =
        game(1, DUEL).with(0, 2.0, Act::Quit).with_server_fault(8.0, ServerFault::Crash);
    (scenario.rules.abandon_after_s, scenario.quiet_from) = (10, None);
    let (finished, lost, stall) = cost(&scenario);
    assert!(lost == 0 && stall < secs(8) && finished.result.winning_team == Some(1), "{stall:?}");
}

#[test]
fn a_surrender_just_before_a_crash_stands() {
    let mut scenario =
        game(1, DUEL).with(0, 5.1, Act::Surrender).with_server_fault(5.6, ServerFault::Crash);
    scenario.quiet_from = None;
    let finished = play(&scenario);
    assert_eq!(finished.report[0].forfeit, Some(tickwarden_judge::report::Forfeit::Surrendered));
    assert!(finished.moves.len() == 1 && finished.result.frames < 90);
}

#[test]
fn the_centers_are_down_for_a_minute_and_the_server_then_dies_and_no_frame_is_lost() {
    let mut scenario = Scenario::new(1, TWO_ON_TWO, Conditions::new(100, 10, 2.0), 90);
    (scenario.center_down, scenario.commands) = (secs(5)..secs(70), vec![vec![7; 900]]);
    let (finished, lost, _) = cost(&scenario.with_server_fault(65.0, ServerFault::Crash));
    assert!(lost == 0 && is_spotless(&finished) && finished.moves[0].frame > 60 * 15);
}

#[test]
fn a_match_that_ends_unheard_keeps_its_ending_if_its_server_dies_before_the_players_have_left() {
    let mut scenario = Scenario::new(1, DUEL, good(), 20);
    scenario.center_down = secs(5)..secs(70);
    let (finished, lost, _) = cost(&scenario.with_server_fault(28.0, ServerFault::Crash));
    assert!(lost == 0 && is_spotless(&finished) && finished.result.frames == 20 * 15);
}

#[test]
fn a_client_says_what_it_waits_for_and_for_how_long() {
    let causes = |scenario: &Scenario| {
        let mut told: Vec<(WaitCause, u64)> = Vec::new();
        watch(scenario, |moment| {
            let waiting = moment.waiting.filter(|_| moment.seat == 1);
            told.extend(waiting.map(|it| (it.cause, it.elapsed.as_secs())));
            assert!(waiting.is_none_or(|it| it.gives_up_in > secs(60)), "{waiting:?}");
        });
        told.dedup_by_key(|(cause, _)| *cause);
        told
    };
    let own_link = game(1, DUEL).with(1, 5.0, Act::LimitUdp(0));
    assert_eq!(causes(&own_link), [(WaitCause::Connection, 1)]);

    let mut crash = game(1, DUEL)
        .with(0, 4.0, Act::Freeze(secs(20)))
        .with_server_fault(5.0, ServerFault::Crash);
    crash.center_down = secs(4)..secs(10);
    let told = causes(&crash);
    let order =
        [WaitCause::Connection, WaitCause::Center, WaitCause::NewServer, WaitCause::OtherPlayers];
    assert!(told.iter().map(|it| it.0).eq(order) && told[3].1 == 10, "{told:?}");
}
