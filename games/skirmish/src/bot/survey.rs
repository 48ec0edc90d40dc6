use tickwarden_sim_core::{EntityId, Fx, Seat, Vec2};

use crate::{Kind, Player, Skirmish, WILD};

/// A unit, as the bot sees it.
#[derive(Clone, Copy)]
pub(super) struct Seen {
    pub(super) id: EntityId,
    pub(super) kind: Kind,
    pub(super) at: Vec2,
}

/// What one seat knows. The bot learns of other units only from here, and so respects the fog.
pub(super) struct Survey<'a> {
    pub(super) game: &'a Skirmish,
    pub(super) seat: Seat,
    pub(super) player: &'a Player,
    pub(super) base: Vec2,
    pub(super) hero: Option<Seen>,
    pub(super) army: Vec<Seen>,
    /// All of the team's units.
    pub(super) allies: Vec<Seen>,
    pub(super) enemies: Vec<Seen>,
    pub(super) beasts: Vec<Seen>,
}

impl<'a> Survey<'a> {
    pub(super) fn new(game: &'a Skirmish, seat: Seat) -> Self {
        let (player, units) = (&game.players[seat.index()], &game.units);
        let base = game.map.base(player.team).centre();
        let [army, allies, enemies, beasts] = Default::default();
        let mut survey =
            Self { game, seat, player, base, hero: None, army, allies, enemies, beasts };
        for (id, kind) in units.iter().filter(|&(id, _)| game.sees(player.team, id)) {
            let seen = Seen { id, kind, at: units.position[id] };
            match units.team[id] {
                WILD => survey.beasts.push(seen),
                team if team == player.team => survey.allies.push(seen),
                _ => survey.enemies.push(seen),
            }
            if player.body == Some(id) {
                survey.hero = Some(seen);
            } else if units.owner[id] == Some(seat) && kind.troop().is_some() {
                survey.army.push(seen);
            }
        }
        survey
    }

    pub(super) fn health_percent(&self, unit: Seen) -> i64 {
        let (health, most) = (self.game.units.health[unit.id], self.game.max_health(unit.id));
        i64::from(health) * 100 / i64::from(most.max(1))
    }
}

/// The units that are not buildings within `metres` of a point.
pub(super) fn walkers_near(units: &[Seen], metres: Fx, at: Vec2) -> impl Iterator<Item = Seen> {
    units
        .iter()
        .copied()
        .filter(move |unit| !unit.kind.is_building() && at.is_within(metres, unit.at))
}

pub(super) fn nearest(units: impl Iterator<Item = Seen>, to: Vec2) -> Option<Seen> {
    units.min_by_key(|unit| unit.at.distance_squared(to))
}
