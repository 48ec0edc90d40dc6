use serde::{Deserialize, Serialize};
use tickwarden_sim_core::{EntityId, Team};

use crate::{Hero, Millis, Troop};

/// What the game keeps for a seat.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Player {
    /// The seat's team.
    pub team: Team,
    /// Who gives the orders.
    pub control: Control,
    /// Whom it plays.
    pub hero: Hero,
    /// The hero's unit, while it lives.
    pub body: Option<EntityId>,
    /// When a dead hero returns.
    pub respawn_at: Millis,
    /// The hero's level, from 1.
    pub level: i32,
    /// What it has learned toward the next level.
    pub experience: i32,
    /// What it can spend on abilities.
    pub mana: i32,
    /// When each ability can next be cast.
    pub ready_at: [Millis; 3],
    /// What the seat can spend on barracks and troops.
    pub gold: i32,
    /// Its barracks, oldest first.
    pub barracks: Vec<Barracks>,
    /// Its line in the summary.
    pub tally: Tally,
}

impl Player {
    pub(crate) fn earn(&mut self, gold: i32) {
        self.gold = self.gold.saturating_add(gold);
        self.tally.gold = self.tally.gold.saturating_add(gold);
    }
}

/// Who gives a seat's orders. The game's bot gives them for all but [`Control::Human`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Control {
    /// A client.
    Human,
    /// A client that has dropped, and may return.
    Away,
    /// A client that has left for good.
    Forfeited,
    /// Nobody: it is a bot's seat.
    Bot,
    /// Nobody yet: it is an open seat.
    Open,
}

/// What barracks are working on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Barracks {
    /// The building.
    pub unit: EntityId,
    /// The troops that are paid for. The first is in training.
    pub queue: Vec<Troop>,
    /// When training of the first began, or will begin once the building is finished.
    pub since: Millis,
}

/// What a seat has done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// Enemy heroes that it was the last seat to hurt.
    pub kills: i32,
    /// Deaths of its hero.
    pub deaths: i32,
    /// Gold earned, spent or not.
    pub gold: i32,
    /// Damage done by its hero and troops.
    pub damage: i32,
}
