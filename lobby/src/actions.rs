//! All that a player can do.

use tickwarden_api::Invalid;
use tickwarden_api::lobby::{Choices, Mode};
use tickwarden_service::Result;
use tickwarden_store::{Transaction, UnixMs};

use crate::lobby::Lobby;
use crate::{accounts, bookings, parties, queue};

/// Something that a player does.
#[derive(Clone, Debug)]
pub enum Action {
    /// Changes its name, loadout or team.
    Choose(Choices),
    /// Makes a party that others can join, unless it has one.
    OpenParty,
    /// Joins the party with this code.
    JoinParty(String),
    /// Removes this player from its party: itself, or as the leader another.
    RemoveMember(String),
    /// Queues with its party for a rated match.
    EnterQueue(Mode),
    /// Takes its party out of the queue.
    LeaveQueue,
    /// Starts an unrated match for its party, with bots in the empty seats.
    StartMatch(Mode),
    /// Gives up its seat.
    GiveUp,
}

impl Lobby {
    /// Does this for the player with this id, or changes nothing and says why not.
    pub fn act(&self, now: UnixMs, id: &str, action: &Action) -> Result<()> {
        self.store.write(|tx| match action {
            Action::Choose(choices) => self.choose(tx, id, choices),
            Action::OpenParty => parties::open(self, tx, now, id),
            Action::JoinParty(code) => parties::join(tx, now, id, code),
            Action::RemoveMember(member) if member == id => parties::leave(tx, id),
            Action::RemoveMember(member) => parties::expel(self, tx, now, id, member),
            &Action::EnterQueue(mode) => queue::enter(self, tx, now, id, mode),
            Action::LeaveQueue => queue::leave(tx, id),
            &Action::StartMatch(mode) => bookings::book_private(self, tx, now, id, mode),
            // It writes nothing of the lobby's, and the center takes a surrender once.
            Action::GiveUp => tx.unchecked(|tx| bookings::give_up(self, tx, now, id)),
        })
    }

    fn choose(
        &self,
        tx: &mut Transaction<'_>,
        id: &str,
        Choices { name, loadout, team }: &Choices,
    ) -> Result<()> {
        let (mut account, loadouts) = (accounts::find(tx, id)?, &self.config.rules.loadouts);
        if let Some(name) = name {
            account.name = accounts::valid_name(name)?;
        }
        if let Some(loadout) = loadout {
            if !loadouts.contains_key(loadout) {
                let known: Vec<_> = loadouts.keys().collect();
                return Err(Invalid::at("loadout", format!("must be one of {known:?}")).into());
            }
            account.loadout = Some(loadout.clone());
        }
        tx.put(&account);
        team.map_or(Ok(()), |team| parties::change_team(tx, &account, team))
    }
}
