use std::ops::Add;

use serde::{Deserialize, Serialize};
use tickwarden_sim_core::{Fx, Team, Vec2};

/// One square metre of the map, named by its lower left corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Cell {
    /// To the right.
    pub x: i32,
    /// Upward.
    pub y: i32,
}

impl Add<(i32, i32)> for Cell {
    type Output = Self;

    fn add(self, (x, y): (i32, i32)) -> Self {
        Self::new(self.x + x, self.y + y)
    }
}

impl Cell {
    /// The cell at (`x`, `y`).
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The cell that holds `point`.
    pub const fn of(point: Vec2) -> Self {
        Self::new(point.x.floor(), point.y.floor())
    }

    /// The point in its middle.
    pub fn centre(self) -> Vec2 {
        let half = Fx::ratio(1, 2);
        Vec2::int(self.x, self.y) + Vec2::new(half, half)
    }

    /// The same cell as the other team has it: turned half round the middle of the map.
    pub const fn mirrored(self) -> Self {
        Self::new(-1 - self.x, -1 - self.y)
    }

    /// A cell of team 0, as `team` has it.
    pub const fn on_side_of(self, team: Team) -> Self {
        if team.0 == 0 { self } else { self.mirrored() }
    }

    /// The four cells that share a side with it.
    pub fn beside(self) -> [Self; 4] {
        [(1, 0), (0, 1), (-1, 0), (0, -1)].map(|step| self + step)
    }

    pub(crate) const fn distance_squared(self, other: Self) -> i32 {
        (self.x - other.x).pow(2) + (self.y - other.y).pow(2)
    }

    /// The square of cells that reaches this far on each side of it.
    pub fn square(self, reach: i32) -> impl Iterator<Item = Self> {
        (-reach..=reach).flat_map(move |y| (-reach..=reach).map(move |x| self + (x, y)))
    }

    pub(crate) fn disc(self, radius: i32) -> impl Iterator<Item = Self> {
        let limit = radius * radius + radius;
        self.square(radius).filter(move |&cell| self.distance_squared(cell) <= limit)
    }

    /// The outermost cells of [`Cell::square`].
    pub(crate) fn ring(self, reach: i32) -> impl Iterator<Item = Self> {
        let sides = move |at: i32| [(at, -reach), (reach, at), (-at, reach), (-reach, -at)];
        (-reach..reach).flat_map(sides).chain((reach == 0).then_some((0, 0))).map(move |s| self + s)
    }

    /// The cells of [`Cell::square`], ring by ring from the middle.
    pub(crate) fn outward(self, reach: i32) -> impl Iterator<Item = Self> {
        (0..=reach).flat_map(move |ring| self.ring(ring))
    }

    /// The cells from this one to `end`, each touching the last at a side or a corner.
    pub(crate) fn line_to(self, end: Self) -> impl Iterator<Item = Self> {
        let (x, y) = (end.x - self.x, end.y - self.y);
        let steps = x.abs().max(y.abs()).max(1);
        (0..=steps).map(move |step| self + (x * step / steps, y * step / steps))
    }
}
