//! What a deterministic game is made from.
//!
//! A game is one serde value that implements [`Game`]. Given the same [`Setup`] and the same
//! [`Frame`]s it must reach the same state on every machine, so it computes with [`Fx`], [`Vec2`]
//! and [`Angle`], draws from [`Rng`], keeps its things in [`Entities`] and [`Components`] and finds
//! them with a [`Grid`]. [`check`] tests that it does.
//!
//! Clients and the referee drive every game through [`Simulation`]: [`Native`] runs a linked game,
//! and [`export_game!`] with [`abi`] runs one that was built to WebAssembly or as a program.
//!
//! This crate knows nothing of networks, files or clocks.
//!
//! ```
//! use serde::{Deserialize, Serialize};
//! use tickwarden_sim_core::*;
//!
//! /// The first team to send a command wins.
//! #[derive(Serialize, Deserialize)]
//! struct Duel {
//!     teams: Vec<Team>,
//! }
//!
//! impl Game for Duel {
//!     fn start(setup: &Setup) -> Result<Self, Refusal> {
//!         if setup.team_count() != 2 {
//!             return Err(Refusal::new("a duel needs two teams"));
//!         }
//!         Ok(Duel { teams: setup.seats.iter().map(|seat| seat.team).collect() })
//!     }
//!
//!     fn step(&mut self, frame: Frame<'_>) -> Option<Outcome> {
//!         frame.entries().find_map(|entry| match entry {
//!             Entry::Command { seat, .. } => Some(Outcome::win(self.teams[seat.index()], 2)),
//!             Entry::End { .. } => Some(Outcome::draw(2)),
//!             _ => None,
//!         })
//!     }
//! }
//!
//! let mut duel = Native::<Duel>::new();
//! duel.start(&Setup::new(7, 15, vec![SeatSetup::human(Team(0)), SeatSetup::human(Team(1))]))?;
//! let mut frame = FrameBuf::new(FrameNo(1));
//! frame.push(Entry::Command { seat: Seat(1), bytes: b"fire" });
//! assert_eq!(duel.step(frame.as_frame())?, Some(Outcome::win(Team(1), 2)));
//! # Ok::<(), Fault>(())
//! ```

#![deny(clippy::float_arithmetic, clippy::disallowed_types, clippy::disallowed_methods)]

pub mod abi;
mod asset;
pub mod check;
mod components;
mod difference;
mod entities;
mod flat;
mod frame;
mod game;
mod grid;
mod ids;
mod maths;
mod outcome;
mod rng;
mod setup;
mod simulation;
#[doc(hidden)]
pub mod view;

pub use asset::Asset;
pub use components::Components;
pub use difference::Difference;
pub use entities::{Entities, EntityId};
pub use frame::{EndCause, Entry, ForfeitCause, Frame, FrameBuf};
pub use game::{Game, Native, Refusal};
pub use grid::Grid;
pub use ids::{FrameNo, Seat, StateHash, Team};
pub use maths::{Angle, Fx, Squared, Vec2};
pub use outcome::Outcome;
pub use rng::Rng;
pub use setup::{SeatSetup, Setup};
pub use simulation::{Fault, Simulation};
