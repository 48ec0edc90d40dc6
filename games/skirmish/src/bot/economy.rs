//! Gold goes into barracks, and into the troops that counter the enemy's.

use tickwarden_sim_core::{Rng, Team};

use super::survey::Survey;
use crate::map::Cell;
use crate::systems::{can_build, can_train};
use crate::{Command, Troop};

/// A longer queue would tie up gold that could build more barracks.
const SHORT_QUEUE: usize = 2;
/// Barracks go within this many cells of the base.
const YARD: i32 = 9;
const SITES_TRIED: u32 = 8;

pub(super) fn spend(survey: &Survey<'_>, rng: &mut Rng) -> Option<Command> {
    if survey.player.barracks.iter().all(|barracks| barracks.queue.len() >= SHORT_QUEUE) {
        return site(survey, survey.player.team, rng).map(|at| Command::Build(at.centre().into()));
    }
    let troop = counter(survey, rng);
    can_train(survey.game, survey.seat, troop).then_some(Command::Train(troop))
}

fn site(&Survey { game, seat, .. }: &Survey<'_>, team: Team, rng: &mut Rng) -> Option<Cell> {
    let mut anywhere = || game.map.base(team) + (rng.range(-YARD..=YARD), rng.range(-YARD..=YARD));
    (0..SITES_TRIED).map(|_| anywhere()).find(|&site| can_build(game, seat, site))
}

/// The counter to a random one of the enemy's troops in sight, or with none in sight to any troop.
fn counter(survey: &Survey<'_>, rng: &mut Rng) -> Troop {
    let seen: Vec<Troop> = survey.enemies.iter().filter_map(|unit| unit.kind.troop()).collect();
    let troops = if seen.is_empty() { &Troop::ALL[..] } else { &seen };
    troops[rng.below(troops.len() as u32) as usize].countered_by()
}
