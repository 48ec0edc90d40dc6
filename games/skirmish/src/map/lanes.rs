//! Three winding roads, with a wilderness of Perlin noise between them.

use tickwarden_sim_core::{Fx, Rng, Vec2};

use super::perlin::Perlin;
use super::terrain::{self, MIDDLE};
use super::{Cell, CellSet, HalfLanes, home, left_flank};

const ROAD_RADIUS: i32 = 3;
/// Noise above this is rock.
const ROCK_LINE: Fx = Fx::ratio(-2, 100);
/// How far noise of 1 would push a road aside, in metres.
const WINDING: i32 = 12;

pub(super) fn generate(size: i32, rng: &mut Rng) -> (CellSet, HalfLanes) {
    let noise = Perlin::new(rng);
    let height = |point: Vec2| noise.at(point, 13) + noise.at(point, 6) / 3;
    // The sum for a point and its mirror image is symmetric, and has no seam.
    let is_low = |cell: &Cell| height(cell.centre()) + height(-cell.centre()) < ROCK_LINE;
    let mut ground = CellSet::new(size);
    let lower_half = ground.square().filter(|cell| cell.y < 0);
    terrain::dig(&mut ground, lower_half.filter(is_low));

    let flank = left_flank(size);
    let roads = [flank, MIDDLE, flank.mirrored()].map(|end| road(home(size), end, &noise));
    terrain::dig(&mut ground, roads.iter().flatten().flat_map(|cell| cell.disc(ROAD_RADIUS)));
    terrain::connect(&mut ground);
    (ground, roads)
}

/// The middle of a road: a straight line that the noise pushes aside, less so toward its ends.
fn road(start: Cell, end: Cell, noise: &Perlin) -> Vec<Cell> {
    let line: Vec<Cell> = start.line_to(end).collect();
    let along = (end.centre() - start.centre()).with_length(Fx::ONE);
    let aside = Vec2::new(-along.y, along.x);
    let last = line.len() as i32 - 1;
    let wind = |(step, cell): (i32, Cell)| {
        let freedom = Fx::ratio(step.min(last - step).min(WINDING), WINDING);
        Cell::of(cell.centre() + aside * (noise.at(cell.centre(), 24) * WINDING * freedom))
    };
    (0..).zip(line).map(wind).collect()
}
