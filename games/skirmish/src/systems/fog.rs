//! Each team sees what is within sight of any of its units. Rock hides nothing.

use tickwarden_sim_core::Vec2;

use crate::map::{Cell, CellSet, Map};
use crate::{Millis, Skirmish};

/// Fog is kept in tiles of this many metres each way.
const TILE: i32 = 2;
const PERIOD: Millis = Millis(250);

pub(crate) fn tile(point: Vec2) -> Cell {
    let cell = Cell::of(point);
    Cell::new(cell.x.div_euclid(TILE), cell.y.div_euclid(TILE))
}

pub(crate) fn nothing_seen(map: &Map) -> CellSet {
    CellSet::new(map.size() / TILE)
}

pub(super) fn run(game: &mut Skirmish) {
    if game.clock.every(PERIOD) {
        lift(game);
    }
}

pub(crate) fn lift(Skirmish { sight, units, rules, .. }: &mut Skirmish) {
    sight.iter_mut().for_each(CellSet::clear);
    for (id, kind) in units.iter() {
        let Some(seen) = sight.get_mut(units.team[id].index()) else { continue };
        let eye = tile(units.position[id]);
        let radius = (rules.units[kind].sight_cm.0 + TILE * 100 - 1) / (TILE * 100);
        for y in -radius..=radius {
            let x = (radius * radius + radius - y * y).isqrt();
            seen.add_row(eye.y + y, eye.x - x..=eye.x + x);
        }
    }
}
