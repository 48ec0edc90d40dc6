//! Parties and guilds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tickwarden_api::lobby::{GuildRole, Named};
use tickwarden_store::{Column, Index, Record, Table, UnixMs, Value};

use super::{highest_first, oldest_first};

/// Parties by mode, those that have waited longest first.
pub(crate) const WAITING: Index = oldest_first("waiting", "mode", "queued_at");
/// Guilds.
pub(crate) const BY_EXPERIENCE: Index = highest_first("experience", None, "experience");

/// A player who queues alone has one too, which nobody can join. Its code is that player's id.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Party {
    pub(crate) code: String,
    pub(crate) is_open: bool,
    /// Never none. The first who is here leads.
    pub(crate) members: Vec<PartyMember>,
    pub(crate) queued: Option<InQueue>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PartyMember {
    pub(crate) id: String,
    pub(crate) team: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct InQueue {
    pub(crate) mode: String,
    pub(crate) since: UnixMs,
    /// The mean of its members'.
    pub(crate) rating: i32,
    /// By region, the longest of its members'.
    #[serde(default)]
    pub(crate) round_trips_ms: BTreeMap<String, u32>,
}

impl Party {
    pub(crate) fn ids(&self) -> impl Iterator<Item = &String> {
        self.members.iter().map(|member| &member.id)
    }
}

impl Record for Party {
    const TABLE: &'static Table = &Table::new("lobby_parties")
        .with(&[Column::Text("mode"), Column::Time("queued_at")], &[&WAITING]);

    fn id(&self) -> String {
        self.code.clone()
    }

    fn columns(&self) -> Vec<Value> {
        let queued = self.queued.as_ref();
        vec![queued.map(|it| &it.mode[..]).into(), queued.map(|it| it.since).into()]
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Guild {
    pub(crate) id: String,
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) is_open: bool,
    /// In the order in which they came. Exactly one is the leader.
    pub(crate) members: Vec<GuildMember>,
    /// The last players who were put out. They come back only by a new invitation.
    pub(crate) barred: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct GuildMember {
    pub(crate) id: String,
    pub(crate) role: GuildRole,
    /// As others may know it.
    pub(crate) experience: u64,
}

impl Guild {
    pub(crate) fn named(&self) -> Named {
        Named { id: self.id.clone(), name: self.name.clone() }
    }

    pub(crate) fn role_of(&self, player: &str) -> Option<GuildRole> {
        self.members.iter().find(|member| member.id == player).map(|member| member.role)
    }

    pub(crate) fn experience(&self) -> u64 {
        self.members.iter().map(|member| member.experience).sum()
    }
}

impl Record for Guild {
    const TABLE: &'static Table = &Table::new("lobby_guilds")
        .with(&[Column::Text("name"), Column::Integer("experience")], &[&BY_EXPERIENCE]);

    fn id(&self) -> String {
        self.id.clone()
    }

    fn columns(&self) -> Vec<Value> {
        vec![self.name[..].into(), self.experience().cast_signed().into()]
    }
}

/// Keeps a name for one guild, and finds that by the beginning of its name.
#[derive(Serialize, Deserialize)]
pub(crate) struct GuildName {
    pub(crate) key: String,
    pub(crate) guild: String,
}

impl Record for GuildName {
    const TABLE: &'static Table = &Table::new("lobby_guild_names");

    /// A scan by prefix finds only ids that are longer than the prefix.
    fn id(&self) -> String {
        format!("{}/", self.key)
    }
}
