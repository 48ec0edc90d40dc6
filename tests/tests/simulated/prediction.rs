//! The copy of the game that runs ahead. Each picture is the teams' scores, and a command scores
//! its length.

use crate::*;

/// A frame, and the scores after it.
type Picture = (u32, Vec<u32>);

fn predicting(conditions: Conditions) -> Scenario {
    let mut scenario = Scenario::new(1, DUEL, conditions, 60);
    (scenario.seats[0].predicts, scenario.quiet_from) = (true, Some(secs(55)));
    scenario
}

/// After each poll of seat 0: the time, and its predicted and confirmed pictures with their frames.
fn pictures(scenario: &Scenario) -> (Finished, Vec<(Duration, [Picture; 2])>) {
    let mut seen = Vec::new();
    let played = watch(scenario, |Moment { now, seat, screen, .. }| {
        if let (0, Some(predicted), Some(confirmed)) =
            (seat, screen.predicted(), screen.confirmed())
        {
            seen.push((
                now,
                [predicted, confirmed].map(|view| (view.frame.0, view.current.clone())),
            ));
        }
    });
    (played, seen)
}

#[test]
fn ones_own_command_shows_in_the_same_poll_and_is_never_shown_twice_or_taken_back() {
    let (played, seen) = pictures(&predicting(Conditions::new(150, 30, 10.0)));
    let sent = &played.traces[0].sent;
    let mut lead = Vec::new();
    for (now, [predicted, confirmed]) in
        seen.iter().filter(|(now, _)| (secs(2)..secs(58)).contains(now))
    {
        let given: usize =
            sent.iter().filter(|sent| sent.at <= *now).map(|sent| sent.payload.len()).sum();
        assert_eq!(predicted.1[0], given as u32, "at {now:?}");
        lead.push(predicted.0 - confirmed.0);
    }
    assert!(sent.len() > 100 && lead.iter().all(|lead| (2..=8).contains(lead)), "{lead:?}");
    assert!(
        seen.iter().any(|(_, [predicted, confirmed])| predicted.1[1] > confirmed.1[1]),
        "buffered frames count"
    );
}

#[test]
fn a_command_is_mostly_shown_in_the_frame_in_which_it_lands() {
    let (played, seen) = pictures(&predicting(Conditions::new(150, 5, 0.0)));
    let shown_in = |at| seen.iter().find(|(now, _)| *now == at).unwrap().1[0].0;
    let misses = played
        .logged(0)
        .zip(&played.traces[0].sent)
        .map(|((_, frame, _), sent)| frame.0.abs_diff(shown_in(sent.at)));
    let misses: Vec<_> = misses.skip(10).collect();
    let exact = misses.iter().filter(|&&miss| miss == 0).count();
    println!("{exact} of {} in the very frame", misses.len());
    assert!(exact * 10 >= misses.len() * 7 && misses.iter().all(|&miss| miss <= 1), "{misses:?}");
}

#[test]
fn prediction_changes_nothing_that_is_confirmed() {
    let with = predicting(Conditions::new(150, 30, 10.0)).with(0, 20.0, Act::Blackout(secs(4)));
    let mut without = with.clone();
    without.seats[0].predicts = false;
    let [(with, seen), (without, plain)] = [with, without].map(|scenario| pictures(&scenario));
    assert_eq!((with.result, with.traces[0].steps), (without.result, without.traces[0].steps));
    assert!(
        seen.iter()
            .map(|(_, [_, confirmed])| confirmed)
            .eq(plain.iter().map(|(_, [shown, _])| shown))
    );
}

#[test]
fn a_command_that_expires_is_taken_back() {
    let stale = Act::Send(vec![vec![0; 100]], Some(millis(600)));
    let mut scenario =
        predicting(good()).with(0, 10.0, Act::UplinkBlackout(secs(2))).with(0, 10.1, stale);
    scenario.seats[0].commands_per_minute = 0;
    let mut scores: Vec<_> =
        pictures(&scenario).1.iter().map(|(_, [predicted, _])| predicted.1[0]).collect();
    scores.dedup();
    assert_eq!(scores, [0, 100, 0]);
}

#[test]
fn a_game_that_cannot_save_is_played_without_prediction_and_says_why() {
    let mut fault = None;
    let played = watch(&Scenario { can_save: false, ..predicting(good()) }, |moment| {
        fault = moment.screen.prediction_fault().cloned().or(fault.take());
        assert_eq!(
            moment.screen.predicted().map(|view| view.frame),
            moment.screen.confirmed().map(|view| view.frame)
        );
    });
    assert_eq!((fault, is_in_sync(&played)), (Some(tickwarden_sim_core::Fault::Unsupported), true));
}

#[test]
fn a_pause_makes_no_leap_and_a_reconnect_in_it_takes_no_command_back() {
    let mut scenario = predicting(Conditions::new(150, 5, 0.0))
        .with(1, 10.0, Act::Pause)
        .with(0, 11.0, Act::Send(vec![vec![0; 100]], None))
        .with(0, 12.0, Act::Blackout(secs(4)))
        .with(1, 20.0, Act::Resume);
    scenario.seats[0].commands_per_minute = 0;
    let seen = pictures(&scenario).1;
    for pair in seen.windows(2).filter(|pair| (secs(2)..secs(40)).contains(&pair[0].0)) {
        let [before, after] = [0, 1].map(|at| &pair[at].1[0]);
        assert!(
            (before.0..=before.0 + 1).contains(&after.0) && before.1[0] <= after.1[0],
            "{pair:?}"
        );
    }
}
