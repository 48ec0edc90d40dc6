//! The arena: an open field with the lane along its x axis. Turned half round it looks the same.

use tickwarden_sim_core::{Fx, Team, Vec2};

const CORNER: Vec2 = Vec2::int(56, 16);
const BASE: Vec2 = Vec2::int(-48, 0);
const TOWERS: [Vec2; 2] = [Vec2::int(-32, 3), Vec2::int(-14, -3)];
const GATE: Vec2 = Vec2::int(-44, 0);

/// How near its base a hero must be to heal.
pub(crate) const FOUNTAIN_REACH: Fx = Fx::int(7);

/// Turns a vector given for team 0 into the same vector for `team`.
pub(crate) fn for_team(team: Team, vector: Vec2) -> Vec2 {
    if team == Team(0) { vector } else { -vector }
}

pub(crate) fn enemy_of(team: Team) -> Team {
    Team(team.0 ^ 1)
}

pub(crate) fn base(team: Team) -> Vec2 {
    for_team(team, BASE)
}

pub(crate) fn towers(team: Team) -> [Vec2; 2] {
    TOWERS.map(|tower| for_team(team, tower))
}

/// Where a team's heroes and creeps appear, `offset` from the middle of the gate.
pub(crate) fn gate(team: Team, offset: Vec2) -> Vec2 {
    for_team(team, GATE + offset)
}

pub(crate) fn clamp(point: Vec2) -> Vec2 {
    Vec2::new(point.x.clamp(-CORNER.x, CORNER.x), point.y.clamp(-CORNER.y, CORNER.y))
}
