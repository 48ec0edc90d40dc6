//! What an operator or the lobby can do to a match that has a room. Each decision is stored with
//! the match, so it reaches the room even if that moves first.

use tickwarden_api::CancelReason;
use tickwarden_proto::{Seat, SeatSet, wire};

use crate::error::{Error, Result};
use crate::record::{Match, Stage, UnixMs};
use crate::store::Transaction;
use crate::{rooms, view};

pub(crate) fn so_far(record: &Match, offer: &wire::Offer) -> wire::Orders {
    wire::Orders {
        match_id: record.id.clone(),
        room_id: offer.room_id.clone(),
        serial: record.orders.serial,
        secrets: if record.has_room() { offer.secrets.clone() } else { Vec::new() },
        route: Some(wire::Route { server: record.address.clone(), epoch: record.head.epoch }),
        kicked_seats: record.orders.kicked_seats,
        surrendered_seats: record.orders.surrendered_seats,
        is_ended: record.orders.is_ended,
        is_deserted: record.orders.is_deserted,
        is_cancelled: record.is_called_off(),
    }
}

fn give(store: &mut Transaction<'_>, mut record: Match) -> Result<Match> {
    record.orders.serial = record.orders.serial.wrapping_add(1);
    let orders = so_far(&record, &store.offer(&record.id)?);
    store.post(&record.server_id, &orders);
    store.save(&record)?;
    Ok(record)
}

fn require_room(record: &Match) -> Result<()> {
    let over = || Error::Conflict(format!("match {} is no longer being played", record.id));
    record.has_room().then_some(()).ok_or_else(over)
}

fn find_seat(store: &Transaction<'_>, id: &str, seat: Seat) -> Result<Match> {
    let record = view::find_placed(store, id)?;
    let setup = store.header(id)?.setup.unwrap_or_default();
    match setup.seats.get(seat.index()) {
        None => Err(Error::NotFound(format!("match {id} has no seat {seat}"))),
        Some(setup) if setup.bot => Err(Error::Conflict(format!("the game plays seat {seat}"))),
        Some(_) => Ok(record),
    }
}

/// The match is to have no result. Asked again, this and the next two change nothing.
pub(crate) fn cancel(store: &mut Transaction<'_>, now: UnixMs, id: &str) -> Result<Match> {
    let mut record = view::find_placed(store, id)?;
    if let Stage::Cancelled { .. } = record.stage {
        return Ok(record);
    }
    require_room(&record)?;
    rooms::cancel(store, now, &mut record, CancelReason::Operator, SeatSet::EMPTY)?;
    give(store, record)
}

/// The room is to write the end event, and the game to place the teams as they stand.
pub(crate) fn end(store: &mut Transaction<'_>, id: &str) -> Result<Match> {
    let mut record = view::find_placed(store, id)?;
    if std::mem::replace(&mut record.orders.is_ended, true) {
        return Ok(record);
    }
    require_room(&record)?;
    if record.stage == Stage::Loading {
        return Err(Error::Conflict(format!("match {id} has not started; cancel it instead")));
    }
    store.note(id, "ended_by_operator");
    give(store, record)
}

pub(crate) fn kick(store: &mut Transaction<'_>, id: &str, seat: Seat) -> Result<Match> {
    let mut record = find_seat(store, id, seat)?;
    if SeatSet(record.orders.kicked_seats).contains(seat) {
        return Ok(record);
    }
    require_room(&record)?;
    record.orders.kicked_seats |= SeatSet::of(seat).0;
    store.note(id, "seat_kicked");
    store.tell_lobby(id, format_args!("kicked {}", record.orders.kicked_seats))?;
    give(store, record)
}

/// A kick that the seat's own player has asked for, and that the log shows as such.
pub(crate) fn surrender(
    store: &mut Transaction<'_>,
    mut record: Match,
    seat: Seat,
) -> Result<Match> {
    record.orders.surrendered_seats |= SeatSet::of(seat).0;
    store.save(&record)?;
    kick(store, &record.id, seat)
}

/// Ends a match that no player is left in, or cancels it if it has not started.
pub(crate) fn desert(store: &mut Transaction<'_>, now: UnixMs, mut record: Match) -> Result<Match> {
    if record.stage == Stage::Loading {
        rooms::cancel(store, now, &mut record, CancelReason::Deserted, SeatSet::EMPTY)?;
    } else if !record.orders.is_ended {
        (record.orders.is_ended, record.orders.is_deserted) = (true, true);
    }
    give(store, record)
}

/// Gives the seat a new `secret`, which makes its old ticket worthless.
pub(crate) fn reissue(
    store: &mut Transaction<'_>,
    id: &str,
    seat: Seat,
    secret: [u8; 32],
) -> Result<Match> {
    let mut record = find_seat(store, id, seat)?;
    require_room(&record)?;
    if record.gone_seats().contains(seat) {
        return Err(Error::Conflict(format!("seat {seat} has forfeited")));
    }
    let mut offer = store.offer(id)?;
    offer.secrets[seat.index()] = secret.into();
    store.save_offer(id, &offer);
    record.petition.strike(seat);
    store.note(id, "ticket_reissued");
    give(store, record)
}
