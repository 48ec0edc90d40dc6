//! Forgets the guests and the parties that nobody comes back to.

use tickwarden_proto::limits::{GUEST_LIFETIME, HTTP_TIMEOUT, NEW_GUEST_LIFETIME, PARTY_LIFETIME};
use tickwarden_service::Result;
use tickwarden_store::{Claim, QueueItem, Queued, Transaction, UnixMs};

use crate::lobby::Lobby;
use crate::parties;
use crate::records::{Account, Party, Perishable};

const AT_ONCE: usize = 256;

impl Lobby {
    /// Looks at some that are due, and returns when more will be.
    pub fn expire(&self, now: UnixMs) -> Result<Option<UnixMs>> {
        let claim = Claim {
            queue: String::new(),
            now,
            most: AT_ONCE,
            until: Some(now + HTTP_TIMEOUT),
            token: 0,
        };
        match self.store.claim_or_wait::<Perishable>(&claim)? {
            Ok(due) => {
                due.iter().try_for_each(|it| self.store.write(|tx| look_at(tx, now, &it.item)))?
            }
            Err(later) => return Ok(later),
        }
        Ok(Some(now))
    }
}

/// Removes it, or puts that off.
fn look_at(tx: &mut Transaction<'_>, now: UnixMs, thing: &Perishable) -> Result<()> {
    tx.delete::<Queued<Perishable>>(&thing.id());
    match thing {
        Perishable::Guest(id) => {
            let Some(guest) = tx.get_if_readable::<Account>(id)? else { return Ok(()) };
            let until =
                guest.seen_at + if guest.has_played { GUEST_LIFETIME } else { NEW_GUEST_LIFETIME };
            if now < until {
                thing.remind(tx, until);
            } else {
                parties::leave(tx, id)?;
                tx.delete::<Account>(id);
            }
        }
        Perishable::Party(code) => {
            let Some(party) = tx.get_if_readable::<Party>(code)? else { return Ok(()) };
            let seen_at = party.members.iter().map(|member| member.seen_at).max();
            match seen_at.map(|seen_at| seen_at + PARTY_LIFETIME).filter(|&until| now < until) {
                Some(until) => thing.remind(tx, until),
                None => parties::disband(tx, &party)?,
            }
        }
    }
    Ok(())
}
