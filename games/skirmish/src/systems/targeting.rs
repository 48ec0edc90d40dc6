//! Units choose whom to fight.

use tickwarden_sim_core::{EntityId, Squared, Vec2};

use crate::index::Body;
use crate::{Kind, Order, Skirmish, paths};

/// The [`reluctance`] to fight most units.
const USUAL: u8 = 1;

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
    let (rules, at) = (&game.rules.units[kind], game.units.position[id]);
    if rules.damage == 0 || game.camp_of(id).is_some_and(|camp| !is_angry(game, camp)) {
        return None;
    }
    let can_chase = !kind.is_building() && game.units.order[id] != Order::Hold;
    let can_get_at = |other: EntityId| {
        game.reaches(id, kind, other)
            || (can_chase && paths::is_clear(&game.map, at, game.units.position[other]))
    };
    // Lines of sight are dear, and the best enemy of all is seldom out of the way.
    match best_enemy(game, id, kind, |_| true)? {
        best if can_get_at(best) => Some(best),
        _ => best_enemy(game, id, kind, can_get_at),
    }
}

fn best_enemy(
    game: &Skirmish,
    id: EntityId,
    kind: Kind,
    will_do: impl Fn(EntityId) -> bool,
) -> Option<EntityId> {
    let (at, team) = (game.units.position[id], game.units.team[id]);
    let mut best: Option<(u8, Squared, EntityId)> = None;
    // Says whether nothing that is further away could be better, but for a base.
    let mut consider = |other_at: Vec2, other: Body| {
        let rank = (reluctance(kind, other.kind), at.distance_squared(other_at), other.id);
        let is_better = other.team != team
            && best.is_none_or(|best| rank < best)
            && is_fair_game(game, id, other, other_at)
            && will_do(other.id);
        best = if is_better { Some(rank) } else { best };
        is_better && rank.0 <= USUAL
    };
    let sight = game.rules.units[kind].sight_cm.metres();
    game.index.enemies_of(team).search(sight, at, &mut consider);
    for id in game.bases.into_iter().filter(|&base| kind.is_creep() && game.units.contains(base)) {
        let (base_at, team) = (game.units.position[id], game.units.team[id]);
        if at.is_within(sight, base_at) {
            consider(base_at, Body { id, kind: Kind::Base, team });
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
        _ => USUAL + u8::from(kind.is_building() && other.is_hero()),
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
