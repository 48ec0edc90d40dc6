use serde::{Deserialize, Serialize};
use tickwarden_judge::MatchResult;
use tickwarden_judge::report::{ClosedBy, SeatReport};
use tickwarden_proto::Proof;

use crate::{ForkPoint, MatchState, Netcode, Verify};

/// A match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct MatchView {
    /// The matchmaker's id for it.
    pub id: String,
    /// How far it has got.
    pub state: MatchState,
    /// Its game, as `name@version`.
    pub game: String,
    /// When it was created.
    pub created_unix_ms: u64,
    /// Where its game runs.
    #[serde(default)]
    pub netcode: Netcode,
    /// For an offline run: until when its log may be uploaded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deadline_unix_ms: Option<u64>,
    /// Set for a fork.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<ForkPoint>,
    /// When its play ended, if it has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ended_unix_ms: Option<u64>,
    /// Frames per second.
    #[serde(default)]
    pub frame_rate: u32,
    /// How far behind play its spectators are kept.
    #[serde(default)]
    pub spectator_delay_s: u32,
    /// One per seat.
    pub seats: Vec<SeatView>,
    /// Each seat's input budget. A match that release 0.1 created has neither this nor the next.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input_bytes_per_s: Option<u32>,
    /// The length of the longest command that it takes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_command_bytes: Option<u32>,
    /// The SHA-256 of each asset that it names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assets: Vec<String>,
    /// What the matchmaker attached.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub metadata: Option<serde_json::Value>,
    /// The result, once it is finished.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result: Option<MatchResult>,
    /// The result's signature.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proof: Option<ProofView>,
    /// Whether another revision of the result is on its way.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rechecking: bool,
    /// How the last recheck stands, unless it has given a revision.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recheck: Option<RecheckView>,
    /// Why it was cancelled.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<CancelReason>,
    /// The seats that had not loaded when it was cancelled or suspended again, or that gave up a rated match.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing_seats: Vec<u8>,
}

/// A recheck that has not given a revision.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct RecheckView {
    /// How far it has got.
    pub state: RecheckState,
    /// When it was asked for, or when it failed.
    pub since_unix_ms: u64,
    /// Why it failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

/// How far a recheck has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum RecheckState {
    /// No check server is running it.
    Waiting,
    /// A check server is running it.
    Running,
    /// The referee could not run the match, and the earlier result stands.
    Failed,
}

/// One seat of a match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct SeatView {
    /// The seat.
    pub seat: u8,
    /// The matchmaker's id for its player.
    pub player: String,
    /// Its team.
    pub team: u8,
    /// Whether the game plays it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub bot: bool,
    /// Whether nobody has had it yet.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub open: bool,
    /// Whether it has forfeited, or has been kicked.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub forfeited: bool,
    /// Whether it forfeited because its player stayed away for too long.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub abandoned: bool,
    /// Whether its chat reaches nobody.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub muted: bool,
    /// What its player's client needs. Only creating, resuming, reissuing and giving the seat return this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ticket: Option<String>,
}

/// The answer to `POST /v1/matches/{id}/spectators`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct SpectatorView {
    /// What a spectator's client needs.
    pub ticket: String,
    /// How far behind play it is kept.
    pub spectator_delay_s: u32,
}

/// Why a match was cancelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum CancelReason {
    /// Seats were missing at the loading deadline.
    NotLoaded,
    /// Its battle server was lost before the start.
    ServerLost,
    /// It was cancelled through the API.
    Operator,
    /// Before the start, all its players gave it up in the lobby, or one did if it was rated.
    Deserted,
    /// While it was loading, the center found one of its assets damaged or lost.
    MissingAsset,
    /// It was an offline run, and no log came by its deadline.
    Expired,
}

/// A signature on a result, with all that it covers. Hashes, key and signature are in hex.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ProofView {
    /// Which of the match's results this is, from 1.
    pub revision: u32,
    /// The result's JSON, byte for byte as it was signed.
    pub result_json: String,
    /// How many bytes of the replay come before the signature.
    pub replay_bytes: u64,
    /// Of those bytes.
    pub replay_sha256: String,
    /// All zeros for a game with no build.
    pub build_sha256: String,
    /// Who signed.
    pub public_key: String,
    /// Ed25519.
    pub signature: String,
}

impl ProofView {
    /// The view of a proof, and of the result that it is for.
    pub fn new(proof: &Proof, result_json: String) -> Self {
        Self {
            revision: proof.revision,
            result_json,
            replay_bytes: proof.replay_bytes as u64,
            replay_sha256: hex::encode(proof.replay_sha256),
            build_sha256: hex::encode(proof.build_sha256),
            public_key: proof.public_key.to_string(),
            signature: hex::encode(proof.signature),
        }
    }
}

/// `GET /v1/matches/{id}/revisions`
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Revisions {
    /// Oldest first.
    pub revisions: Vec<RevisionView>,
}

/// One of a match's results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct RevisionView {
    /// When it was reached.
    pub judged_unix_ms: u64,
    /// The result.
    pub result: MatchResult,
    /// Its signature.
    pub proof: ProofView,
}

/// `GET /v1/matches/{id}/report`
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Report {
    /// The match.
    pub id: String,
    /// How far it has got.
    pub state: MatchState,
    /// Its game, as `name@version`.
    pub game: String,
    /// When it was created.
    pub created_unix_ms: u64,
    /// Why it was cancelled.
    pub reason: Option<CancelReason>,
    /// The seats that had not loaded when it was cancelled.
    pub missing_seats: Vec<u8>,
    /// Its policy.
    pub verify: Verify,
    /// Frames per second.
    pub frame_rate: u32,
    /// How many frames have been stored.
    pub logged_frames: u32,
    /// How often the referee has been set to run any of them.
    pub check_jobs: u32,
    /// The first recorded frame for which two seats reported different hashes.
    pub first_split_at: Option<u32>,
    /// Each time that its room went to another battle server.
    pub moves: Vec<MoveView>,
    /// Why its room closed, if the log says.
    pub closed_by: Option<ClosedBy>,
    /// Where its game ran.
    #[serde(default)]
    pub netcode: Netcode,
    /// Why the battle server could not go on with a streamed match's game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub server_failure: Option<String>,
    /// The number of the latest result, once it is finished.
    pub revision: Option<u32>,
    /// That result.
    pub result: Option<MatchResult>,
    /// One per seat, for its last player.
    pub seats: Vec<SeatReport>,
    /// The players who had a seat before those.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier_players: Vec<SeatReport>,
    /// The backend's events, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<EventView>,
    /// Set for a fork.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<ForkPoint>,
    /// Set for an offline run whose log has come.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offline: Option<OfflineView>,
}

/// A backend's event that is in the log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct EventView {
    /// The backend's id for it.
    pub id: String,
    /// The frame that holds it.
    pub frame: u32,
}

/// The time that an offline run had.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct OfflineView {
    /// From the match's creation to the upload, by the center's clock.
    pub wall_ms: u64,
    /// How long its frames take in real time.
    pub game_time_ms: u64,
    /// The bound that the match set on its speed.
    pub max_speed: Option<f64>,
}

/// A time that a room went to another battle server.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct MoveView {
    /// The last frame that it took along.
    pub frame: u32,
    /// Why it went.
    pub cause: MoveCause,
}

/// Why a room went to another battle server.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum MoveCause {
    /// Its server was stopping, and handed it over whole.
    Drain,
    /// Its server was gone, with any frames that it had not delivered.
    Failover,
    /// The match had been suspended, and was resumed.
    Resume,
}
