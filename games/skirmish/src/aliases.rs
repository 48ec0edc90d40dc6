//! The ids by which each team knows the units that it sees.
//!
//! A unit's own id counts all the units that there have been, hidden ones included. So views and commands
//! use aliases. A team gives one to each unit that it comes to see, and drops it when it loses sight.

use tickwarden_sim_core::{Entities, EntityId, Seat, Team};

use crate::{Command, Selection, Skirmish, TEAMS};

/// For each team, the unit behind each alias.
pub(crate) type Aliases = [Entities<EntityId>; 2];

impl Skirmish {
    /// Has each team name what it now sees. Every frame ends with this.
    pub fn update_aliases(&mut self) {
        let Some(mut aliases) = self.aliases.take() else { return };
        for (team, aliases) in TEAMS.into_iter().zip(&mut aliases) {
            let mut has_alias = vec![false; self.units.kind.slot_count()];
            aliases.retain(|_, &mut id| {
                self.sees(team, id) && !std::mem::replace(&mut has_alias[id.index()], true)
            });
            let is_new = |&(id, _): &(EntityId, _)| !has_alias[id.index()] && self.sees(team, id);
            let mut new: Vec<_> = self.units.iter().filter(is_new).collect();
            // By what can be seen of them, since the order of their own ids is secret too.
            new.sort_by_key(|&(id, kind)| {
                let (units, at) = (&self.units, self.units.position[id]);
                (units.team[id], kind as u8, at.x, at.y, units.owner[id], units.health[id])
            });
            new.into_iter().for_each(|(id, _)| _ = aliases.insert(id));
        }
        self.aliases = Some(aliases);
    }

    fn aliases_of(&self, team: Team) -> Option<&Entities<EntityId>> {
        self.aliases.as_ref()?.get(team.index())
    }

    /// The unit behind each of the team's aliases. A view has no other ids, so there each unit is its own.
    pub(crate) fn seen_by(&self, team: Team) -> Entities<EntityId> {
        match self.aliases_of(team) {
            Some(aliases) => aliases.filter_map(|_, &id| self.sees(team, id).then_some(id)),
            None => self.units.kind.filter_map(|id, _| self.sees(team, id).then_some(id)),
        }
    }

    /// The unit that `team` means by this id, or [`EntityId::NONE`].
    pub fn unit_behind(&self, team: Team, alias: EntityId) -> EntityId {
        self.aliases_of(team).map_or(alias, |it| it.get(alias).copied().unwrap_or(EntityId::NONE))
    }

    /// A command that names units by their ids in this state, as `seat` must send it.
    pub fn with_aliases(&self, seat: Seat, command: Command) -> Command {
        let team = self.players.get(seat.index()).map(|player| player.team);
        let Some(aliases) = team.and_then(|team| self.aliases_of(team)) else { return command };
        let index = AliasIndex::of(aliases, self);
        command.map_ids(|id| index.get(id).unwrap_or(EntityId::NONE))
    }
}

/// Finds a unit's alias.
pub(crate) struct AliasIndex(Vec<Option<(EntityId, EntityId)>>);

impl AliasIndex {
    pub(crate) fn of(aliases: &Entities<EntityId>, game: &Skirmish) -> Self {
        let mut by_slot = vec![None; game.units.kind.slot_count()];
        for (alias, &id) in aliases.iter().filter(|&(_, &id)| game.units.contains(id)) {
            by_slot[id.index()] = Some((id, alias));
        }
        Self(by_slot)
    }

    pub(crate) fn get(&self, id: EntityId) -> Option<EntityId> {
        let (unit, alias) = (*self.0.get(id.index())?)?;
        (unit == id).then_some(alias)
    }
}

impl Command {
    pub(crate) fn map_ids(mut self, map: impl Fn(EntityId) -> EntityId) -> Self {
        if let Self::Attack(_, target) = &mut self {
            *target = map(*target);
        }
        if let Self::Move(selection, _)
        | Self::AttackMove(selection, _)
        | Self::Attack(selection, _)
        | Self::Stop(selection)
        | Self::Hold(selection) = &mut self
            && let Selection::Units(ids) = selection
        {
            ids.iter_mut().for_each(|id| *id = map(*id));
        }
        self
    }
}
