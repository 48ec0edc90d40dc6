use tickwarden_proto::input::{MatchSize, cost};
use tickwarden_proto::limits::{MAX_LOG_BYTES, MAX_MESSAGE_BYTES};

use super::*;

fn with_limits(seats: u32, bytes_per_s: Option<u32>, max_command_bytes: Option<u32>) -> Fixture {
    let teams: Vec<_> = (0..seats).map(|seat| seat % 2).collect();
    let size = MatchSize { humans: seats, frame_rate: 15, max_frames: 54_000 };
    let input = Some(size.input_limits(bytes_per_s, max_command_bytes));
    Fixture::new(&teams, |rules, _| rules.input = input).with_all_joined()
}

/// The cost of each frame's commands.
fn frame_costs(replay: &Replay) -> Vec<u32> {
    let mut costs = vec![0; replay.last_frame.0 as usize];
    for (frame, logged) in replay.entries() {
        if let Entry::Command { bytes, .. } = logged.entry {
            costs[frame.0 as usize - 1] += cost(bytes.len());
        }
    }
    costs
}

#[test]
fn the_last_command_number_is_refused_and_the_seat_plays_on() {
    let mut fixture = Fixture::started(&[0, 1]);
    [5, u32::MAX, 9].into_iter().for_each(|number| fixture.send(0, number, b"go"));
    fixture.run_to(1);
    assert_eq!(fixture.commands(), [(1, 0, 5), (1, 0, 9)]);
    assert_eq!(refusals(&fixture, 0), [(refused::Reason::BadNumber, u32::MAX, u32::MAX)]);
}

#[test]
fn a_match_that_asks_for_nothing_gives_its_game_at_most_1_kib_of_a_seat_in_a_frame() {
    let mut fixture = Fixture::started(&[0, 1]);
    (0..300).for_each(|number| fixture.send(0, number, &[0; 120]));
    fixture.run_to(40);
    assert_eq!((fixture.commands().len(), refusals(&fixture, 0)), (300, vec![]));
    assert_eq!(frame_costs(&fixture.stored()).into_iter().max(), Some(1024));
}

#[test]
fn commands_that_come_faster_than_frames_can_carry_them_never_land_over_five_seconds_late() {
    let mut fixture = Fixture::started(&[0, 1]);
    for frame in 1..=600 {
        (0..2).for_each(|second| fixture.send(0, 2 * frame + second, &[0; 505]));
        fixture.run_to(frame);
    }
    let longest = fixture.commands().into_iter().map(|(frame, _, number)| frame - number / 2).max();
    assert!((60..=75).contains(&longest.unwrap()), "{longest:?}");
    assert!(!refusals(&fixture, 0).is_empty());
}

#[test]
fn a_budget_that_was_asked_for_is_carried_whatever_the_size_of_the_commands() {
    for len in [0, 505, 600, 1000] {
        let mut fixture = with_limits(2, Some(20_000), None);
        let mut number = 0;
        for frame in 1..=1500 {
            while (number + 1) * cost(len) <= frame * 20_000 / 15 {
                fixture.send(0, number, &vec![0; len]);
                number += 1;
            }
            fixture.run_to(frame);
        }
        fixture.run_to(1501);
        assert_eq!((fixture.commands().len() as u32, refusals(&fixture, 0)), (number, vec![]));
    }
}

#[test]
fn a_small_budget_refuses_what_is_over_it_and_refills() {
    let mut fixture = with_limits(2, Some(100), Some(92));
    (0..61).for_each(|number| fixture.send(0, number, &[0; 92]));
    fixture.run_to(30);
    fixture.send(0, 61, &[0; 93]);
    (62..65).for_each(|number| fixture.send(0, number, &[0; 92]));
    fixture.run_to(31);
    let (over, large) = (refused::Reason::OverBudget, refused::Reason::TooLarge);
    assert_eq!(refusals(&fixture, 0), [(over, 60, 60), (large, 61, 61), (over, 64, 64)]);
}

#[test]
fn large_commands_of_every_seat_share_the_frames_and_delay_no_small_one() {
    let mut fixture = with_limits(32, None, Some(8192));
    for (number, seat) in (0..3).flat_map(|number| (1..32).map(move |seat| (number, seat))) {
        fixture.send(seat, number, &[seat; 8192]);
    }
    let expiring = wire::Command {
        number: 3,
        payload: vec![0; 8192],
        frames_held: 0,
        last_frame: 10,
        ..Default::default()
    };
    fixture.input(Input::Command(Seat(1), (&expiring).into()));
    fixture.send(0, 0, &[0; 1000]);
    fixture.run_to(30);
    let commands = fixture.commands();
    assert_eq!((commands.len(), commands[0]), (31 * 3 + 1, (1, 0, 0)));
    assert_eq!(refusals(&fixture, 1), [(refused::Reason::Expired, 3, 3)]);
    assert!(fixture.stored().frames().all(|(_, frame)| frame.len() <= MAX_MESSAGE_BYTES));
}

#[test]
fn ten_seats_that_use_all_of_the_default_budget_for_an_hour_fill_the_log_and_no_more() {
    let (mut fixture, mut chunk_bytes) = (with_limits(10, None, None), 0);
    for frame in 1..=54_000 {
        // Numbers this high take the most room in the log.
        (0..10).for_each(|seat| fixture.send(seat, (1 << 30) + frame, &[0; 1000]));
        fixture.run_to(frame);
        fixture.out.clear();
        chunk_bytes += fixture.room.take_report().map_or(0, |(report, _)| report.chunk.len());
    }
    let log_bytes = fixture.room.log.end() as usize;
    let for_seats = MAX_LOG_BYTES - tickwarden_proto::limits::MAX_BACKEND_BYTES as usize;
    assert!((for_seats * 98 / 100..=for_seats).contains(&log_bytes), "{log_bytes}");
    assert!(chunk_bytes > log_bytes);
}

#[test]
fn a_move_does_not_refill_a_budget() {
    let mut old = with_limits(2, Some(100), None);
    (0..60).for_each(|number| old.send(0, number, &[0; 92]));
    old.run_to(15);
    let (stored, mut new) =
        (old.stored(), Fixture::new(&[0, 1], |rules, _| *rules = old.room.header.rules));
    let moves = vec![wire::Move { epoch: 1, frame: 15 }];
    let resumption = wire::Resumption { moves, old_client_seats: 0b11, ..Default::default() };
    new.room.restore(new.now, &stored, &resumption);
    let mut new = new.with_all_joined();
    (60..62).for_each(|number| new.send(0, number, &[0; 92]));
    new.run_to(1);
    assert_eq!(refusals(&new, 0), [(refused::Reason::OverBudget, 61, 61)]);
}
