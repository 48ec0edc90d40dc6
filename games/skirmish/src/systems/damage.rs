//! All the hits of a tick land together.

use crate::Skirmish;
use crate::projectile::Hit;
use crate::rules::percent_of;

const MILLIS_PER_MINUTE: u32 = 60_000;

pub(super) fn run(game: &mut Skirmish) {
    let mut hits = std::mem::take(&mut game.hits);
    hits.drain(..).for_each(|hit| land(game, hit));
    game.hits = hits;
}

fn land(game: &mut Skirmish, Hit { target, damage, stun, by }: Hit) {
    let Some(&kind) = game.units.kind.get(target) else { return };
    let (now, units) = (game.clock.now(), &mut game.units);
    let percent = if kind.is_building() {
        100 + game.rules.siege.ramp_percent * (now.0 / MILLIS_PER_MINUTE).cast_signed()
    } else {
        100 * 100 / (100 + units.buff[target].map_or(0, |buff| buff.guard_percent))
    };
    let damage = percent_of(damage, percent);
    units.health[target] = units.health[target].saturating_sub(damage);
    if stun.0 > 0 {
        units.stunned_until[target] = units.stunned_until[target].max(now + stun);
    }
    if let Some(seat) = by {
        units.last_hurt_by[target] = by;
        let tally = &mut game.players[seat.index()].tally;
        tally.damage = tally.damage.saturating_add(damage);
    }
    if let Some(camp) = game.camp_of(target) {
        game.camps[camp].angry_until = now + game.rules.camps.anger_ms;
    }
}
