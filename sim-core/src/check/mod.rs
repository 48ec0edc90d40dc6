//! A determinism test for any game. `tickwarden game check` runs it, and so can a game's own tests.
//!
//! [`run`] plays one [`Script`] on several instances of the game side by side. Each is treated in a
//! way that must make no difference (see [`Trial`]), and all are compared after every frame. If the game
//! has a [view](crate::Game::view), that is loaded and stepped as a client would.
//!
//! ```
//! # use serde::{Deserialize, Serialize};
//! use tickwarden_sim_core::check::{self, Script};
//! use tickwarden_sim_core::*;
//!
//! #[derive(Serialize, Deserialize)]
//! struct Forgetful {
//!     score: u32,
//!     #[serde(skip)]
//!     bonus: u32,
//! }
//!
//! impl Game for Forgetful {
//!     fn start(_: &Setup) -> Result<Self, Refusal> {
//!         Ok(Forgetful { score: 0, bonus: 5 })
//!     }
//!
//!     fn step(&mut self, frame: Frame<'_>) -> Option<Outcome> {
//!         self.score += self.bonus;
//!         frame.entries().any(|e| matches!(e, Entry::End { .. })).then(|| Outcome::draw(2))
//!     }
//! }
//!
//! let setup = Setup::new(7, 15, vec![SeatSetup::human(Team(0)), SeatSetup::human(Team(1))]);
//! let script = Script::random(setup, 500, &[]);
//! let finding = check::run(|| Ok(Native::<Forgetful>::new()), &script).unwrap_err();
//! assert_eq!(finding.frame, FrameNo(1));
//! assert_eq!(finding.differences[0].field, "score");
//! ```

mod builds;
mod finding;
mod instance;
mod noise;
mod script;
mod table;
mod views;

pub use finding::{Finding, Flaw, Trial};
pub use script::Script;

use crate::{Fault, FrameNo, Outcome, Simulation};

/// What [`run`] covered in a match that passed. Assert on these fields, since a pass means little
/// if no command changed the state.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Passed {
    /// The last frame that was run.
    pub last_frame: FrameNo,
    /// How the match ended, if it did.
    pub outcome: Option<Outcome>,
    /// How many commands the game was given.
    pub commands: u32,
    /// Whether any command changed the state. If none did, the game's own rules went untried.
    pub commands_mattered: bool,
    /// How often the state was saved and loaded: never, if the game has no snapshots.
    pub reloads: u32,
    /// How many views were loaded and stepped: none, if the game has no view.
    pub views: u32,
    /// Whether any of them was less than the whole state.
    pub views_hid_something: bool,
}

/// Plays `script` on instances of a game, each of which `new` makes.
///
/// # Errors
/// The first thing that was wrong. A panic in the game is caught and reported like any crash.
pub fn run<S: Simulation>(
    mut new: impl FnMut() -> Result<S, Fault>,
    script: &Script,
) -> Result<Passed, Box<Finding>> {
    table::play(&mut new, script)
}

/// Plays `script` on two builds of one game, such as the native one and the WebAssembly one. They must
/// agree after every frame, and each must load the other's snapshots.
///
/// # Errors
/// The first thing in which they differed, or that was wrong with either.
#[doc(hidden)]
pub fn compare<S: Simulation>(
    mut new: impl FnMut() -> Result<S, Fault>,
    mut new_other: impl FnMut() -> Result<S, Fault>,
    script: &Script,
) -> Result<(), Box<Finding>> {
    builds::play(&mut new, &mut new_other, script)
}
