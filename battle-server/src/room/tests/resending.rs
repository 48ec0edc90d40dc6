//! A center whose store has lost chunks gets them again.

use super::*;

/// Plays four seconds with a split in the second, and gives the file's length after each.
fn play(fixture: &mut Fixture) -> Vec<usize> {
    let second = |number: u32| {
        fixture.send(0, number, b"go");
        fixture.run_to(15 * number);
        fixture.hash(0, 15 * number, TRUE);
        fixture.hash(1, 15 * number, if number == 2 { FALSE } else { TRUE });
        fixture.stored();
        fixture.file.len()
    };
    (1..=4).map(second).collect()
}

#[test]
fn chunks_come_again_with_the_same_frames_and_the_evidence_of_a_split() {
    let mut fixture = Fixture::started(&[0, 1]);
    let lengths = play(&mut fixture);
    let before = fixture.stored();
    fixture.file.truncate(lengths[0]);
    fixture.input(Input::Resend(1));
    let after = fixture.stored();
    assert!(after.frames().eq(before.frames()) && after.chunk_ends == before.chunk_ends);
    assert_eq!(after.splits().map(|frame| frame.0).collect::<Vec<_>>(), [30]);
}

#[test]
fn a_closed_room_stays_until_its_closing_is_stored_again() {
    let mut fixture = Fixture::started(&[0, 1]);
    let lengths = play(&mut fixture);
    (0..2).for_each(|seat| fixture.claim(seat, 60, TRUE));
    assert_eq!(fixture.closed_by(), Some(Cause::Agreed));
    fixture.file.truncate(lengths[2]);
    fixture.input(Input::Resend(3));
    fixture.wait_ms(60_000);
    assert!(!fixture.room.is_over(fixture.now));
    assert_eq!((fixture.closed_by(), fixture.stored().claims.len()), (Some(Cause::Agreed), 2));
    fixture.wait_ms(60_000);
    assert!(fixture.room.is_over(fixture.now));
}
