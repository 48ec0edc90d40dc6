//! Digging, for all three styles. Every change is made for both teams at once, so a symmetric map
//! stays symmetric.

use std::collections::VecDeque;

use super::{Cell, CellSet, HalfLanes, home};
use crate::paths::FlowField;

pub(super) const MIDDLE: Cell = Cell::new(0, 0);
/// The rock round the edge of every map.
const BORDER: i32 = 2;
const BASE_CLEARING: i32 = 9;
const MIDDLE_CLEARING: i32 = 3;
/// A cut-off pocket with fewer cells than this is not worth a tunnel.
const SMALLEST_POCKET: usize = 40;

/// Whether `cell` is within the border, where it can be dug.
pub(super) fn is_inside(size: i32, cell: Cell) -> bool {
    let inside = size / 2 - BORDER;
    [cell.x, cell.y].iter().all(|at| (-inside..inside).contains(at))
}

/// What is open on every map: the ground round a base, and the middle.
pub(super) fn clearings(size: i32) -> impl Iterator<Item = Cell> {
    home(size).disc(BASE_CLEARING).chain(MIDDLE.disc(MIDDLE_CLEARING))
}

pub(super) fn dig(ground: &mut CellSet, cells: impl IntoIterator<Item = Cell>) {
    let size = ground.size();
    for cell in cells.into_iter().filter(|&cell| is_inside(size, cell)) {
        ground.set(cell, true);
        ground.set(cell.mirrored(), true);
    }
}

pub(super) fn fill(ground: &mut CellSet, cells: impl IntoIterator<Item = Cell>) {
    for cell in cells {
        ground.set(cell, false);
        ground.set(cell.mirrored(), false);
    }
}

/// Clears the bases and the middle, and leaves no ground that cannot be reached from them.
pub(super) fn connect(ground: &mut CellSet) {
    let home = home(ground.size());
    dig(ground, clearings(ground.size()));
    loop {
        let reached = flood(ground, home);
        let Some(stray) = ground.iter().find(|&cell| !reached.contains(cell)) else { return };
        let pocket: Vec<Cell> = flood(ground, stray).iter().collect();
        match shortest_gap(&pocket, &reached).filter(|_| pocket.len() >= SMALLEST_POCKET) {
            Some((from, to)) => dig(ground, from.line_to(to).flat_map(|cell| cell.square(1))),
            None => fill(ground, pocket),
        }
    }
}

/// The ground that can be walked to from `start`.
fn flood(ground: &CellSet, start: Cell) -> CellSet {
    let (mut reached, mut edge) = (CellSet::new(ground.size()), vec![start]);
    while let Some(cell) = edge.pop() {
        if ground.contains(cell) && !reached.contains(cell) {
            reached.set(cell, true);
            edge.extend(cell.beside());
        }
    }
    reached
}

/// The two ends of the shortest tunnel from `pocket` to `goal`.
fn shortest_gap(pocket: &[Cell], goal: &CellSet) -> Option<(Cell, Cell)> {
    let mut seen = CellSet::new(goal.size());
    let mut edge: VecDeque<_> = pocket.iter().map(|&cell| (cell, cell)).collect();
    while let Some((from, cell)) = edge.pop_front() {
        if goal.contains(cell) {
            return Some((from, cell));
        }
        if seen.number(cell).is_some() && !seen.contains(cell) {
            seen.set(cell, true);
            edge.extend(cell.beside().map(|next| (from, next)));
        }
    }
    None
}

/// Lanes for a map without roads: the shortest ways to the middle and to two flanks.
pub(super) fn find_lanes(ground: &CellSet, flank: Cell) -> HalfLanes {
    let mut field = FlowField::new(ground, home(ground.size()));
    [flank, MIDDLE, flank.mirrored()].map(|end| {
        let next = |&cell: &Cell| field.next(ground, ground, cell);
        let mut cells: Vec<Cell> = std::iter::successors(Some(end), next).collect();
        cells.reverse();
        cells
    })
}
