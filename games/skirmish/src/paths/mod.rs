//! Finding the way. A unit walks straight where it can see its goal. Otherwise it walks to the
//! furthest cell that it can see along the goal's flow field, which all who go there share.

mod flow;
mod line;

use serde::{Deserialize, Serialize};
use tickwarden_sim_core::Vec2;

pub(crate) use flow::FlowField;
pub(crate) use line::{is_clear, slide};

use crate::map::{Cell, Map};

/// How many flow fields are kept. This changes the cost of a match, never its course.
const CACHED_FIELDS: usize = 16;
/// How many cells along a flow field a unit looks ahead.
const LOOKAHEAD: usize = 10;

/// How a unit is getting to where it wants to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Route {
    Unplanned,
    Straight,
    Via(Cell),
}

/// The flow fields that were used last, the latest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct FlowFields(Vec<FlowField>);

impl FlowFields {
    /// Must be called whenever the map changes.
    pub(crate) fn forget(&mut self) {
        self.0.clear();
    }

    /// The cell to head for on the way to `goal`, unless there is no getting nearer.
    pub(crate) fn corner(&mut self, map: &Map, from: Vec2, goal: Cell) -> Option<Cell> {
        let field = self.toward(map, goal);
        let next = |&cell: &Cell| field.next(map.ground(), map.open(), cell);
        let way = std::iter::successors(Some(Cell::of(from)), next).skip(1).take(LOOKAHEAD);
        let mut way = way.take_while(|&cell| map.is_open(cell));
        let first = way.next()?;
        Some(way.take_while(|cell| is_clear(map, from, cell.centre())).last().unwrap_or(first))
    }

    fn toward(&mut self, map: &Map, goal: Cell) -> &mut FlowField {
        match self.0.iter().position(|field| field.goal() == goal) {
            Some(found) => self.0[..=found].rotate_right(1),
            None => {
                self.0.truncate(CACHED_FIELDS - 1);
                self.0.insert(0, FlowField::new(map.ground(), goal));
            }
        }
        &mut self.0[0]
    }
}
