//! A match's row, and the indexes by which matches are found.

use serde::{Deserialize, Serialize};
use tickwarden_api::{CancelReason, MatchState, Verify};
use tickwarden_store::{Column, Index, LogId, Record, Table, UnixMs, Value};

use super::stage::{Ended, Head, Play, Prefix, Recheck, Revision, Room, Stage};

const fn index(name: &'static str, group: Option<&'static str>, order: &'static str) -> Index {
    Index { name, group, order, is_descending: false }
}

/// Every placed match, newest first, as are the next two.
pub(super) const NEWEST: Index =
    Index { is_descending: true, ..index("newest", None, "listed_at") };
pub(super) const IN_STATE: Index = Index { name: "state", group: Some("state"), ..NEWEST };
/// This one is of [`SeatRow`]s.
pub(super) const OF_PLAYER: Index =
    Index { is_descending: true, ..index("player", Some("player"), "created_at") };
pub(crate) const UNPLACED: Index = index("unplaced", None, "unplaced_since");
/// By the server that has their rooms.
pub(crate) const HOSTED: Index = index("hosted", Some("server"), "hosted_since");
/// Finished or cancelled, by when play ended.
pub(crate) const ENDED: Index = index("ended", None, "kept_since");
/// Those of them that still have their frames.
pub(crate) const WITH_FRAMES: Index = index("frames", None, "frames_kept_since");
/// The offline runs whose logs have yet to come.
pub(super) const AWAITED: Index = index("awaited", None, "awaited_until");
pub(crate) const FAILED_RECHECKS: Index = index("failed_rechecks", None, "recheck_failed_at");

/// Tells a match from an earlier one that had its id. It also names its room and its live log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct RoomKey(#[serde(with = "hex")] pub(crate) LogId);

/// How far a match has got. Its header and secrets are stored apart, as its setup.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Match {
    pub(crate) id: String,
    pub(crate) room_id: RoomKey,
    /// In hex. One that was rebuilt from its replay has none.
    pub(crate) request_digest: String,
    /// `name@version`
    pub(crate) game: String,
    pub(crate) has_build: bool,
    /// The SHA-256 of that in hex, if it is a program, which only some check servers have.
    pub(crate) program: Option<String>,
    pub(crate) verify: Verify,
    pub(crate) region: Option<String>,
    /// The URLs that its tickets give for the center.
    pub(crate) centers: Vec<String>,
    pub(crate) created_at: UnixMs,
    /// Spectators' passes are made from this.
    #[serde(with = "hex")]
    pub(crate) spectator_secret: [u8; 32],
    /// Whether the lobby created it, and so is told when it changes.
    pub(crate) is_for_lobby: bool,
    /// How many jobs it has had, besides that which tried its setup.
    pub(crate) check_jobs: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) fork: Option<Prefix>,
    /// Set for an offline run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) deadline: Option<UnixMs>,
    /// Whether its battle server runs the game.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_streamed: bool,
    pub(crate) stage: Stage,
}

impl Record for Match {
    const TABLE: &'static Table = &Table::new("matches").with(
        &[
            Column::Text("state"),
            Column::Text("game"),
            Column::Text("server"),
            Column::Time("created_at"),
            Column::Time("ended_at"),
            Column::Time("listed_at"),
            Column::Time("unplaced_since"),
            Column::Time("hosted_since"),
            Column::Time("kept_since"),
            Column::Time("frames_kept_since"),
            Column::Time("recheck_failed_at"),
            Column::Time("awaited_until"),
        ],
        &[&NEWEST, &IN_STATE, &UNPLACED, &HOSTED, &ENDED, &WITH_FRAMES, &FAILED_RECHECKS, &AWAITED],
    );

    fn id(&self) -> String {
        self.id.clone()
    }

    fn columns(&self) -> Vec<Value> {
        let created_if = |is_so: bool| is_so.then_some(self.created_at).into();
        let is_kept = matches!(self.stage, Stage::Finished(_) | Stage::Cancelled { .. });
        let kept = self.ended().filter(|_| is_kept);
        let failed_at = match self.recheck() {
            Some(&Recheck::Failed { at, .. }) => Some(at),
            _ => None,
        };
        vec![
            if self.is_placed() { state_name(self.state()) } else { "unplaced" }.into(),
            self.game.as_str().into(),
            self.play().map(|play| play.server_id.as_str()).into(),
            self.created_at.into(),
            self.ended().map(|ended| ended.at).into(),
            created_if(self.is_placed()),
            created_if(!self.is_placed()),
            created_if(self.room().is_some()),
            kept.map(|ended| ended.at).into(),
            kept.filter(|ended| !ended.has_expired_frames).map(|ended| ended.at).into(),
            failed_at.into(),
            self.deadline.filter(|_| matches!(self.stage, Stage::Offline(_))).into(),
        ]
    }
}

pub(super) fn state_name(state: MatchState) -> &'static str {
    match state {
        MatchState::Loading => "loading",
        MatchState::Running => "running",
        MatchState::Suspended => "suspended",
        MatchState::Checking => "checking",
        MatchState::Finished => "finished",
        MatchState::Cancelled => "cancelled",
    }
}

impl Match {
    /// All that was fixed at its creation, for its room to keep in case the store loses it.
    pub(super) fn origin(&self) -> Vec<u8> {
        let new = Self { stage: Stage::Placing(Default::default()), check_jobs: 0, ..self.clone() };
        serde_json::to_vec(&new).expect("a match is plain data")
    }

    pub(crate) fn from_origin(origin: &[u8]) -> Option<Self> {
        serde_json::from_slice(origin).ok().filter(|it: &Self| !it.is_placed())
    }

    pub(crate) fn state(&self) -> MatchState {
        match &self.stage {
            Stage::Hosted(room) if room.play.has_started() => MatchState::Running,
            Stage::Offline(_) => MatchState::Running,
            Stage::Suspended(_) => MatchState::Suspended,
            Stage::Counting(_) | Stage::Checking(_) => MatchState::Checking,
            Stage::Finished(_) => MatchState::Finished,
            Stage::Cancelled { .. } => MatchState::Cancelled,
            _ => MatchState::Loading,
        }
    }

    /// Whether it exists as far as users know: a battle server has taken it, or it needs none.
    pub(crate) fn is_placed(&self) -> bool {
        self.play().is_some()
    }

    pub(crate) fn room(&self) -> Option<&Room> {
        if let Stage::Hosted(room) = &self.stage { Some(room) } else { None }
    }

    pub(crate) fn ended(&self) -> Option<&Ended> {
        match &self.stage {
            Stage::Counting(ended) | Stage::Checking(ended) | Stage::Cancelled { ended, .. } => {
                Some(ended)
            }
            Stage::Finished(judged) => Some(&judged.ended),
            _ => None,
        }
    }

    pub(crate) fn play(&self) -> Option<&Play> {
        match &self.stage {
            Stage::Hosted(Room { play, .. })
            | Stage::Suspended(Room { play, .. })
            | Stage::Offline(play) => Some(play),
            _ => self.ended().map(|ended| &ended.play),
        }
    }

    /// Its results, oldest first.
    pub(crate) fn revisions(&self) -> &[Revision] {
        if let Stage::Finished(judged) = &self.stage { &judged.revisions } else { &[] }
    }

    pub(crate) fn recheck(&self) -> Option<&Recheck> {
        if let Stage::Finished(judged) = &self.stage { judged.recheck.as_ref() } else { None }
    }

    /// Whether it was cancelled while its room was still open.
    pub(crate) fn is_called_off(&self) -> bool {
        matches!(
            self.stage,
            Stage::Cancelled {
                reason: CancelReason::Operator
                    | CancelReason::Deserted
                    | CancelReason::MissingAsset,
                ..
            }
        )
    }

    /// The server whose answer it waits for, as a new room or as one that moves, and the epoch.
    pub(crate) fn offered_to(&self) -> Option<(&str, u32)> {
        self.offered_log().map(|(server_id, head)| (server_id, head.epoch))
    }

    /// The same, with the end of the log that the server is to go on from.
    pub(crate) fn offered_log(&self) -> Option<(&str, Head)> {
        match &self.stage {
            Stage::Placing(placing) => {
                Some((&placing.offer.as_ref()?.0, self.fork.unwrap_or_default().head))
            }
            Stage::Hosted(room) | Stage::Suspended(room) => {
                let offer = room.move_offer.as_ref()?;
                Some((&offer.server_id, Head { epoch: offer.epoch, ..offer.head }))
            }
            _ => None,
        }
    }

    /// Whether this room is of this match, and not of an earlier one that had its id.
    pub(crate) fn is_room(&self, room_id: &[u8]) -> bool {
        self.room_id.0 == room_id
    }
}

/// That a player has had a seat in a match.
#[derive(Serialize, Deserialize)]
pub(crate) struct SeatRow {
    pub(crate) match_id: String,
    /// From `MAX_SEATS` on, it counts the players who joined later.
    pub(crate) seat: usize,
    pub(crate) player: String,
    pub(crate) created_at: UnixMs,
}

impl Record for SeatRow {
    const TABLE: &'static Table = &Table::new("seats").with(
        &[Column::Text("match_id"), Column::Text("player"), Column::Time("created_at")],
        &[&OF_PLAYER],
    );

    fn id(&self) -> String {
        format!("{}/{}", self.match_id, self.seat)
    }

    fn columns(&self) -> Vec<Value> {
        vec![self.match_id.as_str().into(), self.player.as_str().into(), self.created_at.into()]
    }
}
