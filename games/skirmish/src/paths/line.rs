//! Straight lines against the map. Units count as points here.

use std::cmp::Ordering;

use tickwarden_sim_core::{Fx, Vec2};

use crate::map::{Cell, Map};

/// Whether a unit can walk straight from one point to another, or to the building that stands
/// there.
pub(crate) fn is_clear(map: &Map, from: Vec2, to: Vec2) -> bool {
    let (mut cell, end) = (Cell::of(from), Cell::of(to));
    let (step_x, step_y) = ((end.x - cell.x).signum(), (end.y - cell.y).signum());
    let bits = |length: Fx| i64::from(length.abs().to_bits());
    let (run, rise) = (bits(to.x - from.x), bits(to.y - from.y));
    let to_edge = |at: Fx, step: i32| bits(Fx::int(at.floor() + step.max(0)) - at);
    // The line's progress when it crosses the next column and the next row, times run × rise.
    let (mut column_at, mut row_at) =
        (to_edge(from.x, step_x) * rise, to_edge(from.y, step_y) * run);
    let mut is_in_building = false;
    while cell != end {
        let crosses_column = match (cell.x == end.x, cell.y == end.y, column_at.cmp(&row_at)) {
            (true, ..) => false,
            (_, true, _) | (.., Ordering::Less) => true,
            (.., Ordering::Greater) => false,
            // Through a corner: either of the two cells beside it will do.
            (.., Ordering::Equal) => map.is_open(cell + (step_x, 0)),
        };
        if crosses_column {
            (cell.x, column_at) = (cell.x + step_x, column_at + bits(Fx::ONE) * rise);
        } else {
            (cell.y, row_at) = (cell.y + step_y, row_at + bits(Fx::ONE) * run);
        }
        match map.is_open(cell) {
            true if is_in_building => return false,
            true => {}
            false if map.is_ground(cell) => is_in_building = true,
            false => return false,
        }
    }
    true
}

/// Where a step of less than a cell ends: as meant, or along the wall that is in the way.
pub(crate) fn slide(map: &Map, from: Vec2, step: Vec2) -> Vec2 {
    let (across, up) = (Vec2::new(from.x + step.x, from.y), Vec2::new(from.x, from.y + step.y));
    let is_open = |point: Vec2| map.is_open(Cell::of(point));
    let (first, second) = if step.x.abs() >= step.y.abs() { (across, up) } else { (up, across) };
    match [first, second].into_iter().find(|&point| is_open(point)) {
        Some(_) if is_open(from + step) => from + step,
        Some(along_wall) => along_wall,
        None => from,
    }
}
