//! The center's clock, on which its rates, leases and timeouts run.
//!
//! Deadlines are stored and shared between centers, so they must be in wall time. But the wall
//! clock can be set back, which would stretch every one of them. So this clock follows the wall
//! clock forward, and never back: after a step back it goes on by the monotonic clock, slightly
//! slow, until the wall clock has caught up.
//!
//! Centers that share a store compare each other's stored times, and one that starts after the step
//! would disagree with the rest by its whole size. So they store wall time, and only their rates,
//! which each keeps to itself, run on this clock.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use tickwarden_store::UnixMs;

/// While it is ahead of the wall clock, it loses one part in this many.
const SLEW: u32 = 20;
/// A smaller lead over the wall clock is not worth a warning.
const NOTABLE_LEAD: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
struct Reading {
    time: SystemTime,
    taken_at: Instant,
    is_ahead: bool,
}

static LAST: Mutex<Option<Reading>> = Mutex::new(None);

static IS_SHARED: AtomicBool = AtomicBool::new(false);

/// Says that other centers will read the times that this process stores.
pub fn share() {
    IS_SHARED.store(true, Ordering::Relaxed);
}

/// The time to store.
pub fn now() -> UnixMs {
    if IS_SHARED.load(Ordering::Relaxed) { wall() } else { steady() }
}

/// The system's time, for one that another system checks or has set, such as a token's expiry.
pub fn wall() -> UnixMs {
    SystemTime::now().into()
}

/// A time that never goes back, for one that is not stored.
pub fn steady() -> UnixMs {
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    let (wall, taken_at) = (SystemTime::now(), Instant::now());
    let time = last.map_or(wall, |last| follow(last.time, taken_at - last.taken_at, wall));
    let lead = time.duration_since(wall).unwrap_or_default();
    let is_ahead = lead > NOTABLE_LEAD;
    if is_ahead && last.is_some_and(|last| !last.is_ahead) {
        tracing::warn!(seconds = lead.as_secs(), "the system's clock was set back");
    }
    *last = Some(Reading { time, taken_at, is_ahead });
    time.into()
}

/// The time when `elapsed` has passed since it was `last`, and the wall clock says `wall`.
fn follow(last: SystemTime, elapsed: Duration, wall: SystemTime) -> SystemTime {
    wall.max(last + (elapsed - elapsed / SLEW))
}

#[test]
fn time_goes_on_when_the_wall_clock_is_set_back_an_hour_and_meets_it_again() {
    let (second, hour) = (Duration::from_secs(1), Duration::from_secs(3600));
    let start = SystemTime::UNIX_EPOCH + 1000 * hour;
    assert_eq!(follow(start, second, start + second), start + second);
    assert_eq!(follow(start, second, start + hour), start + hour, "as after a suspension");

    let (mut time, mut wall) = (start, start - hour);
    for _ in 0..SLEW * 3600 {
        wall += second;
        let next = follow(time, second, wall);
        assert_eq!(next, time + Duration::from_millis(950));
        time = next;
    }
    assert_eq!(time, wall);
}
