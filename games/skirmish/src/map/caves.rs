//! Caverns: random rock, smoothed by a cellular automaton.

use tickwarden_sim_core::Rng;

use super::{Cell, CellSet, HalfLanes, home, terrain};
use crate::paths::FlowField;

const GROUND_PERCENT: u32 = 54;
const GENERATIONS: u32 = 3;

pub(super) fn generate(size: i32, rng: &mut Rng) -> (CellSet, HalfLanes) {
    // Growing the caves at half the size and doubling them makes passages wide enough for armies.
    let mut small = CellSet::new(size / 2);
    for cell in small.square().filter(|cell| cell.y < 0) {
        let is_ground = rng.chance(GROUND_PERCENT, 100);
        [cell, cell.mirrored()].into_iter().for_each(|cell| small.set(cell, is_ground));
    }
    let small = (0..GENERATIONS).fold(small, |ground, _| smooth(&ground));
    let doubled =
        CellSet::from_fn(size, |cell| small.contains(Cell::new(cell.x >> 1, cell.y >> 1)));

    let mut ground = CellSet::new(size);
    terrain::dig(&mut ground, smooth(&doubled).iter());
    terrain::connect(&mut ground);
    let lanes = terrain::find_lanes(&ground, flank(&ground));
    (ground, lanes)
}

/// One generation: each cell becomes what most of the nine around it are.
fn smooth(ground: &CellSet) -> CellSet {
    CellSet::from_fn(ground.size(), |cell| {
        cell.square(1).filter(|&near| ground.contains(near)).count() >= 5
    })
}

/// A place that is as long a walk from one base as from the other, far out to the left, and not
/// much of a detour.
fn flank(ground: &CellSet) -> Cell {
    let mut field = FlowField::new(ground, home(ground.size()));
    let mut walk = |cell: Cell| i32::from(field.cost(ground, ground, cell));
    let roomy = ground.iter().filter(|cell| cell.square(1).all(|near| ground.contains(near)));
    let best = roomy.max_by_key(|&cell| {
        let (ours, theirs) = (walk(cell), walk(cell.mirrored()));
        3 * (cell.y - cell.x) - (ours + theirs) - 2 * (ours - theirs).abs()
    });
    best.unwrap_or(terrain::MIDDLE)
}
