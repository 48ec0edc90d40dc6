//! Where the seat's forces go: they defend the base, hunt while they are few, and then push.

use tickwarden_sim_core::{EntityId, Fx, Vec2};

use super::survey::{Seen, Survey, nearest, walkers_near};
use crate::{Command, Kind, Order, Selection};

/// Enemies this near the base call everybody home.
const HOME: Fx = Fx::int(16);
/// An army sets out with this many troops, and turns back with fewer than `ROUTED`.
const STRONG: usize = 9;
const ROUTED: usize = 3;
/// Destinations this close together count as the same.
const SAME_PLACE: Fx = Fx::int(5);
/// More units than this are ordered as the whole army, which takes fewer bytes.
const LARGEST_GROUP: usize = 8;

#[derive(Clone, Copy)]
pub(super) enum Plan {
    Advance(Vec2),
    Hunt(EntityId),
}

pub(super) fn plan(survey: &Survey<'_>) -> Plan {
    let invaders = || walkers_near(&survey.enemies, HOME, survey.base);
    if let Some(invader) = nearest(invaders(), survey.base)
        && invaders().filter(|unit| !unit.kind.is_creep()).count() * 3 + invaders().count() > 6
    {
        return Plan::Advance(invader.at);
    }
    let front = survey.army.first().or(survey.hero.as_ref()).map_or(survey.base, |unit| unit.at);
    let is_abroad = |at: Vec2| at.dot(survey.base) < Fx::ZERO;
    let abroad = survey.army.iter().filter(|unit| is_abroad(unit.at)).count();
    let is_full = survey.army.len() >= survey.game.rules.barracks.max_troops as usize;
    if survey.army.len() >= STRONG || abroad >= ROUTED || is_full {
        let buildings = survey.enemies.iter().copied().filter(|unit| unit.kind.is_building());
        return Plan::Advance(nearest(buildings, front).map_or(-survey.base, |unit| unit.at));
    }
    let camps = survey.game.camps.iter().filter(|camp| camp.beasts > 0);
    let camps = camps.map(|camp| camp.site.centre()).filter(|&site| !is_abroad(site));
    match camps.min_by_key(|site| site.distance_squared(front)) {
        Some(camp) if survey.army.len() >= ROUTED => {
            let prey = walkers_near(&survey.beasts, HOME / 2, camp).next();
            prey.map_or(Plan::Advance(camp), |beast| Plan::Hunt(beast.id))
        }
        _ => Plan::Advance(outpost(survey)),
    }
}

/// The team's tower that is nearest to the middle of this seat's lane.
fn outpost(survey: &Survey<'_>) -> Vec2 {
    let Survey { game, seat, player, base, .. } = *survey;
    let rank = game.players[..seat.index()].iter().filter(|p| p.team == player.team).count();
    let middle = [Vec2::ZERO, Vec2::new(base.x, -base.y), Vec2::new(-base.x, base.y)][rank % 3];
    let towers = survey.allies.iter().copied().filter(|unit| unit.kind == Kind::Tower);
    let post = nearest(towers, middle).map_or(base, |tower| tower.at);
    post.step_toward(middle, SAME_PLACE)
}

pub(super) fn steer(survey: &Survey<'_>, plan: Plan) -> Option<Command> {
    let astray = survey.army.iter().filter(|&&unit| !follows(survey, unit, plan));
    let astray: Vec<EntityId> = astray.map(|unit| unit.id).collect();
    match astray.len() {
        0 => rally(survey),
        1..=LARGEST_GROUP if astray.len() < survey.army.len() => {
            Some(order(Selection::Units(astray), plan))
        }
        _ => Some(order(Selection::Army, plan)),
    }
}

fn rally(survey: &Survey<'_>) -> Option<Command> {
    let orders = &survey.game.units.order;
    let is_unset =
        survey.player.barracks.iter().any(|barracks| orders[barracks.unit] == Order::Idle);
    is_unset.then(|| order(Selection::Barracks, Plan::Advance(outpost(survey))))
}

/// Whether a unit needs no new order to carry out the plan.
pub(super) fn follows(survey: &Survey<'_>, unit: Seen, plan: Plan) -> bool {
    match (plan, survey.game.units.order[unit.id]) {
        (Plan::Advance(to), Order::AttackMove(going)) => going.to.is_within(SAME_PLACE, to),
        (Plan::Advance(to), Order::Idle) => unit.at.is_within(SAME_PLACE, to),
        (Plan::Hunt(prey), Order::Attack(target)) => prey == target,
        _ => false,
    }
}

pub(super) fn order(units: Selection, plan: Plan) -> Command {
    match plan {
        Plan::Advance(to) => Command::AttackMove(units, to.into()),
        Plan::Hunt(prey) => Command::Attack(units, prey),
    }
}
