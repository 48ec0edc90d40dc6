//! Every unit moves by where the others stood before, so that slot order favours nobody.

use tickwarden_sim_core::{EntityId, Fx, Vec2};

use crate::{Order, Skirmish, Unit, map};

pub(super) fn walk(game: &mut Skirmish) {
    move_all(game, |game, _, unit| {
        let goal = match (unit.target.and_then(|id| game.units.get(id)), unit.order) {
            (Some(enemy), _) if !unit.can_strike(enemy) => enemy.position,
            (None, Order::Move(goal) | Order::AttackMove(goal)) => goal,
            _ => return unit.position,
        };
        unit.position.step_toward(goal, unit.kind.stats().speed / game.frame_rate.cast_signed())
    });
    for (_, unit) in game.units.iter_mut() {
        if unit.order == Order::Move(unit.position) {
            unit.order = Order::Stop;
        }
    }
}

/// Pushes overlapping units apart.
pub(super) fn separate(game: &mut Skirmish) {
    move_all(game, |game, id, unit| {
        let others = game.units.iter().filter(|&(other, _)| other != id);
        others.fold(unit.position, |sum, (other_id, other)| sum + push(unit, other, id < other_id))
    });
}

fn push(unit: &Unit, other: &Unit, unit_is_first: bool) -> Vec2 {
    let clearance = unit.kind.stats().radius + other.kind.stats().radius;
    if !unit.position.is_within(clearance, other.position) {
        return Vec2::ZERO;
    }
    let away = unit.position - other.position;
    let overlap = clearance - away.length();
    let share = if other.kind.is_building() { overlap } else { overlap / 2 };
    let sideways = Vec2::new(Fx::ZERO, if unit_is_first { share } else { -share });
    if away == Vec2::ZERO { sideways } else { away.with_length(share) }
}

fn move_all(game: &mut Skirmish, next: impl Fn(&Skirmish, EntityId, &Unit) -> Vec2) {
    let mobile = game.units.iter().filter(|(_, unit)| !unit.kind.is_building());
    let moves: Vec<_> = mobile.map(|(id, unit)| (id, next(game, id, unit))).collect();
    for (id, position) in moves {
        if let Some(unit) = game.units.get_mut(id) {
            unit.position = map::clamp(position);
        }
    }
}
