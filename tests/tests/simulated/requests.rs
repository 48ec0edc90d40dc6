//! Surrender, pause and chat.

use tickwarden_client::{Audience, DeclineReason, Error};
use tickwarden_judge::EndedBy;
use tickwarden_judge::report::Forfeit;
use tickwarden_sim_core::Entry;

use crate::*;

#[test]
fn a_surrender_is_a_forfeit_in_the_log_even_if_it_is_given_in_a_blackout() {
    for blackout in [0, 6] {
        let played =
            play(
                &Scenario::new(1, DUEL, good(), 60)
                    .with(0, 4.0, Act::Blackout(secs(blackout)))
                    .with(0, 5.0, Act::Surrender),
            );
        assert_eq!(
            (played.result.winning_team, played.result.ended_by),
            (Some(1), Some(EndedBy::Forfeit))
        );
        assert_eq!(played.report[0].forfeit, Some(Forfeit::Surrendered));
        let (trace, by) = (&played.traces[0], secs(6.max(5 + blackout)));
        assert!(trace.error.is_none() && became(trace, Status::Finished, secs(5)).unwrap() < by);
    }
}

#[test]
fn a_team_plays_on_without_a_seat_that_surrenders_and_that_seat_cannot_return() {
    let scenario = Scenario::new(1, TWO_ON_TWO, good(), 20).with(0, 5.0, Act::Surrender).with(
        0,
        5.03,
        Act::Restart,
    );
    let played = play(&scenario);
    assert_eq!(played.result.ended_by, Some(EndedBy::TimeUp));
    assert_eq!(played.traces[0].error, Some(Error::Forfeited("it surrendered".into())));
}

#[test]
fn a_surrender_ends_a_pause_and_no_new_one_can_put_it_off() {
    let scenario =
        Scenario::new(1, DUEL, good(), 60).with(0, 5.0, Act::Pause).with(1, 10.0, Act::Surrender);
    let played =
        play(&(0..20).fold(scenario, |scenario, n| {
            scenario.with(0, 12.9 + f64::from(n) / 60.0, Act::Pause)
        }));
    assert_eq!((played.result.winning_team, played.replay.pauses.len()), (Some(0), 1));
    assert!(became(&played.traces[0], Status::Ending, secs(0)).unwrap() < secs(14));
}

#[test]
fn a_pause_stops_the_frames_for_all_and_only_its_own_team_ends_it() {
    let scenario = Scenario::new(1, TWO_ON_TWO, good(), 30)
        .with(0, 5.0, Act::Pause)
        .with(2, 6.0, Act::Resume)
        .with(2, 6.5, Act::Pause)
        .with(3, 7.0, Act::Restart)
        .with(1, 10.0, Act::Resume);
    let played = play(&Scenario { quiet_from: Some(secs(30)), ..scenario });
    assert_eq!(
        events(&played.traces[2]),
        [
            &Event::Declined(DeclineReason::NotOwnPause),
            &Event::Declined(DeclineReason::AlreadyPaused)
        ]
    );
    assert!(
        became(&played.traces[3], Status::Paused, secs(7)).is_some(),
        "a seat that returns is told"
    );
    for trace in &played.traces {
        let gaps = trace.ran_at.windows(2).map(|pair| pair[1] - pair[0]);
        let long: Vec<_> = gaps.filter(|&gap| gap > millis(110)).collect();
        assert!(matches!(long[..], [gap] if gap.abs_diff(secs(8)) < millis(150)), "{long:?}");
        assert!(
            trace.stats.buffer < millis(70) && trace.stats.frames_waited_for <= 3,
            "{:?}",
            trace.stats
        );
    }
    let is_plain = |entry| matches!(entry, Entry::Command { .. } | Entry::End { .. });
    assert!(
        played.replay.entries().all(|(_, logged)| is_plain(logged.entry)),
        "no game hears of it"
    );
}

#[test]
fn chat_reaches_all_or_the_team_unchanged_and_a_chatterbox_is_slowed() {
    let say = |audience, text: &str| Act::Chat(audience, text.into());
    let mut scenario = Scenario::new(1, TWO_ON_TWO, Conditions::new(100, 30, 20.0), 20)
        .with(0, 3.0, say(Audience::All, "<b>gl hf</b> 🙂"))
        .with(0, 4.0, say(Audience::Team, "go mid"))
        .with(0, 5.0, say(Audience::All, "two\nlines"));
    scenario.seats[3].load_time = secs(6);
    scenario.quiet_from = Some(secs(15));
    let played = play(
        &(0..8).fold(scenario, |scenario, _| scenario.with(2, 10.0, say(Audience::Team, "!"))),
    );
    let heard = |seat: usize| -> Vec<_> {
        let line = |event: &Event| match event {
            Event::Chat(chat) => format!("{} {:?} {}", chat.seat, chat.audience, chat.text),
            other => format!("{other:?}"),
        };
        events(&played.traces[seat]).into_iter().map(line).collect()
    };
    assert_eq!([heard(0), heard(1)], [["0 All <b>gl hf</b> 🙂", "0 Team go mid"]; 2]);
    assert_eq!(heard(3), [&["0 All <b>gl hf</b> 🙂"][..], &["2 Team !"; 5]].concat());
    assert_eq!(heard(2)[6..], ["Declined(ChatTooFast)"; 3]);
}

#[test]
fn chat_and_a_pause_in_the_first_seconds_of_a_cut_take_effect_once_after_the_reconnect() {
    // In the second case the server has them at once, and only its answers are lost.
    for cut in [Act::Blackout(secs(6)), Act::DownlinkBlackout(secs(6))] {
        let scenario = Scenario::new(1, DUEL, good(), 20)
            .with(0, 4.0, cut)
            .with(0, 4.5, Act::Resume)
            .with(0, 5.0, Act::Chat(Audience::All, "brb".into()))
            .with(0, 6.0, Act::Pause)
            .with(0, 15.0, Act::Resume);
        let played = play(&Scenario { quiet_from: Some(secs(20)), ..scenario });
        let heard = events(&played.traces[1]);
        assert!(matches!(heard[..], [Event::Chat(chat)] if chat.text == "brb"), "{heard:?}");
        let declined = Event::Declined(DeclineReason::NotOwnPause);
        assert_eq!(events(&played.traces[0]), [&declined, heard[0]]);
        assert_eq!(played.replay.pauses.len(), 1);
    }
}
