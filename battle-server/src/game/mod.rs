//! The game of a streamed match. It runs apart from its room, so that no game holds up a shard.
//!
//! The room sends one [`GameOrder`] at a time, with the frames that have closed since the last, and
//! gets [`GameNews`] back. So a slow game is given several frames at once, and makes fewer views.

mod chains;
mod ledger;
mod revival;
mod runner;
#[cfg(test)]
mod tests;

use std::time::Duration;

use tickwarden_link::ConnectionId;
use tickwarden_proto::{FrameNo, Header, Seat, StateHash, wire};

pub(crate) use revival::Revivable;
pub use runner::GameRunner;

/// Names one room's game among those of its shard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct GameId(pub(crate) u64);

/// What a shard wants of whoever runs its games.
pub enum GameWork {
    /// Make a [`GameRunner`] for this.
    Start(Box<GameSpec>),
    /// Give this to [`GameRunner::run`], and the news to the shard.
    Run(GameOrder),
    /// Drop the runner.
    Stop,
}

/// What a game is started with.
pub struct GameSpec {
    /// Its setup lacks the assets, which the caller must attach.
    pub header: Header,
    /// One to go on from, and the hash that it must have.
    pub(crate) snapshot: Option<(wire::Snapshot, StateHash)>,
    /// The frames up to this one came from another room, which has had their hashes and snapshots.
    pub(crate) inherited: Option<FrameNo>,
}

/// Frames to run, and who wants a view after them.
#[derive(Default)]
pub struct GameOrder {
    /// In the log encoding.
    pub(crate) frames: Vec<u8>,
    pub(crate) viewers: Vec<Viewer>,
}

#[derive(Clone, Copy)]
pub(crate) struct Viewer {
    pub(crate) seat: Seat,
    /// Each connection's views are coded from a fresh start.
    pub(crate) connection: ConnectionId,
    /// Its first view confirms the seat's commands from this number on.
    pub(crate) awaits_command: u32,
}

/// What came of a [`GameOrder`].
#[derive(Default)]
pub struct GameNews {
    /// The processor time that it took. The caller measures this.
    pub busy: Duration,
    /// The last frame that the game has run.
    pub(crate) frame: FrameNo,
    /// For each viewer, the messages for its play lane.
    pub(crate) views: Vec<(ConnectionId, Vec<u8>)>,
    pub(crate) hashes: Vec<(FrameNo, StateHash)>,
    pub(crate) snapshot: Option<wire::Snapshot>,
    pub(crate) ending: Option<wire::Claim>,
    pub(crate) failure: Option<GameFailure>,
}

/// Why a game cannot go on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GameFailure {
    /// It trapped, hung or broke a limit.
    Game(String),
    /// This server could not run it.
    Server(String),
}

impl From<GameFailure> for GameNews {
    fn from(failure: GameFailure) -> Self {
        Self { failure: Some(failure), ..Self::default() }
    }
}
