use tickwarden_proto::limits::{MAX_CLAIMS_PER_SEAT, ROOM_LINGER};

use super::*;

#[test]
fn the_same_claim_from_all_closes_the_room_and_they_hear_when_it_is_stored() {
    let mut fixture = Fixture::started(&[0, 1]);
    fixture.run_to(20);
    (0..2).for_each(|seat| fixture.claim(seat, 18, TRUE));
    let stored = |fixture: &Fixture| match fixture.notices(1).last() {
        Some(notice::Kind::Closed(closed)) => closed.stored,
        other => panic!("{other:?}"),
    };
    fixture.wait_ms(600_000);
    assert!(!stored(&fixture) && !fixture.room.is_over(fixture.now), "it waits for the center");
    assert_eq!((fixture.closed_by(), fixture.stored().last_frame.0), (Some(Cause::Agreed), 20));
    assert!(stored(&fixture) && fixture.room.is_over(fixture.now + ROOM_LINGER));
}

#[test]
fn a_claim_while_the_other_seat_is_briefly_away_leaves_the_room_open() {
    let mut fixture = Fixture::started(&[0, 1]);
    fixture.run_to(20);
    fixture.leave(1);
    fixture.claim(0, 20, TRUE);
    fixture.run_to(45);
    assert_eq!((fixture.closed_by(), fixture.questions), (None, 0));
    fixture.run_to(100);
    assert_eq!(
        (fixture.closed_by(), fixture.questions, fixture.stored().last_frame.0),
        (None, 1, 100)
    );
}

#[test]
fn differing_claims_go_to_the_referee_at_once_and_its_word_closes_the_room() {
    let mut fixture = Fixture::started(&[0, 1]);
    fixture.run_to(20);
    fixture.claim(0, 19, FALSE);
    fixture.claim(1, 20, TRUE);
    assert_eq!((fixture.closed_by(), fixture.questions), (None, 1));
    fixture.input(Input::Ruling(wire::Ruling { over_at: Some(20), ..Default::default() }));
    assert_eq!((fixture.closed_by(), fixture.stored().claims.len()), (Some(Cause::Referee), 2));
}

#[test]
fn an_ending_that_the_referee_sees_first_leaves_time_for_the_claims() {
    for (ending, wait_ms) in [(60, 2000), (45, 1000), (10, 0)] {
        let mut fixture = Fixture::started(&[0, 1]);
        fixture.run_to(60);
        fixture.input(Input::Ruling(wire::Ruling { over_at: Some(ending), ..Default::default() }));
        assert_eq!(
            fixture.room.next_deadline(),
            Some(fixture.now + Duration::from_millis(wait_ms))
        );
        fixture.wait_ms(wait_ms);
        assert_eq!(
            (fixture.closed_by(), fixture.stored().last_frame.0),
            (Some(Cause::Referee), 60)
        );
    }
}

#[test]
fn a_player_alone_against_bots_cannot_close_the_room_with_a_claim() {
    let mut fixture = Fixture::new(&[0, 1], |_, setup| setup.seats[1].bot = true).with_all_joined();
    fixture.run_to(20);
    fixture.claim(0, 20, TRUE);
    assert_eq!((fixture.closed_by(), fixture.questions), (None, 1));
}

#[test]
fn a_player_who_loses_to_bots_and_keeps_quiet_cannot_put_the_referee_off() {
    let mut fixture = Fixture::new(&[0, 1], |_, setup| setup.seats[1].bot = true).with_all_joined();
    let mut opposed = Fixture::started(&[0, 1]);
    for (frame, asked) in [(899, 0), (1000, 1), (3000, 2), (3600, 3)] {
        for (fixture, asked) in [(&mut fixture, asked), (&mut opposed, 0)] {
            fixture.run_to(frame);
            assert_eq!((fixture.closed_by(), fixture.questions), (None, asked));
        }
    }
}

#[test]
fn a_seat_has_only_a_few_claims_and_none_for_the_future() {
    let mut fixture = Fixture::started(&[0, 1]);
    fixture.run_to(100);
    (1..=100).for_each(|frame| fixture.claim(0, frame, FALSE));
    fixture.claim(1, 101, TRUE);
    assert_eq!(fixture.stored().claims.len(), usize::from(MAX_CLAIMS_PER_SEAT));
    assert_eq!(fixture.dismissals(), [(1, Reason::Malformed)]);
}

#[test]
fn after_the_end_event_a_silent_seat_holds_nothing_up() {
    let mut fixture = Fixture::new(&[0, 1], |rules, _| rules.max_frames = 30).with_all_joined();
    fixture.run_to(30);
    fixture.claim(0, 30, TRUE);
    assert_eq!(fixture.closed_by(), None);
    fixture.wait_ms(2000);
    assert_eq!((fixture.closed_by(), fixture.stored().last_frame.0), (Some(Cause::Ended), 30));
}

#[test]
fn a_room_that_the_center_disowns_stops_and_leaves() {
    let mut fixture = Fixture::started(&[0, 1]);
    fixture.run_to(5);
    fixture.input(Input::Receipt(wire::Receipt::Disowned));
    assert!(
        fixture.room.take_report().is_none() && fixture.room.is_over(fixture.now + ROOM_LINGER)
    );
}
