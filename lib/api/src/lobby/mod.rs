//! The lobby's bodies. `docs/lobby.md` explains them.

mod rules;

use std::fmt;

use serde::{Deserialize, Serialize};
use tickwarden_judge::MatchResult;

use crate::{CancelReason, MatchState};
pub use rules::{MatchRules, Rules};

/// The size of a match's two teams.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub enum Mode {
    /// One seat each.
    #[serde(rename = "1v1")]
    OneVsOne,
    /// Two seats each.
    #[serde(rename = "2v2")]
    TwoVsTwo,
}

impl Mode {
    /// Both.
    pub const ALL: [Self; 2] = [Self::OneVsOne, Self::TwoVsTwo];

    /// The seats of one team.
    pub fn team_size(self) -> usize {
        self as usize + 1
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{0}v{0}", self.team_size())
    }
}

/// `GET /v1/lobby`
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Lobby {
    /// What its matches are of.
    pub game: String,
    /// The names among which a player may choose.
    pub loadouts: Vec<String>,
    /// Whether one can sign in with a name.
    pub takes_guests: bool,
    /// Whether one can sign in with a JWT.
    pub takes_tokens: bool,
}

/// How to sign in.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields, expecting = "an object with `name` or `token`")]
pub struct SignIn {
    /// For a new guest.
    pub name: Option<String>,
    /// A JWT.
    pub token: Option<String>,
}

/// The answer to signing in.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Session {
    /// Opens the other routes.
    pub session: String,
    /// Whose it is.
    pub player: Player,
}

/// What anybody who has signed in may know of a player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Player {
    /// Also its `player` in the match API.
    pub id: String,
    /// Its own choice, which others may share.
    pub name: String,
    /// Whether it came with no token.
    pub is_guest: bool,
    /// How it has fared in rated matches.
    pub standings: Standings,
}

/// By mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[allow(missing_docs)]
pub struct Standings {
    #[serde(rename = "1v1")]
    pub one_vs_one: Standing,
    #[serde(rename = "2v2")]
    pub two_vs_two: Standing,
}

/// A player's rating and record in one mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[allow(missing_docs)]
pub struct Standing {
    pub rating: i32,
    pub wins: u32,
    pub losses: u32,
    pub draws: u32,
}

/// All that a player's page shows of that player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Me {
    /// Changes when any of the rest does.
    pub tag: String,
    /// Who it is.
    pub player: Player,
    /// What it has chosen, if anything.
    pub loadout: Option<String>,
    /// Whom it is with.
    pub party: Option<Party>,
    /// What it waits for.
    pub queue: Option<Waiting>,
    /// The match in which it has a seat to go to.
    #[serde(rename = "match")]
    pub open_match: Option<OpenMatch>,
    /// Why its last queue or start came to nothing.
    pub notice: Option<String>,
}

/// Players who queue or play together.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Party {
    /// Whoever has this can join.
    pub code: String,
    /// The member who has been there longest.
    pub leader: String,
    /// In the order in which they came.
    pub members: Vec<Member>,
}

/// One player in a party.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[allow(missing_docs)]
pub struct Member {
    pub id: String,
    pub name: String,
    /// In a private match.
    pub team: u8,
    pub loadout: Option<String>,
    /// Whether its page has been heard from lately.
    pub is_here: bool,
}

/// A place in a queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Waiting {
    /// Which queue.
    pub mode: Mode,
    /// Since it was entered.
    pub waited_s: u32,
    /// How far another's rating may be by now.
    pub window: u32,
}

/// A seat that waits for its player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct OpenMatch {
    /// The match.
    pub id: String,
    /// Null until a battle server has the room.
    pub ticket: Option<String>,
}

/// What a player changes. A field that is left out stays as it is.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields, expecting = "an object with `name`, `loadout` or `team`")]
#[allow(missing_docs)]
pub struct Choices {
    pub name: Option<String>,
    pub loadout: Option<String>,
    pub team: Option<u8>,
}

/// The party to join.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields, expecting = "an object with `code`")]
pub struct Invitation {
    /// Case, spaces and dashes do not matter.
    pub code: String,
}

/// The kind of match to queue for or start.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields, expecting = "an object with `mode`")]
#[allow(missing_docs)]
pub struct Wish {
    pub mode: Mode,
}

/// A match, as the lobby shows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[allow(missing_docs)]
pub struct LobbyMatch {
    pub id: String,
    pub mode: Mode,
    /// Whether it came of a queue.
    pub is_rated: bool,
    pub state: MatchState,
    pub game: String,
    pub created_unix_ms: u64,
    pub frame_rate: u32,
    pub spectator_delay_s: u32,
    /// False for a streamed match until it is over, unless the rules set a delay for spectators.
    #[serde(default = "LobbyMatch::is_watchable_by_default")]
    pub is_watchable: bool,
    pub seats: Vec<LobbySeat>,
    pub result: Option<MatchResult>,
    /// Why it was cancelled.
    pub reason: Option<CancelReason>,
    /// The seats that had not loaded by then.
    pub missing_seats: Vec<u8>,
}

impl LobbyMatch {
    fn is_watchable_by_default() -> bool {
        true
    }
}

/// One seat of that.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[allow(missing_docs)]
pub struct LobbySeat {
    pub seat: u8,
    pub team: u8,
    /// Null for a bot, as is the next.
    pub player: Option<String>,
    /// As it was when the match was made.
    pub name: Option<String>,
    pub rating_change: Option<i32>,
}

/// Where to go on in a list.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
#[serde(deny_unknown_fields)]
pub struct PageQuery {
    /// The `next_cursor` of the page before.
    pub cursor: Option<String>,
}

/// Whether to wait for a change.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
#[serde(deny_unknown_fields)]
pub struct MeQuery {
    /// While the `tag` is this, the answer is held back, for up to 2 s.
    pub unless: Option<String>,
}

/// One page of matches.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct LobbyMatches {
    /// Newest first.
    pub matches: Vec<LobbyMatch>,
    /// Null on the last page.
    pub next_cursor: Option<String>,
}

/// The best in one mode.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Leaderboard {
    /// Highest rating first.
    pub players: Vec<Player>,
}
