//! One number of a view, with what its past says of its next value.

/// An error with fewer low zeros than this says nothing of how a game rounds.
const LEAST_SHIFT: u8 = 3;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cell {
    pub(crate) value: u32,
    /// Its last change.
    pub(crate) trend: u32,
    /// A bit for each of the last eight views, the latest lowest: whether it changed. With none it is at rest.
    pub(crate) history: u8,
    /// How many low bits of its errors are expected to be zero, as when a game rounds.
    pub(crate) shift: u8,
    /// How many the last error that was not zero had.
    zeros: u8,
    /// The bit length of its last error after the shift, with that error's sign.
    pub(crate) size: i8,
}

/// What a changed number is told from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Base {
    /// Its value, moved on by its last change: dead reckoning.
    Trend,
    Value,
    Zero,
}

/// By a float's exponent, since x86-64 is only sure to have a slow instruction for counting zeros.
pub(crate) fn bit_length(number: u32) -> u32 {
    ((f64::from(number) + 0.5).to_bits() >> 52) as u32 - 1022
}

impl Cell {
    pub(crate) fn at_rest(value: u32) -> Self {
        Self { value, ..Self::default() }
    }

    pub(crate) fn at(&self, base: Base) -> u32 {
        match base {
            Base::Trend => self.value.wrapping_add(self.trend),
            Base::Value => self.value,
            Base::Zero => 0,
        }
    }

    pub(crate) fn is_aligned(&self, magnitude: u32) -> bool {
        magnitude & ((1 << self.shift) - 1) == 0
    }

    /// The number that would be sent for `value` from this base.
    pub(crate) fn error(&self, base: Base, value: u32) -> u32 {
        let magnitude = value.wrapping_sub(self.at(base)).cast_signed().unsigned_abs();
        magnitude >> if self.is_aligned(magnitude) { self.shift } else { 0 }
    }

    pub(crate) fn note_error(&mut self, magnitude: u32) {
        let zeros = magnitude.trailing_zeros() as u8;
        let both = zeros.min(self.zeros);
        if both >= self.shift + LEAST_SHIFT {
            self.shift = both;
        } else if zeros >= LEAST_SHIFT {
            self.shift = self.shift.min(zeros);
        } else if self.zeros < LEAST_SHIFT {
            // Not for one alone: a zigzag number's error is odd when it changes its sign.
            self.shift = 0;
        }
        self.zeros = zeros;
    }
}
