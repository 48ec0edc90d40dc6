use std::ops::{Add, Sub};
use std::time::Duration;

/// A moment, as the time since whatever origin the driver or a test chose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(pub Duration);

impl Time {
    /// The origin. As a deadline it means "at once".
    pub const ZERO: Self = Self(Duration::ZERO);
}

impl Add<Duration> for Time {
    type Output = Self;

    #[inline]
    fn add(self, duration: Duration) -> Self {
        Self(self.0 + duration)
    }
}

impl Sub for Time {
    type Output = Duration;

    /// The time since `earlier`, or zero if it is later.
    #[inline]
    fn sub(self, earlier: Self) -> Duration {
        self.0.saturating_sub(earlier.0)
    }
}
