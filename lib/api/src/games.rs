//! The games and the assets that a center has.

use serde::{Deserialize, Serialize};

/// `GET /v1/games`
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Games {
    /// By name, and then oldest first.
    pub games: Vec<GameView>,
}

/// How the referee runs a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum GameHost {
    /// As a WebAssembly module, which any check server fetches.
    Wasm,
    /// As a child process, on the check servers that have it installed.
    Program,
}

impl GameHost {
    /// That of a build.
    pub fn of(build: &[u8]) -> Self {
        if tickwarden_proto::Inventory::is_one(build) { Self::Program } else { Self::Wasm }
    }
}

/// One version of a game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct GameView {
    /// The game.
    pub name: String,
    /// The version.
    pub version: String,
    /// How the referee runs it.
    pub host: GameHost,
    /// Of its build, in hex. For a program, the build is the inventory of its files.
    pub sha256: String,
    /// The size of its build.
    pub bytes: u64,
    /// Nothing for a game that comes with the center.
    pub published_unix_ms: Option<u64>,
}

/// An asset that has been uploaded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct AssetView {
    /// In hex. A match names it by this.
    pub sha256: String,
    /// Its size.
    pub bytes: u64,
}
