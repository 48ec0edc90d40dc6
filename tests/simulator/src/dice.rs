//! Random choices for making up a plan.

use std::time::Duration;

use tickwarden_sim_core::Rng;

pub(crate) struct Dice(pub(crate) Rng);

impl Dice {
    pub(crate) fn pick<T: Clone>(&mut self, from: &[T]) -> T {
        from[self.0.below(from.len() as u32) as usize].clone()
    }

    pub(crate) fn up_to(&mut self, ms: u32) -> Duration {
        Duration::from_micros(self.0.below(ms * 1000).into())
    }

    pub(crate) fn bytes<const N: usize>(&mut self) -> [u8; N] {
        std::array::from_fn(|_| self.0.below(256) as u8)
    }
}
