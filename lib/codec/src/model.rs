//! How counts and changes become bits, and the odds of each.
//!
//! Every function here both writes and reads. A reader passes any value, and gets the true one back.

use crate::cell::{Base, Cell, bit_length};
use crate::range::{Coder, Odds};

/// The odds for a number from 1 up: of each step of its bit length, and of the bit below its top one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Magnitude {
    is_longer: [Odds; 32],
    second_bit: [Odds; 33],
}

impl Magnitude {
    const NEW: Self = Self { is_longer: [Odds::EVEN; 32], second_bit: [Odds::EVEN; 33] };

    #[inline]
    fn code(&mut self, coder: &mut impl Coder, number: u32) -> u32 {
        let (wanted, mut length) = (bit_length(number) as usize, 1);
        while length < 32 && coder.bit(&mut self.is_longer[length], length < wanted) {
            length += 1;
        }
        (0..length - 1).rev().fold(1, |high, place| {
            let mut even = Odds::EVEN;
            let odds = if high == 1 { &mut self.second_bit[length] } else { &mut even };
            high << 1 | u32::from(coder.bit(odds, number >> place & 1 == 1))
        })
    }

    /// The same for a number from 0 up.
    pub(crate) fn count(&mut self, coder: &mut impl Coder, count: usize) -> usize {
        self.code(coder, count as u32 + 1) as usize - 1
    }
}

/// A stretch of the new view: `fresh` numbers that the last view lacks, and then `kept` of its numbers. Those
/// begin `skip` after where the last stretch's ended.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stretch {
    pub(crate) fresh: usize,
    pub(crate) skip: isize,
    pub(crate) kept: usize,
}

/// A cell's kind is 0 if it is at rest and zero, 1 if it is at rest, 2 if it did not change in the last
/// view, 3 if it changed in the last but not in the one before, and otherwise 4.
const KINDS: usize = 5;
/// Sizes from here up share their odds.
const LARGE: usize = 7;

#[derive(Clone, Debug)]
pub(crate) struct Model {
    /// Of a stretch: `fresh`, the size of `skip`, and `kept`.
    counts: [Magnitude; 3],
    pub(crate) has_stretch: Odds,
    skips_back: Odds,
    keeps_rest: Odds,
    /// By whether the last count of cells at rest was 0.
    pub(crate) rests: [Magnitude; 2],
    /// By whether the cell before has changed, and the cell's history.
    pub(crate) changes: [[Odds; 256]; 2],
    is_trend: [Odds; KINDS],
    is_from_zero: [Odds; KINDS],
    /// By base, and for the trend by the cell's size. So are the next two.
    is_exact: [Odds; LARGE + 1 + 2 * KINDS],
    is_aligned: [Odds; LARGE + 1 + 2 * KINDS],
    errors: [Magnitude; LARGE + 1 + 2 * KINDS],
    /// The same, and by the sign of the cell's size.
    is_negative: [[Odds; 2]; LARGE + 1 + 2 * KINDS],
}

impl Model {
    pub(crate) const NEW: Self = Self {
        counts: [Magnitude::NEW; _],
        has_stretch: Odds::EVEN,
        skips_back: Odds::EVEN,
        keeps_rest: Odds::EVEN,
        rests: [Magnitude::NEW; _],
        changes: [[Odds::EVEN; _]; _],
        is_trend: [Odds::EVEN; _],
        is_from_zero: [Odds::EVEN; _],
        is_exact: [Odds::EVEN; _],
        is_aligned: [Odds::EVEN; _],
        errors: [Magnitude::NEW; _],
        is_negative: [[Odds::EVEN; _]; _],
    };

    /// `left` is how many of the last view's numbers follow the last stretch.
    pub(crate) fn stretch(&mut self, coder: &mut impl Coder, it: Stretch, left: usize) -> Stretch {
        let fresh = self.counts[0].count(coder, it.fresh);
        let distance = self.counts[1].count(coder, it.skip.unsigned_abs()).cast_signed();
        let is_back = distance != 0 && coder.bit(&mut self.skips_back, it.skip < 0);
        let skip = if is_back { distance.wrapping_neg() } else { distance };
        let rest = left.wrapping_sub_signed(skip);
        let keeps_rest = coder.bit(&mut self.keeps_rest, it.kept == rest);
        let kept = if keeps_rest { rest } else { self.counts[2].count(coder, it.kept) };
        Stretch { fresh, skip, kept }
    }

    /// Gives a cell that has changed its new value.
    #[inline]
    pub(crate) fn change(&mut self, coder: &mut impl Coder, cell: &mut Cell, wanted: (Base, u32)) {
        let kind = match cell.history {
            0 => usize::from(cell.value != 0),
            history => 2 + (history.trailing_ones() as usize).min(2),
        };
        let base = if cell.trend != 0
            && coder.bit(&mut self.is_trend[kind], wanted.0 == Base::Trend)
        {
            Base::Trend
        } else if cell.value != 0 && coder.bit(&mut self.is_from_zero[kind], wanted.0 == Base::Zero)
        {
            Base::Zero
        } else {
            Base::Value
        };
        let context = match base {
            Base::Trend => usize::from(cell.size.unsigned_abs()).min(LARGE),
            Base::Value => LARGE + 1 + kind,
            Base::Zero => LARGE + 1 + KINDS + kind,
        };
        let mut value = cell.at(base);
        let error = wanted.1.wrapping_sub(value).cast_signed();
        if base != Base::Value && coder.bit(&mut self.is_exact[context], error == 0) {
            cell.size = 0;
        } else {
            let signs = &mut self.is_negative[context][usize::from(cell.size < 0)];
            let is_negative = coder.bit(signs, error < 0);
            let is_aligned = cell.shift > 0
                && coder.bit(&mut self.is_aligned[context], cell.is_aligned(error.unsigned_abs()));
            let shift = if is_aligned { cell.shift } else { 0 };
            let sent = self.errors[context].code(coder, error.unsigned_abs() >> shift);
            let (magnitude, size) = (sent << shift, bit_length(sent) as i8);
            value = if is_negative {
                value.wrapping_sub(magnitude)
            } else {
                value.wrapping_add(magnitude)
            };
            cell.size = if is_negative { -size } else { size };
            // Only a forged error can be shifted away to nothing.
            cell.note_error(magnitude.max(1));
        }
        (cell.trend, cell.value) = (value.wrapping_sub(cell.value), value);
    }
}
