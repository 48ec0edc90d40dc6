//! Matches whose game runs on the server. The checker holds every run to each command once, and each seat
//! to the server's last view.

use rayon::prelude::*;
use tickwarden_client::Audience;
use tickwarden_simulator::{Deed, ServerFault};

use crate::*;

fn streamed(seed: u64, conditions: Conditions, seconds: u32) -> Scenario {
    let mut scenario = Scenario::new(seed, TWO_ON_TWO, conditions, seconds);
    (scenario.rules.is_streamed, scenario.seats[0].predicts) = (true, true);
    (scenario.quiet_from, scenario.padding) = (Some(secs((seconds - 5).into())), 200);
    scenario
}

fn assert_whole(played: &Finished) {
    assert!(is_in_sync(played), "{:?}", played.result);
    for (seat, trace) in played.traces.iter().enumerate() {
        assert!(trace.frames.is_empty() && trace.steps == 0 && trace.places.is_some());
        let payloads = trace.sent.iter().map(|sent| &sent.payload[..]);
        assert!(trace.restarts > 0 || played.logged(seat).map(|it| it.2).eq(payloads));
    }
}

#[test]
fn at_150_ms_and_10_percent_loss_a_command_is_confirmed_within_400_ms_and_predicted_at_once() {
    for seed in 0..3 {
        let mut shown = Vec::new();
        let played = watch(&streamed(seed, Conditions::new(150, 30, 10.0), 600), |moment| {
            let view = moment.screen.predicted().filter(|_| moment.seat == 0);
            shown.extend(view.map(|view| (moment.now, view.current[0] as usize)));
        });
        assert_whole(&played);
        for seat in 0..4 {
            let [median, p99] = [50, 99].map(|it| percentile(played.command_delays(seat), it));
            let down = played.traces[seat].bytes_down / 600;
            println!("median {median:.0?}, p99 {p99:.0?}, {down} B/s down");
            assert!(p99 <= millis(400));
        }
        // A command scores its length. The teammate's count too, but only once they are confirmed.
        for sent in played.traces[0].sent.iter().filter(|sent| sent.at > secs(2)) {
            let at = shown.partition_point(|&(now, _)| now < sent.at);
            assert!(shown[at].1 >= shown[at - 1].1 + sent.payload.len(), "at {:?}", sent.at);
        }
    }
}

#[test]
fn a_seat_that_is_cut_off_skips_views_and_is_back_with_the_next() {
    let scenario = streamed(1, good(), 30).with(0, 10.0, Act::DownlinkBlackout(secs(2)));
    let mut frames = Vec::new();
    let played = watch(&scenario, |moment| {
        frames.extend((moment.seat == 0).then(|| (moment.now, moment.session.game().1.0)));
    });
    assert_whole(&played);
    let leap = frames.windows(2).map(|pair| pair[1].1 - pair[0].1).max().unwrap();
    let (_, back) = frames.iter().find(|(now, _)| *now > millis(12_800)).unwrap();
    assert!(leap > 15 && *back >= 12 * 15, "{leap}, {back}");
}

#[test]
fn a_new_client_plays_after_one_view_however_old_the_match_is() {
    let mut scenario = streamed(1, good(), 100).with(1, 90.0, Act::Restart);
    scenario.padding = 20_000;
    let played = play(&scenario);
    assert_whole(&played);
    let playing_at = became(&played.traces[1], Status::Playing, secs(90)).unwrap();
    assert!(playing_at < secs(92), "{playing_at:?}");
}

#[test]
fn a_drain_takes_nothing_back_and_after_a_crash_each_command_still_lands_once() {
    for fault in [ServerFault::Drain, ServerFault::Crash] {
        let lost = (0..10).into_par_iter().map(|seed| {
            let scenario = streamed(seed, Conditions::new(100, 10, 2.0), 75);
            let played = play(&scenario.with_server_fault(59.0 + seed as f64 * 0.3, fault));
            assert_whole(&played);
            let [Event::Moved { frames_lost, .. }] = events(&played.traces[0])[..] else {
                panic!()
            };
            *frames_lost
        });
        let most = lost.max().unwrap();
        println!("{fault:?}: at most {most} frames taken back");
        assert!(most <= if fault == ServerFault::Drain { 0 } else { 20 });
    }
}

#[test]
fn pauses_chat_events_and_suspending_work_as_in_lockstep() {
    let scenario = streamed(1, good(), 40)
        .with(0, 5.0, Act::Pause)
        .with(2, 6.0, Act::Chat(Audience::All, "gl".into()))
        .with(0, 7.0, Act::Resume)
        .with_deed(14.0, Deed::Post(7))
        .with_deed(20.0, Deed::Suspend);
    let played = play(&scenario);
    assert!(is_in_sync(&played) && played.result.frames == 600, "{:?}", played.result);
    assert_eq!((played.replay.pauses.len(), played.moves.len()), (1, 1));
    assert!(events(&played.traces[1]).iter().any(|event| matches!(event, Event::Chat(_))));
    assert_eq!(played.replay.events.len(), 1);
}
