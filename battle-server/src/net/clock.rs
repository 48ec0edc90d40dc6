//! A shard's clock, which stands still while the shard is frozen.
//!
//! A process can stop for many seconds, as when its virtual machine is migrated. No player can send
//! a command meanwhile, so that time must not count: not for frames, time away, pauses or timeouts.

use std::time::Duration;

use tickwarden_link::Time;
use tickwarden_proto::limits::LONGEST_STALL;

/// Turns the real time since the shard began into the shard's own.
#[derive(Default)]
pub(super) struct ShardClock {
    /// The length of all stalls so far.
    pub(super) skipped: Duration,
    /// The shard should look at the clock again by then.
    expected_at: Time,
}

impl ShardClock {
    pub(super) fn read(&mut self, real: Duration) -> Time {
        let overdue = Time(real - self.skipped) - self.expected_at;
        if overdue > LONGEST_STALL {
            tracing::warn!(
                ?overdue,
                "a shard was frozen; its matches go on from where they stopped"
            );
            self.skipped += overdue;
        }
        let now = Time(real - self.skipped);
        self.expected_at = self.expected_at.max(now);
        now
    }

    /// The shard has nothing to do between `now` and `wake_at`. Returns the real time of that.
    pub(super) fn sleep(&mut self, now: Time, wake_at: Time) -> Duration {
        self.expected_at = now.max(wake_at);
        wake_at.0 + self.skipped
    }
}

#[test]
fn a_freeze_takes_no_time_and_a_sleep_or_a_short_delay_does() {
    let (mut clock, ms) = (ShardClock::default(), Duration::from_millis);
    assert_eq!(clock.sleep(Time::ZERO, Time(ms(1000))), ms(1000));
    assert_eq!(clock.read(ms(1400)), Time(ms(1400)));
    clock.sleep(Time(ms(1400)), Time(ms(1466)));
    assert_eq!(clock.read(ms(14_400)), Time(ms(1466)), "frozen while it slept");
    assert_eq!(clock.read(ms(14_410)), Time(ms(1476)));
    assert_eq!(clock.read(ms(20_000)), Time(ms(1476)), "frozen while it worked");
    assert_eq!(clock.sleep(Time(ms(1476)), Time(ms(1533))), ms(20_057));
}
