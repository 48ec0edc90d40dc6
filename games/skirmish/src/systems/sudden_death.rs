use std::ops::RangeInclusive;

use crate::state::TEAMS;
use crate::{Kind, Skirmish, map};

const FROM_SECOND: u32 = 240;
const DAMAGE_PER_SECOND: RangeInclusive<i32> = 10..=30;

/// Late in a match both bases waste away, faster for each tower lost, so that every match ends.
pub(super) fn wear_bases(game: &mut Skirmish) {
    if game.seconds_played() < FROM_SECOND || !game.frame.0.is_multiple_of(game.frame_rate) {
        return;
    }
    for team in TEAMS {
        let towers = game.units.iter().filter(|(_, u)| u.team == team && u.kind == Kind::Tower);
        let lost = map::towers(team).len().saturating_sub(towers.count());
        let damage = game.rng.range(DAMAGE_PER_SECOND) * (1 + lost as i32);
        for (_, unit) in game.units.iter_mut() {
            if unit.team == team && unit.kind == Kind::Base {
                unit.health -= damage;
            }
        }
    }
}
