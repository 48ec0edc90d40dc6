//! Each team sees what is within sight of any of its units. Rock hides nothing.

use tickwarden_sim_core::Vec2;

use crate::map::{Cell, CellSet, Map};
use crate::rules::Centimetres;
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
    // How far has been seen from each tile. In a crowd, most units add nothing.
    let mut lifted = vec![[-1; 2]; sight[0].size().pow(2) as usize];
    let discs = rules.units.map(|_, rules| half_widths(rules.sight_cm));
    for (id, kind) in units.iter() {
        let (team, eye) = (units.team[id].index(), tile(units.position[id]));
        let Some(seen) = sight.get_mut(team) else { continue };
        let Some(number) = seen.number(eye) else { continue };
        let radius = discs[kind].len() as i8 / 2;
        if lifted[number][team] < radius {
            lifted[number][team] = radius;
            for (y, &x) in (eye.y - i32::from(radius)..).zip(&discs[kind]) {
                seen.add_row(y, eye.x - x..=eye.x + x);
            }
        }
    }
}

/// How many tiles a sight of this length reaches to each side, row by row.
fn half_widths(sight: Centimetres) -> Vec<i32> {
    let radius = (sight.0 + TILE * 100 - 1) / (TILE * 100);
    (-radius..=radius).map(|y| (radius * radius + radius - y * y).isqrt()).collect()
}
