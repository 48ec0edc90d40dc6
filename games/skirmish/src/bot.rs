//! The bot's strategy. It only looks at the state and gives orders, as a person would, so the same
//! code plays through a client and inside the simulation.

use tickwarden_sim_core::{Fx, Rng, Seat, Vec2};

use crate::{Kind, Order, Skirmish, Unit, map};

/// The mean time between two decisions: about 150 a minute.
const THINK_MS: u32 = 400;
const NOTICE: Fx = Fx::int(7);

/// What the bot in `seat` orders now, if anything. Call it once per frame.
pub fn decide(game: &Skirmish, seat: Seat, rng: &mut Rng) -> Option<Order> {
    let hero = game.hero(seat)?;
    if !rng.chance(1, game.frames(THINK_MS)) {
        return None;
    }
    let order =
        retreat(hero).or_else(|| fight(game, hero)).unwrap_or_else(|| follow(game, hero, rng));
    (order != hero.order).then_some(order)
}

/// Goes home when badly hurt, and stays until healed.
fn retreat(hero: &Unit) -> Option<Order> {
    let full = hero.kind.stats().health;
    let at_home = hero.position.is_within(map::FOUNTAIN_REACH, map::base(hero.team));
    if at_home {
        (hero.health < full * 4 / 5).then_some(Order::Stop)
    } else {
        (hero.health < full / 4).then_some(Order::Move(map::gate(hero.team, Vec2::ZERO)))
    }
}

/// Attacks the weakest enemy nearby, heroes first and buildings last.
fn fight(game: &Skirmish, hero: &Unit) -> Option<Order> {
    let near = game.units.iter().filter(|(_, u)| u.team != hero.team && hero.reaches(NOTICE, u));
    let (target, _) = near
        .min_by_key(|(_, u)| (u.kind.is_building(), !matches!(u.kind, Kind::Hero(_)), u.health))?;
    Some(Order::Attack(target))
}

/// Walks behind the creep that has got furthest.
fn follow(game: &Skirmish, hero: &Unit, rng: &mut Rng) -> Order {
    let goal = map::base(map::enemy_of(hero.team));
    let front = (game.units.iter())
        .filter(|(_, unit)| unit.team == hero.team && !matches!(unit.kind, Kind::Hero(_)))
        .map(|(_, unit)| unit.position)
        .min_by_key(|position| position.distance_squared(goal));
    let behind = map::for_team(hero.team, Vec2::int(rng.range(-3..=-1), rng.range(-3..=3)));
    Order::AttackMove(front.unwrap_or(hero.position) + behind)
}
