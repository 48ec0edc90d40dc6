//! The hero goes with the army, casts what it can, finishes off weak heroes and flees in time.

use tickwarden_sim_core::{Fx, Vec2};

use super::army::{self, Plan};
use super::survey::{Seen, Survey, nearest, walkers_near};
use crate::rules::{AbilityRules, Effect};
use crate::systems::can_cast;
use crate::{Command, Kind, Order, Selection};

const FLEE_PERCENT: i64 = 30;
const RESTED_PERCENT: i64 = 85;
const WEAK_PERCENT: i64 = 45;
/// Enemies this near are a fight.
const NEAR: Fx = Fx::int(8);
/// An area is worth casting on when it holds this many.
const CROWD: usize = 3;

pub(super) fn cast(survey: &Survey<'_>) -> Option<Command> {
    let (game, hero) = (survey.game, survey.hero?);
    let abilities = (0..).zip(survey.player.hero.abilities());
    abilities.filter(|&(slot, _)| can_cast(game, survey.seat, usize::from(slot))).find_map(
        |(slot, ability)| {
            Some(Command::Cast(slot, aim(survey, hero, game.rules.abilities[ability])?.into()))
        },
    )
}

/// Where to cast an ability, if it is worth casting.
fn aim(survey: &Survey<'_>, hero: Seen, rules: AbilityRules) -> Option<Vec2> {
    let (range, radius) = (rules.range_cm.metres(), rules.radius_cm.metres());
    let in_reach = |units| walkers_near(units, range.max(radius), hero.at);
    let centre = |unit: Seen| hero.at.step_toward(unit.at, range);
    match rules.effect {
        Effect::Shot { .. } => {
            let worthy = in_reach(&survey.enemies).filter(|unit| !unit.kind.is_creep());
            nearest(worthy, hero.at).map(|unit| unit.at)
        }
        Effect::Blast { .. } => Some(centre(nearest(in_reach(&survey.enemies), hero.at)?))
            .filter(|&at| walkers_near(&survey.enemies, radius, at).count() >= CROWD),
        Effect::Heal { .. } => {
            let hurt = |unit: &Seen| survey.health_percent(*unit) < WEAK_PERCENT;
            let worthy = in_reach(&survey.allies).filter(|unit| !unit.kind.is_creep());
            nearest(worthy.filter(hurt), hero.at).map(centre)
        }
        Effect::Guard { .. } | Effect::Haste { .. } => {
            let is_battle = walkers_near(&survey.enemies, NEAR, hero.at).count() >= CROWD;
            (is_battle && in_reach(&survey.allies).count() >= CROWD).then_some(hero.at)
        }
    }
}

pub(super) fn steer(survey: &Survey<'_>, plan: Plan) -> Option<Command> {
    let (game, hero) = (survey.game, survey.hero?);
    let (order, health) = (game.units.order[hero.id], survey.health_percent(hero));
    let is_home = hero.at.is_within(game.rules.heroes.base_range_cm.metres(), survey.base);
    let is_fleeing = matches!(order, Order::Move(going) if going.to.is_within(NEAR, survey.base));
    if is_home && health < RESTED_PERCENT {
        return (order != Order::Hold).then_some(Command::Hold(Selection::Hero));
    }
    if health < FLEE_PERCENT || (is_fleeing && health < WEAK_PERCENT) {
        return (!is_fleeing).then(|| Command::Move(Selection::Hero, survey.base.into()));
    }

    let is_defence = |unit: &&Seen| matches!(unit.kind, Kind::Tower | Kind::Base);
    let is_under_tower =
        survey.enemies.iter().filter(is_defence).any(|tower| tower.at.is_within(NEAR, hero.at));
    let prey = walkers_near(&survey.enemies, NEAR, hero.at)
        .find(|&unit| unit.kind.is_hero() && survey.health_percent(unit) < WEAK_PERCENT);
    let is_chasing = prey.is_some_and(|prey| order == Order::Attack(prey.id));
    match prey {
        Some(_) if is_chasing => is_under_tower.then_some(Command::Stop(Selection::Hero)),
        Some(prey) if !is_under_tower => Some(Command::Attack(Selection::Hero, prey.id)),
        _ => (!army::follows(survey, hero, plan)).then(|| army::order(Selection::Hero, plan)),
    }
}
