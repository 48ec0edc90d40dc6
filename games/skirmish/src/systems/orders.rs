//! Orders for groups of units.

use tickwarden_sim_core::{EntityId, Fx, Seat, Vec2};

use crate::map::Cell;
use crate::{Destination, Order, Selection, Skirmish};

/// A group at rest covers a disc of about this radius, times the root of its number.
const SPREAD: Fx = Fx::ratio(55, 100);

pub(super) fn send(
    game: &mut Skirmish,
    seat: Seat,
    selection: &Selection,
    to: Vec2,
    order: fn(Destination) -> Order,
) {
    if !game.map.contains(Cell::of(to)) {
        return;
    }
    let group = select(game, seat, selection);
    // Barracks send one troop after another, so their point needs room for a whole army.
    let crowd = match group.iter().any(|&id| is_building(game, id)) {
        true => game.rules.barracks.max_troops,
        false => group.len() as i32,
    };
    let to = if game.map.is_ground(Cell::of(to)) { to } else { game.map.nearest_open(to) };
    let order = order(Destination { to, spread: SPREAD * (Fx::int(crowd).sqrt() + Fx::ONE) });
    group.into_iter().for_each(|id| game.units.give(id, order));
}

pub(super) fn attack(game: &mut Skirmish, seat: Seat, selection: &Selection, target: EntityId) {
    let team = game.players[seat.index()].team;
    if game.sees(team, target) && game.units.team[target] != team {
        for id in select(game, seat, selection) {
            if !is_building(game, id) {
                game.units.give(id, Order::Attack(target));
            }
        }
    }
}

pub(super) fn halt(game: &mut Skirmish, seat: Seat, selection: &Selection, order: Order) {
    select(game, seat, selection).into_iter().for_each(|id| game.units.give(id, order));
}

/// The living units of `seat` that are meant, each once.
fn select(game: &Skirmish, seat: Seat, selection: &Selection) -> Vec<EntityId> {
    let (player, units) = (&game.players[seat.index()], &game.units);
    match selection {
        Selection::Hero => player.body.into_iter().collect(),
        Selection::Army => units.army(seat).collect(),
        Selection::Barracks => player.barracks.iter().map(|barracks| barracks.unit).collect(),
        Selection::Units(ids) => {
            let mut own = ids.clone();
            own.retain(|&id| units.contains(id) && units.owner[id] == Some(seat));
            own.sort();
            own.dedup();
            own
        }
    }
}

fn is_building(game: &Skirmish, id: EntityId) -> bool {
    game.units.kind.get(id).is_some_and(|kind| kind.is_building())
}
