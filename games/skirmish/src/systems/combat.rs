//! All of a frame's blows land before anyone dies, so two units can kill each other.

use tickwarden_sim_core::{EntityId, FrameNo};

use crate::{Kind, Skirmish, Unit};

const RESPAWN_MS: u32 = 10_000;
/// Buildings take another whole share of damage for each such stretch played.
const CRUMBLE_SECONDS: u32 = 60;

struct Blow {
    attacker: EntityId,
    by: Kind,
    target: EntityId,
}

pub(super) fn fight(game: &mut Skirmish) {
    for (_, unit) in game.units.iter_mut() {
        unit.reload = unit.reload.saturating_sub(1);
    }
    let blows: Vec<_> = game.units.iter().filter_map(|(id, unit)| aim(game, id, unit)).collect();
    for blow in &blows {
        land(game, blow);
    }
    for blow in &blows {
        credit_kill(game, blow);
    }
    bury(game);
}

fn aim(game: &Skirmish, attacker: EntityId, unit: &Unit) -> Option<Blow> {
    let target = unit.target.filter(|_| unit.reload == 0)?;
    unit.can_strike(game.units.get(target)?).then_some(Blow { attacker, by: unit.kind, target })
}

fn land(game: &mut Skirmish, blow: &Blow) {
    let stats = blow.by.stats();
    let reload = game.frames(stats.reload_ms);
    let damage = stats.damage * game.rng.range(80..=120) / 100;
    let crumble = (1 + game.seconds_played() / CRUMBLE_SECONDS).cast_signed();
    if let Some(attacker) = game.units.get_mut(blow.attacker) {
        attacker.reload = reload;
    }
    if let Some(target) = game.units.get_mut(blow.target) {
        target.health -= if target.kind.is_building() { damage * crumble } else { damage };
    }
}

fn credit_kill(game: &mut Skirmish, blow: &Blow) {
    if let Kind::Hero(seat) = blow.by
        && let Some(Unit { kind: Kind::Hero(_), health: ..=0, .. }) = game.units.get(blow.target)
        && let Some(player) = game.players.get_mut(seat.index())
    {
        player.kills += 1;
    }
}

fn bury(game: &mut Skirmish) {
    let respawn_at = FrameNo(game.frame.0.saturating_add(game.frames(RESPAWN_MS)));
    game.units.retain(|_, unit| {
        if let Unit { kind: Kind::Hero(seat), health: ..=0, .. } = unit
            && let Some(player) = game.players.get_mut(seat.index())
        {
            player.hero = None;
            player.respawn_at = respawn_at;
            player.deaths += 1;
        }
        unit.health > 0
    });
}
