//! The game's numbers: `rules.json`, with a match's `config` laid over it.
//!
//! All are whole numbers. A name that ends in `_cm` is in centimetres, or for a speed centimetres
//! per second; `_ms` is milliseconds.

mod config;

use enum_map::EnumMap;
use serde::{Deserialize, Serialize};
use tickwarden_sim_core::Fx;

pub(crate) use config::printable;

use crate::map::Style;
use crate::{Ability, Kind, Millis, Troop};

/// A length in centimetres.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Centimetres(pub i32);

impl Centimetres {
    /// In metres, which the game computes in.
    pub const fn metres(self) -> Fx {
        Fx::ratio(self.0, 100)
    }
}

/// `amount` times `percent` / 100.
pub(crate) fn percent_of(amount: i32, percent: i32) -> i32 {
    let exact = i64::from(amount) * i64::from(percent) / 100;
    exact.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}

/// Every number of a match.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each part's type describes it")]
pub struct Rules {
    pub map: MapRules,
    pub gold: GoldRules,
    pub waves: WaveRules,
    pub camps: CampRules,
    pub barracks: BarracksRules,
    pub siege: SiegeRules,
    pub heroes: HeroRules,
    pub troops: EnumMap<Troop, TroopRules>,
    pub units: EnumMap<Kind, UnitRules>,
    pub abilities: EnumMap<Ability, AbilityRules>,
}

/// Which map the seed makes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct MapRules {
    /// How it is generated.
    pub style: Style,
    /// The length of its side in metres.
    pub size: i32,
}

/// What every seat is given.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct GoldRules {
    /// Once.
    pub starting: i32,
    /// All match long.
    pub per_second: i32,
}

/// The creeps that each base sends down each lane.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct WaveRules {
    /// When the first wave leaves.
    pub first_ms: Millis,
    /// The time between waves.
    pub period_ms: Millis,
    /// Soldiers in a wave.
    pub soldiers: i32,
    /// Slingers in a wave.
    pub slingers: i32,
    /// Every enemy tower that has fallen adds this to a team's creeps' health and damage.
    pub growth_percent: i32,
    /// No creep leaves while its team has this many.
    pub max_creeps: i32,
}

/// The neutral camps.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct CampRules {
    /// Beasts in a camp.
    pub beasts: i32,
    /// How long a cleared camp stays empty.
    pub respawn_ms: Millis,
    /// How long a camp fights back after one of its beasts is hurt.
    pub anger_ms: Millis,
    /// How far from the camp its beasts follow.
    pub leash_cm: Centimetres,
}

/// Building, and how large an army may grow.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct BarracksRules {
    /// In gold.
    pub cost: i32,
    /// How long it stands before training begins.
    pub build_ms: Millis,
    /// How near it must be to the seat's hero or to one of the team's buildings.
    pub build_range_cm: Centimetres,
    /// How many a seat may have.
    pub max_per_seat: i32,
    /// How many troops may wait in one.
    pub max_queue: i32,
    /// How many troops a seat may have, waiting ones included.
    pub max_troops: i32,
}

/// What brings a long match to an end.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SiegeRules {
    /// Buildings take this much more damage with every minute played.
    pub ramp_percent: i32,
    /// From this time on both bases waste away.
    pub sudden_death_ms: Millis,
    /// The health that a base then loses, and loses again for each tower that its team has lost.
    pub decay_per_second: i32,
}

/// What all heroes have in common.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct HeroRules {
    /// Levels count from 1.
    pub max_level: i32,
    /// Leaving a level takes this much, times that level. A death is worth its bounty.
    pub experience_per_level: i32,
    /// How near an enemy must die for a hero to learn from it.
    pub experience_range_cm: Centimetres,
    /// Each level adds this to health, damage and abilities.
    pub growth_percent: i32,
    /// How long a hero stays dead.
    pub respawn_ms: Millis,
    /// And how much longer for each level gained.
    pub respawn_per_level_ms: Millis,
    /// The most mana that a hero holds.
    pub mana: i32,
    /// Mana that comes back anywhere.
    pub mana_per_second: i32,
    /// Health that comes back anywhere.
    pub health_per_second: i32,
    /// How near its base a hero recovers faster.
    pub base_range_cm: Centimetres,
    /// The share of health and mana that comes back there each second.
    pub base_percent: i32,
}

/// Training one kind of troop.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TroopRules {
    /// In gold.
    pub cost: i32,
    /// How long one takes.
    pub train_ms: Millis,
    /// Its damage against the troop that it counters.
    pub counter_percent: i32,
    /// How many each seat starts with.
    pub starting: i32,
}

/// One kind of unit.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct UnitRules {
    /// When unhurt.
    pub health: i32,
    /// Of one attack. With none, it never attacks.
    pub damage: i32,
    /// The time between attacks.
    pub attack_ms: Millis,
    /// From its edge to its target's.
    pub range_cm: Centimetres,
    /// How fast it walks.
    pub speed_cm: Centimetres,
    /// How fast its missiles fly. With 0, its attacks land at once.
    pub missile_speed_cm: Centimetres,
    /// How far it lifts the fog and looks for targets.
    pub sight_cm: Centimetres,
    /// The gold for the last seat to hurt it, and the experience for enemy heroes nearby.
    pub bounty: i32,
}

/// One ability.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct AbilityRules {
    /// What a cast costs.
    pub mana: i32,
    /// The time between casts.
    pub cooldown_ms: Millis,
    /// How far from the hero it reaches. With 0, it is centred on the hero.
    pub range_cm: Centimetres,
    /// The size of the shot, or of the area.
    pub radius_cm: Centimetres,
    /// What it does.
    pub effect: Effect,
}

/// What an ability does. None affects buildings.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the fields' names say it all")]
pub enum Effect {
    /// Flies its whole range in a straight line, unless it meets an enemy.
    Shot { damage: i32, stun_ms: Millis, speed_cm: Centimetres },
    /// Hits all enemies in the area, after a warning.
    Blast { damage: i32, stun_ms: Millis, delay_ms: Millis },
    /// Heals the allies in the area.
    Heal { health: i32 },
    /// The allies in the area can take this much more damage, for a time.
    Guard { strength_percent: i32, duration_ms: Millis },
    /// The allies in the area walk and attack this much faster, for a time.
    Haste { strength_percent: i32, duration_ms: Millis },
}
