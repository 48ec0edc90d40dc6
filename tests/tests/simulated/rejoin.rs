//! Getting back in.

use tickwarden_client::Transport;
use tickwarden_proto::limits::MAX_REJOIN_SNAPSHOTS;

use crate::*;

#[test]
fn a_client_that_connects_while_its_old_connection_is_open_has_the_seat_at_once_and_keeps_it() {
    // The old one's packets go on arriving for up to ten seconds.
    let echoing = Conditions { meddling: 0.5, detours: 0.3, ..good() };
    let played = play(&Scenario::new(1, DUEL, echoing, 30).with(0, 10.0, Act::Restart));
    let trace = &played.traces[0];
    assert!(became(trace, Status::Playing, secs(10)).unwrap() < secs(11));
    assert_eq!((trace.stats.reconnects, is_in_sync(&played)), (0, true));
    assert!(played.report[0].disconnects.len() <= 1);
}

#[test]
fn a_purchase_whose_acknowledgement_is_lost_is_in_the_log_once() {
    // At some of these moments it has reached the server when the link drops, and at others not.
    let mut frames = Vec::new();
    for before in [0.1, 0.0, -0.1] {
        let mut scenario = Scenario::new(1, DUEL, Conditions::new(300, 0, 0.0), 20)
            .with(0, 5.0 - before, Act::Send(vec![b"buy".into()], None))
            .with(0, 5.0, Act::Blackout(secs(5)));
        scenario.seats[0].commands_per_minute = 0;
        let played = play(&scenario);
        let [(_, frame, b"buy")] = played.logged(0).collect::<Vec<_>>()[..] else {
            panic!("{before}")
        };
        assert_eq!(played.traces[0].stats.reconnects, 1);
        frames.push(frame.0);
    }
    assert!(frames[0] < 80 && frames[2] > 130, "{frames:?}");
}

#[test]
fn history_and_live_frames_join_while_the_others_send_on_every_frame() {
    let mut scenario =
        Scenario::new(1, TWO_ON_TWO, Conditions::new(100, 20, 5.0), 90).with(0, 60.0, Act::Restart);
    scenario.commands = vec![vec![1; 2]];
    scenario.seats.iter_mut().for_each(|seat| seat.commands_per_minute = 1800);
    let played = play(&scenario);
    assert_eq!((played.traces[0].steps, is_in_sync(&played)), (90 * 15, true));
}

/// Seat 0 restarts at minute 20 of a 2v2, on a phone that runs this many frames a second.
fn restart_at_minute_20(seed: u64, top_speed: f64) -> Scenario {
    let mut scenario = Scenario::new(seed, TWO_ON_TWO, Conditions::new(100, 10, 5.0), 1290);
    (scenario.commands, scenario.seats[0].top_speed) = (skirmish_commands(), top_speed);
    scenario.seats[1..].iter_mut().for_each(|seat| seat.poll_every = millis(60));
    scenario.with(0, 1200.0, Act::Restart)
}

/// The match, and how long after the restart the client had the log and was playing.
fn rejoin(scenario: &Scenario) -> (Finished, Duration, Duration) {
    let (mut downloaded, mut gaps) = (None, Vec::new());
    let played = watch(scenario, |Moment { now, seat, session, .. }| {
        if seat == 0 && now >= secs(1200) {
            downloaded =
                downloaded.or((session.frames().len() >= 18_000).then(|| now - secs(1200)));
            gaps.extend(
                session
                    .catch_up()
                    .map(|so_far| (so_far.to.0.saturating_sub(so_far.frame.0), so_far.fraction())),
            );
        }
    });
    let now_and_then: Vec<_> = gaps.iter().step_by(60).collect();
    assert!(
        now_and_then.windows(2).all(|pair| pair[1].0 < pair[0].0 && pair[1].1 > pair[0].1),
        "{now_and_then:?}"
    );
    let playing = became(&played.traces[0], Status::Playing, secs(1200)).unwrap() - secs(1200);
    println!(
        "{} bytes of log in {downloaded:.2?}; playing after {playing:.2?}",
        played.replay.log().len()
    );
    assert!(is_in_sync(&played));
    (played, downloaded.unwrap(), playing)
}

#[test]
fn at_minute_20_over_100_ms_and_5_percent_loss_the_log_comes_in_under_3_seconds() {
    for seed in 0..5 {
        let (played, downloaded, _) = rejoin(&restart_at_minute_20(seed, 20_000.0));
        assert!(downloaded < secs(3));
        assert_eq!(
            (played.traces[0].steps, played.check_jobs),
            (1290 * 15, 1),
            "the log was quicker"
        );
    }
}

#[test]
fn on_a_narrow_path_the_log_comes_at_over_half_of_its_bandwidth() {
    let narrow = Conditions { bandwidth: Some(30_000), ..Conditions::new(100, 10, 1.0) };
    let (played, downloaded, _) =
        rejoin(&restart_at_minute_20(1, 20_000.0).with(0, 1100.0, Act::Path(narrow)));
    assert!(downloaded < secs(played.replay.log().len() as u64) / 15_000);
}

#[test]
fn at_30_percent_loss_the_log_still_comes_in_seconds() {
    let lossy = Act::Path(Conditions::new(150, 30, 30.0));
    let played = play(&restart_at_minute_20(1, 20_000.0).with(0, 1100.0, lossy));
    let playing = became(&played.traces[0], Status::Playing, secs(1200)).unwrap() - secs(1200);
    println!("at 30% loss: playing after {playing:.2?}");
    assert!(playing < secs(15));
}

#[test]
fn a_slow_phone_takes_the_referees_snapshot_and_the_tail() {
    let (played, _, playing) = rejoin(&restart_at_minute_20(1, 300.0));
    assert!(playing < secs(4) && played.traces[0].steps < 3000);
    assert_eq!((played.report[0].asked_for_snapshot, played.check_jobs), (true, 2));
}

#[test]
fn with_the_center_down_or_a_game_that_cannot_save_it_rejoins_by_the_log() {
    let slow = restart_at_minute_20(1, 300.0);
    for scenario in [
        Scenario { center_down: secs(1100)..secs(1280), ..slow.clone() },
        Scenario { can_save: false, ..slow },
    ] {
        let (played, _, playing) = rejoin(&scenario);
        assert!(played.traces[0].steps == 1290 * 15 && playing < secs(70));
    }
}

#[test]
fn a_seat_that_restarts_again_and_again_costs_only_a_few_snapshots() {
    let mut scenario = Scenario::new(1, DUEL, good(), 200);
    scenario.seats[0].top_speed = 100.0;
    let played = play(
        &(0..10)
            .fold(scenario, |scenario, n| scenario.with(0, f64::from(60 + 5 * n), Act::Restart)),
    );
    assert_eq!(played.check_jobs, u32::from(MAX_REJOIN_SNAPSHOTS) + 1);
}

#[test]
fn when_the_address_changes_play_goes_on_with_no_frame_run_again() {
    let played = play(&Scenario::new(1, DUEL, good(), 20).with(0, 5.0, Act::NewAddress).with(
        0,
        10.0,
        Act::NewAddress,
    ));
    let trace = &played.traces[0];
    assert_eq!(
        (trace.steps, trace.stats.reconnects, played.report[0].disconnects.len()),
        (300, 0, 0)
    );
    assert!(trace.ran_at.windows(2).all(|pair| pair[1] - pair[0] < millis(300)));
}

#[test]
fn where_udp_is_blocked_from_the_start_in_play_or_after_a_few_packets_tcp_takes_over() {
    for (from, limit, within) in
        [(0, 0, 1), (5, 0, 5), (0, 10, 10), (0, 1, 7), (0, 2, 7), (0, 3, 9)]
    {
        let played =
            play(&Scenario::new(1, DUEL, good(), 30).with(0, from as f64, Act::LimitUdp(limit)));
        let [blocked, other] = [0, 1].map(|seat| &played.traces[seat]);
        assert_eq!(
            [blocked, other].map(|trace| trace.stats.transport),
            [Some(Transport::Tcp), Some(Transport::Udp)]
        );
        assert!(
            became(blocked, Status::Playing, secs(from + within + 2)).is_none(),
            "{:?}",
            blocked.statuses
        );
        assert!(is_in_sync(&played));
    }
}

#[test]
fn after_a_blackout_a_client_is_back_on_udp_within_a_second() {
    for tenths in 40..70 {
        let played = play(&Scenario::new(1, DUEL, good(), 12).with(
            0,
            2.0,
            Act::Blackout(millis(tenths * 100)),
        ));
        let (trace, over) = (&played.traces[0], millis(2000 + tenths * 100));
        assert!(
            became(trace, Status::Playing, over).unwrap() < over + secs(1),
            "{:?}",
            trace.statuses
        );
        assert_eq!(trace.stats.transport, Some(Transport::Udp), "after {tenths} tenths");
    }
}

#[test]
fn a_client_keeps_trying_for_as_long_as_a_pause_holds_its_seat() {
    let scenario = Scenario::new(1, TWO_ON_TWO, good(), 120)
        .with(0, 5.0, Act::Blackout(secs(200)))
        .with(1, 10.0, Act::Pause);
    assert!(is_in_sync(&play(&scenario)));
}
