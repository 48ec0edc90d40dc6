//! What a team may know. It is built up from nothing, so that a new field stays secret until it is named here.

use tickwarden_sim_core::{Components, EntityId, Fx, Rng, Team, Vec2};

use crate::aliases::AliasIndex;
use crate::map::Cell;
use crate::paths::Route;
use crate::rules::Effect;
use crate::systems::fog;
use crate::{
    Barracks, Camp, Flight, Millis, Order, Player, Projectile, Skirmish, TEAMS, Tally, Units,
};

/// For what a client cannot know the time of, so that its prediction does not make it up.
const NEVER: Millis = Millis(u32::MAX);
/// Places are shown to 1/32 m, which takes a third of the traffic of exact ones.
const PLACE_STEP: Fx = Fx::ratio(1, 32);

pub(crate) fn of_team(game: &Skirmish, team: Team) -> Skirmish {
    let seen = game.seen_by(team);
    let viewer = Viewer { game, team, aliases: AliasIndex::of(&seen, game) };
    let mut slots = vec![None; seen.slot_count()];
    seen.iter().for_each(|(alias, &id)| slots[alias.index()] = Some(id));

    let (units, is_own) = (&game.units, |id| game.units.team[id] == team);
    let target = |id| units.target[id].filter(|_| is_own(id)).and_then(|it| viewer.aliases.get(it));
    let units = Units {
        kind: seen.filter_map(|_, &id| units.kind.get(id).copied()),
        team: column(&slots, team, |id| units.team[id]),
        owner: column(&slots, None, |id| units.owner[id]),
        position: column(&slots, Vec2::ZERO, |id| rounded(units.position[id])),
        health: column(&slots, 0, |id| units.health[id]),
        order: column(&slots, Order::Hold, |id| viewer.order(id)),
        target: column(&slots, None, target),
        ready_at: column(&slots, NEVER, |id| if is_own(id) { units.ready_at[id] } else { NEVER }),
        // One that is over would tell of a fight in the fog.
        stunned_until: column(&slots, Millis(0), |id| {
            if game.is_stunned(id) { units.stunned_until[id] } else { Millis(0) }
        }),
        buff: column(&slots, None, |id| units.buff[id]),
        last_hurt_by: column(&slots, None, |_| None),
        // A route goes round hidden barracks, and is dropped whenever any are built.
        route: column(&slots, Route::Unplanned, |_| Route::Unplanned),
    };

    let mut map = game.map.unbuilt();
    for (id, footprint) in units.iter().filter_map(|(id, kind)| Some((id, kind.footprint()?))) {
        map.set_blocked(Cell::of(units.position[id]), footprint, true);
    }
    let sight_of = |side: Team| match side == team {
        true => game.sight[side.index()].clone(),
        false => fog::nothing_seen(&game.map),
    };
    Skirmish {
        rules: game.rules.clone(),
        map,
        clock: game.clock,
        players: game.players.iter().map(|player| viewer.player(player)).collect(),
        units,
        projectiles: game.projectiles.iter().filter_map(|it| viewer.projectile(it)).collect(),
        camps: game.camps.iter().map(|camp| viewer.camp(camp)).collect(),
        bases: game.bases.map(|base| viewer.aliases.get(base).unwrap_or(EntityId::NONE)),
        towers_lost: game.towers_lost,
        next_wave_at: NEVER,
        sight: TEAMS.map(sight_of),
        rng: Rng::new(0),
        aliases: None,
        flow_fields: Default::default(),
        index: Default::default(),
        hits: Vec::new(),
        spends_for_the_absent: false,
    }
}

/// A free slot gets `blank`, and not what its last unit left there.
fn column<T: Copy>(
    slots: &[Option<EntityId>],
    blank: T,
    of: impl Fn(EntityId) -> T,
) -> Components<T> {
    slots.iter().map(|slot| slot.map_or(blank, &of)).collect()
}

/// Downward, so that it stays in its cell.
fn rounded(Vec2 { x, y }: Vec2) -> Vec2 {
    let [x, y] = [x, y].map(|it| Fx::from_bits(it.to_bits() & -PLACE_STEP.to_bits()));
    Vec2::new(x, y)
}

struct Viewer<'a> {
    game: &'a Skirmish,
    team: Team,
    aliases: AliasIndex,
}

impl Viewer<'_> {
    /// Others' units hold, so that a prediction leaves them where they were seen.
    fn order(&self, id: EntityId) -> Order {
        match self.game.units.order[id] {
            guard @ Order::Guard(_) => guard,
            _ if self.game.units.team[id] != self.team => Order::Hold,
            Order::Attack(enemy) => self.aliases.get(enemy).map_or(Order::Idle, Order::Attack),
            order => order,
        }
    }

    /// Of an opponent it shows the chosen hero, the kills, and the level while that hero is in sight.
    fn player(&self, player: &Player) -> Player {
        let body = player.body.and_then(|body| self.aliases.get(body));
        if player.team == self.team {
            let barracks = player.barracks.iter().filter_map(|barracks| {
                Some(Barracks { unit: self.aliases.get(barracks.unit)?, ..barracks.clone() })
            });
            return Player { body, barracks: barracks.collect(), ..*player };
        }
        Player {
            team: player.team,
            control: player.control,
            hero: player.hero,
            body,
            respawn_at: NEVER,
            level: if body.is_some() { player.level } else { 1 },
            experience: 0,
            mana: 0,
            ready_at: [NEVER; 3],
            gold: 0,
            barracks: Vec::new(),
            tally: Tally { kills: player.tally.kills, ..Tally::default() },
        }
    }

    /// The strength of an opponent's would give away the level of a hidden hero.
    fn projectile(&self, projectile: &Projectile) -> Option<Projectile> {
        let (Projectile { team, position, .. }, is_own) =
            (*projectile, projectile.team == self.team);
        let if_own = |strength: i32| if is_own { strength } else { 0 };
        let flight = match projectile.flight {
            _ if !self.game.sees_point(self.team, position) => return None,
            Flight::Missile { shooter, target, damage } => Flight::Missile {
                shooter,
                target: self.aliases.get(target)?,
                damage: if_own(damage),
            },
            own @ Flight::Spell { .. } if is_own => own,
            Flight::Spell { ability, to, cast_at, .. } => {
                let rules = self.game.rules.abilities[ability];
                let (to, cast_at) = match rules.effect {
                    // Either where it ends or when it began would tell where its caster stood.
                    Effect::Shot { .. } => {
                        (position + (to - position).with_length(rules.range_cm.metres()), Millis(0))
                    }
                    _ => (to, cast_at),
                };
                Flight::Spell { ability, power_percent: 0, to: rounded(to), cast_at }
            }
        };
        let owner = projectile.owner.filter(|_| is_own);
        Some(Projectile { team, owner, position: rounded(position), flight })
    }

    /// Both teams know whether it is empty, but not who is fighting there.
    fn camp(&self, camp: &Camp) -> Camp {
        let is_seen_angry = camp.angry_until > self.game.clock.now()
            && self.game.sees_point(self.team, camp.site.centre());
        Camp {
            site: camp.site,
            beasts: camp.beasts.min(1),
            respawn_at: NEVER,
            angry_until: if is_seen_angry { camp.angry_until } else { Millis(0) },
        }
    }
}
