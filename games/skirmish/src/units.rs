use serde::{Deserialize, Serialize};
use tickwarden_sim_core::{Components, Entities, EntityId, Fx, Seat, Team, Vec2};

use crate::paths::Route;
use crate::{Kind, Millis};

/// Everything on the field, as one array per component.
///
/// `kind` says which ids are alive. Any id in it can index all the other arrays.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Units {
    /// What it is.
    pub kind: Entities<Kind>,
    /// Whose side it is on.
    pub team: Components<Team>,
    /// Whose orders it takes.
    pub owner: Components<Option<Seat>>,
    /// Where it is, in metres from the middle of the map.
    pub position: Components<Vec2>,
    /// It dies at 0.
    pub health: Components<i32>,
    /// What it has been told to do.
    pub order: Components<Order>,
    /// Whom it is fighting or chasing.
    pub target: Components<Option<EntityId>>,
    /// When it can next attack.
    pub ready_at: Components<Millis>,
    /// Until when it can do nothing.
    pub stunned_until: Components<Millis>,
    /// The last buff that it was given, until that runs out.
    pub buff: Components<Option<Buff>>,
    /// Who gets the bounty.
    pub last_hurt_by: Components<Option<Seat>>,
    pub(crate) route: Components<Route>,
}

/// What a unit has been told to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    /// Go for any enemy in sight.
    Idle,
    /// Stand, and fight what is in range.
    Hold,
    /// Walk, ignoring enemies.
    Move(Destination),
    /// Walk, fighting on the way.
    AttackMove(Destination),
    /// Chase and fight this enemy.
    Attack(EntityId),
    /// A creep's order: fight down a lane.
    March {
        /// Which lane.
        lane: u8,
        /// The next point on it.
        waypoint: u16,
    },
    /// A beast's order: keep to the camp with this number.
    Guard(u8),
}

/// Where a group is going.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Destination {
    /// The point.
    pub to: Vec2,
    /// The room that the group needs. A unit this near has arrived once it meets one that stands.
    pub spread: Fx,
}

/// A passing advantage. A unit has one at a time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Buff {
    /// How much more damage the unit can take.
    pub guard_percent: i32,
    /// How much faster it walks and attacks.
    pub haste_percent: i32,
    /// When this ends.
    pub until: Millis,
}

impl Units {
    pub(crate) fn add(
        &mut self,
        kind: Kind,
        team: Team,
        owner: Option<Seat>,
        position: Vec2,
    ) -> EntityId {
        let id = self.kind.insert(kind);
        self.team.set(id, team);
        self.owner.set(id, owner);
        self.position.set(id, position);
        self.health.set(id, 0);
        self.order.set(id, Order::Idle);
        self.target.set(id, None);
        self.ready_at.set(id, Millis(0));
        self.stunned_until.set(id, Millis(0));
        self.buff.set(id, None);
        self.last_hurt_by.set(id, None);
        self.route.set(id, Route::Unplanned);
        id
    }

    /// Whether every array has a value for every slot.
    pub(crate) fn is_whole(&self) -> bool {
        let lengths = [
            self.team.as_slice().len(),
            self.owner.as_slice().len(),
            self.position.as_slice().len(),
            self.health.as_slice().len(),
            self.order.as_slice().len(),
            self.target.as_slice().len(),
            self.ready_at.as_slice().len(),
            self.stunned_until.as_slice().len(),
            self.buff.as_slice().len(),
            self.last_hurt_by.as_slice().len(),
            self.route.as_slice().len(),
        ];
        lengths.iter().all(|&length| length == self.kind.slot_count())
    }

    /// Every living unit, in slot order.
    pub fn iter(&self) -> impl Iterator<Item = (EntityId, Kind)> + Clone {
        self.kind.iter().map(|(id, &kind)| (id, kind))
    }

    /// The same as a list, for a system that changes the game as it goes.
    pub(crate) fn list(&self) -> Vec<(EntityId, Kind)> {
        let mut list = Vec::with_capacity(self.kind.slot_count());
        list.extend(self.iter());
        list
    }

    /// Whether this unit is alive.
    pub fn contains(&self, id: EntityId) -> bool {
        self.kind.get(id).is_some()
    }

    /// The living troops of `seat`.
    pub fn army(&self, seat: Seat) -> impl Iterator<Item = EntityId> {
        let is_its = move |id: EntityId| self.owner[id] == Some(seat);
        self.iter()
            .filter(move |&(id, kind)| kind.troop().is_some() && is_its(id))
            .map(|(id, _)| id)
    }

    /// Replaces a unit's order, and makes it forget its target and route.
    pub(crate) fn give(&mut self, id: EntityId, order: Order) {
        self.order[id] = order;
        self.target[id] = if let Order::Attack(target) = order { Some(target) } else { None };
        self.route[id] = Route::Unplanned;
    }

    pub(crate) fn aim(&mut self, id: EntityId, target: Option<EntityId>) {
        if self.target[id] != target {
            (self.target[id], self.route[id]) = (target, Route::Unplanned);
        }
    }

    /// A unit's pace, where 100 is its usual one.
    pub(crate) fn pace_percent(&self, id: EntityId) -> i32 {
        100 + self.buff[id].map_or(0, |buff| buff.haste_percent)
    }
}
