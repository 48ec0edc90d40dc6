//! Heroes cast abilities. What a cast then does is up to `projectiles`.

use tickwarden_sim_core::{Seat, Vec2};

use crate::rules::Effect;
use crate::{Flight, Projectile, Skirmish};

/// Whether the hero is alive and free, and the ability in this slot exists, is ready and paid for.
pub(crate) fn can_cast(game: &Skirmish, seat: Seat, slot: usize) -> bool {
    let player = &game.players[seat.index()];
    player.hero.abilities().get(slot).is_some_and(|&ability| {
        player.body.is_some_and(|body| !game.is_stunned(body))
            && player.ready_at[slot] <= game.clock.now()
            && player.mana >= game.rules.abilities[ability].mana
    })
}

pub(super) fn cast(game: &mut Skirmish, seat: Seat, slot: usize, aim: Vec2) {
    let player = &game.players[seat.index()];
    let Some(body) = player.body.filter(|_| can_cast(game, seat, slot)) else { return };
    let (ability, from, now) =
        (player.hero.abilities()[slot], game.units.position[body], game.clock.now());
    let rules = game.rules.abilities[ability];
    let (position, to) = match rules.effect {
        Effect::Shot { .. } if aim == from => return,
        Effect::Shot { .. } => (from, from + (aim - from).with_length(rules.range_cm.metres())),
        _ => {
            let centre = from.step_toward(aim, rules.range_cm.metres());
            (centre, centre)
        }
    };
    let flight =
        Flight::Spell { ability, power_percent: game.power_percent(body), to, cast_at: now };
    game.projectiles.push(Projectile { team: player.team, owner: Some(seat), position, flight });
    let player = &mut game.players[seat.index()];
    player.mana -= rules.mana;
    player.ready_at[slot] = now + rules.cooldown_ms;
}
