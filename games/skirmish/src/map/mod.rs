//! The battlefield, generated from the seed in whole numbers.
//!
//! A map is a square of cells round the origin. Team 0 starts at the lower left. All open ground is
//! connected, and turning the map half round gives the same map with the teams swapped.

mod caves;
mod cell;
mod cell_set;
mod delaunay;
mod lanes;
mod perlin;
mod rooms;
mod sites;
mod terrain;

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use tickwarden_sim_core::{Refusal, Rng, Team, Vec2};

pub use cell::Cell;
pub(crate) use cell_set::CellSet;
pub use sites::Sites;

/// How far a base's middle is from the two nearest edges.
const BASE_INSET: i32 = 11;
/// Cells between the waypoints of a lane.
const WAYPOINT_GAP: usize = 6;

/// How a map is generated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Style {
    /// Three roads through a wilderness of Perlin noise.
    Lanes,
    /// Caverns grown by a cellular automaton.
    Caves,
    /// Rooms from templates, joined by corridors.
    Rooms,
}

impl Style {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Lanes, Self::Caves, Self::Rooms];

    /// Its name in a config.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Lanes => "lanes",
            Self::Caves => "caves",
            Self::Rooms => "rooms",
        }
    }
}

impl FromStr for Style {
    type Err = Refusal;

    fn from_str(name: &str) -> Result<Self, Refusal> {
        let found = Self::ALL.into_iter().find(|style| style.name() == name);
        found.ok_or_else(|| Refusal::new("expected lanes, caves or rooms"))
    }
}

/// The ground, what is built on it, and the lanes across it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Map {
    /// Every cell that is not rock.
    ground: CellSet,
    /// The ground on which no building stands.
    open: CellSet,
    /// Waypoints from the base of team 0 to that of team 1.
    lanes: [Vec<Cell>; 3],
}

/// Team 0's way, cell by cell, from its base to the middle of each lane: the left flank, the
/// middle of the map, and the right flank. Each flank is the other one mirrored.
type HalfLanes = [Vec<Cell>; 3];

impl Map {
    /// Checks the length of a map's side.
    ///
    /// # Errors
    /// Says which lengths there are.
    pub fn check_size(size: i32) -> Result<(), Refusal> {
        match size {
            64..=192 if size % 8 == 0 => Ok(()),
            _ => Err(Refusal::new("expected a multiple of 8 from 64 to 192")),
        }
    }

    /// The map that a match with this seed is played on, before anything is built.
    ///
    /// # Errors
    /// No map has this size.
    pub fn generate(style: Style, size: i32, seed: u64) -> Result<(Self, Sites), Refusal> {
        Self::check_size(size)?;
        let mut rng = Rng::new(seed);
        let (mut ground, halves) = match style {
            Style::Lanes => lanes::generate(size, &mut rng),
            Style::Caves => caves::generate(size, &mut rng),
            Style::Rooms => rooms::generate(size, &mut rng),
        };
        let lane = |lane: usize| {
            let waypoints = |half: &[Cell]| -> Vec<Cell> {
                half.iter().rev().step_by(WAYPOINT_GAP).rev().copied().collect()
            };
            let onward = waypoints(&halves[2 - lane]).into_iter().rev().map(Cell::mirrored);
            waypoints(&halves[lane]).into_iter().chain(onward).collect()
        };
        let sites = Sites::clear(&mut ground, &halves);
        Ok((Self { open: ground.clone(), ground, lanes: std::array::from_fn(lane) }, sites))
    }

    /// The length of its side.
    pub fn size(&self) -> i32 {
        self.ground.size()
    }

    /// Every cell, row by row from the lower left.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        self.ground.square()
    }

    /// Whether `cell` is on the map at all.
    pub fn contains(&self, cell: Cell) -> bool {
        self.ground.number(cell).is_some()
    }

    /// Whether `cell` is on the map and not rock.
    pub fn is_ground(&self, cell: Cell) -> bool {
        self.ground.contains(cell)
    }

    /// Whether a unit can stand in `cell`.
    #[inline]
    pub fn is_open(&self, cell: Cell) -> bool {
        self.open.contains(cell)
    }

    /// The middle of a team's base.
    pub fn base(&self, team: Team) -> Cell {
        home(self.size()).on_side_of(team)
    }

    /// A point on one of the three lanes, counted from the base of `team`.
    pub fn waypoint(&self, team: Team, lane: usize, waypoint: usize) -> Option<Cell> {
        Some(self.lanes.get(lane)?.get(waypoint)?.on_side_of(team))
    }

    /// Whether a building fits here. It needs open ground all round, so it never cuts off a way.
    pub fn has_room(&self, site: Cell, footprint: i32) -> bool {
        site.square(footprint + 1).all(|cell| self.is_open(cell))
    }

    /// `point` if a unit can stand there, and otherwise the middle of a nearby cell where one can.
    pub fn nearest_open(&self, point: Vec2) -> Vec2 {
        let cell = Cell::of(point);
        if self.is_open(cell) {
            return point;
        }
        let nearest = (1..self.size()).find_map(|reach| {
            let open = cell.ring(reach).filter(|&cell| self.is_open(cell)).map(Cell::centre);
            // Ties go toward the middle of the map, which is the same for both teams.
            open.min_by_key(|&at| (at.distance_squared(point), at.length_squared()))
        });
        nearest.unwrap_or(point)
    }

    pub(crate) fn ground(&self) -> &CellSet {
        &self.ground
    }

    pub(crate) fn open(&self) -> &CellSet {
        &self.open
    }

    /// The same map with nothing built on it.
    pub(crate) fn unbuilt(&self) -> Self {
        Self { ground: self.ground.clone(), open: self.ground.clone(), lanes: self.lanes.clone() }
    }

    pub(crate) fn set_blocked(&mut self, site: Cell, footprint: i32, is_blocked: bool) {
        site.square(footprint).for_each(|cell| self.open.set(cell, !is_blocked));
    }

    pub(crate) fn is_whole(&self) -> bool {
        let size = self.size();
        Self::check_size(size).is_ok()
            && self.ground.is_whole(size)
            && self.open.is_whole(size)
            && self.lanes.iter().flatten().all(|&waypoint| self.contains(waypoint))
    }
}

/// The middle of team 0's base.
fn home(size: i32) -> Cell {
    Cell::new(BASE_INSET - size / 2, BASE_INSET - size / 2)
}

/// The upper left corner, as far from the edges as the bases are.
fn left_flank(size: i32) -> Cell {
    let home = home(size);
    Cell::new(home.x, home.mirrored().y)
}
