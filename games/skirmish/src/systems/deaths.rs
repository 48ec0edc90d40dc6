//! The dead leave the field, and the living are paid for them.

use tickwarden_sim_core::{EntityId, Seat};

use crate::map::Cell;
use crate::{Kind, Millis, Skirmish};

pub(super) fn run(game: &mut Skirmish) {
    let dead: Vec<_> = game.units.iter().filter(|&(id, _)| game.units.health[id] <= 0).collect();
    dead.iter().for_each(|&(id, kind)| remove(game, id, kind));
    // Only now, so that no hero is saved by a level that it gains as it dies. A free slot keeps its
    // components until it is filled again.
    dead.iter().for_each(|&(id, kind)| reward(game, id, kind));
}

fn remove(game: &mut Skirmish, id: EntityId, kind: Kind) {
    let (now, heroes) = (game.clock.now(), game.rules.heroes);
    for player in &mut game.players {
        player.barracks.retain(|barracks| barracks.unit != id);
        if player.body.take_if(|body| *body == id).is_some() {
            let longer = heroes.respawn_per_level_ms.0 * (player.level - 1).cast_unsigned();
            player.respawn_at = now + heroes.respawn_ms + Millis(longer);
            player.tally.deaths = player.tally.deaths.saturating_add(1);
        }
    }
    if let Some(camp) = game.camp_of(id) {
        let camp = &mut game.camps[camp];
        camp.beasts = camp.beasts.saturating_sub(1);
        camp.respawn_at = now + game.rules.camps.respawn_ms;
    }
    if let (Kind::Tower, Some(lost)) = (kind, game.towers_lost.get_mut(game.units.team[id].index()))
    {
        *lost = lost.saturating_add(1);
    }
    game.set_blocked(kind, Cell::of(game.units.position[id]), false);
    game.units.kind.remove(id);
}

fn reward(game: &mut Skirmish, id: EntityId, kind: Kind) {
    let bounty = game.rules.units[kind].bounty;
    if let Some(seat) = game.units.last_hurt_by[id] {
        let player = &mut game.players[seat.index()];
        player.earn(bounty);
        player.tally.kills = player.tally.kills.saturating_add(kind.is_hero().into());
    }
    let (range, at) = (game.rules.heroes.experience_range_cm.metres(), game.units.position[id]);
    for seat in game.seats() {
        let player = &game.players[seat.index()];
        if let Some(body) = player.body
            && player.team != game.units.team[id]
            && game.units.position[body].is_within(range, at)
        {
            learn(game, seat, body, bounty);
        }
    }
}

fn learn(game: &mut Skirmish, seat: Seat, body: EntityId, experience: i32) {
    let (rules, health_before) = (game.rules.heroes, game.max_health(body));
    let player = &mut game.players[seat.index()];
    player.experience = player.experience.saturating_add(experience);
    while player.level < rules.max_level
        && player.experience >= rules.experience_per_level * player.level
    {
        player.experience -= rules.experience_per_level * player.level;
        player.level += 1;
    }
    let gained = game.max_health(body) - health_before;
    game.units.health[body] = game.units.health[body].saturating_add(gained);
}
