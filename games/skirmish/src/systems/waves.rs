use tickwarden_sim_core::Vec2;

use crate::state::TEAMS;
use crate::{Kind, Order, Skirmish, Unit, map};

const INTERVAL_MS: u32 = 15_000;
/// Each wave draws some extra soldiers, more as the match goes on, so that the lane starts to
/// swing.
const SECONDS_PER_RECRUIT: u32 = 10;
const MAX_RECRUITS: u32 = 20;
const WAVE: [(Kind, Vec2); 5] = [
    (Kind::Soldier, Vec2::int(2, -2)),
    (Kind::Soldier, Vec2::int(2, 0)),
    (Kind::Soldier, Vec2::int(2, 2)),
    (Kind::Archer, Vec2::int(0, -1)),
    (Kind::Archer, Vec2::int(0, 1)),
];

/// Sends a wave of creeps from each gate, on the first frame and at intervals after it.
pub(super) fn send(game: &mut Skirmish) {
    if game.frame.0 % game.frames(INTERVAL_MS) != 1 {
        return;
    }
    let most_recruits = (game.seconds_played() / SECONDS_PER_RECRUIT).min(MAX_RECRUITS);
    for team in TEAMS {
        let recruits = (0..game.rng.below(most_recruits + 1).cast_signed())
            .map(|n| (Kind::Soldier, Vec2::int(4 + n / 4, n % 4 * 2 - 3)));
        for (kind, offset) in WAVE.into_iter().chain(recruits) {
            let march = Order::AttackMove(map::base(map::enemy_of(team)));
            game.units.insert(Unit::new(kind, team, map::gate(team, offset), march));
        }
    }
}
