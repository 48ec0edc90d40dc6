//! Events, joins and suspending, as the center orders them.

use tickwarden_proto::ForfeitCause;

use super::*;

pub(super) fn event(id: &str) -> wire::BackendEvent {
    wire::BackendEvent { id: id.into(), data: b"1".into(), ..Default::default() }
}

pub(super) fn join(seat: u32) -> wire::Join {
    wire::Join { id: "join/1".into(), seat, player: "new".into(), ..Default::default() }
}

#[test]
fn an_event_is_logged_once_however_often_the_center_repeats_it() {
    let mut fixture = Fixture::started(&[0, 1]);
    for (frame, ids) in (1..).zip([&["a"][..], &["a", "b"], &["a", "b"]]) {
        let events = ids.iter().map(|id| event(id)).collect();
        fixture.input(Input::Orders(wire::Orders { events, ..Default::default() }));
        fixture.run_to(frame);
    }
    let entry = Entry::Backend { seat: None, data: b"1" };
    fixture.assert_events(&[(1, entry), (2, entry)]);
}

#[test]
fn an_open_seat_is_not_waited_for_and_forfeits_only_once_it_has_been_given() {
    let mut fixture = Fixture::new(&[0, 1, 1], |rules, setup| {
        (rules.abandon_after_s, setup.seats[2].open) = (2, true);
    })
    .with_all_joined();
    fixture.run_to(300);
    fixture.assert_events(&[]);
    fixture.input(Input::Orders(wire::Orders { joins: vec![join(2)], ..Default::default() }));
    fixture.run_to(400);
    let tenure = fixture.stored().tenures.pop().unwrap();
    assert_eq!((&tenure.player[..], tenure.joined_at.0), ("new", 301));
    assert!(matches!(tenure.forfeit, Some((frame, ForfeitCause::Abandoned)) if frame.0 >= 330));
}

#[test]
fn a_suspended_room_leaves_its_log_open_and_a_later_join_to_the_next_room() {
    let mut fixture = Fixture::started(&[0, 1]);
    fixture.run_to(10);
    let orders = wire::Orders { joins: vec![join(1)], ..Default::default() };
    assert!(!fixture.room.misses_join(&orders, Seat(1)));
    fixture.input(Input::Orders(wire::Orders { is_suspended: true, ..Default::default() }));
    assert!(
        fixture.room.misses_join(&orders, Seat(1)) && !fixture.room.misses_join(&orders, Seat(0))
    );
    fixture.run_to(20);
    let stored = fixture.stored();
    assert_eq!((stored.last_frame.0, stored.closing), (10, None));
}
