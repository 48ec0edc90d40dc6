//! What a simulated match leaves behind. Times are the server's, from when the room opened.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result};
use tickwarden_api::MoveView;
use tickwarden_battle_server::Dropped;
use tickwarden_client::logic::{Screen, Session};
use tickwarden_client::{Error, Event, LinkStats, RefusalReason, Status, Waiting};
use tickwarden_judge::MatchResult;
use tickwarden_judge::report::SeatReport;
use tickwarden_proto::replay::Replay;
use tickwarden_sim_core::{Entry, FrameNo, Seat, StateHash};

use crate::Played;
use crate::end::End;

/// A client, just after a poll.
pub struct Moment<'a> {
    /// When.
    pub now: Duration,
    /// Its seat.
    pub seat: usize,
    /// Its logic.
    pub session: &'a Session<Played>,
    /// Its pictures, which are the teams' scores.
    pub screen: &'a Screen<Played, Vec<u32>>,
    /// Its link.
    pub stats: LinkStats,
    /// What it waits for.
    pub waiting: Option<Waiting>,
}

/// A match that has been played and judged.
pub struct Finished {
    /// Its result.
    pub result: MatchResult,
    /// The report's part on each seat.
    pub report: Vec<SeatReport>,
    /// The server's record of it.
    pub replay: Replay,
    /// The size of that as a sealed file.
    pub file_bytes: usize,
    /// How often the referee ran.
    pub check_jobs: u32,
    /// By the servers.
    pub dropped: Dropped,
    /// Each time that its room went to another server.
    pub moves: Vec<MoveView>,
    /// One per seat.
    pub traces: Vec<Trace>,
}

/// What one seat's clients did and saw.
#[derive(Default)]
pub struct Trace {
    /// Every command that a client took.
    pub sent: Vec<Sent>,
    /// Every position of its stick.
    pub tilts: Vec<Tilt>,
    /// How many clients it had before its last.
    pub restarts: u32,
    /// Every event.
    pub events: Vec<(Duration, Event)>,
    /// Every change of status.
    pub statuses: Vec<(Duration, Status)>,
    /// When each frame, from 1, was first in a client's hands.
    pub arrived_at: Vec<Duration>,
    /// When a client was first at it or past it.
    pub ran_at: Vec<Duration>,
    /// The hash of each frame's bytes, from 1, as a client first ran it. A frame that was skipped has none.
    pub first_runs: Vec<Option<StateHash>>,
    /// Each epoch that a client has heard of, and when.
    pub epochs: Vec<(Duration, u32)>,
    /// On the wire, with IP headers.
    pub bytes_up: u64,
    /// Likewise.
    pub bytes_down: u64,
    /// The rest is of its last client. This is why that failed, if it did.
    pub error: Option<Error>,
    /// Whether it was killed or gave up.
    pub has_left: bool,
    /// When it finished, failed or was killed.
    pub gone_at: Option<Duration>,
    /// Its link, at its last poll.
    pub stats: LinkStats,
    /// The frames that it had.
    pub frames: Vec<Vec<u8>>,
    /// The one that its game was at.
    pub last_frame: FrameNo,
    /// How many it ran.
    pub steps: u32,
    /// Its state's hash.
    pub hash: Option<StateHash>,
    /// The places in its game, if that ended.
    pub places: Option<Vec<u8>>,
}

/// A command that a client took.
#[derive(Clone, Debug)]
pub struct Sent {
    /// When.
    pub at: Duration,
    /// Which of the seat's clients, from 0.
    pub client: u32,
    /// The number that it gave it.
    pub number: u32,
    /// Its bytes.
    pub payload: Vec<u8>,
    /// If it had one.
    pub lifetime: Option<Duration>,
    /// Why the client was told that it was refused, if it was.
    pub refused: Option<RefusalReason>,
}

/// A position of a stick. Its bytes are a mark and its place among the seat's tilts.
#[derive(Clone, Copy, Debug)]
pub struct Tilt {
    /// When it was set.
    pub at: Duration,
    /// Which of the seat's clients had it, from 0.
    pub client: u32,
    /// The frame that the prediction showed after the next poll.
    pub shown_in: Option<FrameNo>,
}

impl Tilt {
    const MARK: &[u8] = b"tilt";

    pub(crate) fn encode(place: usize) -> Vec<u8> {
        [Self::MARK, &(place as u32).to_le_bytes()].concat()
    }

    fn decode(bytes: &[u8]) -> Option<usize> {
        Some(u32::from_le_bytes(bytes.strip_prefix(Self::MARK)?.try_into().ok()?) as usize)
    }
}

impl Finished {
    pub(crate) fn of_only_match(mut end: End) -> Result<Self> {
        let only = end.matches.swap_remove(0);
        Ok(Self {
            result: only
                .view
                .result
                .with_context(|| format!("it was cancelled: {:?}", only.view.reason))?,
            report: only.report.seats,
            replay: only.replay,
            file_bytes: only.file_bytes,
            check_jobs: only.report.check_jobs,
            dropped: end.dropped,
            moves: only.report.moves,
            traces: only.traces,
        })
    }

    /// The tilts of `seat` in the log, as frame and place in its trace.
    pub fn logged_tilts(&self, seat: usize) -> impl Iterator<Item = (FrameNo, usize)> {
        self.all_logged(seat).filter_map(|(_, frame, bytes)| Some((frame, Tilt::decode(bytes)?)))
    }

    /// Its other commands, as number, frame and bytes.
    pub fn logged(&self, seat: usize) -> impl Iterator<Item = (u32, FrameNo, &[u8])> {
        self.all_logged(seat).filter(|(.., bytes)| Tilt::decode(bytes).is_none())
    }

    fn all_logged(&self, seat: usize) -> impl Iterator<Item = (u32, FrameNo, &[u8])> {
        self.replay.entries().filter_map(move |(frame, logged)| match logged.entry {
            Entry::Command { seat: Seat(by), bytes } if usize::from(by) == seat => {
                Some((logged.number, frame, bytes))
            }
            _ => None,
        })
    }

    /// For each of those, the time from the player giving it to that player's client running it.
    pub fn command_delays(&self, seat: usize) -> Vec<Duration> {
        let trace = &self.traces[seat];
        let given: BTreeMap<_, _> = trace.sent.iter().map(|sent| (sent.number, sent.at)).collect();
        let delay = |(number, frame, _): (u32, FrameNo, _)| {
            Some(*trace.ran_at.get(frame.0 as usize - 1)? - *given.get(&number)?)
        };
        self.logged(seat).filter_map(delay).collect()
    }
}
