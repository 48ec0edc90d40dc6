//! Late in a match both bases waste away, so that every match ends.

use crate::{Millis, Skirmish};

pub(super) fn run(game: &mut Skirmish) {
    let rules = game.rules.siege;
    if game.clock.now() <= rules.sudden_death_ms || !game.clock.every(Millis::SECOND) {
        return;
    }
    for (base, towers_lost) in game.bases.into_iter().zip(game.towers_lost) {
        if game.units.contains(base) {
            let decay = rules.decay_per_second * (1 + i32::from(towers_lost));
            game.units.health[base] = game.units.health[base].saturating_sub(decay);
        }
    }
}
