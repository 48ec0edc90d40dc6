//! Units choose whom to fight.

use tickwarden_sim_core::{EntityId, Squared, Vec2};

use crate::units::Body;
use crate::{Kind, Order, Skirmish, paths};

pub(super) fn run(game: &mut Skirmish) {
    let is_turn_of = game.clock.turns();
    for (id, kind) in game.units.list() {
        let target = game.units.target[id].filter(|&target| game.units.contains(target));
        match game.units.order[id] {
            Order::Attack(enemy) if !game.sees(game.units.team[id], enemy) => {
                game.units.give(id, Order::Idle);
            }
            Order::Attack(_) | Order::Move(_) => {}
            _ if is_turn_of(id) && !target.is_some_and(|t| is_worth_keeping(game, id, kind, t)) => {
                game.units.aim(id, choose(game, id, kind));
            }
            _ => game.units.aim(id, target),
        }
    }
}

fn is_worth_keeping(game: &Skirmish, id: EntityId, kind: Kind, target: EntityId) -> bool {
    game.reaches(id, kind, target)
        && game.camp_of(id).is_none()
        && game.units.kind.get(target).is_some_and(|other| !other.is_building())
}

/// The nearest enemy that the unit can get at. Of several as near, the one in the lowest slot.
fn choose(game: &Skirmish, id: EntityId, kind: Kind) -> Option<EntityId> {
    let (rules, at, team) = (game.rules.units[kind], game.units.position[id], game.units.team[id]);
    if rules.damage == 0 || game.camp_of(id).is_some_and(|camp| !is_angry(game, camp)) {
        return None;
    }
    let can_chase = !kind.is_building() && game.units.order[id] != Order::Hold;
    let mut best: Option<(u8, Squared, EntityId)> = None;
    for (other_at, other) in game.index.within(rules.sight_cm.metres(), at) {
        if other.team == team {
            continue;
        }
        let rank = (reluctance(kind, other.kind), at.distance_squared(other_at), other.id);
        if best.is_none_or(|best| rank < best)
            && is_fair_game(game, id, other, other_at)
            && (game.reaches(id, kind, other.id)
                || (can_chase && paths::is_clear(&game.map, at, other_at)))
        {
            best = Some(rank);
        }
    }
    best.map(|(.., id)| id)
}

/// Buildings come last, but creeps go for a base before all else. Buildings shoot heroes last, so
/// creeps give cover.
fn reluctance(kind: Kind, other: Kind) -> u8 {
    match other {
        Kind::Base if kind.is_creep() => 0,
        _ if other.is_building() => 3,
        _ => 1 + u8::from(kind.is_building() && other.is_hero()),
    }
}

/// Beasts fight only the seats' units, near an angry camp, and nobody picks a fight with a calm
/// one.
fn is_fair_game(game: &Skirmish, id: EntityId, other: Body, other_at: Vec2) -> bool {
    match (game.camp_of(id), game.camp_of(other.id)) {
        (Some(camp), _) => {
            let leash = game.rules.camps.leash_cm.metres();
            game.units.owner[other.id].is_some()
                && game.camps[camp].site.centre().is_within(leash, other_at)
        }
        (None, Some(camp)) => game.units.owner[id].is_some() && is_angry(game, camp),
        (None, None) => true,
    }
}

fn is_angry(game: &Skirmish, camp: usize) -> bool {
    game.camps[camp].angry_until > game.clock.now()
}
