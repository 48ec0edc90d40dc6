//! Caverns: random rock, smoothed by a cellular automaton.

use tickwarden_sim_core::Rng;

use super::terrain::{self, MIDDLE};
use super::{Cell, CellSet, HalfLanes, home, left_flank};

const GROUND_PERCENT: u32 = 47;
const GENERATIONS: u32 = 3;
/// A passage changes direction after this many cells, by up to `WANDER` to either side.
const STRETCH: usize = 9;
const WANDER: i32 = 4;

pub(super) fn generate(size: i32, rng: &mut Rng) -> (CellSet, HalfLanes) {
    // Chance alone may leave one way across, so three passages are kept open as the caves grow.
    let flank = left_flank(size) + (size / 16, -size / 16);
    let mut kept = CellSet::new(size);
    terrain::dig(&mut kept, terrain::clearings(size));
    for end in [flank, MIDDLE, flank.mirrored()] {
        terrain::dig(&mut kept, passage(home(size), end, rng));
    }

    // Growing the caves at half the size and doubling them makes passages wide enough for armies.
    let halved = |cell: Cell| Cell::new(cell.x >> 1, cell.y >> 1);
    let mut small = CellSet::new(size / 2);
    for cell in small.square().filter(|cell| cell.y < 0) {
        let is_ground = rng.chance(GROUND_PERCENT, 100);
        [cell, cell.mirrored()].into_iter().for_each(|cell| small.set(cell, is_ground));
    }
    for _ in 0..GENERATIONS {
        small = smooth(&small);
        kept.iter().for_each(|cell| small.set(halved(cell), true));
    }
    let doubled = CellSet::from_fn(size, |cell| small.contains(halved(cell)));

    let mut ground = CellSet::new(size);
    terrain::dig(&mut ground, smooth(&doubled).iter());
    terrain::dig(&mut ground, kept.iter().flat_map(|cell| cell.square(1)));
    terrain::connect(&mut ground);
    let lanes = terrain::find_lanes(&ground, flank);
    (ground, lanes)
}

/// A crooked line of cells.
fn passage(start: Cell, end: Cell, rng: &mut Rng) -> Vec<Cell> {
    let bends = start.line_to(end).step_by(STRETCH).skip(1);
    let bends = bends.map(|at| at + (rng.range(-WANDER..=WANDER), rng.range(-WANDER..=WANDER)));
    let corners: Vec<Cell> = [start].into_iter().chain(bends).chain([end]).collect();
    corners.windows(2).flat_map(|ends| ends[0].line_to(ends[1])).collect()
}

/// One generation: each cell becomes what most of the nine around it are.
fn smooth(ground: &CellSet) -> CellSet {
    CellSet::from_fn(ground.size(), |cell| {
        cell.square(1).filter(|&near| ground.contains(near)).count() >= 5
    })
}
