use serde::{Deserialize, Serialize};
use tickwarden_sim_core::{EntityId, Seat, Team, Vec2};

use crate::{Ability, Kind, Millis};

/// An attack or a cast that is on its way. It outlives whoever sent it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Projectile {
    /// The sender's team.
    pub team: Team,
    /// The sender's seat, if it had one.
    pub owner: Option<Seat>,
    /// Where it is.
    pub position: Vec2,
    /// What it is and where it is going.
    pub flight: Flight,
}

/// What a [`Projectile`] is.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Flight {
    /// An attack. It follows its target and cannot miss.
    Missile {
        /// Who shot it.
        shooter: Kind,
        /// Whom it is for.
        target: EntityId,
        /// What it will do.
        damage: i32,
    },
    /// A cast. It goes where it was aimed, and can be dodged.
    Spell {
        /// Which.
        ability: Ability,
        /// The caster's strength, where level 1 is 100.
        power_percent: i32,
        /// Where a shot ends, or the centre of an area.
        to: Vec2,
        /// When it was cast.
        cast_at: Millis,
    },
}

/// Damage that is dealt at the end of this tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    pub(crate) target: EntityId,
    pub(crate) damage: i32,
    pub(crate) stun: Millis,
    pub(crate) by: Option<Seat>,
}
