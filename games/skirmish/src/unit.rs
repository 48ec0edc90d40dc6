use serde::{Deserialize, Serialize};
use tickwarden_sim_core::{EntityId, Fx, Seat, Team, Vec2};

use crate::Order;

/// What sort of unit something is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// What a team must keep standing.
    Base,
    /// Guards the lane.
    Tower,
    /// The unit that this seat commands.
    Hero(Seat),
    /// A creep that fights up close.
    Soldier,
    /// A creep that fights from afar.
    Archer,
}

pub(crate) struct Stats {
    pub(crate) health: i32,
    pub(crate) damage: i32,
    pub(crate) reload_ms: u32,
    /// How far it strikes, from its centre to the target's edge.
    pub(crate) range: Fx,
    /// Distance per second.
    pub(crate) speed: Fx,
    pub(crate) radius: Fx,
}

impl Kind {
    pub(crate) const fn stats(self) -> Stats {
        let (health, damage, reload_ms, range, speed, radius_tenths) = match self {
            Self::Base => (2500, 30, 1000, 8, 0, 25),
            Self::Tower => (1200, 55, 1000, 8, 0, 12),
            Self::Hero(_) => (600, 45, 800, 5, 5, 6),
            Self::Soldier => (220, 16, 1000, 1, 3, 5),
            Self::Archer => (130, 22, 1200, 5, 3, 4),
        };
        let radius = Fx::ratio(radius_tenths, 10);
        Stats { health, damage, reload_ms, range: Fx::int(range), speed: Fx::int(speed), radius }
    }

    pub(crate) const fn is_building(self) -> bool {
        matches!(self, Self::Base | Self::Tower)
    }
}

/// Anything on the field.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Unit {
    /// What it is.
    pub kind: Kind,
    /// Whose it is.
    pub team: Team,
    /// Where it is.
    pub position: Vec2,
    /// It dies at 0.
    pub health: i32,
    /// What it was told to do.
    pub order: Order,
    /// The enemy that it is fighting or chasing.
    pub target: Option<EntityId>,
    /// Frames until it can strike again.
    pub reload: u32,
}

impl Unit {
    pub(crate) fn new(kind: Kind, team: Team, position: Vec2, order: Order) -> Self {
        Self { kind, team, position, health: kind.stats().health, order, target: None, reload: 0 }
    }

    /// Whether the edge of `other` is within `reach`.
    pub(crate) fn reaches(&self, reach: Fx, other: &Self) -> bool {
        self.position.is_within(reach + other.kind.stats().radius, other.position)
    }

    pub(crate) fn can_strike(&self, other: &Self) -> bool {
        self.reaches(self.kind.stats().range, other)
    }
}
