//! One player's trouble, and what the others notice of it.

use tickwarden_client::{DeclineReason, Error, RefusalReason};
use tickwarden_sim_core::Seat;

use crate::*;

#[test]
fn a_seat_at_800_ms_or_frozen_changes_no_other_seats_frame_times() {
    let calm = Scenario::new(1, TWO_ON_TWO, Conditions::new(100, 20, 0.0), 60);
    let times = |scenario: &Scenario| -> Vec<_> {
        play(scenario).traces.into_iter().map(|trace| (trace.arrived_at, trace.ran_at)).collect()
    };
    let usual = times(&calm);
    for trouble in
        [Act::Path(Conditions::new(800, 20, 0.0)), Act::Freeze(secs(30)), Act::TopSpeed(7.5)]
    {
        let troubled =
            times(&calm.clone().with(0, 5.0, trouble).with(0, 50.0, Act::TopSpeed(1000.0)));
        assert!(troubled[0] != usual[0] && troubled[1..] == usual[1..]);
    }
}

#[test]
fn the_others_are_told_who_runs_at_half_speed_then_is_away_and_then_is_back() {
    let scenario = Scenario::new(1, DUEL, good(), 60)
        .with(0, 5.0, Act::TopSpeed(7.5))
        .with(0, 20.0, Act::Freeze(secs(20)))
        .with(0, 40.0, Act::TopSpeed(1000.0));
    let mut told = Vec::new();
    let played = watch(&Scenario { can_save: false, ..scenario }, |moment| {
        if moment.seat == 1 && moment.now >= secs(told.len() as u64) {
            told.push(
                moment
                    .session
                    .lagging()
                    .first()
                    .map(|lag| (lag.seat, lag.behind.as_secs(), lag.forfeits_in)),
            );
        }
    });
    assert!(told[..8].iter().chain(&told[44..]).all(Option::is_none), "{told:?}");
    assert!(matches!(told[18], Some((Seat(0), 5..=6, None))), "{told:?}");
    assert!(
        matches!(told[35], Some((Seat(0), _, Some(left))) if (secs(107)..=secs(110)).contains(&left)),
        "{told:?}"
    );
    let ran_at = &played.traces[1].ran_at;
    assert!(ran_at.windows(2).all(|pair| pair[1] - pair[0] < millis(90)), "the others keep 15 Hz");
}

#[test]
fn a_seat_that_keeps_up_is_never_said_to_lag_however_rare_its_hashes_or_frames() {
    for (frame_rate, hash_every, round_trip) in
        [(15, 1200, 300), (1, 1, 300), (15, 1, 800), (120, 1, 100)]
    {
        let mut scenario = Scenario::new(1, DUEL, Conditions::new(round_trip, 20, 0.0), 0);
        (scenario.frame_rate, scenario.rules.hash_every, scenario.rules.max_frames) =
            (frame_rate, hash_every, 30 * frame_rate);
        watch(&scenario, |moment| assert_eq!(moment.session.lagging(), [], "{frame_rate} Hz"));
    }
}

#[test]
fn a_seat_that_never_loads_is_named_at_the_deadline_even_to_one_that_missed_the_message() {
    let mut scenario = Scenario::new(1, &[0, 1, 2], good(), 60)
        .with(2, 9.0, Act::Blackout(secs(2)))
        .with(1, 9.9, Act::Blackout(secs(6)));
    (scenario.rules.load_timeout_s, scenario.seats[0].load_time) = (10, secs(1000));
    for error in scenario.run_to_cancellation().unwrap().iter().map(|trace| &trace.error) {
        assert!(matches!(error, Some(Error::Cancelled { missing, .. }) if *missing == [Seat(0)]));
    }
}

#[test]
fn the_losing_side_pauses_again_and_again_then_pauses_and_leaves() {
    let mut scenario = Scenario::new(1, TWO_ON_TWO, good(), 100);
    (scenario.rules.pause_budget_s, scenario.rules.abandon_after_s) = (30, 20);
    for round in 0..5 {
        let at = f64::from(5 + 5 * round);
        scenario = scenario.with(0, at, Act::Pause).with(1, at + 0.2, Act::Resume);
    }
    let scenario = scenario
        .with(0, 30.0, Act::Pause)
        .with(0, 31.0, Act::Quit)
        .with(1, 50.0, Act::Pause)
        .with(1, 51.0, Act::Quit);
    let played = play(&scenario);
    let pauses = &played.report[0].pauses;
    assert_eq!((pauses.len(), played.report[1].pauses.len()), (6, 0));
    assert!((29_990..=30_000).contains(&pauses.iter().map(|pause| pause.length_ms).sum::<u32>()));
    assert_eq!(events(&played.traces[1]), [&Event::Declined(DeclineReason::NoPauseLeft)]);
    assert!(
        (secs(44)..secs(45))
            .contains(&became(&played.traces[2], Status::Playing, secs(31)).unwrap())
    );
    assert_eq!(
        played.result.seats[0].forfeited_at,
        Some(pauses[5].frame + 20 * 15 + 1),
        "its time stood still"
    );
    assert_eq!(played.result.winning_team, Some(1));
}

#[test]
fn when_acknowledgements_are_held_back_for_ten_seconds_play_recovers() {
    let mut scenario =
        Scenario::new(1, TWO_ON_TWO, good(), 30).with(0, 10.0, Act::UplinkBlackout(secs(10)));
    scenario.commands = vec![vec![7; 150]];
    let played = play(&scenario);
    let [held, other] = [0, 1].map(|seat| &played.traces[seat]);
    assert!(
        held.ran_at[22 * 15..]
            .iter()
            .zip(&other.ran_at[22 * 15..])
            .all(|(a, b)| a.abs_diff(*b) < millis(100))
    );
    assert!(is_in_sync(&played));
}

#[test]
fn the_largest_order_and_a_burst_after_a_stall_go_through_and_a_floods_excess_is_refused() {
    let calm = Scenario::new(1, DUEL, good(), 60);
    let mut scenario = calm
        .clone()
        .with(0, 2.0, Act::Send(vec![vec![1; 1000]], None))
        .with(0, 5.0, Act::Blackout(secs(8)))
        .with(0, 12.0, Act::Send(vec![vec![2; 20]; 200], None));
    for tenth in 200..500 {
        scenario =
            scenario.with(0, f64::from(tenth) / 10.0, Act::Send(vec![vec![3; 100]; 50], None));
    }
    let played = play(&Scenario { quiet_from: Some(secs(55)), ..scenario });
    let (flooder, refused) = (&played.traces[0], Some(RefusalReason::OverBudget));
    assert!(
        flooder
            .sent
            .iter()
            .all(|sent| sent.refused.is_none() || (sent.refused == refused && sent.at >= secs(20)))
    );
    assert!(flooder.sent.iter().filter(|sent| sent.refused == refused).count() > 9000);
    assert_eq!(
        (flooder.stats.reconnects, is_in_sync(&played)),
        (1, true),
        "only the blackout cost it a connection"
    );
    assert_eq!(played.traces[1].ran_at, play(&calm).traces[1].ran_at);
}

#[test]
fn an_hour_with_clocks_one_percent_fast_and_slow_has_54_000_frames_and_small_buffers() {
    let mut scenario = Scenario::new(1, DUEL, Conditions::new(100, 10, 1.0), 3600);
    (scenario.seats[0].drift, scenario.seats[1].drift) = (0.01, -0.01);
    let mut most_held = 0;
    let played = watch(&scenario, |Moment { session, .. }| {
        most_held = most_held.max(session.frames().len() - session.game().1.0 as usize)
    });
    for trace in &played.traces {
        let (length, waits) =
            (trace.ran_at[53_999] - trace.ran_at[0], trace.stats.frames_waited_for);
        println!("{length:.2?}, {waits} waits, at most {most_held} frames held");
        assert!(length.abs_diff(secs(3600)) < millis(300) && waits < 540);
    }
    assert!(played.result.frames == 54_000 && most_held <= 3 && is_in_sync(&played));
}
