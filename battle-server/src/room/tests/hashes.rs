use tickwarden_proto::limits::{HASH_WINDOW_FRAMES, MAX_REPEATED_SPLITS};

use super::*;

/// The evidence once the room has closed, as frame, whether the hash is true, and seats.
fn evidence(mut fixture: Fixture) -> Vec<(u32, bool, u32)> {
    fixture.room.close(fixture.now, Cause::Interrupted, &mut fixture.out);
    let hashes = fixture.stored().hashes;
    hashes.iter().map(|report| (report.frame.0, report.hash == TRUE, report.seats.0)).collect()
}

fn wrong_from(first_wrong: u32, frame: u32) -> StateHash {
    if frame < first_wrong { TRUE } else { FALSE }
}

#[test]
fn agreement_is_kept_once_a_second_and_a_split_where_it_begins() {
    let mut fixture = Fixture::started(&[0, 1]);
    for frame in 1..=30 {
        fixture.run_to(frame);
        fixture.hash(0, frame, wrong_from(22, frame));
        fixture.hash(1, frame, TRUE);
    }
    let expected = [
        (15, true, 0b11),
        (22, false, 0b01),
        (22, true, 0b10),
        (30, false, 0b01),
        (30, true, 0b10),
    ];
    assert_eq!(evidence(fixture), expected);
}

#[test]
fn a_split_is_exact_however_far_one_seat_lags_and_for_a_second_seat_too() {
    let mut fixture = Fixture::started(&[0, 0, 1]);
    fixture.run_to(1000);
    (1..=1000).for_each(|frame| fixture.hash(0, frame, wrong_from(307, frame)));
    (1..=1000).for_each(|frame| fixture.hash(1, frame, TRUE));
    (1..=1000).for_each(|frame| {
        fixture.hash(2, frame, if frame < 611 { TRUE } else { StateHash([3; 16]) })
    });
    let evidence = evidence(fixture);
    let first_wrong =
        |seats| evidence.iter().filter(|e| !e.1 && e.2 & seats != 0).map(|e| e.0).min();
    assert_eq!([0b001, 0b010, 0b100].map(first_wrong), [Some(307), None, Some(611)]);
}

#[test]
fn thinned_hashes_are_still_kept_about_once_a_second() {
    let mut fixture = Fixture::new(&[0, 1], |rules, _| rules.hash_every = 4).with_all_joined();
    fixture.run_to(40);
    (1..=40).for_each(|frame| (0..2).for_each(|seat| fixture.hash(seat, frame, TRUE)));
    assert_eq!(evidence(fixture), [(16, true, 0b11), (32, true, 0b11)]);
}

#[test]
fn a_seat_that_returns_after_the_window_has_moved_on_is_still_recorded() {
    let (mut fixture, end) = (Fixture::started(&[0, 1]), HASH_WINDOW_FRAMES as u32 + 20);
    fixture.run_to(end);
    (1..=end).for_each(|frame| fixture.hash(0, frame, TRUE));
    assert_eq!(fixture.stored().hashes.len(), 1, "frame 15 has left the window");
    (1..=20).for_each(|frame| fixture.hash(1, frame, FALSE));
    fixture.hash(1, 15, TRUE);
    assert_eq!(
        evidence(fixture).into_iter().filter(|e| e.2 == 0b10).collect::<Vec<_>>(),
        [(15, false, 0b10)]
    );
}

#[test]
fn a_seat_that_lies_on_and_off_adds_bounded_evidence() {
    let mut fixture = Fixture::started(&[0, 1]);
    for frame in 1..=30_000 {
        fixture.run_to(frame);
        fixture.hash(0, frame, if frame % 3 == 0 { TRUE } else { FALSE });
        fixture.hash(1, frame, TRUE);
    }
    assert_eq!(evidence(fixture).len() as u32, 30_000 / 15 + 2 * (1 + MAX_REPEATED_SPLITS));
}

#[test]
fn a_hash_for_a_frame_to_come_is_a_breach() {
    let mut fixture = Fixture::started(&[0, 1]);
    fixture.hash(0, u32::MAX, TRUE);
    assert_eq!(fixture.dismissals(), [(0, Reason::Malformed)]);
    assert_eq!(evidence(fixture), []);
}
