//! Missiles and spells fly, and land.

use tickwarden_sim_core::{EntityId, Fx, Vec2};

use super::recovery::heal;
use crate::projectile::Hit;
use crate::rules::{AbilityRules, Effect, percent_of};
use crate::{Buff, Flight, Kind, Millis, Projectile, Skirmish};

/// A shot moves in hops no longer than this, so that it passes through nobody.
const HOP: Fx = Fx::ratio(1, 2);

pub(super) fn run(game: &mut Skirmish) {
    let mut projectiles = std::mem::take(&mut game.projectiles);
    projectiles.retain_mut(|projectile| match projectile.flight {
        Flight::Missile { shooter, target, damage } => {
            missile(game, projectile, shooter, target, damage)
        }
        Flight::Spell { ability, power_percent, to, cast_at } => {
            spell(game, projectile, game.rules.abilities[ability], power_percent, to, cast_at)
        }
    });
    game.projectiles = projectiles;
}

/// Returns whether it flies on.
fn missile(
    game: &mut Skirmish,
    missile: &mut Projectile,
    shooter: Kind,
    target: EntityId,
    damage: i32,
) -> bool {
    if !game.units.contains(target) {
        return false;
    }
    let stride = game.clock.stride(game.rules.units[shooter].missile_speed_cm.metres());
    let to = game.units.position[target];
    missile.position = missile.position.step_toward(to, stride);
    if missile.position == to {
        game.hits.push(Hit { target, damage, stun: Millis(0), by: missile.owner });
    }
    missile.position != to
}

/// Returns whether it is still to land.
fn spell(
    game: &mut Skirmish,
    spell: &mut Projectile,
    rules: AbilityRules,
    power_percent: i32,
    to: Vec2,
    cast_at: Millis,
) -> bool {
    let (now, radius, by) = (game.clock.now(), rules.radius_cm.metres(), spell.owner);
    let hit =
        |target, damage, stun| Hit { target, damage: percent_of(damage, power_percent), stun, by };
    let buff = |game: &mut Skirmish, buff: Buff| {
        touched(game, spell, radius, Side::Allies)
            .into_iter()
            .for_each(|id| game.units.buff[id] = Some(buff));
    };
    match rules.effect {
        Effect::Shot { damage, stun_ms, speed_cm } => {
            let mut left = game.clock.stride(speed_cm.metres());
            while left > Fx::ZERO {
                spell.position = spell.position.step_toward(to, left.min(HOP));
                left -= HOP;
                if let Some(&first) = touched(game, spell, radius, Side::Enemies).first() {
                    game.hits.push(hit(first, damage, stun_ms));
                    return false;
                }
            }
            return spell.position != to;
        }
        Effect::Blast { delay_ms, .. } if now < cast_at + delay_ms => return true,
        Effect::Blast { damage, stun_ms, .. } => {
            let enemies = touched(game, spell, radius, Side::Enemies);
            game.hits.extend(enemies.into_iter().map(|enemy| hit(enemy, damage, stun_ms)));
        }
        Effect::Heal { health } => {
            for ally in touched(game, spell, radius, Side::Allies) {
                heal(game, ally, percent_of(health, power_percent));
            }
        }
        Effect::Guard { strength_percent, duration_ms } => {
            buff(
                game,
                Buff {
                    guard_percent: strength_percent,
                    haste_percent: 0,
                    until: now + duration_ms,
                },
            );
        }
        Effect::Haste { strength_percent, duration_ms } => {
            buff(
                game,
                Buff {
                    guard_percent: 0,
                    haste_percent: strength_percent,
                    until: now + duration_ms,
                },
            );
        }
    }
    false
}

#[derive(PartialEq)]
enum Side {
    Allies,
    Enemies,
}

/// The units of one side that a spell touches where it is now, nearest first.
fn touched(game: &Skirmish, spell: &Projectile, radius: Fx, side: Side) -> Vec<EntityId> {
    let near = game.index.all.within(radius + Kind::WIDEST_WALKER, spell.position);
    let mut touched: Vec<_> = near
        .filter(|(_, body)| (body.team == spell.team) == (side == Side::Allies))
        .filter(|(_, body)| !body.kind.is_building())
        .filter(|&(at, body)| spell.position.is_within(radius + body.kind.radius(), at))
        .map(|(at, body)| (spell.position.distance_squared(at), body.id))
        .collect();
    touched.sort();
    touched.into_iter().map(|(_, id)| id).collect()
}
