//! All that a player can do, for any number of players in one transaction.

use tickwarden_api::Invalid;
use tickwarden_api::lobby::{
    Choices, GuildChanges, GuildRequest, GuildRole, ReportRequest, SanctionKind,
};
use tickwarden_service::{Error, Result};
use tickwarden_store::{Query, Transaction, UnixMs};

use crate::groups::{guilds, invitations, parties};
use crate::lifecycle::presence;
use crate::lobby::Lobby;
use crate::matchmaking::{bookings, queue, regions};
use crate::players::{Credential, accounts, sanctions};
use crate::records::{Presence, Sanctions, Venue};
use crate::support::reports;

/// Something that a player does. Players, guilds and invitations are named by their ids.
#[derive(Clone, Debug)]
pub enum Action {
    /// Changes its name, loadout, team or round trips.
    Choose(Choices),
    /// Has read its notice.
    DismissNotice,
    /// Makes a party that others can join, unless it has one.
    OpenParty,
    /// Joins the party with this code.
    JoinParty(String),
    /// Removes this player from its party: itself, or as the leader another.
    RemoveMember(String),
    /// Invites a member of its guild to its party.
    InviteToParty(String),
    /// Queues with its party for this mode.
    EnterQueue(String),
    /// Takes its party out of the queue.
    LeaveQueue,
    /// Starts a private match of this mode for its party, with bots in the empty seats.
    StartMatch(String),
    /// Makes this device the one that plays.
    PlayHere,
    /// Founds a guild, and leads it.
    FoundGuild(GuildRequest),
    /// Joins a guild that is open.
    JoinGuild(String),
    /// Changes the guild that it leads.
    ChangeGuild(GuildChanges),
    /// Disbands that.
    DisbandGuild,
    /// Invites a player to its guild.
    InviteToGuild(String),
    /// Gives a member a role.
    GiveRole(String, GuildRole),
    /// Removes this player from its guild: itself, or one of a lower role.
    RemoveGuildMember(String),
    /// Accepts an invitation.
    Accept(String),
    /// Declines one.
    Decline(String),
    /// Mutes another player for itself, or stops that.
    Mute(String, bool),
    /// Reports another player to support staff.
    Report(ReportRequest),
}

/// What happens at a center with one session.
#[derive(Clone, Debug)]
pub enum Deed {
    /// It has the lobby open.
    Arrive,
    /// It has, and does this.
    Act(Action),
    /// It no longer has.
    Leave,
}

impl Lobby {
    /// Does these in order, for the center `host`. One that is refused changes nothing, and has its
    /// own error.
    ///
    /// # Errors
    /// The store failed, and all or none of them were done.
    pub fn carry_out(
        &self,
        now: UnixMs,
        host: &str,
        deeds: &[(&Credential, &Deed)],
    ) -> Result<Vec<Result<()>>> {
        let players: Vec<_> = deeds.iter().map(|(session, _)| &session.player).collect();
        self.store.write(|tx| {
            presence::prefetch(
                tx,
                &players,
                Some(Query::ids::<Sanctions>(players.iter().copied())),
            )?;
            let each = deeds.iter().map(|&(session, deed)| {
                let presence = Presence { host: host.into(), device: session.device.clone() };
                match self.carry_out_one(tx, now, (session, presence), deed) {
                    Err(Error::Store(error)) if error.is_temporary() => Err(error.into()),
                    outcome => Ok(outcome),
                }
            });
            each.collect()
        })
    }

    fn carry_out_one(
        &self,
        tx: &mut Transaction<'_>,
        now: UnixMs,
        (session, presence): (&Credential, Presence),
        deed: &Deed,
    ) -> Result<()> {
        if let Deed::Leave = deed {
            return presence::leave(tx, now, &session.player, |it| *it == presence);
        }
        presence::arrive(self, tx, now, self.holder(tx, now, session)?, presence)?;
        match deed {
            Deed::Act(action) => tx.attempt(|tx| self.act(tx, now, session, action)),
            _ => Ok(()),
        }
    }

    fn act(
        &self,
        tx: &mut Transaction<'_>,
        now: UnixMs,
        session: &Credential,
        action: &Action,
    ) -> Result<()> {
        let id = &session.player[..];
        let is_harmless = match action {
            Action::DismissNotice | Action::LeaveQueue | Action::Decline(_) | Action::Mute(..) => {
                true
            }
            Action::RemoveGuildMember(member) => member == id,
            _ => false,
        };
        if !is_harmless {
            sanctions::require_none(tx, now, id, SanctionKind::Ban)?;
        }
        if asks_to_play(tx, id, action)? {
            accounts::change(tx, id, |account| account.device = Some(session.device.clone()))?;
        }
        match action {
            Action::Choose(choices) => self.choose(tx, now, id, choices),
            Action::DismissNotice => accounts::change(tx, id, |account| account.notice = None),
            Action::OpenParty => parties::open(self, tx, now, id).map(drop),
            Action::JoinParty(code) => parties::join(self, tx, now, id, code),
            Action::RemoveMember(member) if member == id => parties::leave(tx, now, id),
            Action::RemoveMember(member) => parties::expel(self, tx, now, id, member),
            Action::InviteToParty(other) => invitations::to_party(self, tx, now, id, other),
            Action::EnterQueue(mode) => queue::enter(self, tx, now, id, mode),
            Action::LeaveQueue => {
                accounts::change(tx, id, |account| account.notice = None)?;
                queue::leave(tx, now, id, "stopped the search")
            }
            Action::StartMatch(mode) => bookings::book_private(self, tx, now, id, mode),
            Action::PlayHere => Ok(()),
            Action::FoundGuild(new) => guilds::found(self, tx, now, id, new),
            Action::JoinGuild(guild) => guilds::join(tx, id, guild),
            Action::ChangeGuild(changes) => guilds::change(tx, now, id, changes),
            Action::DisbandGuild => guilds::disband(
                tx,
                now,
                &guilds::require_role(tx, id, GuildRole::Leader)?,
                "its leader",
            ),
            Action::InviteToGuild(other) => invitations::to_guild(tx, now, id, other),
            Action::GiveRole(member, role) => guilds::give_role(tx, id, member, *role),
            Action::RemoveGuildMember(member) if member == id => guilds::leave(tx, now, id),
            Action::RemoveGuildMember(member) => guilds::expel(tx, now, id, member),
            Action::Accept(invitation) => invitations::accept(self, tx, now, id, invitation),
            Action::Decline(invitation) => invitations::decline(tx, id, invitation),
            Action::Mute(other, is_muted) => invitations::mute(tx, id, other, *is_muted),
            Action::Report(new) => reports::make(tx, now, id, new),
        }
    }

    fn choose(
        &self,
        tx: &mut Transaction<'_>,
        now: UnixMs,
        id: &str,
        choices: &Choices,
    ) -> Result<()> {
        let (Choices { name, loadout, team, round_trips_ms }, rules) = (choices, self.rules());
        let mut account = accounts::find(tx, id)?;
        if let Some(name) = name.as_ref().filter(|name| **name != account.name) {
            sanctions::require_none(tx, now, id, SanctionKind::Mute)?;
            accounts::rename(tx, &mut account, name)?;
            guilds::announce(tx, &account);
        }
        if let Some(loadout) = loadout {
            if !rules.loadouts.contains_key(loadout) {
                let known: Vec<_> = rules.loadouts.keys().collect();
                return Err(Invalid::at("loadout", format!("must be one of {known:?}")).into());
            } else if let Some(level) = rules.progression.locked_until(loadout, account.experience)
            {
                return Err(Error::Conflict(format!("{loadout} is locked until level {level}")));
            }
            account.loadout = Some(loadout.clone());
        }
        if let Some(round_trips_ms) = round_trips_ms {
            regions::validate(round_trips_ms)?;
            account.round_trips_ms.clone_from(round_trips_ms);
        }
        accounts::save(tx, &account);
        team.map_or(Ok(()), |team| parties::change_team(self, tx, id, team))
    }
}

/// Whether the device that does this is the one to take the player's next seat. While it has a seat,
/// only [`Action::PlayHere`] moves that.
fn asks_to_play(tx: &Transaction<'_>, id: &str, action: &Action) -> Result<bool> {
    let account = accounts::find(tx, id)?;
    let is_free = account.seat_in.is_none();
    Ok(match action {
        Action::PlayHere | Action::EnterQueue(_) | Action::StartMatch(_) => true,
        Action::OpenParty | Action::JoinParty(_) | Action::InviteToParty(_) => is_free,
        Action::Accept(id) => {
            is_free
                && account
                    .invitations
                    .iter()
                    .any(|it| it.id == *id && matches!(it.to, Venue::Party(_)))
        }
        _ => false,
    })
}
