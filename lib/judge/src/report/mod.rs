//! A match's evidence, laid out for whoever must answer a player's complaint. It decides nothing.

mod gather;

use serde::{Deserialize, Serialize};
use tickwarden_proto::wire::closing::Cause;
use tickwarden_proto::{ForfeitCause, wire};

pub use gather::{Players, players};

/// Why a room closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum ClosedBy {
    /// The seats' claims.
    Claims,
    /// The referee saw the game end, or fail.
    Referee,
    /// The server wrote the end event.
    End,
    /// The battle server could not go on with it.
    Interruption,
    /// It was an offline run, whose client uploaded the log.
    Upload,
    /// It was streamed, and the battle server's game ended or failed.
    Game,
}

impl ClosedBy {
    /// Nothing for a match that never started.
    pub fn of(closing: wire::Closing) -> Option<Self> {
        match closing.cause() {
            Cause::Agreed | Cause::Claimed => Some(Self::Claims),
            Cause::Referee => Some(Self::Referee),
            Cause::Ended => Some(Self::End),
            Cause::Interrupted => Some(Self::Interruption),
            Cause::Uploaded => Some(Self::Upload),
            Cause::GameEnded | Cause::GameFailed => Some(Self::Game),
            Cause::NotLoaded | Cause::Cancelled | Cause::Suspended | Cause::Unspecified => None,
        }
    }
}

/// Why a seat forfeited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Forfeit {
    /// It stayed away too long.
    Abandoned,
    /// It gave up.
    Surrendered,
    /// An operator removed it.
    Operator,
}

impl From<ForfeitCause> for Forfeit {
    fn from(cause: ForfeitCause) -> Self {
        match cause {
            ForfeitCause::Abandoned => Self::Abandoned,
            ForfeitCause::Surrendered => Self::Surrendered,
            _ => Self::Operator,
        }
    }
}

/// All that is known of one seat, in one player's time.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct SeatReport {
    /// The seat.
    pub seat: u8,
    /// The matchmaker's id for its player.
    pub player: String,
    /// Its team.
    pub team: u8,
    /// Whether the game plays it.
    pub bot: bool,
    /// Whether the game did until a player joined.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub was_bot: bool,
    /// Whether nobody has played it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub open: bool,
    /// The frame in which this player joined, if that was after the start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub joined_at: Option<u32>,
    /// What became of its commands.
    pub commands: Commands,
    /// Over all samples; nothing if it was never heard from.
    pub round_trip_ms: Option<RoundTrip>,
    /// Each time that it was away.
    pub disconnects: Vec<Disconnect>,
    /// Each time that it paused the match.
    pub pauses: Vec<Pause>,
    /// Whether it asked for the referee's snapshot to rejoin from.
    pub asked_for_snapshot: bool,
    /// The frame in which it forfeited.
    pub forfeited_at: Option<u32>,
    /// Why it did.
    pub forfeit: Option<Forfeit>,
    /// Every ending that it claimed.
    pub claims: Vec<Claim>,
    /// Each time that its state was found wrong.
    pub divergences: Vec<Divergence>,
    /// Its link, every few seconds.
    pub samples: Vec<Sample>,
}

/// What became of a seat's commands.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Commands {
    /// How many are in the log.
    pub logged: u32,
    /// How many of those were slow to get there.
    pub late: u32,
    /// The longest that a late one took.
    pub worst_delay_ms: u32,
    /// Left out because the seat sent more than its budget.
    pub refused_over_budget: u32,
    /// Left out for their size.
    pub refused_too_large: u32,
    /// Left out because the match was not running.
    pub refused_not_playing: u32,
    /// Left out because they came later than the client wanted them.
    pub refused_expired: u32,
}

/// The spread of a seat's round-trip times.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[expect(missing_docs, reason = "the names say it all")]
pub struct RoundTrip {
    pub min: u32,
    pub median: u32,
    pub max: u32,
}

/// A time that a seat was away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Disconnect {
    /// The frame in which the server noticed.
    pub frame: u32,
    /// The frame in which it was back, if it came back.
    pub back_at: Option<u32>,
}

/// A time that a seat stopped the frame clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Pause {
    /// The last frame before it.
    pub frame: u32,
    /// How long it lasted.
    pub length_ms: u32,
}

/// A seat's word that its game ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Claim {
    /// On this frame.
    pub frame: u32,
    /// With this state, in hex.
    pub hash: String,
    /// With these places, by team.
    pub places: Vec<u8>,
}

/// A time that a seat's state was found wrong.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Divergence {
    /// The first frame at which the evidence shows it.
    pub frame: u32,
    /// Against what.
    pub found_by: Finder,
    /// The frame in which the seat was named, if that was in play.
    pub named_at: Option<u32>,
    /// How it was told to repair itself, if it was.
    pub remedy: Option<Remedy>,
    /// The frame in which it said that it had.
    pub repaired_at: Option<u32>,
    /// The frame of the state that it uploaded, if the referee has looked at one.
    pub compared_at: Option<u32>,
    /// The first fields in which that state differs from the referee's.
    pub fields: Vec<Field>,
    /// Why no field is named, if none is.
    pub no_fields: Option<String>,
}

/// What a state was found wrong against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Finder {
    /// The referee's.
    Referee,
    /// That of more than half of the seats, from both teams.
    Majority,
}

/// How a client repairs itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Remedy {
    /// It loads the referee's snapshot.
    Snapshot,
    /// It runs the log again from the start.
    Rerun,
}

/// One field of the state. Each value is JSON text, or nothing if that side has no such field.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Field {
    /// Such as `units.health[17]`.
    pub field: String,
    /// The right value.
    pub referee: Option<String>,
    /// The uploaded one.
    pub client: Option<String>,
}

/// A seat's link in the seconds up to a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Sample {
    /// The frame.
    pub frame: u32,
    /// Nothing if the seat was not heard from.
    pub round_trip_ms: Option<u32>,
    /// Commands that were slow to reach the log.
    pub late: u32,
    /// Commands that were left out of it.
    pub refused: u32,
}
