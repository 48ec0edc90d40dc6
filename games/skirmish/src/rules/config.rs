//! Lays a match's `config` over `rules.json`, and refuses what the game could not play.

use std::ops::RangeInclusive;

use serde_json::Value;
use tickwarden_sim_core::Refusal;

use super::Rules;
use crate::map::{Map, Style};

const DEFAULTS: &str = include_str!("../../rules.json");

/// What a number may be, by the end of its path. The first match counts. The limits keep all sums
/// in range, every step shorter than a cell, and the number of units bounded.
const LIMITS: [(&str, RangeInclusive<i32>); 20] = [
    ("gold.starting", 0..=1_000_000),
    (".starting", 0..=200),
    (".soldiers", 0..=100),
    (".slingers", 0..=100),
    (".beasts", 0..=10),
    (".max_creeps", 0..=1000),
    (".max_troops", 0..=600),
    (".max_per_seat", 0..=10),
    (".max_queue", 1..=20),
    (".max_level", 1..=30),
    (".health", 1..=1_000_000),
    (".period_ms", 1000..=3_600_000),
    (".attack_ms", 200..=60_000),
    (".delay_ms", 0..=10_000),
    (MISSILE_SPEED, 800..=3000),
    (".shot.speed_cm", 100..=3000),
    (".speed_cm", 0..=1200),
    ("_cm", 0..=3000),
    ("_ms", 0..=86_400_000),
    ("_percent", 0..=1000),
];
/// It may also be 0. Slow missiles, like long delays, would pile up in the air.
const MISSILE_SPEED: &str = ".missile_speed_cm";
const OTHERWISE: RangeInclusive<i32> = 0..=100_000;

impl Rules {
    /// The rules of a match with this config, which is JSON text or nothing.
    ///
    /// # Errors
    /// Names the first field that is unknown, of the wrong type or out of range.
    pub fn from_config(config: &[u8]) -> Result<Self, Refusal> {
        let unreadable = |error: serde_json::Error| Refusal::new(format!("config: {error}"));
        let mut rules: Value = serde_json::from_str(DEFAULTS).map_err(unreadable)?;
        if !config.is_empty() {
            overlay(&mut rules, serde_json::from_slice(config).map_err(unreadable)?, "config")?;
        }
        serde_json::from_value(rules).map_err(unreadable)
    }

    /// Checks that a config could have given these rules.
    pub(crate) fn validate(&self) -> Result<(), Refusal> {
        let config = serde_json::to_vec(self).map_err(|error| Refusal::new(error.to_string()))?;
        Self::from_config(&config).map(drop)
    }
}

fn overlay(rule: &mut Value, wanted: Value, path: &str) -> Result<(), Refusal> {
    match (rule, wanted) {
        (Value::Object(rules), Value::Object(wanted)) => {
            for (key, value) in wanted {
                let path = format!("{path}.{}", printable(&key));
                let Some(rule) = rules.get_mut(&key) else {
                    let known: Vec<&str> = rules.keys().map(String::as_str).collect();
                    return Err(Refusal::new(format!("{path}: {}", unknown(&key, &known))));
                };
                overlay(rule, value, &path)?;
            }
        }
        (Value::Object(_), _) => return Err(Refusal::new(format!("{path}: expected an object"))),
        (rule, wanted) => {
            check(path, &wanted).map_err(|why| Refusal::new(format!("{path}: {why}")))?;
            *rule = wanted;
        }
    }
    Ok(())
}

fn unknown(key: &str, known: &[&str]) -> String {
    let typed = printable(key).to_ascii_lowercase();
    let nearest = known.iter().min_by_key(|known| strsim::osa_distance(known, &typed));
    format!(
        "unknown (the nearest is `{}`); expected one of {}",
        nearest.unwrap_or(&""),
        known.join(", ")
    )
}

fn check(path: &str, value: &Value) -> Result<(), Refusal> {
    let number = value.as_i64().and_then(|number| i32::try_from(number).ok());
    match path {
        "config.map.style" => value.as_str().unwrap_or_default().parse::<Style>().map(drop),
        "config.map.size" => Map::check_size(number.unwrap_or_default()),
        _ => {
            let found = LIMITS.into_iter().find(|(ending, _)| path.ends_with(ending));
            let (low, high) = found.map_or(OTHERWISE, |(_, limits)| limits).into_inner();
            let zero = if path.ends_with(MISSILE_SPEED) { "0, or " } else { "" };
            match number {
                Some(0) if !zero.is_empty() => Ok(()),
                Some(number) if (low..=high).contains(&number) => Ok(()),
                _ => {
                    Err(Refusal::new(format!("expected {zero}a whole number from {low} to {high}")))
                }
            }
        }
    }
}

/// A key that somebody typed, fit to be shown in an error.
pub(crate) fn printable(key: &str) -> String {
    key.escape_debug().take(40).collect()
}
