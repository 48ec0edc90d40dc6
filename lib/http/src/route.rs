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
    /// Set while that server is not heard by the center.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waiting: Option<RouteWait>,
}

/// Why a room has no server that the center hears.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct RouteWait {
    /// What the match waits for.
    pub cause: RouteWaitCause,
    /// The time until it is given up, and judged as far as its log goes.
    pub gives_up_in_s: u32,
}

/// What a room that has no server waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum RouteWaitCause {
    /// Its server is cut off from the center, and its clients say that it is alive.
    CutOff,
    /// Its server is silent, and another is about to take it.
    NewServer,
    /// No other server has room for it.
    FreeServer,
    /// Other seats must ask too, since they may still be playing on the old server.
    OtherPlayers,
}

/// How far a match has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum MatchState {
    /// Its room waits for the players.
    Loading,
    /// It is being played, or is an offline run whose log has yet to come.
    Running,
    /// It has no room, and can be resumed.
    Suspended,
    /// Its room has closed, and the referee has yet to report.
    Checking,
    /// It has a result.
    Finished,
    /// It has no result: it never started, or an operator cancelled it.
    Cancelled,
}
