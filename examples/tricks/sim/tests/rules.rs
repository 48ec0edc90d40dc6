//! Tricks, with no server.

use tickwarden_sim_core::check::{self, Script};
use tickwarden_sim_core::*;
use tricks_sim::Table;

fn setup(seed: u64, seat: fn(Team) -> SeatSetup) -> Setup {
    Setup::new(seed, 15, [0, 1, 0, 1].map(|team| seat(Team(team))).into())
}

#[test]
fn it_is_deterministic_and_its_views_are_sound() {
    let cards: Vec<_> = (0..52).map(|card| vec![card]).collect();
    for seed in 0..10 {
        let script = Script::random(setup(seed, SeatSetup::human), 2000, &cards);
        let passed = check::run(|| Ok(Native::<Table>::new()), &script).unwrap();
        assert!(passed.commands_mattered && passed.views_hid_something);
    }
}

/// The test that every view needs: change a secret, and the bytes must stay the same.
#[test]
fn a_seat_cannot_tell_who_holds_which_of_the_other_cards() -> Result<(), Fault> {
    let (mut game, mut other) = (Native::<Table>::new(), Native::<Table>::new());
    game.start(&setup(1, SeatSetup::bot))?;
    let mut frame = FrameNo(1);
    while game.step(FrameBuf::new(frame).as_frame())?.is_none() {
        other.load(&game.save()?)?;
        let [_, left, partner, _] = &mut other.game_mut().unwrap().players[..] else { panic!() };
        left.hand.iter_mut().zip(&mut partner.hand).for_each(|(a, b)| std::mem::swap(a, b));
        let has_swapped = !left.hand.is_empty() && !partner.hand.is_empty();
        assert_eq!(other.view(Seat(0))?, game.view(Seat(0))?);
        assert_eq!(other.view(Seat(1))? != game.view(Seat(1))?, has_swapped);
        frame = frame.next();
    }
    assert!(frame > FrameNo(100));
    Ok(())
}
