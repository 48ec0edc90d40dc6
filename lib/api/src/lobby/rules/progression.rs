//! How results turn into experience, levels and unlocked loadouts.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Rules;
use crate::Invalid;
use crate::lobby::Progress;
use crate::validate::in_range;

const MAX_LEVEL: usize = 1000;
const MOST_PER_MATCH: u32 = 1_000_000;

/// What players earn.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct ProgressionRules {
    /// What a match gives.
    pub experience: ExperienceRules,
    /// The experience at which level 2 begins, level 3, and so on.
    pub levels: Vec<u64>,
    /// The level that a loadout needs, by its name.
    pub unlocks: BTreeMap<String, u32>,
}

impl Default for ProgressionRules {
    /// Fifty levels, each of which takes one more win than the last.
    fn default() -> Self {
        let levels = (1..50).map(|level| 50 * level * (level + 1)).collect();
        Self { experience: ExperienceRules::default(), levels, unlocks: BTreeMap::new() }
    }
}

/// What one match gives a player who stays to its end.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
#[allow(missing_docs)]
pub struct ExperienceRules {
    pub win: u32,
    pub draw: u32,
    pub loss: u32,
    /// So much for each unit of a number in the game's summary. A key is a JSON Pointer, in which
    /// `{seat}` and `{team}` stand for the player's.
    pub summary: BTreeMap<String, f64>,
    /// No match gives more.
    pub max_per_match: u32,
    /// A player who has played for less gets nothing, so that ending matches at once earns nothing.
    pub min_played_s: u32,
    /// The share of all this that a private match gives.
    pub private_percent: u32,
}

impl Default for ExperienceRules {
    fn default() -> Self {
        let summary = BTreeMap::new();
        Self {
            win: 100,
            draw: 70,
            loss: 40,
            summary,
            max_per_match: 1000,
            min_played_s: 60,
            private_percent: 50,
        }
    }
}

impl ExperienceRules {
    pub(super) fn validate(&self, at: &str) -> Result<(), Invalid> {
        in_range(&format!("{at}.max_per_match"), Some(self.max_per_match), 0..=MOST_PER_MATCH)?;
        in_range(&format!("{at}.private_percent"), Some(self.private_percent), 0..=100)?;
        for (name, amount) in [("win", self.win), ("draw", self.draw), ("loss", self.loss)] {
            if amount > self.max_per_match {
                let why = format!(
                    "is over `max_per_match`, which is {}; raise that too",
                    self.max_per_match
                );
                return Err(Invalid::at(format!("{at}.{name}"), why));
            }
        }
        let is_pointer = |key: &&String| {
            key.starts_with('/')
                && !key.replace("{seat}", "").replace("{team}", "").contains(['{', '}'])
        };
        match self.summary.keys().find(|key| !is_pointer(key)) {
            None => Ok(()),
            Some(key) => Err(Invalid::at(
                format!("{at}.summary"),
                format!(
                    "`{key}` must be a path into the summary, such as \"/seats/{{seat}}/kills\""
                ),
            )),
        }
    }
}

impl ProgressionRules {
    /// Where a player with this much experience stands.
    pub fn progress(&self, experience: u64) -> Progress {
        let passed = self.levels.partition_point(|&at| at <= experience);
        Progress {
            level: passed as u32 + 1,
            experience,
            level_experience: self.levels[..passed].last().copied().unwrap_or(0),
            next_level_experience: self.levels.get(passed).copied(),
        }
    }

    /// The level that this loadout needs, if a player with this much experience has yet to reach it.
    pub fn locked_until(&self, loadout: &str, experience: u64) -> Option<u32> {
        self.unlocks.get(loadout).copied().filter(|&level| self.progress(experience).level < level)
    }
}

impl Rules {
    pub(super) fn validate_progression(&self) -> Result<(), Invalid> {
        let ProgressionRules { experience, levels, unlocks } = &self.progression;
        experience.validate("progression.experience")?;
        if levels.len() >= MAX_LEVEL
            || levels.first() == Some(&0)
            || !levels.is_sorted_by(|a, b| a < b)
        {
            let why = format!(
                "must be the total experience at which level 2 begins, level 3 and so on: rising \
                 numbers above 0, for at most {MAX_LEVEL} levels"
            );
            return Err(Invalid::at("progression.levels", why));
        }
        for (name, &level) in unlocks {
            let field = format!("progression.unlocks.{name}");
            self.require_loadout(&field, name)?;
            in_range(&field, Some(level), 1..=levels.len() as u32 + 1)?;
        }
        for (id, mode) in &self.modes {
            let names = self.loadouts_of(mode);
            let is_locked = |name: &String| self.progression.locked_until(name, 0).is_some();
            if !names.is_empty() && names.iter().all(is_locked) {
                let why = format!("leaves a new player no loadout in the mode {id}");
                return Err(Invalid::at("progression.unlocks", why));
            }
        }
        Ok(())
    }
}
