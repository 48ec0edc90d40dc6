//! Heroes enter the field, and return to it, in front of their base.

use tickwarden_sim_core::{Fx, Vec2};

use crate::Skirmish;

const FROM_BASE: Fx = Fx::int(6);

pub(crate) fn run(game: &mut Skirmish) {
    for seat in game.seats() {
        let player = &game.players[seat.index()];
        if player.body.is_none() && player.respawn_at <= game.clock.now() {
            let at = game.map.base(player.team).centre().step_toward(Vec2::ZERO, FROM_BASE);
            let body = game.spawn(player.hero.kind(), player.team, Some(seat), at);
            let player = &mut game.players[seat.index()];
            (player.body, player.mana) = (Some(body), game.rules.heroes.mana);
            game.units.health[body] = game.max_health(body);
        }
    }
}
