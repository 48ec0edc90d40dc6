//! Each base sends creeps down the three lanes.

use std::iter::repeat_n;

use tickwarden_sim_core::{Fx, Team};

use crate::{Kind, Order, Skirmish, TEAMS};

const LANES: u8 = 3;
/// How far from the middle of the base creeps appear: soldiers ahead, slingers behind.
const FRONT: Fx = Fx::int(6);
const BACK: Fx = Fx::int(4);

pub(super) fn run(game: &mut Skirmish) {
    if game.clock.now() >= game.next_wave_at {
        game.next_wave_at = game.next_wave_at + game.rules.waves.period_ms;
        TEAMS.into_iter().for_each(|team| send(game, team));
    }
}

fn send(game: &mut Skirmish, team: Team) {
    let (rules, units) = (game.rules.waves, &game.units);
    let alive =
        units.iter().filter(|&(id, kind)| kind.is_creep() && units.team[id] == team).count();
    let creeps = repeat_n(Kind::Slinger, rules.slingers as usize * usize::from(LANES))
        .chain(repeat_n(Kind::Soldier, rules.soldiers as usize * usize::from(LANES)))
        .take((rules.max_creeps as usize).saturating_sub(alive));

    let base = game.map.base(team).centre();
    // Creeps are dealt out to the lanes in turn, from the middle one.
    for (kind, lane) in creeps.zip((0..LANES).cycle().skip(1)) {
        let ahead = game.map.waypoint(team, lane.into(), 2).map_or(base, |cell| cell.centre());
        let gate = base.step_toward(ahead, if kind == Kind::Soldier { FRONT } else { BACK });
        let creep = game.spawn(kind, team, None, gate);
        game.units.give(creep, Order::March { lane, waypoint: 2 });
    }
}
