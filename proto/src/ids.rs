use std::fmt;

use crate::wire;

/// Names a room on the wire and on disk. It is random, so it says nothing about the match.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RoomId(pub [u8; 16]);

impl RoomId {
    /// The id in `bytes`, if there are exactly sixteen.
    pub fn from_slice(bytes: &[u8]) -> Option<Self> {
        bytes.try_into().ok().map(Self)
    }
}

impl fmt::Debug for RoomId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

/// Rises each time that a room moves to another server.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Epoch(pub u32);

impl Epoch {
    /// That of a room which has made these moves.
    pub fn after(moves: &[wire::Move]) -> Self {
        Self(moves.last().map_or(0, |last| last.epoch))
    }
}

/// The SHA-256 of an asset, by which a match names it. As text it is 64 hex digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AssetId(pub [u8; 32]);

impl AssetId {
    /// That of these bytes.
    pub fn of(bytes: &[u8]) -> Self {
        Self(crate::sha256(bytes))
    }
}

impl std::fmt::Display for AssetId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

impl std::str::FromStr for AssetId {
    type Err = crate::Malformed;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let id = hex::FromHex::from_hex(text).map(Self);
        id.map_err(|_| crate::Malformed::new("must be the 64 hex digits of a SHA-256"))
    }
}
