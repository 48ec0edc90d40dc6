//! Who has won.

use std::cmp::Ordering;

use serde::Serialize;
use tickwarden_sim_core::{Entry, Frame, Outcome, Team};

use crate::{Control, Hero, Kind, Player, Skirmish, TEAMS};

/// Written from a struct, whose keys keep their order whatever features `serde_json` is built with.
#[derive(Serialize)]
struct Summary {
    seats: Vec<SeatSummary>,
}

#[derive(Serialize)]
struct SeatSummary {
    hero: Hero,
    level: i32,
    kills: i32,
    deaths: i32,
    gold: i32,
    damage: i32,
}

/// A team whose base falls loses. When the server ends the match, a team that has forfeited loses,
/// and otherwise the one with less health left in its base and towers. Equal standing is a draw.
pub(super) fn decide(game: &Skirmish, frame: Frame<'_>) -> Option<Outcome> {
    let bases = game.bases.map(|base| game.units.contains(base));
    let standing = if bases.contains(&false) {
        bases[0].cmp(&bases[1])
    } else if frame.entries().any(|entry| matches!(entry, Entry::End { .. })) {
        let scores = TEAMS.map(|team| still_plays(game, team).then(|| defences(game, team)));
        scores[0].cmp(&scores[1])
    } else {
        return None;
    };
    let outcome = match standing {
        Ordering::Greater => Outcome::win(TEAMS[0], TEAMS.len()),
        Ordering::Less => Outcome::win(TEAMS[1], TEAMS.len()),
        Ordering::Equal => Outcome::draw(TEAMS.len()),
    };
    let summary = Summary { seats: game.players.iter().map(summarise).collect() };
    Some(outcome.with_summary(serde_json::to_string(&summary).unwrap_or_default()))
}

fn still_plays(game: &Skirmish, team: Team) -> bool {
    let is_taken = |player: &Player| !matches!(player.control, Control::Forfeited | Control::Open);
    game.players.iter().any(|player| player.team == team && is_taken(player))
}

fn defences(Skirmish { units, .. }: &Skirmish, team: Team) -> i64 {
    let own = units.iter().filter(|&(id, _)| units.team[id] == team);
    let defences = own.filter(|(_, kind)| matches!(kind, Kind::Base | Kind::Tower));
    defences.map(|(id, _)| i64::from(units.health[id])).sum()
}

fn summarise(&Player { hero, level, tally, .. }: &Player) -> SeatSummary {
    let (kills, deaths, gold, damage) = (tally.kills, tally.deaths, tally.gold, tally.damage);
    SeatSummary { hero, level, kills, deaths, gold, damage }
}
