use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use serde::{Deserialize, Serialize};

use super::Fx;

/// A point or a direction in the plane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Vec2 {
    /// To the right.
    pub x: Fx,
    /// Upward.
    pub y: Fx,
}

/// An exact squared length. It is for comparing distances, which would overflow an [`Fx`] past 181.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Squared(u64);

impl Squared {
    /// The square of `length`.
    #[inline]
    pub const fn of(length: Fx) -> Self {
        Self(length.wide().unsigned_abs().pow(2))
    }

    /// The length, rounded down.
    #[inline]
    pub fn root(self) -> Fx {
        Fx::from_wide(self.root_bits())
    }

    /// This is `isqrt`, several times as fast. The float only says where to look: whatever it is,
    /// the loops end at the one right answer.
    #[inline]
    #[expect(clippy::disallowed_types)]
    fn root_bits(self) -> i64 {
        let mut root = (self.0.cast_signed() as f64).sqrt() as i64 as u64;
        while root * root > self.0 {
            root -= 1;
        }
        while (root + 1) * (root + 1) <= self.0 {
            root += 1;
        }
        root.cast_signed()
    }
}

impl Vec2 {
    /// The origin.
    pub const ZERO: Self = Self::new(Fx::ZERO, Fx::ZERO);

    /// The vector (`x`, `y`).
    #[inline]
    pub const fn new(x: Fx, y: Fx) -> Self {
        Self { x, y }
    }

    /// A vector of whole numbers.
    #[inline]
    pub const fn int(x: i32, y: i32) -> Self {
        Self::new(Fx::int(x), Fx::int(y))
    }

    /// The dot product.
    pub fn dot(self, other: Self) -> Fx {
        let sum = self.x.wide() * other.x.wide() + self.y.wide() * other.y.wide();
        Fx::from_wide(sum / Fx::ONE.wide())
    }

    /// The squared length.
    #[inline]
    pub const fn length_squared(self) -> Squared {
        Squared(Squared::of(self.x).0 + Squared::of(self.y).0)
    }

    /// The length, rounded down.
    #[inline]
    pub fn length(self) -> Fx {
        self.length_squared().root()
    }

    /// The squared distance to `other`: exact while neither axis differs by more than [`Fx::MAX`].
    #[inline]
    pub fn distance_squared(self, other: Self) -> Squared {
        let apart = |a: Fx, b: Fx| (a.wide() - b.wide()).abs().min(Fx::MAX.wide()).pow(2);
        Squared((apart(self.x, other.x) + apart(self.y, other.y)).cast_unsigned())
    }

    /// Whether `other` is no further away than `reach`.
    #[inline]
    pub fn is_within(self, reach: Fx, other: Self) -> bool {
        reach >= Fx::ZERO && self.distance_squared(other) <= Squared::of(reach)
    }

    /// This direction at another length. The zero vector stays zero.
    #[must_use]
    pub fn with_length(self, length: Fx) -> Self {
        // A short vector's root has too few bits to divide by, so it is first scaled up.
        let largest = self.x.to_bits().unsigned_abs().max(self.y.to_bits().unsigned_abs());
        let shift = largest.leading_zeros() - 1;
        let (x, y) = (self.x.wide() << shift, self.y.wide() << shift);
        let root = Self::new(Fx::from_wide(x), Fx::from_wide(y)).length_squared().root_bits();
        let scale = |part: i64| Fx::from_wide(part * length.wide() / root.max(1));
        Self::new(scale(x), scale(y))
    }

    /// The point one `step` toward `goal`, or `goal` if that is nearer.
    #[must_use]
    #[inline]
    pub fn step_toward(self, goal: Self, step: Fx) -> Self {
        if self.is_within(step, goal) { goal } else { self + (goal - self).with_length(step) }
    }
}

impl Add for Vec2 {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vec2 {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl AddAssign for Vec2 {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Vec2 {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Neg for Vec2 {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl Mul<Fx> for Vec2 {
    type Output = Self;

    #[inline]
    fn mul(self, factor: Fx) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Div<Fx> for Vec2 {
    type Output = Self;

    #[inline]
    fn div(self, divisor: Fx) -> Self {
        Self::new(self.x / divisor, self.y / divisor)
    }
}
