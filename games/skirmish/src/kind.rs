//! What there is in the game. How strong each thing is, is in `rules.json`.

use enum_map::Enum;
use serde::{Deserialize, Serialize};
use tickwarden_sim_core::Fx;

/// A kind of unit. Buildings are units that do not move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Enum, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Kind {
    Base,
    Tower,
    Barracks,
    Soldier,
    Slinger,
    Spearman,
    Archer,
    Rider,
    Beast,
    Knight,
    Ranger,
    Mage,
}

impl Kind {
    /// For a building, how many cells it covers on each side of its centre cell.
    pub const fn footprint(self) -> Option<i32> {
        match self {
            Self::Base => Some(2),
            Self::Barracks => Some(1),
            Self::Tower => Some(0),
            _ => None,
        }
    }

    /// Whether it is a building.
    pub const fn is_building(self) -> bool {
        self.footprint().is_some()
    }

    /// Whether it is a hero.
    pub const fn is_hero(self) -> bool {
        matches!(self, Self::Knight | Self::Ranger | Self::Mage)
    }

    /// Whether it comes in waves, and takes no orders.
    pub const fn is_creep(self) -> bool {
        matches!(self, Self::Soldier | Self::Slinger)
    }

    /// The troop that it is, if barracks train it.
    pub const fn troop(self) -> Option<Troop> {
        match self {
            Self::Spearman => Some(Troop::Spearman),
            Self::Archer => Some(Troop::Archer),
            Self::Rider => Some(Troop::Rider),
            _ => None,
        }
    }

    /// The size of its body. Ranges are measured between the edges of bodies.
    pub const fn radius(self) -> Fx {
        match self {
            Self::Base => const { Fx::ratio(310, 100) },
            Self::Barracks => const { Fx::ratio(180, 100) },
            Self::Tower => const { Fx::ratio(60, 100) },
            Self::Soldier | Self::Slinger | Self::Spearman | Self::Archer => {
                const { Fx::ratio(35, 100) }
            }
            Self::Rider | Self::Beast | Self::Knight | Self::Ranger | Self::Mage => {
                const { Fx::ratio(45, 100) }
            }
        }
    }

    /// No unit that walks has a larger radius.
    pub(crate) const WIDEST_WALKER: Fx = Self::Rider.radius();
}

/// What barracks train.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Enum, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Troop {
    /// Counters riders.
    Spearman,
    /// Counters spearmen.
    Archer,
    /// Counters archers.
    Rider,
}

impl Troop {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Spearman, Self::Archer, Self::Rider];

    /// Its kind of unit.
    pub const fn kind(self) -> Kind {
        match self {
            Self::Spearman => Kind::Spearman,
            Self::Archer => Kind::Archer,
            Self::Rider => Kind::Rider,
        }
    }

    /// The troop that does extra damage to this one.
    pub const fn countered_by(self) -> Self {
        match self {
            Self::Spearman => Self::Archer,
            Self::Archer => Self::Rider,
            Self::Rider => Self::Spearman,
        }
    }
}

/// Whom a seat plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hero {
    /// Fights up close, and shields those around.
    Knight,
    /// Shoots from afar, and speeds those around.
    Ranger,
    /// Burns, freezes and heals.
    Mage,
}

impl Hero {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Knight, Self::Ranger, Self::Mage];

    /// Its kind of unit.
    pub const fn kind(self) -> Kind {
        match self {
            Self::Knight => Kind::Knight,
            Self::Ranger => Kind::Ranger,
            Self::Mage => Kind::Mage,
        }
    }

    /// Its abilities, by slot.
    pub const fn abilities(self) -> [Ability; 3] {
        match self {
            Self::Knight => [Ability::ShieldThrow, Ability::Slam, Ability::Bulwark],
            Self::Ranger => [Ability::LongShot, Ability::Volley, Ability::Pursuit],
            Self::Mage => [Ability::Fireball, Ability::FrostRing, Ability::Mend],
        }
    }
}

/// Something that a hero can cast.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Enum, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "`rules.json` says what each does")]
pub enum Ability {
    ShieldThrow,
    Slam,
    Bulwark,
    LongShot,
    Volley,
    Pursuit,
    Fireball,
    FrostRing,
    Mend,
}
