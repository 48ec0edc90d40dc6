//! Units that overlap push each other apart. All pushes are worked out before any is applied.

use tickwarden_sim_core::{Angle, EntityId, Fx, Vec2};

use super::movement;
use crate::units::Body;
use crate::{Kind, Order, Skirmish, paths};

/// The most that a unit is pushed in a second. It is more than troops walk, so crowds stay loose.
const PUSH_SPEED: Fx = Fx::int(5);
/// Bounds the work in a heap, where every unit touches every other.
const MAX_NEIGHBOURS: usize = 16;

pub(super) fn run(game: &mut Skirmish) {
    let walkers = game.index.iter().filter(|(_, body)| !body.kind.is_building());
    let jostled: Vec<_> = walkers.filter_map(|(at, body)| jostle(game, at, body)).collect();
    let longest = game.clock.stride(PUSH_SPEED);
    for Jostled { id, push, has_arrived } in jostled {
        let push = Vec2::ZERO.step_toward(push, longest);
        game.units.position[id] = paths::slide(&game.map, game.units.position[id], push);
        if has_arrived {
            movement::arrive(game, id);
        }
    }
}

struct Jostled {
    id: EntityId,
    push: Vec2,
    has_arrived: bool,
}

fn jostle(game: &Skirmish, at: Vec2, body: Body) -> Option<Jostled> {
    let near = game.index.within(body.kind.radius() + Kind::WIDEST_WALKER, at);
    let mut jostled = None;
    for (other_at, other) in near.take(MAX_NEIGHBOURS) {
        let apart = body.kind.radius() + other.kind.radius();
        if other.id == body.id || other.kind.is_building() || !at.is_within(apart, other_at) {
            continue;
        }
        let Jostled { push, has_arrived, .. } =
            jostled.get_or_insert(Jostled { id: body.id, push: Vec2::ZERO, has_arrived: false });
        let share = match (stands_firm(game, body), stands_firm(game, other)) {
            (true, false) => continue,
            (false, true) => Fx::ONE,
            _ => Fx::ratio(1, 2),
        };
        let distance = (at - other_at).length();
        let away = match at == other_at {
            true => any_way_apart(body.id, other.id),
            false => (at - other_at) / distance,
        };
        // A little to the side, so that two who meet head on slip past each other.
        let aside = Vec2::new(-away.y, away.x) * Fx::ratio(1, 4);
        *push += (away + aside) * ((apart - distance) * share);
        *has_arrived |= matches!(game.units.order[other.id], Order::Idle | Order::Hold)
            && matches!(game.units.order[body.id], Order::Move(goal) | Order::AttackMove(goal)
                if at.is_within(goal.spread, goal.to));
    }
    jostled
}

/// Units that hold or fight do not give way to those that walk.
fn stands_firm(game: &Skirmish, Body { id, kind, .. }: Body) -> bool {
    game.units.order[id] == Order::Hold
        || game.units.target[id].is_some_and(|target| game.reaches(id, kind, target))
}

/// Opposite directions for two units on the very same spot.
fn any_way_apart(id: EntityId, other: EntityId) -> Vec2 {
    // The golden angle, so that the pairs in a heap all part in different directions.
    let turns = (id.index() + other.index()) as u16;
    let direction = Angle(turns.wrapping_mul(25_033)).direction();
    if id < other { direction } else { -direction }
}
