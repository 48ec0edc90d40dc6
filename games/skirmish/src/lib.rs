//! Skirmish, the RTS/MOBA bundled with Tickwarden.
//!
//! Two teams fight along one lane. Each seat commands a hero, creeps march from both bases, towers
//! guard the way, and the team whose base falls loses.
//!
//! It is built from `tickwarden-sim-core` alone, as any studio's game would be, and knows nothing
//! of the network. It is an example, not a stable Rust API.

#![deny(clippy::float_arithmetic, clippy::disallowed_types, clippy::disallowed_methods)]

pub mod bot;
#[cfg(not(target_arch = "wasm32"))]
mod builds;
mod map;
mod order;
mod state;
mod systems;
mod unit;

#[cfg(not(target_arch = "wasm32"))]
pub use builds::BUILDS;
pub use order::Order;
pub use state::{Player, Skirmish};
pub use unit::{Kind, Unit};

/// The name and version of the rules in this crate.
pub const GAME: &str = "skirmish@1";

tickwarden_sim_core::export_game!(Skirmish);

/// Clippy fails here if it ever stops enforcing the bans in `clippy.toml`.
#[cfg(clippy)]
#[allow(dead_code)]
mod banned {
    #[expect(clippy::disallowed_types)]
    type Float = f64;
    #[expect(clippy::disallowed_types)]
    type Map = std::collections::HashMap<u8, u8>;
    #[expect(clippy::disallowed_types)]
    type Clock = std::time::Instant;
}
