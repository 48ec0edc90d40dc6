//! Barracks turn gold into troops.

use tickwarden_sim_core::{Seat, Vec2};

use crate::{Kind, Order, Skirmish, Troop};

pub(crate) fn can_train(game: &Skirmish, seat: Seat, troop: Troop) -> bool {
    let (player, rules) = (&game.players[seat.index()], game.rules.barracks);
    let queues = || player.barracks.iter().map(|barracks| barracks.queue.len());
    player.gold >= game.rules.troops[troop].cost
        && queues().any(|waiting| waiting < rules.max_queue as usize)
        && queues().sum::<usize>() + game.units.army(seat).count() < rules.max_troops as usize
}

pub(super) fn enlist(game: &mut Skirmish, seat: Seat, troop: Troop) {
    if !can_train(game, seat, troop) {
        return;
    }
    let player = &mut game.players[seat.index()];
    let shortest = player.barracks.iter_mut().min_by_key(|barracks| barracks.queue.len());
    if let Some(barracks) = shortest {
        if barracks.queue.is_empty() {
            barracks.since = barracks.since.max(game.clock.now());
        }
        barracks.queue.push(troop);
        player.gold -= game.rules.troops[troop].cost;
    }
}

pub(super) fn run(game: &mut Skirmish) {
    let now = game.clock.now();
    for seat in game.seats() {
        for number in 0..game.players[seat.index()].barracks.len() {
            let barracks = &mut game.players[seat.index()].barracks[number];
            let is_trained =
                |&troop: &Troop| barracks.since + game.rules.troops[troop].train_ms <= now;
            if !barracks.queue.first().is_some_and(is_trained) {
                continue;
            }
            let (troop, building) = (barracks.queue.remove(0), barracks.unit);
            barracks.since = now;

            let (site, order) = (game.units.position[building], game.units.order[building]);
            let toward = match order {
                Order::Move(rally) | Order::AttackMove(rally) => rally.to,
                _ => Vec2::ZERO,
            };
            let door = site.step_toward(toward, Kind::Barracks.radius());
            let recruit = game.spawn(troop.kind(), game.units.team[building], Some(seat), door);
            game.units.give(recruit, order);
        }
    }
}
