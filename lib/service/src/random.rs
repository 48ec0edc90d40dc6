use std::sync::Arc;

use tickwarden_proto::random_bytes;

/// Where logic gets its secrets, ids and tokens. Clones share the source.
#[derive(Clone)]
pub struct Random(Arc<dyn Fn() -> [u8; 32] + Send + Sync>);

impl Random {
    /// From any source, such as a seeded one.
    pub fn new(draw: impl Fn() -> [u8; 32] + Send + Sync + 'static) -> Self {
        Self(Arc::new(draw))
    }

    /// From the operating system.
    pub fn of_system() -> Self {
        Self::new(random_bytes)
    }

    /// Up to 32 fresh bytes.
    pub fn bytes<const N: usize>(&self) -> [u8; N] {
        const { assert!(N <= 32) };
        let drawn = (self.0)();
        std::array::from_fn(|at| drawn[at])
    }

    /// A fresh number.
    pub fn number(&self) -> u64 {
        u64::from_le_bytes(self.bytes())
    }
}
