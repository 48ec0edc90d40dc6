use serde::{Deserialize, Serialize};

use super::UnixMs;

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

impl Purpose {
    pub(crate) const ALL: [Self; 4] = [Self::Vet, Self::Live, Self::Final, Self::Recheck];
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Lease {
    pub(crate) token: u64,
    pub(crate) until: UnixMs,
}

impl Job {
    pub(crate) fn is_leased(&self, now: UnixMs) -> bool {
        self.lease.is_some_and(|lease| now < lease.until)
    }
}
