//! The small records that the center keeps and rewrites. They are stored as JSON.

mod job;
mod lobby;
mod matches;

use std::ops::Add;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use tickwarden_api::{KeyView, MemberView, WebhookView};

pub(crate) use job::{Job, Lease, Purpose};
pub(crate) use lobby::{
    Account, Booking, BookingStage, Change, Entrant, Party, PartyMember, Perishable, Queued, Score,
    Skill, Skills,
};
pub(crate) use matches::{Head, Match, Move, MoveOffer, Rejection, Revision, Stage};

/// Milliseconds since 1970. Stored deadlines must mean the same after a restart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct UnixMs(pub(crate) u64);

impl UnixMs {
    pub(crate) fn now() -> Self {
        SystemTime::now().into()
    }

    /// Zero if `earlier` is not.
    pub(crate) fn since(self, earlier: Self) -> Duration {
        Duration::from_millis(self.0.saturating_sub(earlier.0))
    }
}

impl From<SystemTime> for UnixMs {
    fn from(time: SystemTime) -> Self {
        Self(0) + time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default()
    }
}

impl Add<Duration> for UnixMs {
    type Output = Self;

    fn add(self, duration: Duration) -> Self {
        Self(self.0.saturating_add(duration.as_millis().try_into().unwrap_or(u64::MAX)))
    }
}

/// A battle server, as of its last heartbeat.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Server {
    pub(crate) id: String,
    pub(crate) version: String,
    pub(crate) host: String,
    pub(crate) region: String,
    /// Its open rooms, and those offered to it since.
    pub(crate) rooms: u32,
    pub(crate) capacity: u32,
    pub(crate) spool_bytes: u64,
    pub(crate) heard_at: UnixMs,
}

/// A center or a check server, as of its last heartbeat.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Member {
    pub(crate) view: MemberView,
    pub(crate) heard_at: UnixMs,
}

/// A webhook that has yet to be acknowledged.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Webhook {
    pub(crate) view: WebhookView,
    /// Of the result that it tells of; 0 for a cancellation.
    pub(crate) revision: u32,
    /// The same bytes in every attempt.
    pub(crate) body: String,
}

/// A key that signs results, or did.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct KeyRecord {
    /// Keys count from 0.
    pub(crate) number: usize,
    pub(crate) view: KeyView,
    /// Only the newest has one.
    pub(crate) seed: Option<[u8; 32]>,
}
