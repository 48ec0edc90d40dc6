//! What any player may know of another.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// A player. To others, a result shows here only once spectators have seen it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Player {
    /// Also its `player` in the match API.
    pub id: String,
    /// Its own choice, which others may share.
    pub name: String,
    /// Whether it came with no token.
    pub is_guest: bool,
    /// How it has fared in each rated mode.
    pub standings: BTreeMap<String, Standing>,
    /// How far it has come.
    pub progress: Progress,
    /// Its guild.
    pub guild: Option<Named>,
}

/// A player or a guild, where only its name is shown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[allow(missing_docs)]
pub struct Named {
    pub id: String,
    pub name: String,
}

/// A player's rating and record in one mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[allow(missing_docs)]
pub struct Standing {
    pub rating: i32,
    pub wins: u32,
    pub losses: u32,
    pub draws: u32,
}

/// A player's experience, and the level that it gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Progress {
    /// From 1.
    pub level: u32,
    /// All that it has earned.
    pub experience: u64,
    /// The experience at which this level began.
    pub level_experience: u64,
    /// The same for the next. Null at the highest.
    pub next_level_experience: Option<u64>,
}

/// The best in one mode.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Leaderboard {
    /// Highest rating first.
    pub players: Vec<Player>,
}
