//! What a player knows of itself, and what it asks for.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{GuildRole, MatchRecord, Named, Player, PlayerReport, Sanction};

/// All that a player's page shows of that player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    /// Something that has just happened to it, such as why its last queue or start came to nothing.
    pub notice: Option<String>,
    /// How long it must wait before it may queue, for having dodged or left matches.
    pub cooldown_s: u32,
    /// While it has one, it can only look, sign out, and export or delete its account.
    pub ban: Option<Sanction>,
    /// While it has one, its chat reaches nobody, and it cannot invite or write for a guild.
    pub mute: Option<Sanction>,
    /// Its role in `player.guild`.
    pub guild_role: Option<GuildRole>,
    /// Those that wait for its answer, oldest first.
    pub invitations: Vec<Invitation>,
    /// The players whose chat it does not want to see, and who cannot invite it.
    pub muted_players: Vec<Named>,
    /// What it has reported for each region, in milliseconds.
    pub round_trips_ms: BTreeMap<String, u32>,
}

/// Players who queue or play together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Party {
    /// Whoever has this can join.
    pub code: String,
    /// The member who may start, queue and remove.
    pub leader: String,
    /// All of them.
    pub members: Vec<Member>,
}

/// One player in a party.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[allow(missing_docs)]
pub struct Member {
    pub id: String,
    pub name: String,
    /// In a private match.
    pub team: u8,
    pub loadout: Option<String>,
    /// Whether it has the lobby open.
    pub is_here: bool,
}

/// A place in a queue.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Waiting {
    /// Which queue.
    pub mode: String,
    /// Since it was entered.
    pub waited_s: u32,
    /// How far another's rating may be by now.
    pub window: u32,
}

/// A seat that waits for its player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct OpenMatch {
    /// The match.
    pub id: String,
    /// What it is of, as its mode names that.
    pub game: String,
    /// Null until a battle server has the room, and while another session that asked for it is here.
    pub ticket: Option<String>,
    /// Whether another of the player's sessions asked for it. This one should then not join unasked.
    pub is_elsewhere: bool,
}

/// An invitation that waits for an answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Invitation {
    /// For accepting or declining it.
    pub id: String,
    /// Who sent it.
    pub from: Named,
    /// The guild that it is to. Null if it is to the sender's party.
    pub guild: Option<Named>,
}

/// What a player changes. A field that is left out stays as it is.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(
    deny_unknown_fields,
    expecting = "an object with `name`, `loadout`, `team` or `round_trips_ms`"
)]
#[allow(missing_docs)]
pub struct Choices {
    pub name: Option<String>,
    pub loadout: Option<String>,
    pub team: Option<u8>,
    /// In milliseconds, by region. They replace all that it has reported before.
    pub round_trips_ms: Option<BTreeMap<String, u32>>,
}

/// The party to join.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields, expecting = "an object with `code`")]
pub struct PartyCode {
    /// Case, spaces and dashes do not matter.
    pub code: String,
}

/// The player to invite.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields, expecting = "an object with `player`")]
pub struct Invitee {
    /// Its id.
    pub player: String,
}

/// The kind of match to queue for or start.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields, expecting = "an object with `mode`")]
pub struct Wish {
    /// The `id` of one of the lobby's modes.
    pub mode: String,
}

/// Whether to wait for a change.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
#[serde(deny_unknown_fields)]
pub struct MeQuery {
    /// While the `tag` is this, the answer is held back, for up to 2 s.
    pub unless: Option<String>,
}

/// All that the lobby keeps about one player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Export {
    /// Who it is.
    pub player: Player,
    /// The guests that it was before it signed in.
    pub former_ids: Vec<String>,
    /// When it last came or went.
    pub seen_unix_ms: u64,
    /// What it has chosen, if anything.
    pub loadout: Option<String>,
    /// Its role in `player.guild`.
    pub guild_role: Option<GuildRole>,
    /// What it has reported for each region, in milliseconds.
    pub round_trips_ms: BTreeMap<String, u32>,
    /// Those that wait for its answer.
    pub invitations: Vec<Invitation>,
    /// Whom it has muted.
    pub muted_players: Vec<Named>,
    /// The matches that it has dodged or left lately.
    pub left_matches: Vec<String>,
    /// Its bans and mutes.
    pub sanctions: Vec<Sanction>,
    /// The reports that it has made, without support's notes.
    pub reports: Vec<PlayerReport>,
    /// A page of its matches, newest first.
    pub matches: Vec<MatchRecord>,
    /// For the next page of those. Null on the last.
    pub next_cursor: Option<String>,
}
