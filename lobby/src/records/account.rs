//! A player, and the rows by which players are found.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tickwarden_api::lobby::{GuildRole, Named, Standing};
use tickwarden_store::{Column, Index, Record, Table, UnixMs, Value};

use super::{Presence, highest_first};

/// Rankings by mode, the highest rating first.
pub(crate) const BY_RATING: Index = highest_first("rating", Some("mode"), "rating");

pub(crate) const NEWCOMER: Skill =
    Skill { standing: Standing { rating: 1500, wins: 0, losses: 0, draws: 0 }, uncertainty: 300 };
/// Keeps a veteran's rating moving, by about 16 for an even match.
const LEAST_UNCERTAINTY: i32 = 100;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Account {
    pub(crate) id: String,
    pub(crate) name: String,
    pub(crate) is_guest: bool,
    /// The guests that have become this account.
    pub(crate) former_ids: Vec<String>,
    pub(crate) keys: SessionKeys,
    /// When it last came or went.
    pub(crate) seen_at: UnixMs,
    /// The latest comes last.
    pub(crate) present: Vec<Presence>,
    /// The one that last asked to play, and so is the one to take a seat.
    pub(crate) device: Option<String>,
    pub(crate) loadout: Option<String>,
    pub(crate) round_trips_ms: BTreeMap<String, u32>,
    /// By mode.
    pub(crate) skills: BTreeMap<String, Skill>,
    pub(crate) experience: u64,
    /// The part of those two that others may not know of yet.
    pub(crate) held: Vec<Held>,
    /// The code of its party.
    pub(crate) party: Option<String>,
    pub(crate) guild: Option<Membership>,
    /// The match in which it has a seat, until the lobby hears that it has left that.
    pub(crate) seat_in: Option<String>,
    /// Whether any match of its has had a result.
    pub(crate) has_played: bool,
    pub(crate) notice: Option<Notice>,
    /// Oldest first, as are the next two.
    pub(crate) strikes: Vec<Strike>,
    pub(crate) invitations: Vec<Invitation>,
    pub(crate) muted_players: Vec<Named>,
}

/// What an account's sessions are checked against.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct SessionKeys {
    /// Signs them.
    pub(crate) secret: [u8; 32],
    /// The devices that have signed out, with when each one's session would have expired.
    pub(crate) revoked: Vec<(String, UnixMs)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Skill {
    pub(crate) standing: Standing,
    pub(crate) uncertainty: i32,
}

/// What a result has done to a player's [`Skill`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Change {
    pub(crate) score: Score,
    pub(crate) rating: i32,
    pub(crate) uncertainty: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Score {
    Win,
    Loss,
    Draw,
}

/// All that a match has given a player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Grant {
    pub(crate) change: Option<Change>,
    pub(crate) experience: u32,
}

/// A grant for a match whose ending spectators have yet to see.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Held {
    pub(crate) match_id: String,
    pub(crate) mode: String,
    pub(crate) grant: Grant,
}

/// A copy of what the guild's own record says, for showing. Rights are checked against that record.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Membership {
    pub(crate) guild: Named,
    pub(crate) role: GuildRole,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Notice {
    pub(crate) text: String,
    pub(crate) until: UnixMs,
}

/// A match that the player has dodged or left.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Strike {
    pub(crate) match_id: String,
    pub(crate) at: UnixMs,
    /// Until when the player may not queue.
    pub(crate) until: UnixMs,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Invitation {
    pub(crate) id: String,
    pub(crate) from: Named,
    pub(crate) to: Venue,
    pub(crate) until: UnixMs,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Venue {
    Guild(Named),
    /// By its code.
    Party(String),
}

impl Skill {
    pub(crate) fn has_played(&self) -> bool {
        let Standing { wins, losses, draws, .. } = self.standing;
        [wins, losses, draws] != [0; 3]
    }

    /// Takes back what an earlier revision of a result did, and does what this one does.
    pub(crate) fn revise(&mut self, old: Option<Change>, new: Option<Change>) {
        for (sign, change) in [(-1, old), (1, new)] {
            let Some(Change { score, rating, uncertainty }) = change else { continue };
            let count = match score {
                Score::Win => &mut self.standing.wins,
                Score::Loss => &mut self.standing.losses,
                Score::Draw => &mut self.standing.draws,
            };
            *count = count.saturating_add_signed(sign);
            self.standing.rating += sign * rating;
            self.uncertainty += sign * uncertainty;
        }
        self.uncertainty = self.uncertainty.clamp(LEAST_UNCERTAINTY, NEWCOMER.uncertainty);
    }
}

impl Account {
    pub(crate) fn named(&self) -> Named {
        Named { id: self.id.clone(), name: self.name.clone() }
    }

    pub(crate) fn is_or_was(&self, id: &str) -> bool {
        self.id == id || self.former_ids.iter().any(|former| former == id)
    }

    pub(crate) fn is_here(&self) -> bool {
        !self.present.is_empty()
    }

    pub(crate) fn skill(&self, mode: &str) -> Skill {
        self.skills.get(mode).copied().unwrap_or(NEWCOMER)
    }

    /// As others may know it, as is the next.
    pub(crate) fn public_skill(&self, mode: &str) -> Skill {
        let mut skill = self.skill(mode);
        let held = self.held.iter().filter(|held| held.mode == mode);
        held.for_each(|held| skill.revise(held.grant.change, None));
        skill
    }

    pub(crate) fn public_experience(&self) -> u64 {
        let held = self.held.iter().map(|held| u64::from(held.grant.experience));
        self.experience.saturating_sub(held.sum())
    }

    /// Until when it may not queue.
    pub(crate) fn cooldown_until(&self) -> UnixMs {
        self.strikes.iter().map(|strike| strike.until).max().unwrap_or_default()
    }
}

impl Record for Account {
    const TABLE: &'static Table = &Table::new("lobby_accounts")
        .with(&[Column::Text("name"), Column::Integer("experience"), Column::Time("seen_at")], &[]);

    fn id(&self) -> String {
        self.id.clone()
    }

    fn columns(&self) -> Vec<Value> {
        vec![self.name[..].into(), self.experience.cast_signed().into(), self.seen_at.into()]
    }
}

/// The id of a guest that has signed in with a token, and the account that it has become.
#[derive(Serialize, Deserialize)]
pub(crate) struct Alias {
    pub(crate) id: String,
    pub(crate) account: String,
}

impl Record for Alias {
    const TABLE: &'static Table = &Table::new("lobby_aliases");

    fn id(&self) -> String {
        self.id.clone()
    }
}

/// Finds a player by the beginning of its name.
#[derive(Serialize, Deserialize)]
pub(crate) struct NameEntry {
    pub(crate) key: String,
    pub(crate) player: String,
}

impl Record for NameEntry {
    const TABLE: &'static Table = &Table::new("lobby_names");

    fn id(&self) -> String {
        format!("{}/{}", self.key, self.player)
    }
}

/// A player's public rating in a mode that it has had a rated match in.
#[derive(Serialize, Deserialize)]
pub(crate) struct Ranking {
    pub(crate) player: String,
    pub(crate) mode: String,
    pub(crate) rating: i32,
}

impl Record for Ranking {
    const TABLE: &'static Table = &Table::new("lobby_rankings").with(
        &[Column::Text("player"), Column::Text("mode"), Column::Integer("rating")],
        &[&BY_RATING],
    );

    fn id(&self) -> String {
        format!("{}/{}", self.player, self.mode)
    }

    fn columns(&self) -> Vec<Value> {
        vec![self.player[..].into(), self.mode[..].into(), i64::from(self.rating).into()]
    }
}
