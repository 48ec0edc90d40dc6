use tickwarden_proto::{EndCause, ForfeitCause};

use super::*;

fn forfeit(seat: u8) -> Entry<'static> {
    Entry::Forfeited { seat: Seat(seat), cause: ForfeitCause::Abandoned }
}

fn away(seat: u8) -> Entry<'static> {
    Entry::Disconnected { seat: Seat(seat) }
}

impl Fixture {
    fn forfeited_at(&mut self, seat: u8) -> Option<u32> {
        let replay = self.stored();
        replay.entries().find(|(_, logged)| logged.entry == forfeit(seat)).map(|(frame, _)| frame.0)
    }
}

#[test]
fn a_seat_that_stays_away_forfeits_and_cannot_return() {
    let mut fixture = Fixture::started(&[0, 0, 1]);
    fixture.leave(0);
    fixture.run_to(1000);
    fixture.input(Input::Connected(Seat(0)));
    fixture.leave(2);
    fixture.run_to(1801);
    fixture.input(Input::Connected(Seat(0)));
    assert_eq!(
        fixture.dismissals(),
        [(0, Reason::Forfeited); 2],
        "connecting without loading is no return"
    );
    fixture.run_to(4000);
    let end = Entry::End { cause: EndCause::Forfeit };
    fixture.assert_events(&[
        (1, away(0)),
        (1001, away(2)),
        (1800, forfeit(0)),
        (2801, forfeit(2)),
        (2801, end),
    ]);
    assert_eq!((fixture.closed_by(), fixture.stored().last_frame.0), (Some(Cause::Ended), 2801));
}

#[test]
fn a_free_for_all_whose_last_two_players_drop_leaves_the_places_to_the_game() {
    // Seat 0 is out of the game and watches, which no server knows.
    let mut fixture = Fixture::started(&[0, 1, 2]);
    fixture.leave(1);
    fixture.run_to(150);
    fixture.leave(2);
    fixture.run_to(2000);
    let end = Entry::End { cause: EndCause::Forfeit };
    fixture.assert_events(&[
        (1, away(1)),
        (151, away(2)),
        (1800, forfeit(1)),
        (1951, forfeit(2)),
        (1951, end),
    ]);
}

#[test]
fn seats_that_fall_silent_within_five_seconds_forfeit_in_one_frame_and_neither_early() {
    for (limit, apart_ms, expected) in [
        (120, 1200, [Some(2013), Some(2013)]),
        (120, 4900, [Some(2069), Some(2069)]),
        (120, 5100, [Some(1995), None]),
        // The second link has not timed out yet when the first seat is due.
        (4, 4900, [Some(329), Some(329)]),
    ] {
        let mut fixture =
            Fixture::new(&[0, 1], |rules, _| rules.abandon_after_s = limit).with_all_joined();
        for ms in (0..140_000).step_by(100) {
            for (seat, silent_from) in [(0, 10_000), (1, 10_000 + apart_ms)] {
                if ms <= silent_from {
                    fixture.room.note_packet(fixture.now, Seat(seat), None);
                } else if ms == silent_from + 3000 {
                    fixture.leave(seat);
                }
            }
            fixture.wait_ms(100);
        }
        assert_eq!([0, 1].map(|seat| fixture.forfeited_at(seat)), expected, "{apart_ms} ms apart");
    }
}

#[test]
fn a_seat_whose_companion_in_silence_comes_back_forfeits_then() {
    let mut fixture = Fixture::started(&[0, 1]);
    fixture.leave(0);
    fixture.run_to(60);
    fixture.leave(1);
    fixture.run_to(1830);
    fixture.join(1);
    fixture.run_to(2000);
    assert_eq!([0, 1].map(|seat| fixture.forfeited_at(seat)), [Some(1831), None]);
}

#[test]
fn rejoining_for_a_moment_does_not_put_a_forfeit_off() {
    for says_goodbye in [true, false] {
        let mut fixture =
            Fixture::new(&[0, 1], |rules, _| rules.abandon_after_s = 4).with_all_joined();
        for round in 1..=10 {
            fixture.join(0);
            fixture.report(0, report::Kind::Ran(fixture.room.log.last_frame().0));
            if says_goodbye {
                fixture.leave(0);
            }
            fixture.run_to(round * 45);
            fixture.room.note_packet(fixture.now, Seat(1), None);
        }
        let frame = fixture.forfeited_at(0).unwrap();
        assert!(if says_goodbye { (60..=61).contains(&frame) } else { frame < 150 }, "{frame}");
    }
}

#[test]
fn a_return_counts_once_the_seat_has_caught_up_and_stayed() {
    // It is away for 100 s of its 120, comes back, and then leaves for good.
    for (stay, catches_up, frames_left) in [(90, true, 1800), (60, true, 300), (900, false, 300)] {
        let mut fixture = Fixture::started(&[0, 1]);
        fixture.leave(0);
        fixture.run_to(1500);
        fixture.join(0);
        for frame in 1501..=1500 + stay {
            fixture.run_to(frame);
            fixture.room.note_packet(fixture.now, Seat(0), None);
            fixture.report(0, report::Kind::Ran(if catches_up { frame } else { frame - 1000 }));
        }
        assert_eq!(fixture.forfeited_at(0), None, "a seat that is connected does not forfeit");
        fixture.leave(0);
        fixture.run_to(5000);
        let left = fixture.forfeited_at(0).unwrap() - (1500 + stay);
        assert!(left.abs_diff(frames_left) <= 1, "{left} frames after a stay of {stay}");
    }
}

#[test]
fn a_flapping_link_writes_one_event_a_second() {
    let mut fixture = Fixture::started(&[0, 1]);
    for frame in 1..=150 {
        if frame % 2 == 1 {
            fixture.leave(0)
        } else {
            fixture.join(0)
        }
        fixture.run_to(frame);
    }
    assert_eq!(fixture.stored().entries().count(), 10);
}
