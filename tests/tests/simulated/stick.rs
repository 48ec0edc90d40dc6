//! Held input, at 60 frames a second.

use std::collections::BTreeMap;

use tickwarden_sim_core::FrameNo;
use tickwarden_simulator::ServerFault;

use crate::*;

/// Seat 0 predicts, and moves its stick before every poll.
fn steering(seed: u64, conditions: Conditions, seconds: u32) -> Scenario {
    let mut scenario = Scenario::new(seed, DUEL, conditions, 0);
    (scenario.frame_rate, scenario.rules.max_frames) = (60, 60 * seconds);
    scenario.quiet_from = Some(secs(u64::from(seconds) - 2));
    let seat = &mut scenario.seats[0];
    (seat.predicts, seat.has_stick, seat.commands_per_minute) = (true, true, 0);
    scenario
}

/// Of the frames that the prediction showed with a new tilt, the share that have the last such in the log.
fn share_on_target(played: &Finished) -> f64 {
    let tilts = played.traces[0].tilts.iter().enumerate();
    let shown: BTreeMap<_, _> = tilts.filter_map(|(at, tilt)| Some((tilt.shown_in?, at))).collect();
    let logged: BTreeMap<_, _> = played.logged_tilts(0).collect();
    let hits = shown.iter().filter(|&(frame, tilt)| logged.get(frame) == Some(tilt)).count();
    assert!(shown.len() * 10 > played.result.frames as usize * 9, "{}", shown.len());
    hits as f64 / shown.len() as f64
}

/// From a tilt to the confirmed frame that has it.
fn delays(played: &Finished) -> Vec<Duration> {
    let trace = &played.traces[0];
    let delay =
        |(frame, tilt): (FrameNo, usize)| trace.ran_at[frame.0 as usize - 1] - trace.tilts[tilt].at;
    played.logged_tilts(0).map(delay).collect()
}

#[test]
fn on_a_bad_path_99_in_100_inputs_land_in_the_frame_that_was_predicted() {
    let played = play(&steering(1, Conditions::new(150, 30, 5.0), 600));
    let (share, delay) = (share_on_target(&played), percentile(delays(&played), 50));
    println!("{:.2}% on target, and confirmed after {delay:?}", share * 100.0);
    assert!(share >= 0.99 && delay < millis(350) && is_in_sync(&played));
}

#[test]
fn on_a_good_path_an_input_is_hardly_held_back() {
    let played = play(&steering(1, Conditions::new(40, 0, 0.0), 120));
    let (share, delay) =
        (share_on_target(&played), percentile(delays(&played).split_off(3600), 50));
    println!("{:.2}% on target, and confirmed after {delay:?}", share * 100.0);
    assert!(share >= 0.99 && delay < millis(120));
}

#[test]
fn a_stall_leaves_no_queue_of_stale_positions() {
    for stall in [Act::UplinkBlackout(secs(1)), Act::Blackout(secs(1)), Act::Blackout(secs(5))] {
        let played = play(&steering(1, good(), 30).with(0, 10.0, stall.clone()));
        let (trace, mut per_frame) = (&played.traces[0], BTreeMap::<_, u32>::new());
        played.logged_tilts(0).for_each(|(frame, _)| *per_frame.entry(frame).or_default() += 1);
        let is_of_the_stall =
            |tilt: usize| (secs(10)..millis(10_800)).contains(&trace.tilts[tilt].at);
        let stale = played.logged_tilts(0).filter(|&(_, tilt)| is_of_the_stall(tilt)).count();
        assert!(stale <= 2 && per_frame.values().all(|&count| count == 1), "{stall:?}: {stale}");
        assert!(events(trace).iter().all(|event| !matches!(event, Event::Refused(_))));
    }
}

#[test]
fn a_stick_that_moves_in_a_pause_uses_up_nothing() {
    let mut scenario = steering(1, good(), 10).with(1, 5.0, Act::Pause).with(1, 65.0, Act::Resume);
    scenario.quiet_from = Some(secs(66));
    watch(&scenario, |Moment { now, seat, session, .. }| {
        let spent = session.input_budget().map_or(0, |it| it.burst_bytes - it.left_bytes);
        assert!(seat == 1 || spent < 1000, "{spent} at {now:?}");
    });
}

#[test]
fn only_changes_are_logged() {
    let scenario = Scenario { quiet_from: Some(secs(5)), ..steering(1, good(), 30) };
    let (last, _) = play(&scenario).logged_tilts(0).last().unwrap();
    assert!((270..=315).contains(&last.0), "{last}");
}

#[test]
fn commands_go_beside_it_and_it_comes_to_rest_through_a_move() {
    let mut scenario =
        steering(1, Conditions::new(150, 30, 5.0), 30).with_server_fault(10.0, ServerFault::Crash);
    (scenario.seats[0].commands_per_minute, scenario.quiet_from) = (600, Some(secs(11)));
    let played = play(&scenario);
    assert_eq!(played.logged_tilts(0).last().unwrap().1 + 1, played.traces[0].tilts.len());
    assert!(played.logged(0).count() > 50 && played.moves.len() == 1 && is_in_sync(&played));
}
