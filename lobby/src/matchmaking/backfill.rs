//! Gives the free seats of running matches to those who wait.

use tickwarden_service::Result;
use tickwarden_store::{Scan, Transaction, UnixMs};

use super::regions::OpenRegions;
use super::{bookings, queue};
use crate::groups::parties;
use crate::lobby::Lobby;
use crate::records::{Booking, Entrant, EntrantState, Party, Reminder, VACANT};

/// Matches that one round looks at, oldest first.
const MATCHES_AT_ONCE: usize = 128;

/// Takes those whom it has seated out of `waiting`.
pub(super) fn fill(
    lobby: &Lobby,
    now: UnixMs,
    mode: &str,
    regions: &OpenRegions,
    waiting: &mut Vec<Party>,
) -> Result<()> {
    for mut booking in
        lobby.store.read().scan(&Scan::<Booking>::by(&VACANT, mode, MATCHES_AT_ONCE))?
    {
        let suits = |booking: &Booking, party: &Party| {
            let is_near =
                party.queued.as_ref().zip(booking.region.as_ref()).is_none_or(|(it, region)| {
                    regions.would_join(&it.round_trips_ms, now.since(it.since), region)
                });
            is_near && seats_for(booking, party).is_some()
        };
        while let Some(at) = waiting.iter().position(|party| suits(&booking, party)) {
            let party = waiting.remove(at);
            match lobby.store.write(|tx| seat(lobby, tx, now, &booking.id, &party)) {
                Ok(Some(changed)) => booking = changed,
                Err(error) if error.is_temporary() => return Err(error),
                Ok(None) | Err(_) => break,
            }
        }
    }
    Ok(())
}

/// Those of the team that lacks the most players. Nobody goes back into a match that they have left.
fn seats_for(booking: &Booking, party: &Party) -> Option<Vec<u8>> {
    let free = booking.vacancies();
    let of_team = |&(_, team): &(u8, u8)| -> Vec<u8> {
        free.iter().filter(|&&(_, other)| other == team).map(|&(seat, _)| seat).collect()
    };
    let is_new = party.ids().all(|id| booking.entrant(id).is_none());
    free.iter()
        .map(of_team)
        .max_by_key(Vec::len)
        .filter(|it| is_new && it.len() >= party.members.len())
}

/// Returns the booking with the party in it, unless either has changed meanwhile.
fn seat(
    lobby: &Lobby,
    tx: &mut Transaction<'_>,
    now: UnixMs,
    id: &str,
    party: &Party,
) -> Result<Option<Booking>> {
    let Some(mut booking) = tx.get::<Booking>(id)? else { return Ok(None) };
    let Some(seats) = seats_for(&booking, party) else { return Ok(None) };
    let Some(members) = queue::confirm(tx, now, party)? else { return Ok(None) };
    let since = party.queued.as_ref().map_or(now, |queued| queued.since);
    parties::save(tx, &Party { queued: None, ..party.clone() })?;
    for (member, seat) in members.iter().zip(seats) {
        let entrant = bookings::enter(lobby, tx, now, &booking, (member, since), seat)?;
        booking.entrants.push(Entrant { state: EntrantState::Joining, ..entrant });
    }
    booking.save(tx);
    Reminder::Orders(id.into()).set(tx, now);
    Ok(Some(booking))
}
