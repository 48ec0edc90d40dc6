//! The center's answer to a player who has lost the battle server.

use serde::{Deserialize, Serialize};

/// Where a seat's room is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct RouteView {
    /// How far its match has got.
    pub state: MatchState,
    /// Its battle server, as `host:port`.
    pub server: String,
    /// Rises each time that it moves.
    pub epoch: u32,
}

/// How far a match has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum MatchState {
    /// Its room waits for the players.
    Loading,
    /// It is being played.
    Running,
    /// Its room has closed, and the referee has yet to report.
    Checking,
    /// It has a result.
    Finished,
    /// It has no result: it never started, or an operator cancelled it.
    Cancelled,
}
