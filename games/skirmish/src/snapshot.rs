//! What the systems take for granted. A snapshot may come from anywhere, so it is held to this.

use tickwarden_sim_core::{EntityId, Fx, Refusal, Seat, Vec2};

use crate::map::Cell;
use crate::paths::Route;
use crate::start::{FRAME_RATES, MAX_SEATS};
use crate::systems::fog;
use crate::{Flight, Order, Player, Projectile, Skirmish, TEAMS, WILD};

pub(crate) fn validate(game: &Skirmish) -> Result<(), Refusal> {
    let require = |part: &str, holds: bool| match holds {
        true => Ok(()),
        false => Err(Refusal::new(format!("no match could have this `{part}`"))),
    };
    game.rules.validate()?;
    require("clock", FRAME_RATES.contains(&game.clock.frame_rate))?;
    require("map", game.map.is_whole())?;
    let tiles = fog::nothing_seen(&game.map).size();
    require("sight", game.sight.iter().all(|sight| sight.is_whole(tiles)))?;
    require("camps", game.camps.iter().all(|camp| game.map.contains(camp.site)))?;
    require("units", game.units.is_whole() && game.units.iter().all(|(id, _)| unit(game, id)))?;
    let players = &game.players;
    require("players", players.len() <= MAX_SEATS && players.iter().all(|p| player(game, p)))?;
    require("projectiles", game.projectiles.iter().all(|flying| projectile(game, flying)))
}

fn unit(game: &Skirmish, id: EntityId) -> bool {
    let units = &game.units;
    let is_strength = |percent: i32| (0..=1000).contains(&percent);
    units.team[id] <= WILD
        && is_owner(game, units.owner[id])
        && is_owner(game, units.last_hurt_by[id])
        && is_on_map(game, units.position[id])
        && units.buff[id]
            .is_none_or(|b| is_strength(b.guard_percent) && is_strength(b.haste_percent))
        && !matches!(units.route[id], Route::Via(cell) if !game.map.contains(cell))
        && match units.order[id] {
            Order::Move(destination) | Order::AttackMove(destination) => {
                is_on_map(game, destination.to)
            }
            Order::Guard(camp) => usize::from(camp) < game.camps.len(),
            Order::Idle | Order::Hold | Order::Attack(_) | Order::March { .. } => true,
        }
}

fn player(game: &Skirmish, player: &Player) -> bool {
    TEAMS.contains(&player.team)
        && (1..=game.rules.heroes.max_level).contains(&player.level)
        && player.body.is_none_or(|body| game.units.kind.get(body) == Some(&player.hero.kind()))
        && player.barracks.iter().all(|barracks| game.units.contains(barracks.unit))
}

fn projectile(game: &Skirmish, projectile: &Projectile) -> bool {
    // A shot can leave the map, but never by more than this.
    let is_near = |point: Vec2| point.is_within(Fx::int(256), Vec2::ZERO);
    is_owner(game, projectile.owner)
        && is_near(projectile.position)
        && !matches!(projectile.flight, Flight::Spell { to, .. } if !is_near(to))
}

fn is_owner(game: &Skirmish, seat: Option<Seat>) -> bool {
    seat.is_none_or(|seat| seat.index() < game.players.len())
}

fn is_on_map(game: &Skirmish, point: Vec2) -> bool {
    game.map.contains(Cell::of(point))
}
