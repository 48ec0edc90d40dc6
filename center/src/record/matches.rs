use serde::{Deserialize, Serialize};
use tickwarden_api::{CancelReason, MatchState, MoveCause, ProofView, Verify};
use tickwarden_judge::Petition;
use tickwarden_proto::SeatSet;
use tickwarden_proto::limits::PLACEMENT_TIMEOUT;

use super::{Job, Purpose, UnixMs};

/// How far a match has got. What was fixed at its creation is stored apart, as its offer.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Match {
    pub(crate) id: String,
    /// In hex, as is the next.
    pub(crate) room_id: String,
    pub(crate) request_digest: String,
    pub(crate) verify: Verify,
    pub(crate) has_build: bool,
    /// The SHA-256 of that in hex, if it is a program, which only some check servers have.
    pub(crate) program: Option<String>,
    pub(crate) region: Option<String>,
    /// The URLs that its tickets give for the center.
    pub(crate) centers: Vec<String>,
    pub(crate) created_at: UnixMs,
    pub(crate) stage: Stage,
    /// The server that has its room, or has been offered it.
    pub(crate) server_id: String,
    /// Where clients reach its room.
    pub(crate) address: String,
    /// The servers that refused it or did not answer.
    pub(crate) declined_by: Vec<String>,
    pub(crate) head: Head,
    /// As of its last chunk. Bit N stands for seat N.
    pub(crate) forfeited_seats: u32,
    pub(crate) orders: Orders,
    /// Since its server fell silent.
    pub(crate) petition: Petition,
    pub(crate) move_offer: Option<MoveOffer>,
    /// Every offer of a move has an epoch of its own, so that two rooms never share one.
    pub(crate) last_epoch: u32,
    pub(crate) moves: Vec<Move>,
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
    /// Replays that may have been written for it without becoming a revision.
    pub(crate) drafts: Vec<String>,
    /// Whether its replays and chunks have expired.
    pub(crate) has_expired_frames: bool,
}

/// What an operator or the lobby has decided about a room.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Orders {
    pub(crate) serial: u32,
    pub(crate) kicked_seats: u32,
    /// Those of them whose own players asked for it.
    pub(crate) surrendered_seats: u32,
    pub(crate) is_ended: bool,
    /// Whether that is because no player is left.
    pub(crate) is_deserted: bool,
}

/// A move that has been offered to this server.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct MoveOffer {
    pub(crate) server_id: String,
    pub(crate) epoch: u32,
    pub(crate) until: UnixMs,
    /// Only a server that drains can say.
    pub(crate) present_seats: Option<u32>,
}

/// The room went on after this frame, in this epoch.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Move {
    pub(crate) epoch: u32,
    pub(crate) frame: u32,
    pub(crate) cause: MoveCause,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Revision {
    pub(crate) judged_at: UnixMs,
    /// The SHA-256 of the whole sealed file, in hex.
    pub(crate) replay: String,
    pub(crate) proof: ProofView,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stage {
    /// The referee is trying its setup.
    Vetting,
    #[default]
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
    /// No check server has its program.
    NoReferee,
}

/// The end of a stored log. A chunk is appended only if it continues exactly here.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Head {
    pub(crate) epoch: u32,
    pub(crate) chunks: u32,
    pub(crate) last_frame: u32,
}

impl Match {
    /// One to which nothing has happened yet. `random` gives fresh bytes.
    pub(crate) fn new(id: &str, created_at: UnixMs, mut random: impl FnMut() -> [u8; 32]) -> Self {
        Self {
            id: id.into(),
            room_id: hex::encode(&random()[..16]),
            spectator_secret: random(),
            created_at,
            ..Self::default()
        }
    }

    pub(crate) fn state(&self) -> MatchState {
        match self.stage {
            Stage::Running => MatchState::Running,
            Stage::Counting | Stage::Checking => MatchState::Checking,
            Stage::Finished => MatchState::Finished,
            Stage::Cancelled { .. } => MatchState::Cancelled,
            _ => MatchState::Loading,
        }
    }

    pub(crate) fn has_room(&self) -> bool {
        matches!(self.stage, Stage::Loading | Stage::Running)
    }

    /// Those that have forfeited, or will as soon as the room hears.
    pub(crate) fn gone_seats(&self) -> SeatSet {
        SeatSet(self.forfeited_seats | self.orders.kicked_seats)
    }

    /// Whether it was cancelled while its room was still open.
    pub(crate) fn is_called_off(&self) -> bool {
        matches!(
            self.stage,
            Stage::Cancelled { reason: CancelReason::Operator | CancelReason::Deserted, .. }
        )
    }

    /// The name of every file that may have been written for it.
    pub(crate) fn replays(&self) -> impl Iterator<Item = &str> {
        self.revisions
            .iter()
            .map(|revision| &revision.replay)
            .chain(&self.drafts)
            .map(String::as_str)
    }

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

    /// The server whose answer it waits for, as a new room or as one that moves.
    pub(crate) fn offered_to(&self) -> Option<&str> {
        match &self.move_offer {
            Some(move_offer) => Some(&move_offer.server_id),
            None => matches!(self.stage, Stage::Offered { .. }).then_some(&self.server_id),
        }
    }

    pub(crate) fn is_offered(&self, server_id: &str, epoch: u32) -> bool {
        self.offered_to() == Some(server_id)
            && self.move_offer.as_ref().map_or(0, |it| it.epoch) == epoch
    }

    /// Any server that it is offered to will not have it, and is passed over.
    pub(crate) fn withdraw_offer(&mut self) {
        self.declined_by.extend(self.move_offer.take().map(|move_offer| move_offer.server_id));
        if let Stage::Offered { .. } = self.stage {
            self.declined_by.push(std::mem::take(&mut self.server_id));
            self.stage = Stage::Unplaced;
        }
    }

    /// Whether this room is of this match, and not of an earlier one that had its id.
    pub(crate) fn is_room(&self, room_id: &[u8]) -> bool {
        self.room_id == hex::encode(room_id)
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
