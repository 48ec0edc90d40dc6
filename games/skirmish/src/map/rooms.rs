//! Rooms from templates. Corridors follow a minimum spanning tree over the Delaunay triangulation
//! of their middles, and a few of the other edges, which make loops.

use tickwarden_sim_core::Rng;

use super::terrain::{self, MIDDLE};
use super::{Cell, CellSet, HalfLanes, delaunay, home, left_flank};
use crate::paths::FlowField;

/// Each character is two cells by two: `.` is floor, `#` a pillar, and a space is left as it is.
#[rustfmt::skip]
const TEMPLATES: [&[&str]; 6] = [
    &["....",
      "....",
      "....",
      "...."],
    &[".......",
      ".#...#.",
      ".......",
      ".#...#.",
      "......."],
    &["  ..  ",
      "  ..  ",
      "......",
      "......",
      "  ..  ",
      "  ..  "],
    &[" .... ",
      "......",
      "......",
      "......",
      "......",
      " .... "],
    &["......",
      ".#....",
      "......",
      "......",
      "....#.",
      "......"],
    &["....",
      "....",
      "....",
      "....",
      "....",
      "...."],
];
#[rustfmt::skip]
const KEEP: &[&str] = &[
    " ....... ",
    ".........",
    ".........",
    ".........",
    ".........",
    ".........",
    ".........",
    ".........",
    " ....... ",
];
/// The least rock between two rooms.
const WALL: i32 = 4;
/// How many of the edges outside the tree become corridors too: one in this many.
const LOOP_SHARE: usize = 8;

#[derive(Clone, Copy)]
struct Room {
    middle: Cell,
    template: &'static [&'static str],
}

impl Room {
    /// Half its width and height, in cells.
    fn reach(self) -> (i32, i32) {
        (self.template[0].len() as i32, self.template.len() as i32)
    }

    fn mirrored(self) -> Self {
        Self { middle: self.middle.mirrored(), ..self }
    }

    fn crowds(self, other: Self) -> bool {
        let ((width, height), (other_width, other_height)) = (self.reach(), other.reach());
        (self.middle.x - other.middle.x).abs() <= width + other_width + WALL
            && (self.middle.y - other.middle.y).abs() <= height + other_height + WALL
    }

    fn cells(self, symbol: u8) -> impl Iterator<Item = Cell> {
        let (width, height) = self.reach();
        let offsets = (0..2 * height).flat_map(move |y| (0..2 * width).map(move |x| (x, y)));
        offsets
            .filter(move |&(x, y)| {
                self.template[y as usize / 2].as_bytes()[x as usize / 2] == symbol
            })
            .map(move |(x, y)| self.middle + (x - width, y - height))
    }
}

pub(super) fn generate(size: i32, rng: &mut Rng) -> (CellSet, HalfLanes) {
    let rooms = place_rooms(size, rng);
    // The middle room is its own mirror image.
    let mut middles: Vec<Cell> = rooms.iter().map(|room| room.middle).collect();
    middles.extend(rooms[1..].iter().map(|room| room.middle.mirrored()));

    let (tree, mut others) = delaunay::spanning_tree(middles.len(), &delaunay::edges(&middles));
    // The longest edges run along the border, past other rooms.
    others.truncate(others.len() * 3 / 4);
    rng.shuffle(&mut others);
    others.truncate(others.len().div_ceil(LOOP_SHARE) + 1);
    // Digging mirrors, so an edge whose mirror image has been dug needs no corridor of its own.
    let mut dug: Vec<[Cell; 2]> = Vec::new();
    let mut ground = CellSet::new(size);
    for (a, b) in tree.into_iter().chain(others) {
        let (from, to) = (middles[a], middles[b]);
        if !dug.iter().any(|ends| ends.contains(&from) && ends.contains(&to)) {
            let bend = if rng.chance(1, 2) { (from.x, to.y) } else { (to.x, from.y) };
            let bend = Cell::new(bend.0, bend.1);
            let line = from.line_to(bend).chain(bend.line_to(to));
            terrain::dig(&mut ground, line.flat_map(|cell| cell.square(1)));
            dug.push([from, to].map(|end| if end == MIDDLE { end } else { end.mirrored() }));
        }
    }
    for room in rooms {
        terrain::dig(&mut ground, room.cells(b'.'));
        terrain::fill(&mut ground, room.cells(b'#'));
    }
    terrain::connect(&mut ground);
    let lanes = terrain::find_lanes(&ground, flank(&ground));
    (ground, lanes)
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
    best.unwrap_or(MIDDLE)
}

/// The middle room, and then one of each pair: the base, a flank, and as many more as fit.
fn place_rooms(size: i32, rng: &mut Rng) -> Vec<Room> {
    let room = |middle: Cell, rng: &mut Rng| Room {
        middle,
        template: TEMPLATES[rng.below(TEMPLATES.len() as u32) as usize],
    };
    let keep = Room { middle: home(size), template: KEEP };
    let mut rooms = vec![room(MIDDLE, rng), keep, room(left_flank(size), rng)];
    let limit = size / 2 - 10;
    for _ in 0..size * 2 {
        let middle = Cell::new(rng.range(-limit..=limit), rng.range(-limit..=limit));
        let new = room(middle, rng);
        let mut placed = rooms.iter().flat_map(|&room| [room, room.mirrored()]);
        if !new.crowds(new.mirrored()) && !placed.any(|room| new.crowds(room)) {
            rooms.push(new);
        }
    }
    rooms
}
