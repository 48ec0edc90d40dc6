use tickwarden_proto::limits::{MAX_CLAIMS_PER_SEAT, ROOM_LINGER};

use super::*;

#[test]
fn the_same_claim_from_all_closes_the_room_and_they_hear_when_it_is_stored() {
    let mut table = Table::started(&[0, 1]);
    table.run_to(20);
    (0..2).for_each(|seat| table.claim(seat, 18, TRUE));
    let stored = |table: &Table| match table.notices(1).last() {
        Some(notice::Kind::Closed(closed)) => closed.stored,
        other => panic!("{other:?}"),
    };
    table.wait_ms(600_000);
    assert!(!stored(&table) && !table.room.is_over(table.now), "it waits for the center");
    assert_eq!((table.closed_by(), table.stored().last_frame.0), (Some(Cause::Agreed), 20));
    assert!(stored(&table) && table.room.is_over(table.now + ROOM_LINGER));
}

#[test]
fn a_claim_while_the_other_seat_is_briefly_away_leaves_the_room_open() {
    let mut table = Table::started(&[0, 1]);
    table.run_to(20);
    table.leave(1);
    table.claim(0, 20, TRUE);
    table.run_to(45);
    assert_eq!((table.closed_by(), table.questions), (None, 0));
    table.run_to(100);
    assert_eq!((table.closed_by(), table.questions, table.stored().last_frame.0), (None, 1, 100));
}

#[test]
fn differing_claims_go_to_the_referee_at_once_and_its_word_closes_the_room() {
    let mut table = Table::started(&[0, 1]);
    table.run_to(20);
    table.claim(0, 19, FALSE);
    table.claim(1, 20, TRUE);
    assert_eq!((table.closed_by(), table.questions), (None, 1));
    table.input(Input::Ruling(wire::Ruling { over_at: Some(20), ..Default::default() }));
    assert_eq!((table.closed_by(), table.stored().claims.len()), (Some(Cause::Referee), 2));
}

#[test]
fn an_ending_that_the_referee_sees_first_leaves_time_for_the_claims() {
    for (ending, wait_ms) in [(60, 2000), (45, 1000), (10, 0)] {
        let mut table = Table::started(&[0, 1]);
        table.run_to(60);
        table.input(Input::Ruling(wire::Ruling { over_at: Some(ending), ..Default::default() }));
        assert_eq!(table.room.next_deadline(), Some(table.now + Duration::from_millis(wait_ms)));
        table.wait_ms(wait_ms);
        assert_eq!((table.closed_by(), table.stored().last_frame.0), (Some(Cause::Referee), 60));
    }
}

#[test]
fn a_player_alone_against_bots_cannot_close_the_room_with_a_claim() {
    let mut table = Table::new(&[0, 1], |_, setup| setup.seats[1].bot = true).with_all_joined();
    table.run_to(20);
    table.claim(0, 20, TRUE);
    assert_eq!((table.closed_by(), table.questions), (None, 1));
}

#[test]
fn a_player_who_loses_to_bots_and_keeps_quiet_cannot_put_the_referee_off() {
    let mut table = Table::new(&[0, 1], |_, setup| setup.seats[1].bot = true).with_all_joined();
    let mut opposed = Table::started(&[0, 1]);
    for (frame, asked) in [(899, 0), (1000, 1), (3000, 2), (3600, 3)] {
        for (table, asked) in [(&mut table, asked), (&mut opposed, 0)] {
            table.run_to(frame);
            assert_eq!((table.closed_by(), table.questions), (None, asked));
        }
    }
}

#[test]
fn a_seat_has_only_a_few_claims_and_none_for_the_future() {
    let mut table = Table::started(&[0, 1]);
    table.run_to(100);
    (1..=100).for_each(|frame| table.claim(0, frame, FALSE));
    table.claim(1, 101, TRUE);
    assert_eq!(table.stored().claims.len(), usize::from(MAX_CLAIMS_PER_SEAT));
    assert_eq!(table.dismissals(), [(1, Reason::Malformed)]);
}

#[test]
fn after_the_end_event_a_silent_seat_holds_nothing_up() {
    let mut table = Table::new(&[0, 1], |rules, _| rules.max_frames = 30).with_all_joined();
    table.run_to(30);
    table.claim(0, 30, TRUE);
    assert_eq!(table.closed_by(), None);
    table.wait_ms(2000);
    assert_eq!((table.closed_by(), table.stored().last_frame.0), (Some(Cause::Ended), 30));
}

#[test]
fn a_room_that_the_center_disowns_stops_and_leaves() {
    let mut table = Table::started(&[0, 1]);
    table.run_to(5);
    table.input(Input::Receipt(wire::Receipt::Disowned));
    assert!(table.room.take_report().is_none() && table.room.is_over(table.now + ROOM_LINGER));
}
