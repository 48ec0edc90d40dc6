use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Cell;

/// Some of the cells of a square that is centred on the origin, at one bit each.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct CellSet {
    size: i32,
    /// Row by row from the bottom left, lowest bit first.
    words: Vec<u32>,
}

impl CellSet {
    /// No cell of a square whose side is this even number.
    pub(crate) fn new(size: i32) -> Self {
        Self { size, words: vec![0; (size * size).cast_unsigned().div_ceil(32) as usize] }
    }

    pub(crate) fn from_fn(size: i32, mut holds: impl FnMut(Cell) -> bool) -> Self {
        let mut set = Self::new(size);
        for cell in set.square() {
            set.set(cell, holds(cell));
        }
        set
    }

    pub(crate) fn size(&self) -> i32 {
        self.size
    }

    pub(crate) fn is_whole(&self, size: i32) -> bool {
        self.size == size && self.words.len() == Self::new(size).words.len()
    }

    /// Every cell of the square, in the set or not, in the order of [`CellSet::number`].
    pub(crate) fn square(&self) -> impl Iterator<Item = Cell> + use<> {
        let half = self.size / 2;
        (-half..half).flat_map(move |y| (-half..half).map(move |x| Cell::new(x, y)))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Cell> {
        self.square().filter(|&cell| self.contains(cell))
    }

    /// A cell's place in an array that covers the square, if it is in the square.
    #[inline]
    pub(crate) fn number(&self, cell: Cell) -> Option<usize> {
        let (size, half) = (self.size.cast_unsigned(), self.size / 2);
        let [x, y] = [cell.x, cell.y].map(|at| at.wrapping_add(half).cast_unsigned());
        (x < size && y < size).then(|| (y * size + x) as usize)
    }

    #[inline]
    pub(crate) fn contains(&self, cell: Cell) -> bool {
        self.number(cell).is_some_and(|bit| self.words[bit / 32] >> (bit % 32) & 1 == 1)
    }

    /// Cells outside the square are ignored.
    pub(crate) fn set(&mut self, cell: Cell, is_in: bool) {
        if let Some(bit) = self.number(cell) {
            let word = &mut self.words[bit / 32];
            *word = *word & !(1 << (bit % 32)) | u32::from(is_in) << (bit % 32);
        }
    }

    /// Adds a stretch of one row, a word at a time.
    pub(crate) fn add_row(&mut self, y: i32, xs: RangeInclusive<i32>) {
        let half = self.size / 2;
        let ends = [(*xs.start()).max(-half), (*xs.end()).min(half - 1)];
        let [Some(first), Some(last)] = ends.map(|x| self.number(Cell::new(x, y))) else { return };
        for word in first / 32..=last / 32 {
            let from_first = u32::MAX << first.saturating_sub(word * 32);
            let to_last = u32::MAX >> (word * 32 + 31).saturating_sub(last);
            self.words[word] |= from_first & to_last;
        }
    }

    pub(crate) fn clear(&mut self) {
        self.words.fill(0);
    }
}
