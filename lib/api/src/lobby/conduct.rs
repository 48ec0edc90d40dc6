//! Reports, bans and mutes, and what else support staff see of a player.

use serde::{Deserialize, Serialize};

use super::{Named, Player};

/// What is done to a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum SanctionKind {
    /// It cannot play, or be in a party.
    Ban,
    /// Its chat reaches nobody.
    Mute,
}

/// A ban or a mute.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Sanction {
    /// Which.
    pub kind: SanctionKind,
    /// The player is shown this.
    pub reason: String,
    /// When it began.
    pub since_unix_ms: u64,
    /// When it ends, or was lifted. Null if it has no end.
    pub until_unix_ms: Option<u64>,
}

/// A ban or a mute to impose. It replaces any of its kind that is in force.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(
    deny_unknown_fields,
    expecting = "an object with `reason`, and `duration_s` unless it has no end"
)]
pub struct SanctionRequest {
    /// The player is shown this.
    pub reason: String,
    /// Without it, the sanction lasts until it is lifted.
    pub duration_s: Option<u32>,
}

/// One page of the players who are banned or muted now.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct SanctionedPlayers {
    /// The latest first.
    pub players: Vec<SanctionedPlayer>,
    /// Null on the last page.
    pub next_cursor: Option<String>,
}

/// One of those.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[allow(missing_docs)]
pub struct SanctionedPlayer {
    pub id: String,
    /// Null if it has no account.
    pub name: Option<String>,
    /// Those that are in force.
    pub sanctions: Vec<Sanction>,
}

/// What a report is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum ReportTopic {
    Cheating,
    /// Insults or threats in the chat.
    Abuse,
    /// Spoiling the match on purpose.
    Griefing,
    /// An offensive name.
    Name,
    Other,
}

/// What a player says of another.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields, expecting = "an object with `player`, `match` and `topic`")]
pub struct ReportRequest {
    /// The id of the other.
    pub player: String,
    /// A match in which both had a seat.
    pub match_id: String,
    /// What it is about.
    pub topic: ReportTopic,
    /// What happened.
    pub text: Option<String>,
}

/// That, as it is kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[allow(missing_docs)]
pub struct PlayerReport {
    pub id: String,
    pub created_unix_ms: u64,
    /// Whom it is about, by the name that it had in the match.
    pub player: Named,
    pub reporter: Named,
    pub match_id: String,
    /// That of `player`.
    pub seat: u8,
    pub topic: ReportTopic,
    pub text: String,
    /// Null while it is open.
    pub closed_unix_ms: Option<u64>,
    /// What support wrote on closing it. No player is shown this.
    pub note: String,
}

/// One page of reports.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct PlayerReports {
    /// Newest first.
    pub reports: Vec<PlayerReport>,
    /// Null on the last page.
    pub next_cursor: Option<String>,
}

/// Which reports to list.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
#[serde(deny_unknown_fields)]
pub struct ReportQuery {
    /// Whether to list those that are closed, in place of those that are open.
    pub closed: Option<bool>,
    /// The `next_cursor` of the page before.
    pub cursor: Option<String>,
}

/// How a report was dealt with.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields, expecting = "an object, which may have `note`")]
pub struct ReportClosing {
    /// For other staff.
    pub note: Option<String>,
}

/// Which players to find.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
#[serde(deny_unknown_fields)]
pub struct PlayerQuery {
    /// What their names begin with, in any case.
    pub name: String,
    /// The `next_cursor` of the page before.
    pub cursor: Option<String>,
}

/// One page of those.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Players {
    /// By name.
    pub players: Vec<Player>,
    /// Null on the last page.
    pub next_cursor: Option<String>,
}

/// What support staff see of one player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct PlayerFile {
    /// Its id now, which differs from the one asked for if that guest has signed in since.
    pub id: String,
    /// Null if it has no account, as when that was deleted.
    pub player: Option<Player>,
    /// The guests that it was before it signed in. Its earlier matches name those.
    pub former_ids: Vec<String>,
    /// Whether it has the lobby open.
    pub is_here: bool,
    /// When it last came or went.
    pub seen_unix_ms: Option<u64>,
    /// The matches that it has dodged or left lately.
    pub left_matches: Vec<String>,
    /// How long it must wait before it may queue.
    pub cooldown_s: u32,
    /// The ban that is in force.
    pub ban: Option<Sanction>,
    /// The mute that is.
    pub mute: Option<Sanction>,
    /// Those that have ended, oldest first.
    pub past_sanctions: Vec<Sanction>,
    /// The newest reports about it.
    pub reports: Vec<PlayerReport>,
}

/// A name that support gives a player, in place of an offensive one.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields, expecting = "an object with `name`")]
#[allow(missing_docs)]
pub struct Renaming {
    pub name: String,
}
