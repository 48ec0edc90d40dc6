//! The round-trip time, from clocks that each side echoes back to the other.

use std::time::Duration;

use crate::Time;

/// Assumed until the first echo.
const INITIAL: Duration = Duration::from_millis(100);
/// A longer sample is a wrapped clock or a lie.
const LONGEST: Duration = Duration::from_secs(5);
/// The shortest sample is remembered for between one and two of these, so that it follows a new
/// path.
const MIN_RTT_WINDOW: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(crate) struct RoundTrip {
    pub(crate) smoothed: Option<Duration>,
    pub(crate) variation: Duration,
    /// Of this window and of the last.
    shortest: [Option<Duration>; 2],
    window_ends_at: Time,
    /// The peer's newest clock, and when it arrived.
    peer_clock: Option<(u16, Time)>,
}

/// The low 16 bits of a time in milliseconds.
pub(crate) fn clock(time: Duration) -> u16 {
    time.as_millis() as u16
}

impl RoundTrip {
    pub(crate) fn note_clock(&mut self, now: Time, clock: u16) {
        self.peer_clock = Some((clock, now));
    }

    /// The peer's clock, moved on by the time that it was held here.
    pub(crate) fn take_echo(&mut self, now: Time) -> Option<u16> {
        self.peer_clock.take().map(|(theirs, at)| theirs.wrapping_add(clock(now - at)))
    }

    pub(crate) fn note_echo(&mut self, now: Time, echo: u16) {
        let sample = Duration::from_millis(clock(now.0).wrapping_sub(echo).into());
        if sample <= LONGEST {
            let smoothed = self.smoothed.unwrap_or(sample);
            self.variation = (self.variation * 3 + smoothed.abs_diff(sample)) / 4;
            self.smoothed = Some((smoothed * 7 + sample) / 8);
            if now >= self.window_ends_at {
                (self.shortest, self.window_ends_at) =
                    ([None, self.shortest[0]], now + MIN_RTT_WINDOW);
            }
            self.shortest[0] = Some(sample.min(self.shortest[0].unwrap_or(sample)));
        }
    }

    /// With no queue on the path.
    pub(crate) fn shortest(&self) -> Duration {
        self.shortest.into_iter().flatten().min().unwrap_or(INITIAL)
    }

    pub(crate) fn usual(&self) -> Duration {
        self.smoothed.unwrap_or(INITIAL)
    }

    /// A round trip that few will exceed.
    pub(crate) fn cautious(&self) -> Duration {
        self.usual() + self.variation * 4
    }
}
