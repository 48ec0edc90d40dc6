use std::ops::{Add, Neg, Sub};

use serde::{Deserialize, Serialize};

use super::{Fx, Vec2};

const QUARTER: u16 = 1 << 14;
/// The table has one entry per this many units of angle; values between are interpolated.
const STRIDE: u16 = 16;
const ENTRIES: usize = (QUARTER / STRIDE) as usize + 1;

/// The sine of the first quarter turn, as the bits of an [`Fx`].
static SINE: [i32; ENTRIES] = sine_table();

/// Sums the Taylor series in 60-bit fixed point, so that no float has a say in the table.
const fn sine_table() -> [i32; ENTRIES] {
    const POINT: u32 = 60;
    const HALF_PI: i128 = 0x1921_FB54_442D_1847;
    let mut table = [0; ENTRIES];
    let mut entry = 0;
    while entry < ENTRIES {
        let x = HALF_PI * entry as i128 / (ENTRIES - 1) as i128;
        let (mut term, mut sum, mut power) = (x, x, 1);
        while power < 21 {
            term = -((((term * x) >> POINT) * x) >> POINT) / ((power + 1) * (power + 2));
            sum += term;
            power += 2;
        }
        table[entry] = ((sum + (1 << (POINT - 17))) >> (POINT - 16)) as i32;
        entry += 1;
    }
    table
}

/// A direction, in 65,536ths of a turn anticlockwise from the positive x axis. It wraps around.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Angle(pub u16);

impl Angle {
    /// A right angle.
    pub const QUARTER_TURN: Self = Self(QUARTER);
    /// The opposite direction.
    pub const HALF_TURN: Self = Self(2 * QUARTER);

    /// An angle in degrees, rounded toward zero.
    pub const fn degrees(degrees: i32) -> Self {
        Self(((degrees % 360) * 65_536 / 360) as u16)
    }

    /// The direction of `vector`; 0 for the zero vector.
    pub fn of(vector: Vec2) -> Self {
        let (x, y) = (vector.x.abs().wide(), vector.y.abs().wide());
        let (mut low, mut high) = (0, QUARTER);
        while low < high {
            let middle = Self(low.midpoint(high));
            if middle.sin().wide() * x < middle.cos().wide() * y {
                low = middle.0 + 1;
            } else {
                high = middle.0;
            }
        }
        let upper = if vector.x < Fx::ZERO { Self::HALF_TURN - Self(low) } else { Self(low) };
        if vector.y < Fx::ZERO { -upper } else { upper }
    }

    /// The sine, within 2/65,536.
    pub fn sin(self) -> Fx {
        let in_half = self.0 % (2 * QUARTER);
        let in_quarter = in_half.min(2 * QUARTER - in_half);
        let (entry, between) = (usize::from(in_quarter / STRIDE), i32::from(in_quarter % STRIDE));
        let rise = SINE[(entry + 1).min(ENTRIES - 1)] - SINE[entry];
        let sine = Fx::from_bits(SINE[entry] + rise * between / i32::from(STRIDE));
        if self.0 < 2 * QUARTER { sine } else { -sine }
    }

    /// The cosine, within 2/65,536.
    pub fn cos(self) -> Fx {
        (self + Self::QUARTER_TURN).sin()
    }

    /// The vector of length 1 in this direction.
    pub fn direction(self) -> Vec2 {
        Vec2::new(self.cos(), self.sin())
    }
}

impl Add for Angle {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl Sub for Angle {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}

impl Neg for Angle {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.wrapping_neg())
    }
}
