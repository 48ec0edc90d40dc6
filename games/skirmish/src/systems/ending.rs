use std::cmp::Ordering;

use serde_json::json;
use tickwarden_sim_core::{Entry, Frame, Outcome, Team};

use crate::state::TEAMS;
use crate::{Kind, Skirmish};

/// A team whose base falls loses. When the server ends the match, a team that has forfeited
/// loses, and otherwise the one with less health left in its buildings. Equal standing is a draw.
pub(super) fn decide(game: &Skirmish, frame: Frame<'_>) -> Option<Outcome> {
    let bases = TEAMS.map(|team| has_base(game, team));
    let standing = if bases.contains(&false) {
        bases[0].cmp(&bases[1])
    } else if frame.entries().any(|entry| matches!(entry, Entry::End { .. })) {
        let scores = TEAMS.map(|team| still_plays(game, team).then(|| building_health(game, team)));
        scores[0].cmp(&scores[1])
    } else {
        return None;
    };
    let outcome = match standing {
        Ordering::Greater => Outcome::win(TEAMS[0], TEAMS.len()),
        Ordering::Less => Outcome::win(TEAMS[1], TEAMS.len()),
        Ordering::Equal => Outcome::draw(TEAMS.len()),
    };
    let seats = game.players.iter().map(|p| json!({ "deaths": p.deaths, "kills": p.kills }));
    Some(outcome.with_summary(json!({ "seats": seats.collect::<Vec<_>>() }).to_string()))
}

fn has_base(game: &Skirmish, team: Team) -> bool {
    game.units.iter().any(|(_, unit)| unit.kind == Kind::Base && unit.team == team)
}

fn still_plays(game: &Skirmish, team: Team) -> bool {
    game.players.iter().any(|player| player.team == team && !player.forfeited)
}

fn building_health(game: &Skirmish, team: Team) -> i32 {
    let buildings = game.units.iter().filter(|(_, u)| u.team == team && u.kind.is_building());
    buildings.map(|(_, building)| building.health).sum()
}
