use tickwarden_sim_core::{Angle, Fx, Seat};

use crate::{Kind, Order, Skirmish, Unit, map};

const HEALING_PER_SECOND: i32 = 80;

/// Puts every hero whose time has come at its team's gate.
pub(crate) fn respawn(game: &mut Skirmish) {
    for (seat, player) in (0..).map(Seat).zip(&mut game.players) {
        if player.hero.is_none() && !player.forfeited && player.respawn_at <= game.frame {
            let offset = Angle::degrees(game.rng.range(-90..=90)).direction() * Fx::int(2);
            let position = map::gate(player.team, offset);
            let hero = Unit::new(Kind::Hero(seat), player.team, position, Order::Stop);
            player.hero = Some(game.units.insert(hero));
        }
    }
}

/// Once a second, heals the heroes that stand by their base.
pub(super) fn heal(game: &mut Skirmish) {
    if !game.frame.0.is_multiple_of(game.frame_rate) {
        return;
    }
    for player in &game.players {
        if let Some(hero) = player.hero.and_then(|id| game.units.get_mut(id))
            && hero.position.is_within(map::FOUNTAIN_REACH, map::base(hero.team))
        {
            hero.health = (hero.health + HEALING_PER_SECOND).min(hero.kind.stats().health);
        }
    }
}
