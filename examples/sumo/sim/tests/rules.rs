//! Sumo, with no server.

use sumo_sim::{Command, Ring};
use tickwarden_sim_core::check::{self, Script};
use tickwarden_sim_core::*;

fn setup(seed: u64, seats: u8) -> Setup {
    Setup::new(seed, 15, (0..seats).map(|team| SeatSetup::human(Team(team))).collect())
}

#[test]
fn it_is_deterministic_and_survives_any_command() {
    let samples = [Command::Charge.encode(), Command::Lean(Angle::HALF_TURN).encode()];
    for seed in 0..10 {
        let script = Script::random(setup(seed, 8), 600, &samples);
        let passed = check::run(|| Ok(Native::<Ring>::new()), &script).unwrap();
        assert!(passed.commands_mattered && passed.outcome.is_some());
    }
}

#[test]
fn one_who_fell_does_not_win_by_watching_the_last_two_leave() {
    let mut ring = Ring::start(&setup(1, 3)).unwrap();
    ring.wrestlers[0].position = Vec2::int(20, 0);
    assert_eq!(ring.step(FrameBuf::new(FrameNo(40)).as_frame()), None);
    let mut last = FrameBuf::new(FrameNo(41));
    for seat in [Seat(1), Seat(2)] {
        last.push(Entry::Forfeited { seat, cause: ForfeitCause::Abandoned });
    }
    last.push(Entry::End { cause: EndCause::Forfeit });
    assert_eq!(ring.step(last.as_frame()).unwrap().places, [3, 1, 1]);
}

#[test]
fn one_who_fell_does_not_win_when_the_last_two_leave_one_after_the_other() {
    let mut ring = Ring::start(&setup(1, 3)).unwrap();
    ring.wrestlers[0].position = Vec2::int(20, 0);
    assert_eq!(ring.step(FrameBuf::new(FrameNo(40)).as_frame()), None);
    let mut first = FrameBuf::new(FrameNo(41));
    first.push(Entry::Forfeited { seat: Seat(1), cause: ForfeitCause::Abandoned });
    assert_eq!(ring.step(first.as_frame()).unwrap().places, [3, 2, 1]);
}
