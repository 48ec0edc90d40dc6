//! Forgets the guests and the parties that nobody comes back to.

use tickwarden_proto::limits::{GUEST_LIFETIME, NEW_GUEST_LIFETIME, PARTY_LIFETIME};

use super::parties;
use crate::error::Result;
use crate::record::{Perishable, UnixMs};
use crate::store::{Store, Transaction};

const PER_ROUND: usize = 256;

pub(crate) fn sweep(store: &Store, now: UnixMs) -> Result<()> {
    for (place, thing) in store.read().reminders(now, PER_ROUND)? {
        store.write(|store| match store.take_reminder(&place)? {
            true => remove_or_put_off(store, now, &thing),
            false => Ok(()),
        })?;
    }
    Ok(())
}

fn remove_or_put_off(store: &mut Transaction<'_>, now: UnixMs, thing: &Perishable) -> Result<()> {
    match thing {
        Perishable::Guest(id) => {
            let Some(guest) = store.account(id)? else { return Ok(()) };
            let until =
                guest.seen_at + if guest.has_played { GUEST_LIFETIME } else { NEW_GUEST_LIFETIME };
            if now < until {
                store.remind(until, thing);
            } else {
                parties::leave(store, id)?;
                store.remove_account(&guest);
            }
        }
        Perishable::Party(code) => {
            let Some(party) = store.party(code)? else { return Ok(()) };
            let seen_at = party.members.iter().map(|member| member.seen_at).max();
            match seen_at.map(|seen_at| seen_at + PARTY_LIFETIME).filter(|&until| now < until) {
                Some(until) => store.remind(until, thing),
                None => parties::disband(store, &party)?,
            }
        }
    }
    Ok(())
}
