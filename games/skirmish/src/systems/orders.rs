use tickwarden_sim_core::{Entry, Frame, Seat};

use crate::{Order, Skirmish, bot, map};

pub(super) fn apply_frame(game: &mut Skirmish, frame: Frame<'_>) {
    for entry in frame.entries() {
        match entry {
            Entry::Command { seat, bytes } => {
                if let Some(order) = Order::decode(bytes) {
                    give(game, seat, order);
                }
            }
            Entry::Forfeited { seat, .. } => {
                if let Some(player) = game.players.get_mut(seat.index()) {
                    player.forfeited = true;
                }
            }
            _ => {}
        }
    }
}

pub(super) fn play_bot_seats(game: &mut Skirmish) {
    let mut rng = game.rng.clone();
    for seat in (0..).map(Seat).take(game.players.len()) {
        if game.players[seat.index()].bot
            && let Some(order) = bot::decide(game, seat, &mut rng)
        {
            give(game, seat, order);
        }
    }
    game.rng = rng;
}

/// Gives an order to a seat's hero. An order that cannot be obeyed changes nothing.
fn give(game: &mut Skirmish, seat: Seat, order: Order) -> Option<()> {
    let player = game.players.get(seat.index())?;
    let order = match order {
        Order::Stop => order,
        Order::Move(goal) => Order::Move(map::clamp(goal)),
        Order::AttackMove(goal) => Order::AttackMove(map::clamp(goal)),
        Order::Attack(target) => (game.units.get(target)?.team != player.team).then_some(order)?,
    };
    game.units.get_mut(player.hero?)?.order = order;
    Some(())
}
