use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use crate::Seat;
use crate::limits::MAX_SEATS;

/// Some of a match's seats. Bit N stands for seat N.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SeatSet(pub u32);

impl SeatSet {
    /// No seats.
    pub const EMPTY: Self = Self(0);

    /// Just `seat`, or none if no match could have it.
    pub fn of(seat: Seat) -> Self {
        Self(1_u32.checked_shl(seat.0.into()).unwrap_or(0))
    }

    /// Whether `seat` is one of these.
    pub fn contains(self, seat: Seat) -> bool {
        !(self & Self::of(seat)).is_empty()
    }

    /// Whether every seat of `other` is one of these.
    pub fn covers(self, other: Self) -> bool {
        (other - self).is_empty()
    }

    /// Whether there are none.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// How many there are.
    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    /// The seats, in order.
    pub fn iter(self) -> impl Iterator<Item = Seat> {
        let end = MAX_SEATS as u8 - self.0.leading_zeros() as u8;
        (0..end).map(Seat).filter(move |&seat| self.contains(seat))
    }
}

impl FromIterator<Seat> for SeatSet {
    fn from_iter<I: IntoIterator<Item = Seat>>(seats: I) -> Self {
        seats.into_iter().fold(Self::EMPTY, |set, seat| set | Self::of(seat))
    }
}

impl BitOr for SeatSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for SeatSet {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for SeatSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for SeatSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
