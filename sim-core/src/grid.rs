use crate::{Fx, Squared, Vec2};

/// Squares are never smaller than 2^16 bits, which is 1.
const FINEST: u32 = 16;
/// Squares double until there are no more of them than this per item, so that memory and time
/// follow the number of items and not the area that they cover.
const SQUARES_PER_ITEM: i64 = 8;

/// A spatial index: it finds the items near a point without looking at the others.
///
/// Fill it again whenever things have moved. What it answers, order included, depends only on what
/// it was last filled with, so it can be left out of the state.
#[derive(Clone, Debug)]
pub struct Grid<T> {
    /// The items, square by square and row by row.
    items: Vec<(Vec2, T)>,
    /// Where each square's items start, and then where the last one's end.
    starts: Vec<u32>,
    unsorted: Vec<(Vec2, T)>,
    squares: Squares,
}

#[derive(Clone, Copy, Debug, Default)]
struct Squares {
    corner: Vec2,
    shift: u32,
    columns: i64,
    rows: i64,
}

impl Squares {
    fn covering(points: impl ExactSizeIterator<Item = Vec2>) -> Self {
        let most = SQUARES_PER_ITEM * points.len() as i64;
        let bounds = points.map(|point| (point, point)).reduce(|(low, high), (point, _)| {
            let low = Vec2::new(low.x.min(point.x), low.y.min(point.y));
            (low, Vec2::new(high.x.max(point.x), high.y.max(point.y)))
        });
        let Some((corner, far)) = bounds else { return Self::default() };
        let mut squares = Self { corner, shift: FINEST, columns: 0, rows: 0 };
        loop {
            let (column, row) = squares.place(far, 0);
            (squares.columns, squares.rows) = (column + 1, row + 1);
            if squares.columns * squares.rows <= most {
                return squares;
            }
            squares.shift += 1;
        }
    }

    /// The column and row of `point`, once it is moved by `offset` bits along both axes.
    #[inline]
    fn place(self, point: Vec2, offset: i64) -> (i64, i64) {
        let along = |at: Fx, from: Fx| {
            (i64::from(at.to_bits()) - i64::from(from.to_bits()) + offset) >> self.shift
        };
        (along(point.x, self.corner.x), along(point.y, self.corner.y))
    }

    #[inline]
    fn number(self, (column, row): (i64, i64)) -> usize {
        (row * self.columns + column) as usize
    }
}

impl<T> Default for Grid<T> {
    fn default() -> Self {
        let (items, starts, unsorted) = Default::default();
        Self { items, starts, unsorted, squares: Squares::default() }
    }
}

impl<T: Copy> Grid<T> {
    /// An empty grid.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the contents, reusing the memory.
    pub fn fill(&mut self, items: impl IntoIterator<Item = (Vec2, T)>) {
        self.unsorted.clear();
        self.unsorted.extend(items);
        let squares = Squares::covering(self.unsorted.iter().map(|&(point, _)| point));
        let square = |point: Vec2| squares.number(squares.place(point, 0));

        // A counting sort. Each entry first marks its square's end, and is counted down to its
        // start.
        self.starts.clear();
        self.starts.resize((squares.columns * squares.rows) as usize + 1, 0);
        for &(point, _) in &self.unsorted {
            self.starts[square(point)] += 1;
        }
        let mut total = 0;
        for entry in &mut self.starts {
            total += *entry;
            *entry = total;
        }
        self.items.clone_from(&self.unsorted);
        for &(point, item) in self.unsorted.iter().rev() {
            let start = &mut self.starts[square(point)];
            *start -= 1;
            self.items[*start as usize] = (point, item);
        }
        self.squares = squares;
    }

    /// Every item with its position.
    pub fn iter(&self) -> impl Iterator<Item = (Vec2, T)> {
        self.items.iter().copied()
    }

    /// The items no further than `reach` from `centre`, with their positions.
    pub fn within(&self, reach: Fx, centre: Vec2) -> impl Iterator<Item = (Vec2, T)> {
        let (squares, bits) = (self.squares, i64::from(reach.to_bits()));
        let ((left, bottom), (right, top)) =
            (squares.place(centre, -bits), squares.place(centre, bits));
        let (left, end) = (left.max(0), squares.columns.min(right + 1));
        let rows = if bits >= 0 && left < end { squares.rows.min(top + 1) } else { 0 };
        let limit = Squared::of(reach);
        (bottom.max(0)..rows)
            .flat_map(move |row| {
                let start = |column: i64| self.starts[squares.number((column, row))] as usize;
                &self.items[start(left)..start(end)]
            })
            .filter(move |(point, _)| centre.distance_squared(*point) <= limit)
            .copied()
    }
}
