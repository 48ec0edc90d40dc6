//! The small records that the center keeps and rewrites. They are stored as JSON.

use std::ops::Add;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use tickwarden_api::{CancelReason, KeyView, ProofView, Verify};
use tickwarden_proto::limits::PLACEMENT_TIMEOUT;

/// Milliseconds since 1970. Stored deadlines must mean the same after a restart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct UnixMs(pub(crate) u64);

impl UnixMs {
    pub(crate) fn now() -> Self {
        Self(0) + SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
    }
}

impl Add<Duration> for UnixMs {
    type Output = Self;

    fn add(self, duration: Duration) -> Self {
        Self(self.0 + duration.as_millis() as u64)
    }
}

/// How far a match has got. What was fixed at its creation is stored apart, as its offer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Match {
    pub(crate) id: String,
    /// In hex, as is the next.
    pub(crate) room_id: String,
    pub(crate) request_digest: String,
    pub(crate) verify: Verify,
    pub(crate) has_build: bool,
    pub(crate) region: Option<String>,
    pub(crate) created_at: UnixMs,
    pub(crate) stage: Stage,
    /// The server that has its room, or has been offered it.
    pub(crate) server_id: String,
    /// Where clients reach its room.
    pub(crate) address: String,
    /// The servers that refused it or did not answer.
    pub(crate) declined_by: Vec<String>,
    pub(crate) head: Head,
    /// When its last chunk was stored, or it was given up.
    pub(crate) play_ended_at: Option<UnixMs>,
    /// Spectators' passes are made from this.
    pub(crate) spectator_secret: [u8; 32],
    /// How often its room has asked for the referee, and how many of those have been answered.
    pub(crate) asked: u32,
    pub(crate) answered: u32,
    /// The frame of each uploaded state that has yet to be explained.
    pub(crate) upload_frames: Vec<u32>,
    pub(crate) job: Option<Job>,
    /// How many jobs it has had, besides that which tried its setup.
    pub(crate) check_jobs: u32,
    /// Its results, oldest first.
    pub(crate) revisions: Vec<Revision>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Revision {
    pub(crate) judged_at: UnixMs,
    /// The SHA-256 of the whole sealed file, in hex.
    pub(crate) replay: String,
    pub(crate) proof: ProofView,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stage {
    /// The referee is trying its setup.
    Vetting,
    Unplaced,
    Offered {
        until: UnixMs,
    },
    /// It never came to exist. This waits only for its creator to read why.
    Rejected(Rejection),
    Loading,
    Running,
    /// Its room has closed, and its claims may settle it.
    Counting,
    Checking,
    Finished,
    Cancelled {
        reason: CancelReason,
        missing_seats: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Rejection {
    ByGame(String),
    NoServer,
}

/// The end of a stored log. A chunk is appended only if it continues exactly here.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Head {
    pub(crate) epoch: u32,
    pub(crate) chunks: u32,
    pub(crate) last_frame: u32,
}

/// Work for the referee. A match has at most one job at a time.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Job {
    pub(crate) purpose: Purpose,
    pub(crate) queued_at: UnixMs,
    pub(crate) attempts: u32,
    pub(crate) lease: Option<Lease>,
    /// How often the room had asked when the job was last given out.
    pub(crate) questions: u32,
}

/// Jobs are taken in this order: first those that somebody is waiting on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Purpose {
    /// Whether the game takes the setup, and the hash of its starting state.
    Vet,
    /// Whether a running match has ended, and who in it has diverged.
    Live,
    /// The result.
    Final,
    /// Another revision of it.
    Recheck,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Lease {
    pub(crate) token: u64,
    pub(crate) until: UnixMs,
}

impl Match {
    /// Replaces any job that it has, which takes that job's lease away.
    pub(crate) fn queue(&mut self, purpose: Purpose, now: UnixMs) {
        self.job = Some(Job { purpose, queued_at: now, attempts: 0, lease: None, questions: 0 });
        self.check_jobs += u32::from(purpose != Purpose::Vet);
    }

    /// Queues a live job if the room has a question open and no job is on it.
    pub(crate) fn queue_if_asked(&mut self, now: UnixMs) {
        if self.stage == Stage::Running && self.asked > self.answered && self.job.is_none() {
            self.queue(Purpose::Live, now);
        }
    }

    /// The server that it was offered to will not have it, and is not asked again.
    pub(crate) fn withdraw_offer(&mut self) {
        self.declined_by.push(std::mem::take(&mut self.server_id));
        self.stage = Stage::Unplaced;
    }

    /// Whether this room on this server is the match, and not one that it has left behind.
    pub(crate) fn is_room(&self, server_id: &str, room_id: &[u8]) -> bool {
        self.server_id == server_id && self.room_id == hex::encode(room_id)
    }

    /// One that was rejected, or whose creator left before it was placed, makes way for a new one.
    pub(crate) fn holds_its_id(&self, now: UnixMs) -> bool {
        match self.stage {
            Stage::Rejected(_) => false,
            _ => self.is_placed() || now < self.created_at + PLACEMENT_TIMEOUT,
        }
    }

    /// Whether a battle server has taken it, so that it exists as far as users know.
    pub(crate) fn is_placed(&self) -> bool {
        !matches!(
            self.stage,
            Stage::Vetting | Stage::Unplaced | Stage::Offered { .. } | Stage::Rejected(_)
        )
    }
}

impl Job {
    pub(crate) fn is_leased(&self, now: UnixMs) -> bool {
        self.lease.is_some_and(|lease| now < lease.until)
    }
}

/// A battle server, as of its last heartbeat.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Server {
    pub(crate) id: String,
    pub(crate) region: String,
    /// Its open rooms, and those offered to it since.
    pub(crate) rooms: u32,
    pub(crate) capacity: u32,
    pub(crate) heard_at: UnixMs,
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
