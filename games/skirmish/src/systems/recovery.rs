//! What time alone brings: buffs run out, seats earn gold, and heroes and calm beasts recover.

use tickwarden_sim_core::EntityId;

use crate::rules::percent_of;
use crate::{Millis, Skirmish};

/// A beast that is left alone regains this much of its health each second.
const BEAST_PERCENT: i32 = 10;

pub(super) fn run(game: &mut Skirmish) {
    let now = game.clock.now();
    for (id, _) in game.units.kind.iter() {
        game.units.buff[id].take_if(|buff| buff.until <= now);
    }
    if !game.clock.every(Millis::SECOND) {
        return;
    }
    let rules = game.rules.heroes;
    for seat in game.seats() {
        let player = &mut game.players[seat.index()];
        player.earn(game.rules.gold.per_second);
        let Some(body) = player.body else { continue };
        let base = game.map.base(player.team).centre();
        let is_home = base.is_within(rules.base_range_cm.metres(), game.units.position[body]);
        let percent = if is_home { rules.base_percent } else { 0 };
        let mana = rules.mana_per_second + percent_of(rules.mana, percent);
        player.mana = player.mana.saturating_add(mana).min(rules.mana);
        let health = percent_of(game.max_health(body), percent);
        heal(game, body, health.saturating_add(rules.health_per_second));
    }
    for (id, _) in game.units.list() {
        if game.camp_of(id).is_some_and(|camp| game.camps[camp].angry_until <= now) {
            heal(game, id, percent_of(game.max_health(id), BEAST_PERCENT));
        }
    }
}

pub(super) fn heal(game: &mut Skirmish, id: EntityId, health: i32) {
    game.units.health[id] = game.units.health[id].saturating_add(health).min(game.max_health(id));
}
