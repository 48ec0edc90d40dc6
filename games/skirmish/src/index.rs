//! Who is where.

use tickwarden_sim_core::{EntityId, Grid, Team};

use crate::{Kind, TEAMS, Units};

/// Who a unit is. The grids hold a copy, so that searches stay in one array.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Body {
    pub(crate) id: EntityId,
    pub(crate) kind: Kind,
    pub(crate) team: Team,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Index {
    pub(crate) all: Grid<Body>,
    /// For each side, all that are not on it. A unit amid its own army then looks through nobody.
    others: [Grid<Body>; 2],
}

impl Index {
    pub(crate) fn fill(&mut self, units: &Units) {
        let body = |(id, kind)| (units.position[id], Body { id, kind, team: units.team[id] });
        self.all.fill(units.iter().map(body));
        for (team, others) in TEAMS.into_iter().zip(&mut self.others) {
            others.fill(self.all.iter().filter(|(_, body)| body.team != team));
        }
    }

    /// A grid with all the enemies of `team`. For the beasts it has the beasts too.
    pub(crate) fn enemies_of(&self, team: Team) -> &Grid<Body> {
        self.others.get(team.index()).unwrap_or(&self.all)
    }
}
