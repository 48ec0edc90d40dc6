//! What the lobby keeps.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};
use tickwarden_api::MatchRequest;
use tickwarden_api::lobby::{Mode, Standing};
use tickwarden_proto::Seat;

use super::UnixMs;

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
    pub(crate) queued: Option<Queued>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PartyMember {
    pub(crate) id: String,
    pub(crate) team: u8,
    pub(crate) seen_at: UnixMs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Queued {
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
    /// A center is to create it, at this time or later.
    Wanted {
        request: Box<MatchRequest>,
        due_at: UnixMs,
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
    /// Spares other matches a look for a booking.
    pub(crate) const ID_PREFIX: &str = "lobby-";

    /// The seats that are not a bot's.
    pub(crate) fn entrants(&self) -> impl Iterator<Item = (Seat, &Entrant)> {
        (0..).zip(&self.seats).filter_map(|(seat, entrant)| Some((Seat(seat), entrant.as_ref()?)))
    }

    pub(crate) fn seat_of(&self, player: &str) -> Option<Seat> {
        self.entrants().find(|(_, entrant)| entrant.id == player).map(|(seat, _)| seat)
    }
}
