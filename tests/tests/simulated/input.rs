//! Games that send much more than Skirmish does.

use tickwarden_client::RefusalReason;
use tickwarden_proto::input::{MatchSize, cost};
use tickwarden_simulator::ServerFault;

use crate::*;

const FIVE_ON_FIVE: &[u32] = &[0, 0, 0, 0, 0, 1, 1, 1, 1, 1];

/// A match with the default limits for an hour, which stops after `seconds`. Each seat gives so
/// many commands a second, of `len` bytes each.
fn busy(teams: &[u32], frame_rate: u32, seconds: u32, (per_s, len): (u32, usize)) -> Scenario {
    let mut scenario = Scenario::new(1, teams, Conditions::new(60, 10, 1.0), seconds);
    let size = MatchSize { humans: teams.len() as u32, frame_rate, max_frames: 3600 * frame_rate };
    scenario.rules.input = Some(size.input_limits(None, None));
    (scenario.frame_rate, scenario.rules.max_frames) = (frame_rate, seconds * frame_rate);
    scenario.commands = (0..50).map(|n| vec![n; len]).collect();
    scenario.quiet_from = Some(secs(u64::from(seconds) - 2));
    for seat in &mut scenario.seats {
        (seat.commands_per_minute, seat.top_speed) = (60 * per_s, 20_000.0);
    }
    scenario
}

fn assert_none_refused(played: &Finished, at_least: u32) {
    for (trace, report) in played.traces.iter().zip(&played.report) {
        assert!(trace.sent.iter().all(|sent| sent.refused.is_none()));
        assert!(report.commands.logged >= at_least && report.commands.refused_over_budget == 0);
    }
    assert!(is_in_sync(played));
}

/// How long seat 0 took to play again after a restart at `since`.
fn print_rejoin(played: &Finished, since: Duration) -> Duration {
    let took = became(&played.traces[0], Status::Playing, since + secs(1)).unwrap() - since;
    println!("a log of {} KB; playing again after {took:.1?}", played.replay.log().len() / 1000);
    took
}

#[test]
fn ten_seats_send_16_bytes_on_every_frame_at_60_hz_for_ten_minutes_and_one_rejoins() {
    let played = play(&busy(FIVE_ON_FIVE, 60, 600, (60, 16)).with(0, 570.0, Act::Restart));
    assert_none_refused(&played, 35_000);
    assert!(print_rejoin(&played, secs(570)) < secs(25));
}

#[test]
fn four_seats_send_800_byte_orders_five_times_a_second_for_ten_minutes_and_one_rejoins() {
    let played = play(&busy(TWO_ON_TWO, 15, 600, (5, 800)).with(0, 570.0, Act::Restart));
    assert_none_refused(&played, 2800);
    assert!(print_rejoin(&played, secs(570)) < secs(25));
}

#[test]
fn a_closed_room_stays_for_a_seat_that_is_still_downloading_the_log() {
    let narrow = Conditions { bandwidth: Some(40_000), ..good() };
    let mut scenario = busy(DUEL, 15, 60, (10, 800));
    scenario.rules.max_frames = 120 * 15;
    let played = play(&scenario.with(0, 118.0, Act::Path(narrow)).with(0, 119.0, Act::Restart));
    assert!(became(&played.traces[0], Status::Finished, secs(0)).unwrap() > secs(140));
}

#[test]
fn all_input_of_a_half_minute_outage_is_logged_and_so_is_that_of_a_failover() {
    for input in [(60, 16), (5, 800)] {
        let scenario = busy(DUEL, 60, 90, input).with(0, 10.0, Act::Blackout(secs(30)));
        let scenario = scenario.with_server_fault(60.0, ServerFault::Crash);
        assert_none_refused(&play(&scenario), input.0 * 75);
    }
}

#[test]
fn a_room_at_its_largest_budget_with_the_largest_commands_keeps_up() {
    let mut scenario = busy(&[0, 1].repeat(4), 15, 40, (3, 8192)).with(0, 20.0, Act::Restart);
    let size = MatchSize { humans: 8, frame_rate: 15, max_frames: 600 };
    scenario.rules.input = Some(size.input_limits(Some(size.largest_bytes_per_s()), Some(8192)));
    let played = play(&scenario);
    assert_none_refused(&played, 80);
    assert!(percentile(played.command_delays(1), 50) < millis(400));
}

#[test]
fn what_fits_in_the_budget_that_a_client_shows_is_never_refused() {
    let mut scenario = busy(DUEL, 15, 60, (20, 200));
    let size = MatchSize { humans: 2, frame_rate: 15, max_frames: 900 };
    scenario.rules.input = Some(size.input_limits(Some(500), None));
    scenario.seats[0].conditions = Conditions::new(150, 50, 10.0);
    scenario.seats[0].keeps_to_budget = true;
    let mut last = None;
    let played = watch(&scenario, |moment| last = moment.session.input_budget().or(last));
    assert_eq!(last.map(|it| (it.bytes_per_s, it.burst_bytes)), Some((500, 30_000)));
    let is_refused = |seat: usize| {
        played.traces[seat].sent.iter().any(|sent| sent.refused == Some(RefusalReason::OverBudget))
    };
    assert_eq!([is_refused(0), is_refused(1)], [false, true]);
    let spent = played.report[0].commands.logged * cost(200);
    assert!(spent > 30_000 + 55 * 500, "it could use nearly all of it: {spent}");
}
