//! What the lobby decides about the players of a match that has a room: that one joins, is muted or
//! must leave. Each decision is stored with the booking first, and is passed on until it has been taken.

use tickwarden_api::{ForfeitRequest, JoinRequest};
use tickwarden_proto::Seat;
use tickwarden_service::{Error, Result};
use tickwarden_store::{Record, Transaction, UnixMs};

use super::{queue, seats};
use crate::lobby::Lobby;
use crate::players::accounts;
use crate::records::{Account, Booking, Entrant, EntrantState, HistoryEntry, Reminder};

/// Changes a player's entry in the match that it has a seat in, if there is one.
pub(crate) fn give(
    tx: &mut Transaction<'_>,
    now: UnixMs,
    account: &Account,
    change: impl FnOnce(&mut Entrant),
) -> Result<()> {
    let booking = account.seat_in.as_deref().map(|id| tx.get_if_readable::<Booking>(id));
    let Some(mut booking) = booking.transpose()?.flatten() else { return Ok(()) };
    booking.entrant_mut(&account.id).into_iter().next().map(change);
    tx.put(&booking);
    Reminder::Orders(booking.id).set(tx, now);
    Ok(())
}

/// Whether the center has taken an order. It has not if play has ended meanwhile.
fn is_taken(outcome: Result<()>) -> Result<bool> {
    match outcome {
        Err(Error::Conflict(_) | Error::NotFound(_)) => Ok(false),
        outcome => outcome.map(|()| true),
    }
}

/// A match from a queue that has not started is cancelled instead, so that nobody plays it short-handed.
fn forfeit_in(booking: &Booking) -> ForfeitRequest {
    ForfeitRequest { cancel_if_loading: !booking.is_private && !booking.has_backfill }
}

pub(crate) fn surrender(lobby: &Lobby, now: UnixMs, booking: &Booking, seat: u8) -> Result<()> {
    is_taken(lobby.matches.surrender(now, &booking.id, Seat(seat), forfeit_in(booking))).map(drop)
}

/// The center takes each order once, however often this is run.
pub(crate) fn pass_on(
    lobby: &Lobby,
    tx: &mut Transaction<'_>,
    now: UnixMs,
    id: &str,
) -> Result<()> {
    let Some(mut booking) = tx.get_if_readable::<Booking>(id)?.filter(|it| !it.is_wanted()) else {
        return Ok(());
    };
    let (mut entrants, mut refused) = (Vec::new(), Vec::new());
    for mut entrant in std::mem::take(&mut booking.entrants) {
        let seat = Seat(entrant.seat);
        if entrant.state == EntrantState::Joining {
            let data =
                entrant.loadout.as_ref().and_then(|it| lobby.rules().loadouts.get(it)).cloned();
            let join = JoinRequest { player: entrant.player.clone(), data };
            if !is_taken(lobby.matches.give_seat(now, id, seat, join))? {
                refused.push(entrant);
                continue;
            }
            entrant.state = EntrantState::Seated;
            entrant.account.iter().for_each(|account| tx.announce(&accounts::topic(account)));
        }
        if let Some(is_muted) = entrant.mute_order.take().filter(|_| !entrant.has_left()) {
            is_taken(lobby.matches.mute(now, id, seat, is_muted))?;
        }
        if std::mem::take(&mut entrant.is_expelled) && !entrant.has_left() {
            is_taken(lobby.matches.kick(now, id, seat, forfeit_in(&booking)))?;
        }
        entrants.push(entrant);
    }
    // A match that has refused one player would refuse the next.
    booking.has_backfill &= refused.is_empty();
    booking.entrants = entrants;
    tx.put(&booking);
    send_back(lobby, tx, now, &booking, &refused)
}

/// Returns players who were to join a match to their places in the queue.
fn send_back(
    lobby: &Lobby,
    tx: &mut Transaction<'_>,
    now: UnixMs,
    booking: &Booking,
    refused: &[Entrant],
) -> Result<()> {
    let owed = refused.iter().filter(|it| !it.is_expelled);
    let (ids, places): (Vec<_>, Vec<_>) =
        owed.filter_map(|it| Some((it.account.clone()?, it.queued_since))).unzip();
    for id in refused.iter().filter_map(|it| it.account.as_ref()) {
        seats::release(tx, id, &booking.id)?;
        tx.delete::<HistoryEntry>(&booking.history_entry(id).id());
    }
    for (id, since) in ids.iter().zip(places) {
        if !queue::restore(lobby, tx, now, (id, &ids), (&booking.mode, since))? {
            accounts::tell(tx, now, id, "The match that you were to join has ended.")?;
        }
    }
    Ok(())
}
