//! Units strike or shoot at targets that are in range.

use tickwarden_sim_core::EntityId;

use crate::projectile::Hit;
use crate::rules::percent_of;
use crate::{Flight, Kind, Millis, Projectile, Skirmish};

pub(super) fn run(game: &mut Skirmish) {
    let now = game.clock.now();
    for (id, kind) in game.units.list() {
        let Some(target) = game.units.target[id] else { continue };
        if game.units.ready_at[id] > now || game.is_stunned(id) || !game.reaches(id, kind, target) {
            continue;
        }
        let (rules, damage) = (game.rules.units[kind], damage(game, id, kind, target));
        let units = &mut game.units;
        let pause = rules.attack_ms.0 * 100 / units.pace_percent(id).cast_unsigned();
        units.ready_at[id] = now + Millis(pause);
        if rules.missile_speed_cm.0 == 0 {
            game.hits.push(Hit { target, damage, stun: Millis(0), by: units.owner[id] });
        } else {
            game.projectiles.push(Projectile {
                team: units.team[id],
                owner: units.owner[id],
                position: units.position[id],
                flight: Flight::Missile { shooter: kind, target, damage },
            });
        }
    }
}

fn damage(game: &Skirmish, id: EntityId, kind: Kind, target: EntityId) -> i32 {
    let counter =
        game.units.kind.get(target).and_then(|other| other.troop()).map(|t| t.countered_by());
    let percent = match counter {
        Some(troop) if troop.kind() == kind => game.rules.troops[troop].counter_percent,
        _ => game.power_percent(id),
    };
    percent_of(game.rules.units[kind].damage, percent)
}
