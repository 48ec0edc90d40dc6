//! All that happens in a frame, in order. Each system is a function of the state alone, and goes
//! through units in slot order.

mod attacks;
mod backend;
mod building;
pub(crate) mod camps;
mod casting;
mod commands;
mod damage;
mod deaths;
mod ending;
pub(crate) mod fog;
mod movement;
mod orders;
mod projectiles;
mod recovery;
pub(crate) mod respawn;
mod separation;
mod sudden_death;
mod targeting;
mod training;
mod waves;

use tickwarden_sim_core::{Frame, Outcome};

pub(crate) use building::can_build;
pub(crate) use casting::can_cast;
pub(crate) use training::can_train;

use crate::Skirmish;

pub(crate) fn run(game: &mut Skirmish, frame: Frame<'_>) -> Option<Outcome> {
    commands::from_clients(game, frame);
    commands::from_bots(game);
    for _ in 0..game.clock.ticks_per_frame() {
        game.clock.tick();

        waves::run(game);
        camps::run(game);
        training::run(game);
        respawn::run(game);
        recovery::run(game);

        movement::run(game);
        game.index.fill(&game.units);
        separation::run(game);
        fog::run(game);

        // Nobody is hurt until everybody has struck, so no unit gains from coming first.
        targeting::run(game);
        attacks::run(game);
        projectiles::run(game);
        damage::run(game);
        sudden_death::run(game);
        deaths::run(game);
    }
    game.update_aliases();
    ending::decide(game, frame)
}
