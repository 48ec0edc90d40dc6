//! Seats place barracks.

use tickwarden_sim_core::{Seat, Vec2};

use crate::map::Cell;
use crate::{Barracks, Kind, Skirmish};

pub(crate) fn can_build(game: &Skirmish, seat: Seat, site: Cell) -> bool {
    let (player, rules, units) = (&game.players[seat.index()], game.rules.barracks, &game.units);
    let supports = |(id, kind): (_, Kind)| {
        (player.body == Some(id) || (kind.is_building() && units.team[id] == player.team))
            && units.position[id].is_within(rules.build_range_cm.metres(), site.centre())
    };
    player.gold >= rules.cost
        && player.barracks.len() < rules.max_per_seat as usize
        && Kind::Barracks.footprint().is_some_and(|footprint| game.map.has_room(site, footprint))
        && units.iter().any(supports)
}

pub(super) fn build(game: &mut Skirmish, seat: Seat, at: Vec2) {
    if !can_build(game, seat, Cell::of(at)) {
        return;
    }
    let unit =
        game.erect(Kind::Barracks, game.players[seat.index()].team, Some(seat), Cell::of(at));
    let (player, rules) = (&mut game.players[seat.index()], game.rules.barracks);
    player.gold -= rules.cost;
    let since = game.clock.now() + rules.build_ms;
    player.barracks.push(Barracks { unit, queue: Vec::new(), since });
}
