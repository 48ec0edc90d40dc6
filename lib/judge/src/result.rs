use serde::{Deserialize, Serialize};
use tickwarden_proto::wire;

/// How a match ended. It has this one shape in the API, the replay and every command's JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct MatchResult {
    /// The match.
    pub match_id: String,
    /// Its game, as `name@version`.
    pub game: String,
    /// The frame of the ending, or else the last frame that the referee ran.
    pub frames: u32,
    /// The hash after that frame, in hex.
    pub final_hash: Option<String>,
    /// Whether somebody won.
    pub outcome: Outcome,
    /// Why no team is placed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// The one team in first place.
    pub winning_team: Option<u8>,
    /// What brought the ending about.
    pub ended_by: Option<EndedBy>,
    /// What the result rests on.
    pub basis: Basis,
    /// The game's own account.
    pub summary: serde_json::Value,
    /// One per seat.
    pub seats: Vec<SeatResult>,
    /// Set for a fork.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<ForkPoint>,
}

/// Where a fork's first frames come from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields, expecting = "an object with `match` and `frame`")]
pub struct ForkPoint {
    /// The other match's id.
    #[serde(rename = "match")]
    pub match_id: String,
    /// The last frame that is taken from it.
    pub frame: u32,
}

impl From<&wire::Fork> for ForkPoint {
    fn from(fork: &wire::Fork) -> Self {
        Self { match_id: fork.match_id.clone(), frame: fork.frame }
    }
}

/// One seat's part of a result. It speaks of the seat's last player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct SeatResult {
    /// The seat.
    pub seat: u8,
    /// The matchmaker's id for its player.
    pub player: String,
    /// Its team.
    pub team: u8,
    /// Its team's place, from 1.
    pub place: Option<u8>,
    /// Whether its client's state was right.
    pub sync: SyncState,
    /// The first frame at which the evidence shows it wrong.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diverged_at: Option<u32>,
    /// The frame in which it forfeited.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forfeited_at: Option<u32>,
    /// Every player who had it, in order, if it was given to one after the start.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub holders: Vec<Holder>,
}

/// One player's time in a seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Holder {
    /// The matchmaker's id for the player.
    pub player: String,
    /// The player's first frame.
    pub from_frame: u32,
    /// The frame of the player's forfeit, or else the match's last.
    pub to_frame: u32,
    /// Whether the player forfeited.
    pub forfeited: bool,
    /// Whether the player's client was right in that time.
    pub sync: SyncState,
    /// The first frame at which the evidence shows it wrong.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diverged_at: Option<u32>,
}

/// Whether somebody won.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// The game placed one team first.
    Win,
    /// The game placed several teams first.
    Draw,
    /// The game placed no team first, as when a co-op match is lost.
    Loss,
    /// The match was played out, and the game placed nobody.
    NoContest,
    /// The match could not be judged. No player is blamed.
    Inconclusive,
}

/// Why no team is placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// The server ended the match, and the game gave no outcome.
    NoAnswer,
    /// The log stops before the match ended.
    CutLog,
    /// The room closed on claims of an ending that the frames do not give.
    NoEnding,
    /// All seats agreed with each other and not with the referee's build.
    BuildMismatch,
    /// The match's build was not to be had.
    MissingBuild,
    /// One of its assets was not to be had, or had the wrong bytes.
    MissingAsset,
    /// The game refused its setup, crashed or ran past a limit.
    GameFailed,
    /// No check server got to the end of the job.
    RefereeFailed,
    /// The claims do not settle it, and the policy asks no referee.
    Unsettled,
}

/// What brought an ending about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum EndedBy {
    /// The game's own rules.
    Game,
    /// Forfeits left no two teams.
    Forfeit,
    /// The match reached `max_frames`.
    TimeUp,
    /// An operator.
    Operator,
}

/// What a result rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    /// The referee ran the log again.
    Resimulation,
    /// Every seat that has a say made the same claim.
    Unanimous,
    /// More than half of the seats did, from both teams.
    Majority,
    /// The battle server ran the game, as it does for a streamed match, and the policy asks no more.
    Server,
    /// Nothing: the result is inconclusive.
    None,
}

/// Whether a client's state was the referee's, or without a referee that of the majority.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum SyncState {
    /// It reported the final state rightly, and nothing wrong before.
    Ok,
    /// It reported something that the frames do not give. That can be the game's bug.
    Diverged,
    /// It did not report the final state, or there is nothing to hold it against.
    Unknown,
}
