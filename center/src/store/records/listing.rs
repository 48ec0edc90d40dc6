//! The ways in which matches are found, other than by id.

use std::fmt;
use std::str::FromStr;

use tickwarden_api::{MatchState, validate_id};
use tickwarden_proto::sha256;

use crate::StoreError;
use crate::record::{Match, Purpose, Stage, UnixMs};

/// Each is in order of a time, oldest first unless it says otherwise.
#[derive(Clone, Copy)]
pub(crate) enum Listing<'a> {
    /// Every placed match, newest first, as are the next two.
    All,
    InState(MatchState),
    OfPlayer(&'a str),
    Unplaced,
    /// Those that wait for this server's answer.
    OfferedTo(&'a str),
    HostedBy(&'a str),
    /// Those whose claims wait to be counted, by when play ended.
    Counting,
    /// By when the job was queued. Each program has its own, under its SHA-256 in hex, so that one
    /// which nobody runs holds up no other game.
    Jobs(Purpose, Option<&'a str>),
    /// Finished or cancelled, by when play ended.
    Ended,
    /// Those of them that still have their frames.
    WithFrames,
}

/// A match's place in a listing. As text it is the end of a key, and a cursor.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub(crate) order: u64,
    pub(crate) id: String,
}

impl Place {
    /// In a listing that has the newest first: just before the matches of this time.
    pub(crate) fn newest_first(time: UnixMs) -> Self {
        Self { order: !time.0, id: String::new() }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}.{}", self.order, self.id)
    }
}

impl FromStr for Place {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (order, id) =
            text.split_once('.').filter(|(_, id)| validate_id("", id).is_ok()).ok_or(())?;
        Ok(Self { order: u64::from_str_radix(order, 16).map_err(drop)?, id: id.into() })
    }
}

/// Reads the end of a listing's key.
pub(super) fn place(key: &str) -> Result<Place, StoreError> {
    key.parse().map_err(|()| StoreError::Damaged(format!("a listing has the entry {key:?}")))
}

/// Stands for all WebAssembly builds where a program's SHA-256 would.
pub(super) const WASM: &str = "wasm";

pub(super) fn jobs_prefix(purpose: Purpose) -> String {
    let name = match purpose {
        Purpose::Vet => "vet",
        Purpose::Live => "live",
        Purpose::Final => "final",
        Purpose::Recheck => "recheck",
    };
    format!("job/{name}/")
}

impl Listing<'_> {
    pub(super) fn prefix(self) -> String {
        match self {
            Self::All => "all/".into(),
            Self::InState(MatchState::Loading) => "state/loading/".into(),
            Self::InState(MatchState::Running) => "state/running/".into(),
            Self::InState(MatchState::Checking) => "state/checking/".into(),
            Self::InState(MatchState::Finished) => "state/finished/".into(),
            Self::InState(MatchState::Cancelled) => "state/cancelled/".into(),
            Self::OfPlayer(player) => format!("player/{}/", hex::encode(sha256(player.as_bytes()))),
            Self::Unplaced => "unplaced/".into(),
            Self::OfferedTo(server_id) => format!("offered/{server_id}/"),
            Self::HostedBy(server_id) => format!("hosted/{server_id}/"),
            Self::Counting => "counting/".into(),
            Self::Jobs(purpose, program) => {
                format!("{}{}/", jobs_prefix(purpose), program.unwrap_or(WASM))
            }
            Self::Ended => "ended/".into(),
            Self::WithFrames => "frames/".into(),
        }
    }

    pub(super) fn key(self, record: &Match) -> String {
        let order = match self {
            Self::All | Self::InState(_) | Self::OfPlayer(_) => !record.created_at.0,
            Self::Jobs(..) => record.job.as_ref().map_or(0, |job| job.queued_at.0),
            Self::Counting | Self::Ended | Self::WithFrames => {
                record.play_ended_at.map_or(0, |end| end.0)
            }
            _ => record.created_at.0,
        };
        format!("{}{}", self.prefix(), Place { order, id: record.id.clone() })
    }

    /// The keys of all that a match is in, but for its players'.
    pub(super) fn keys_of(record: &Match) -> Vec<String> {
        let is_ended = matches!(record.stage, Stage::Finished | Stage::Cancelled { .. });
        let listings = [
            Some(if record.is_placed() { Listing::All } else { Listing::Unplaced }),
            record.is_placed().then(|| Listing::InState(record.state())),
            record.offered_to().map(Listing::OfferedTo),
            record.has_room().then_some(Listing::HostedBy(&record.server_id)),
            (record.stage == Stage::Counting).then_some(Listing::Counting),
            record.job.as_ref().map(|job| Listing::Jobs(job.purpose, record.program.as_deref())),
            is_ended.then_some(Listing::Ended),
            (is_ended && !record.has_expired_frames).then_some(Listing::WithFrames),
        ];
        listings.into_iter().flatten().map(|listing| listing.key(record)).collect()
    }
}
