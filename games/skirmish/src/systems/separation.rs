//! Units that overlap push each other apart. All pushes are worked out before any is applied.

use tickwarden_sim_core::{Angle, EntityId, Fx, Vec2};

use super::movement;
use crate::index::Body;
use crate::{Kind, Order, Skirmish, paths};

/// The most that a unit is pushed in a second. It is more than troops walk, so crowds stay loose.
const PUSH_SPEED: Fx = Fx::int(5);
/// Bounds the work in a heap, where every unit touches every other.
const MAX_PAIRS_PER_UNIT: usize = 8;

pub(super) fn run(game: &mut Skirmish) {
    let contacts = contacts(game);
    let mut touched = vec![None; game.units.kind.slot_count()];
    contacts.iter().flat_map(|it| it.ids).for_each(|id| touched[id.index()] = Some(id));
    let jostled = |id: &Option<EntityId>| id.map(|id| Jostled::new(game, id)).unwrap_or_default();
    let mut jostled: Vec<_> = touched.iter().map(jostled).collect();
    for Contact { ids, away, overlap } in contacts {
        let (one, two) = (jostled[ids[0].index()], jostled[ids[1].index()]);
        jostled[ids[0].index()].give_way(two, away, overlap);
        jostled[ids[1].index()].give_way(one, -away, overlap);
    }

    let longest = game.clock.stride(PUSH_SPEED);
    for id in touched.into_iter().flatten() {
        let Jostled { push, has_arrived, .. } = jostled[id.index()];
        let push = Vec2::ZERO.step_toward(push, longest);
        game.units.position[id] = paths::slide(&game.map, game.units.position[id], push);
        if has_arrived {
            movement::arrive(game, id);
        }
    }
}

/// Two walkers that overlap.
struct Contact {
    ids: [EntityId; 2],
    /// The way that the first is pushed.
    away: Vec2,
    overlap: Fx,
}

fn contacts(game: &Skirmish) -> Vec<Contact> {
    let contact = |[(at, one), (other_at, two)]: [(Vec2, Body); 2]| {
        let apart = one.kind.radius() + two.kind.radius();
        if one.kind.is_building() || two.kind.is_building() || !at.is_within(apart, other_at) {
            return None;
        }
        let distance = at.distance_squared(other_at).root();
        let away = match at == other_at {
            true => any_way_apart(one.id, two.id),
            false => (at - other_at) / distance,
        };
        // A little to the side, so that two who meet head on slip past each other.
        let away = away + Vec2::new(-away.y / 4, away.x / 4);
        Some(Contact { ids: [one.id, two.id], away, overlap: apart - distance })
    };
    game.index.all.pairs(Kind::WIDEST_WALKER * 2, MAX_PAIRS_PER_UNIT).filter_map(contact).collect()
}

/// A unit that touches others.
#[derive(Clone, Copy, Default)]
struct Jostled {
    is_firm: bool,
    is_standing: bool,
    is_near_goal: bool,
    has_arrived: bool,
    push: Vec2,
}

impl Jostled {
    fn new(game: &Skirmish, id: EntityId) -> Self {
        let order = game.units.order[id];
        Self {
            is_firm: stands_firm(game, id),
            is_standing: matches!(order, Order::Idle | Order::Hold),
            is_near_goal: matches!(order, Order::Move(goal) | Order::AttackMove(goal)
                if game.units.position[id].is_within(goal.spread, goal.to)),
            ..Self::default()
        }
    }

    /// Two that are alike each yield half. Otherwise the one that is not firm yields all.
    fn give_way(&mut self, other: Self, away: Vec2, overlap: Fx) {
        let halves = 1 + i32::from(other.is_firm) - i32::from(self.is_firm);
        self.push += away * (overlap * halves / 2);
        self.has_arrived |= (halves > 0) & self.is_near_goal & other.is_standing;
    }
}

/// Units that hold or fight do not give way to those that walk.
fn stands_firm(game: &Skirmish, id: EntityId) -> bool {
    let Some(&kind) = game.units.kind.get(id) else { return false };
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
