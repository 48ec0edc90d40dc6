//! How play feels: delay, waits, evenness and traffic.

use tickwarden_client::RefusalReason;

use crate::*;

fn phone() -> Conditions {
    Conditions::new(150, 30, 10.0)
}

#[test]
fn at_150_ms_and_10_percent_loss_a_command_runs_within_400_ms_and_few_frames_are_waited_for() {
    for seed in 0..3 {
        let played = play(&Scenario::new(seed, TWO_ON_TWO, phone(), 600));
        for (seat, trace) in played.traces.iter().enumerate() {
            let [median, p99] =
                [50, 99].map(|percent| percentile(played.command_delays(seat), percent));
            let waits = f64::from(trace.stats.frames_waited_for) / 90.0;
            println!(
                "median {median:.0?}, p99 {p99:.0?}, waits {waits:.2}%, buffer {:.0?}",
                trace.stats.buffer
            );
            assert!(p99 <= millis(400) && waits < 1.0);
            // The same, without taking the client's word: a wait shows as a long time between
            // frames.
            let gaps =
                trace.ran_at.windows(2).filter(|pair| pair[1] - pair[0] > millis(90)).count();
            assert!(gaps < 90, "{gaps}");
        }
    }
}

#[test]
fn at_30_percent_loss_and_with_ten_busy_seats_at_300_ms_the_match_ends_in_sync() {
    let mut crowded =
        Scenario::new(1, &[0, 0, 0, 0, 0, 1, 1, 1, 1, 1], Conditions::new(300, 30, 10.0), 120);
    crowded.commands = vec![vec![7; 16]];
    crowded.seats.iter_mut().for_each(|seat| seat.commands_per_minute = 900);
    for mut scenario in [Scenario::new(1, TWO_ON_TWO, Conditions::new(150, 30, 30.0), 120), crowded]
    {
        scenario.quiet_from = Some(secs(115));
        let played = play(&scenario);
        let waits = played.traces.iter().map(|trace| trace.stats.frames_waited_for).max().unwrap();
        println!(
            "p99 {:.0?}, most waits {waits} of 1800",
            percentile(played.command_delays(0), 99)
        );
        assert!(is_in_sync(&played) && waits < 36);
        assert!(
            played.traces.iter().flat_map(|trace| &trace.sent).all(|sent| sent.refused.is_none())
        );
    }
}

#[test]
fn a_2v2_player_uses_under_2_kb_a_second_each_way_and_twice_that_with_loss() {
    for (loss, most) in [(0.0, [1850, 1850]), (5.0, [2200, 3400])] {
        let scenario = Scenario::new(1, TWO_ON_TWO, Conditions::new(100, 10, loss), 300);
        for trace in play(&Scenario { commands: skirmish_commands(), ..scenario }).traces {
            let [up, down] = [trace.bytes_up, trace.bytes_down].map(|bytes| bytes / 300);
            println!("{loss}% loss: {up} B/s up, {down} B/s down");
            assert!(up <= most[0] && down <= most[1]);
        }
    }
}

#[test]
fn the_buffer_grows_with_the_jitter_and_shrinks_again_and_the_statistics_are_true() {
    let scenario = Scenario::new(1, DUEL, good(), 180).with(0, 60.0, Act::Path(phone())).with(
        0,
        120.0,
        Act::Path(good()),
    );
    let mut seen = Vec::new();
    watch(&scenario, |moment| {
        if moment.seat == 0 && moment.now > secs(59 + 60 * seen.len() as u64) {
            seen.push(moment.stats);
        }
    });
    let [before, bad, after] = seen[..] else { panic!("{seen:?}") };
    assert!(
        before.buffer < millis(20) && bad.buffer > millis(60) && after.buffer < millis(20),
        "{seen:?}"
    );
    assert!(
        (millis(140)..millis(180)).contains(&bad.round_trip.unwrap())
            && bad.jitter > 2 * before.jitter
    );
    assert!([bad.loss_up, bad.loss_down].iter().all(|loss| (0.05..0.16).contains(loss)), "{bad:?}");
    assert_eq!([before.loss_up, before.loss_down, after.loss_up, after.loss_down], [0.0; 4]);
}

#[test]
fn the_view_moves_evenly_through_jitter() {
    let (mut places, scenario) =
        (Vec::new(), Scenario::new(1, DUEL, Conditions::new(150, 30, 0.0), 60));
    let played = watch(&scenario, |moment| {
        if let Some(view) = moment
            .screen
            .confirmed()
            .filter(|view| moment.seat == 0 && (30..890).contains(&view.frame.0))
        {
            places.push((view.frame.0, view.fraction, view.previous.clone(), view.current.clone()));
        }
    });
    let steps =
        places.windows(2).map(|pair| (pair[1].0 - pair[0].0) as f32 + pair[1].1 - pair[0].1);
    assert!(
        steps.clone().all(|step| (0.2..0.3).contains(&step)),
        "{:?}",
        steps.filter(|s| !(0.2..0.3).contains(s)).collect::<Vec<_>>()
    );
    let score = |frame| {
        played
            .logged(1)
            .filter(|(_, at, _)| at.0 <= frame)
            .map(|(.., bytes)| bytes.len() as u32)
            .sum::<u32>()
    };
    for (frame, _, previous, current) in places.into_iter().step_by(10) {
        assert_eq!([previous[1], current[1]], [frame - 1, frame].map(score));
    }
}

#[test]
fn after_a_short_blackout_play_fast_forwards_and_the_buffer_is_as_it_was() {
    let played =
        play(&Scenario::new(1, DUEL, good(), 50).with(0, 40.0, Act::Blackout(millis(800))));
    let [hit, other] = [0, 1].map(|seat| &played.traces[seat]);
    let late_by = |frame: usize| hit.ran_at[frame].saturating_sub(other.ran_at[frame]);
    assert!((595..615).map(late_by).max().unwrap() > millis(600) && late_by(645) < millis(50));
    assert!(hit.ran_at[595..645].windows(2).all(|pair| pair[0] < pair[1]), "no frame goes unseen");
    assert!(hit.stats.buffer < millis(20) && hit.stats.reconnects == 0);
}

#[test]
fn a_command_that_goes_stale_in_a_blackout_is_refused_and_the_others_are_not() {
    let send = |tag, lifetime| Act::Send(vec![vec![tag]], lifetime);
    let mut scenario = Scenario::new(1, DUEL, good(), 20)
        .with(0, 3.0, send(1, Some(millis(500))))
        .with(0, 5.0, Act::Blackout(secs(5)))
        .with(0, 6.0, send(2, Some(millis(500))))
        .with(0, 6.1, send(3, None))
        .with(0, 7.0, send(4, Some(secs(1))))
        .with(0, 9.9, send(5, Some(secs(1))));
    scenario.seats[0].commands_per_minute = 0;
    let played = play(&scenario);
    assert_eq!(played.logged(0).map(|(.., bytes)| bytes[0]).collect::<Vec<_>>(), [1, 3, 5]);
    let (refused, expired) =
        (played.traces[0].sent.iter().map(|sent| sent.refused), Some(RefusalReason::Expired));
    assert_eq!(refused.collect::<Vec<_>>(), [None, expired, None, expired, None]);
    assert_eq!(played.report[0].commands.refused_expired, 2);
}

#[test]
fn a_path_that_becomes_longer_costs_its_own_delay_and_no_more() {
    let played = play(&Scenario::new(1, DUEL, good(), 50).with(
        0,
        40.0,
        Act::Path(Conditions::new(340, 5, 0.0)),
    ));
    let [moved, other] = [0, 1].map(|seat| &played.traces[seat].ran_at[45 * 15..]);
    assert!(moved.iter().zip(other).all(|(moved, other)| *moved - *other < millis(190)));
}
