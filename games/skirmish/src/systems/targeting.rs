use tickwarden_sim_core::{Entities, EntityId, Fx};

use crate::{Order, Skirmish, Unit};

/// How far a marching unit looks for a fight.
const SIGHT: Fx = Fx::int(8);

pub(super) fn choose(game: &mut Skirmish) {
    let targets: Vec<_> = game.units.iter().map(|(_, unit)| target(&game.units, unit)).collect();
    for ((_, unit), target) in game.units.iter_mut().zip(targets) {
        unit.target = target;
        if target.is_none() && matches!(unit.order, Order::Attack(_)) {
            unit.order = Order::Stop;
        }
    }
}

fn target(units: &Entities<Unit>, unit: &Unit) -> Option<EntityId> {
    let reach = match unit.order {
        Order::Move(_) => return None,
        Order::Attack(id) => return units.get(id).map(|_| id),
        Order::AttackMove(_) => SIGHT,
        Order::Stop => unit.kind.stats().range,
    };
    if unit.target.and_then(|id| units.get(id)).is_some_and(|enemy| unit.can_strike(enemy)) {
        return unit.target;
    }
    // Of enemies equally near, the one in the lowest slot is chosen.
    units
        .iter()
        .filter(|(_, other)| other.team != unit.team && unit.reaches(reach, other))
        .min_by_key(|(_, enemy)| unit.position.distance_squared(enemy.position))
        .map(|(id, _)| id)
}
