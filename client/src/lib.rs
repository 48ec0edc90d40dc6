//! The Tickwarden client SDK: takes a seat with a ticket, sends commands, and steps the game by the
//! frames that come back. It reports hashes, claims the ending, reconnects and repairs a diverged
//! state by itself. A client started afresh with the same ticket replays the log and plays on.
//!
//! It needs no async runtime and starts no thread: call [`Client::poll`] from the game's own loop.
//!
//! ```no_run
//! use tickwarden_client::{Client, Error, Options, Status};
//! use tickwarden_sim_core::{Game, Native};
//!
//! fn play<MyGame: Game>(ticket: &str) -> Result<(), Error> {
//!     let mut client = Client::connect(ticket, "my-game@1", Native::<MyGame>::new(), Options::default())?;
//!     client.ready();
//!     while client.poll()? != Status::Finished {
//!         // Draw `client.simulation().game()`, and pass the player's orders to `client.send`.
//!         std::thread::sleep(std::time::Duration::from_millis(16));
//!     }
//!     Ok(())
//! }
//! ```

mod client;
mod commands;
mod error;
mod history;
mod playback;
mod session;
mod socket;

pub use client::{Client, Options, Status};
pub use commands::{CommandNo, Refusal, RefusalReason};
pub use error::{Error, SendError};
pub use playback::Ending;
pub use socket::Transport;

/// A client's logic without its socket and clock, for Tickwarden's own tests. It is no part of the
/// API, and may change at any time.
#[doc(hidden)]
pub mod logic {
    pub use crate::session::{Need, Session};
}
