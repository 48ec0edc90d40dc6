//! What the lobby keeps.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};
use tickwarden_api::lobby::{Mode, Standing};
use tickwarden_proto::Seat;
use tickwarden_store::{
    Column, Index as TableIndex, QueueItem, Queued, Record, Stored, Table, Transaction, UnixMs,
    Value,
};

/// The lobby's tables.
pub const TABLES: [Stored; 6] = [
    Stored::of::<Account>(),
    Stored::of::<Party>(),
    Stored::of::<Booking>(),
    Stored::of::<HistoryEntry>(),
    Stored::of::<Queued<Wanted>>(),
    Stored::of::<Queued<Perishable>>(),
];
/// The id of every match that the lobby creates begins with this.
pub const MATCH_ID_PREFIX: &str = "lobby-";

const fn highest_first(
    name: &'static str,
    group: Option<&'static str>,
    order: &'static str,
) -> TableIndex {
    TableIndex { name, group, order, is_descending: true }
}

/// Accounts by their ratings, in the order of [`Mode::ALL`].
pub(crate) const RANKINGS: [&TableIndex; 2] =
    [&highest_first("1v1", None, "rating_1v1"), &highest_first("2v2", None, "rating_2v2")];
/// Parties by mode, those that have waited longest first.
pub(crate) const WAITING: TableIndex =
    TableIndex { name: "waiting", group: Some("mode"), order: "queued_at", is_descending: false };
/// Bookings that are placed and not yet settled.
pub(crate) const LIVE: TableIndex = highest_first("live", None, "live_since");
/// History entries by player.
pub(crate) const OF_PLAYER: TableIndex = highest_first("player", Some("player"), "created_at");

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Account {
    pub(crate) id: String,
    pub(crate) name: String,
    pub(crate) is_guest: bool,
    /// Signs its sessions.
    pub(crate) secret: [u8; 32],
    /// To within an hour.
    pub(crate) seen_at: UnixMs,
    pub(crate) loadout: Option<String>,
    pub(crate) skills: Skills,
    /// The code of its party.
    pub(crate) party: Option<String>,
    pub(crate) last_match: Option<String>,
    /// Whether any match of its has had a result.
    pub(crate) has_played: bool,
    pub(crate) notice: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Skill {
    pub(crate) standing: Standing,
    pub(crate) uncertainty: i32,
}

/// One for each mode, stored under its name.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Skills {
    pub(crate) one_vs_one: Skill,
    pub(crate) two_vs_two: Skill,
}

impl Index<Mode> for Skills {
    type Output = Skill;

    fn index(&self, mode: Mode) -> &Skill {
        match mode {
            Mode::OneVsOne => &self.one_vs_one,
            Mode::TwoVsTwo => &self.two_vs_two,
        }
    }
}

impl IndexMut<Mode> for Skills {
    fn index_mut(&mut self, mode: Mode) -> &mut Skill {
        match mode {
            Mode::OneVsOne => &mut self.one_vs_one,
            Mode::TwoVsTwo => &mut self.two_vs_two,
        }
    }
}

/// A player who queues alone has one too, which nobody can join.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Party {
    pub(crate) code: String,
    pub(crate) is_open: bool,
    /// Never none. The first leads.
    pub(crate) members: Vec<PartyMember>,
    pub(crate) queued: Option<InQueue>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PartyMember {
    pub(crate) id: String,
    pub(crate) team: u8,
    pub(crate) seen_at: UnixMs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct InQueue {
    pub(crate) mode: Mode,
    pub(crate) since: UnixMs,
    /// The mean of its members'.
    pub(crate) rating: i32,
}

/// What the lobby knows of a match that it has asked for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Booking {
    pub(crate) id: String,
    pub(crate) mode: Mode,
    pub(crate) is_rated: bool,
    pub(crate) created_at: UnixMs,
    pub(crate) stage: BookingStage,
    /// The first half are team 0. Nothing stands for a bot.
    pub(crate) seats: Vec<Option<Entrant>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum BookingStage {
    /// A center is to create it. The request is JSON text, so that every attempt has the same.
    Wanted {
        request: String,
    },
    Placed,
    /// It has ended, and any ratings have changed.
    Settled,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Entrant {
    pub(crate) id: String,
    pub(crate) name: String,
    /// As it was when the match was first rated. A later revision is rated from the same.
    pub(crate) before: Option<Skill>,
    pub(crate) change: Option<Change>,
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

/// Something that is removed once it has gone unused for long enough.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Perishable {
    Guest(String),
    Party(String),
}

impl Booking {
    /// Stores one that is new, or has been placed, with all that follows from its stage.
    pub(crate) fn insert(&self, tx: &mut Transaction<'_>) {
        tx.put(self);
        if let BookingStage::Wanted { .. } = self.stage {
            return tx.put(&Queued::new("", self.created_at, Wanted { match_id: self.id.clone() }));
        }
        for (_, Entrant { id: player, .. }) in self.entrants() {
            let (match_id, created_at) = (self.id.clone(), self.created_at);
            tx.put(&HistoryEntry { match_id, player: player.clone(), created_at });
        }
    }

    pub(crate) fn remove(tx: &mut Transaction<'_>, id: &str) {
        tx.delete::<Self>(id);
        tx.delete::<Queued<Wanted>>(id);
        tx.delete_prefixed::<HistoryEntry>(&format!("{id}/"));
    }

    /// The seats that are not a bot's.
    pub(crate) fn entrants(&self) -> impl Iterator<Item = (Seat, &Entrant)> {
        (0..).zip(&self.seats).filter_map(|(seat, entrant)| Some((Seat(seat), entrant.as_ref()?)))
    }

    pub(crate) fn seat_of(&self, player: &str) -> Option<Seat> {
        self.entrants().find(|(_, entrant)| entrant.id == player).map(|(seat, _)| seat)
    }
}

impl Record for Account {
    const TABLE: &'static Table = &Table::new("lobby_accounts").with(
        &[Column::Text("name"), Column::Integer("rating_1v1"), Column::Integer("rating_2v2")],
        &RANKINGS,
    );

    fn id(&self) -> String {
        self.id.clone()
    }

    /// A player is ranked in each mode that it has had a rated match in.
    fn columns(&self) -> Vec<Value> {
        let rating = |mode: Mode| {
            let Standing { rating, wins, losses, draws } = self.skills[mode].standing;
            ([wins, losses, draws] != [0; 3]).then_some(i64::from(rating)).into()
        };
        [self.name[..].into()].into_iter().chain(Mode::ALL.map(rating)).collect()
    }
}

impl Record for Party {
    const TABLE: &'static Table = &Table::new("lobby_parties")
        .with(&[Column::Text("mode"), Column::Time("queued_at")], &[&WAITING]);

    fn id(&self) -> String {
        self.code.clone()
    }

    fn columns(&self) -> Vec<Value> {
        let mode = self.queued.map(|queued| queued.mode.to_string());
        vec![mode.as_deref().into(), self.queued.map(|queued| queued.since).into()]
    }
}

impl Record for Booking {
    const TABLE: &'static Table =
        &Table::new("lobby_bookings").with(&[Column::Time("live_since")], &[&LIVE]);

    fn id(&self) -> String {
        self.id.clone()
    }

    fn columns(&self) -> Vec<Value> {
        vec![matches!(self.stage, BookingStage::Placed).then_some(self.created_at).into()]
    }
}

/// That a player has had a seat in a match.
#[derive(Serialize, Deserialize)]
pub(crate) struct HistoryEntry {
    pub(crate) match_id: String,
    player: String,
    created_at: UnixMs,
}

impl Record for HistoryEntry {
    const TABLE: &'static Table = &Table::new("lobby_history")
        .with(&[Column::Text("player"), Column::Time("created_at")], &[&OF_PLAYER]);

    fn id(&self) -> String {
        format!("{}/{}", self.match_id, self.player)
    }

    fn columns(&self) -> Vec<Value> {
        vec![self.player[..].into(), self.created_at.into()]
    }
}

/// A booking whose match has yet to be created.
#[derive(Serialize, Deserialize)]
pub(crate) struct Wanted {
    pub(crate) match_id: String,
}

impl QueueItem for Wanted {
    const TABLE: &'static Table = &Table::queue("lobby_wanted");

    fn id(&self) -> String {
        self.match_id.clone()
    }
}

impl QueueItem for Perishable {
    const TABLE: &'static Table = &Table::queue("lobby_reminders");

    fn id(&self) -> String {
        let (Self::Guest(id) | Self::Party(id)) = self;
        id.clone()
    }
}

impl Perishable {
    /// Has it looked at again at `time`.
    pub(crate) fn remind(&self, tx: &mut Transaction<'_>, time: UnixMs) {
        tx.put(&Queued::new("", time, self.clone()));
    }
}
