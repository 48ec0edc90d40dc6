use serde::{Deserialize, Serialize};
use tickwarden_judge::MatchResult;

/// A match, as `PUT` and `GET /v1/matches/{id}` return it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchView {
    /// The matchmaker's id for it.
    pub id: String,
    /// How far it has got.
    pub state: MatchState,
    /// Its game, as `name@version`.
    pub game: String,
    /// One per seat.
    pub seats: Vec<SeatView>,
    /// What the matchmaker attached.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub metadata: Option<serde_json::Value>,
    /// The result, once it is finished.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result: Option<MatchResult>,
    /// Why it was cancelled.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<CancelReason>,
    /// The seats that had not loaded when it was cancelled.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing_seats: Vec<u8>,
}

/// One seat of a [`MatchView`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeatView {
    /// The seat.
    pub seat: u8,
    /// The matchmaker's id for its player.
    pub player: String,
    /// Its team.
    pub team: u8,
    /// Whether the game plays it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub bot: bool,
    /// What its player's client needs. Only `PUT` returns this, and not for a bot seat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ticket: Option<String>,
}

/// How far a match has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    /// It never started.
    Cancelled,
}

/// Why a match never started.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CancelReason {
    /// Seats were missing at the loading deadline.
    NotLoaded,
    /// Its battle server stopped or was lost.
    ServerLost,
}
