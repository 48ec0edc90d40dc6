use std::fmt;
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use fixed::types::I16F16;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const ONE_BITS: i64 = 1 << 16;

/// A fixed-point number with 16 bits on each side of the point.
///
/// Its rules are the same in debug and release, and no operation panics:
/// - a result out of range stops at [`Fx::MIN`] or [`Fx::MAX`], as does dividing by zero
///   (0 / 0 is 0);
/// - products and quotients are worked out in 64 bits and rounded toward zero.
///
/// Both rules treat `x` and `-x` alike, so mirrored sides of a map play alike. In JSON it is a
/// decimal string, such as `"1.5"`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fx(I16F16);

impl Fx {
    /// 0.
    pub const ZERO: Self = Self(I16F16::ZERO);
    /// 1.
    pub const ONE: Self = Self(I16F16::ONE);
    /// The largest value, just under 32,768.
    pub const MAX: Self = Self(I16F16::MAX);
    /// The smallest value, which is `-Fx::MAX`.
    pub const MIN: Self = Self(I16F16::from_bits(-i32::MAX));

    #[inline]
    pub(super) const fn from_wide(bits: i64) -> Self {
        if bits > i32::MAX as i64 {
            Self::MAX
        } else if bits < -(i32::MAX as i64) {
            Self::MIN
        } else {
            Self(I16F16::from_bits(bits as i32))
        }
    }

    #[inline]
    pub(super) const fn wide(self) -> i64 {
        self.to_bits() as i64
    }

    #[inline]
    const fn quotient(dividend: i64, divisor: i64) -> Self {
        match dividend.checked_div(divisor) {
            Some(bits) => Self::from_wide(bits),
            None => Self::from_wide(dividend.signum() * i64::MAX),
        }
    }

    /// The number that is `bits` / 65,536.
    #[inline]
    pub const fn from_bits(bits: i32) -> Self {
        Self::from_wide(bits as i64)
    }

    /// This number times 65,536.
    #[inline]
    pub const fn to_bits(self) -> i32 {
        self.0.to_bits()
    }

    /// A whole number.
    #[inline]
    pub const fn int(value: i32) -> Self {
        Self::from_wide(value as i64 * ONE_BITS)
    }

    /// `numerator` / `denominator`.
    #[inline]
    pub const fn ratio(numerator: i32, denominator: i32) -> Self {
        Self::quotient(numerator as i64 * ONE_BITS, denominator as i64)
    }

    /// The whole number at or below this one.
    #[inline]
    pub const fn floor(self) -> i32 {
        self.to_bits() >> 16
    }

    /// The nearest whole number; halves go away from zero.
    pub const fn round(self) -> i32 {
        ((self.wide() + self.wide().signum() * ONE_BITS / 2) / ONE_BITS) as i32
    }

    /// This number without its sign.
    #[must_use]
    #[inline]
    pub const fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// The square root, rounded down; 0 for a negative number.
    #[must_use]
    pub fn sqrt(self) -> Self {
        Self(self.0.checked_sqrt().unwrap_or_default())
    }
}

macro_rules! operator {
    ($op:ident::$method:ident, $assign:ident::$assign_method:ident, |$a:ident, $b:ident: $rhs:ty| $body:expr) => {
        impl $op<$rhs> for Fx {
            type Output = Fx;

            #[inline]
            fn $method(self, $b: $rhs) -> Fx {
                let $a = self;
                $body
            }
        }

        impl $assign<$rhs> for Fx {
            #[inline]
            fn $assign_method(&mut self, rhs: $rhs) {
                *self = $op::$method(*self, rhs);
            }
        }
    };
}

operator!(Add::add, AddAssign::add_assign, |a, b: Fx| Fx::from_wide(a.wide() + b.wide()));
operator!(Sub::sub, SubAssign::sub_assign, |a, b: Fx| Fx::from_wide(a.wide() - b.wide()));
operator!(Mul::mul, MulAssign::mul_assign, |a, b: Fx| Fx::quotient(a.wide() * b.wide(), ONE_BITS));
operator!(Div::div, DivAssign::div_assign, |a, b: Fx| Fx::ratio(a.to_bits(), b.to_bits()));
operator!(Mul::mul, MulAssign::mul_assign, |a, b: i32| Fx::from_wide(a.wide() * i64::from(b)));
operator!(Div::div, DivAssign::div_assign, |a, b: i32| Fx::quotient(a.wide(), b.into()));

impl Neg for Fx {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl fmt::Display for Fx {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Fx {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Fx {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            let short = self.to_string();
            if short.parse() == Ok(self.0) {
                return serializer.serialize_str(&short);
            }
            // `fixed` writes one value in 8,000 as its neighbour, at any precision. Five places tell all apart.
            let digits = (u64::from(self.to_bits().unsigned_abs()) * 100_000 + 0x8000) >> 16;
            let sign = if self.to_bits() < 0 { "-" } else { "" };
            serializer.collect_str(&format_args!(
                "{sign}{}.{:05}",
                digits / 100_000,
                digits % 100_000
            ))
        } else {
            serializer.serialize_i32(self.to_bits())
        }
    }
}

impl<'de> Deserialize<'de> for Fx {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bits = if deserializer.is_human_readable() {
            let text = String::deserialize(deserializer)?;
            let value = text.parse::<I16F16>();
            value.map_err(|error| D::Error::custom(format_args!("{text:?}: {error}")))?.to_bits()
        } else {
            i32::deserialize(deserializer)?
        };
        Ok(Self::from_bits(bits))
    }
}
