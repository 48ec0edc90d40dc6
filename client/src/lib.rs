//! The Tickwarden client SDK: takes a seat with a ticket, sends commands, and steps the game by the
//! frames that come back. It paces those, reports hashes, claims the ending, reconnects and repairs
//! a diverged state by itself. A client started afresh with the same ticket catches up and plays
//! on.
//!
//! A [`Client`] needs no async runtime: call [`Client::poll`] from the game's own loop. It starts a
//! thread only to call a center: for a match's assets, when its server is lost or cut off, and to
//! upload an offline run, which is played through the same calls with no server. A
//! [`Spectator`] is driven in the same way.
//!
//! ```no_run
//! use tickwarden_client::{Client, Error, Event, Options, Status};
//! use tickwarden_sim_core::{Game, Native};
//! # fn orders() -> Vec<Vec<u8>> { vec![] }
//! # fn draw<T>(previous: &T, current: &T, fraction: f32) {}
//!
//! fn play<MyGame: Game + Clone>(ticket: &str) -> Result<(), Error> {
//!     let mut client = Client::connect(ticket, "my-game@1", Native::<MyGame>::new(), Options::default())?
//!         .with_view(|native| native.game().cloned())
//!         .with_prediction(Native::new());
//!     client.ready();
//!     loop {
//!         for order in orders() {
//!             let _ = client.send(&order);
//!         }
//!         if client.poll()? == Status::Finished {
//!             return Ok(());
//!         }
//!         while let Some(event) = client.next_event() {
//!             if let Event::Chat(chat) = event {
//!                 println!("seat {}: {}", chat.seat, chat.text);
//!             }
//!         }
//!         if let Some(view) = client.predicted_view() {
//!             draw(view.previous, view.current, view.fraction);
//!         }
//!     }
//! }
//! ```

mod asset_fetcher;
mod background_request;
mod client;
mod commands;
mod driver;
mod error;
mod event;
mod frame_log;
mod history;
mod input;
mod open_requests;
mod options;
mod pacer;
mod playback;
mod router;
mod run_file;
mod run_keeper;
mod session;
mod socket;
mod spectator;
mod status;
mod tcp;
mod view;
mod view_buffer;
mod websocket;

pub use client::Client;
pub use commands::{CommandNo, InputBudget, RefusalReason, RefusedCommands};
pub use error::{Error, SendError};
pub use event::{Audience, Chat, DeclineReason, Event};
pub use options::{Options, Transport};
pub use playback::Ending;
pub use spectator::Spectator;
pub use status::{CatchUp, Lag, LinkStats, Pause, Status, WaitCause, Waiting};
pub use view::{Smoother, View};

/// A client's logic without its socket and clock, for Tickwarden's own tests. It is no part of the
/// API, and may change at any time.
#[doc(hidden)]
pub mod logic {
    pub use crate::session::{Need, Route, RouteRequest, Session};
    pub use crate::view::Screen;
}
