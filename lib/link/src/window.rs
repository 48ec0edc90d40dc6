//! Which of the peer's packets have arrived. That stops replays, and it measures loss.

/// A packet that is this far behind the newest, and still missing, counts as lost. It is more than
/// jitter can reorder a paced transfer by.
const LOST_AT_AGE: u32 = 32;
/// Each packet makes up one part in so many of the average.
const MEMORY: u32 = 128;
const ALL: u32 = 1 << 16;

/// A share of packets, in 256ths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Loss(pub u8);

impl Loss {
    pub(crate) const NONE: Self = Self(0);

    /// From 0 to 1.
    pub fn fraction(self) -> f32 {
        f32::from(self.0) / 256.0
    }
}

/// The last 64 counters. Anything older counts as seen.
#[derive(Default)]
pub(crate) struct ReplayWindow {
    newest: u32,
    seen: u64,
    /// Out of [`ALL`].
    lost: u32,
}

impl ReplayWindow {
    pub(crate) fn has_seen(&self, counter: u32) -> bool {
        let age = self.newest.checked_sub(counter);
        age.is_some_and(|age| self.seen.checked_shr(age).is_none_or(|bits| bits & 1 == 1))
    }

    /// Returns whether it is the newest so far.
    pub(crate) fn record(&mut self, counter: u32) -> bool {
        let is_newest = counter > self.newest;
        if is_newest {
            // A longer gap is an outage, which says nothing of the path's usual loss.
            for passed in (self.newest..counter).take(LOST_AT_AGE as usize) {
                if let Some(judged) = (passed + 1).checked_sub(LOST_AT_AGE).filter(|&n| n > 0) {
                    let sample = if self.has_seen(judged) { 0 } else { ALL };
                    self.lost = (self.lost * (MEMORY - 1) + sample) / MEMORY;
                }
            }
            self.seen = self.seen.checked_shl(counter - self.newest).unwrap_or(0);
            self.newest = counter;
        }
        self.seen |= 1 << (self.newest - counter);
        is_newest
    }

    pub(crate) fn loss(&self) -> Loss {
        Loss((self.lost >> 8).try_into().unwrap_or(u8::MAX))
    }
}

#[test]
fn loss_is_measured_and_reordering_is_none() {
    let loss_of = |counters: &mut dyn Iterator<Item = u32>| {
        let mut window = ReplayWindow::default();
        counters.for_each(|counter| _ = window.record(counter));
        window.loss().fraction()
    };
    assert!((0.09..0.11).contains(&loss_of(&mut (1..2000).filter(|n| n % 10 != 0))));
    assert_eq!(loss_of(&mut (0..2000).map(|n| (n ^ 15) + 1)), 0.0);
    assert_eq!(loss_of(&mut (1..2000).filter(|n| n % 2 == 0 || *n > 1000)), 0.0, "it fades");
    assert!(loss_of(&mut [1, u32::MAX].into_iter()) < 0.01);
}
