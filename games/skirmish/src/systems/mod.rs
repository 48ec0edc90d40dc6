//! The rules, one system to a file.

mod combat;
mod ending;
pub(crate) mod heroes;
mod movement;
mod orders;
mod sudden_death;
mod targeting;
mod waves;

use tickwarden_sim_core::{Frame, Outcome};

use crate::Skirmish;

/// Runs every system once. Their order is part of the rules.
pub(crate) fn run(game: &mut Skirmish, frame: Frame<'_>) -> Option<Outcome> {
    orders::apply_frame(game, frame);
    orders::play_bot_seats(game);
    waves::send(game);
    heroes::respawn(game);
    heroes::heal(game);
    targeting::choose(game);
    movement::walk(game);
    movement::separate(game);
    sudden_death::wear_bases(game);
    combat::fight(game);
    ending::decide(game, frame)
}
