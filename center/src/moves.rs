//! Moves a room to another battle server: because its own is draining, or is gone.
//!
//! The match stays with the old server until the new one has said yes. A chunk that the old one
//! delivers before then calls the move off, and any after is refused. So the log never forks.

use tickwarden_api::{MoveCause, RouteView};
use tickwarden_judge::live::may_move;
use tickwarden_proto::limits::{ASK_LIFETIME, MAX_MOVES, OFFER_TIMEOUT, SERVER_LAPSED};
use tickwarden_proto::{Header, Seat, SeatSet, Secret, wire};

use crate::error::{Error, Result};
use crate::record::{Match, Move, Transfer, UnixMs};
use crate::store::Transaction;
use crate::vigil::Clock;
use crate::{StoreError, fleet, orders};

/// Tells a seat where its room is. If that server has lapsed, this is also the seat's vote to move.
pub(crate) fn ask(
    store: &mut Transaction<'_>,
    clock: Clock,
    id: &str,
    seat: Seat,
    pass: Option<&Secret>,
) -> Result<RouteView> {
    let refusal = || Error::Unauthorized("seat's pass");
    let mut record = store.find(id)?.filter(Match::is_placed).ok_or_else(refusal)?;
    let offer = store.offer(id)?;
    let secret = offer.secrets.get(seat.index()).and_then(|bytes| Secret::from_slice(bytes));
    secret.zip(pass).filter(|(secret, pass)| secret.has_made(pass)).ok_or_else(refusal)?;

    let server = store.server(&record.server_id)?;
    if record.has_room() && server.is_none_or(|server| server.is_silent_for(SERVER_LAPSED, clock)) {
        let header =
            Header::try_from(offer.header.unwrap_or_default()).map_err(StoreError::damaged)?;
        let mut has_changed = note_ask(&mut record, seat, clock.now);
        let asking = record.asks.iter().filter(|&&(_, at)| clock.now < at + ASK_LIFETIME);
        let gone = SeatSet(record.forfeited_seats | record.orders.kicked_seats);
        if may_move(&header.roster, gone, asking.map(|&(seat, _)| Seat(seat)).collect()) {
            has_changed |= seek_server(store, clock, &mut record, None)?;
        }
        if has_changed {
            store.save(&record)?;
        }
    }
    Ok(RouteView { state: record.state(), server: record.address, epoch: record.head.epoch })
}

/// Returns whether that is worth a write.
fn note_ask(record: &mut Match, seat: Seat, now: UnixMs) -> bool {
    let is_fresh =
        record.asks.iter().any(|&(who, at)| who == seat.0 && now < at + ASK_LIFETIME / 3);
    if !is_fresh {
        record.asks.retain(|&(who, _)| who != seat.0);
        record.asks.push((seat.0, now));
    }
    !is_fresh
}

/// Offers the room to the next server, unless one is still to answer. Returns whether the record
/// has changed. `present_seats` are known in a drain.
fn seek_server(
    store: &mut Transaction<'_>,
    clock: Clock,
    record: &mut Match,
    present_seats: Option<u32>,
) -> Result<bool> {
    if record.moves.len() >= MAX_MOVES
        || record.transfer.as_ref().is_some_and(|it| clock.now < it.until)
    {
        return Ok(false);
    }
    record.withdraw_offer();
    let Some(server_id) = fleet::reserve(store, clock, record)? else {
        // Those that refused may have room next time.
        return Ok(!std::mem::take(&mut record.declined_by).is_empty());
    };
    record.last_epoch += 1;
    let until = clock.now + OFFER_TIMEOUT;
    record.transfer = Some(Transfer { server_id, epoch: record.last_epoch, until, present_seats });
    Ok(true)
}

/// Takes a draining server's room one step further. Once it is known, this gives where the room has
/// gone: a route with no server, if it stays. `is_out_of_time` makes it known.
pub(crate) fn hand_over(
    store: &mut Transaction<'_>,
    clock: Clock,
    server_id: &str,
    leaver: &wire::Leaver,
    is_out_of_time: bool,
) -> Result<Option<wire::Route>> {
    let stays = Some(wire::Route::default());
    let found = store.find(&leaver.match_id)?.filter(|record| record.is_room(&leaver.room_id));
    let Some(mut record) = found.filter(Match::has_room) else { return Ok(stays) };
    if record.head.epoch > leaver.epoch {
        return Ok(Some(wire::Route { server: record.address, epoch: record.head.epoch }));
    }
    if record.server_id != server_id || record.head.last_frame != leaver.last_frame {
        return Ok(stays);
    }
    let has_changed = match is_out_of_time {
        true => record.transfer.take().is_some(),
        false => seek_server(store, clock, &mut record, Some(leaver.present_seats))?,
    };
    if has_changed {
        store.save(&record)?;
    }
    Ok(stays.filter(|_| record.transfer.is_none()))
}

/// What an offer adds for a room that is moving.
pub(crate) fn resumption(record: &Match, offer: &wire::Offer) -> Option<wire::Resumption> {
    let transfer = record.transfer.as_ref()?;
    let made = record.moves.iter().map(|&Move { epoch, frame, .. }| wire::Move { epoch, frame });
    Some(wire::Resumption {
        moves: made
            .chain([wire::Move { epoch: transfer.epoch, frame: record.head.last_frame }])
            .collect(),
        present_seats: transfer.present_seats,
        orders: Some(orders::so_far(record, offer)),
    })
}

pub(crate) fn log(store: &Transaction<'_>, query: &wire::LogQuery) -> Result<Vec<u8>> {
    match store.find(&query.match_id)? {
        Some(record) if record.is_offered(&query.server_id, query.epoch) => {
            Ok(store.replay_so_far(&record.id)?)
        }
        _ => Err(Error::Conflict("this room is no longer on offer".into())),
    }
}

/// The new server has the room, at `address`.
pub(crate) fn complete(
    store: &mut Transaction<'_>,
    record: &mut Match,
    transfer: Transfer,
    address: String,
) -> Result<()> {
    let Transfer { server_id, epoch, present_seats, .. } = transfer;
    let (cause, event) = match present_seats {
        Some(_) => (MoveCause::Drain, "handed_over"),
        None => (MoveCause::Failover, "failed_over"),
    };
    store.recall_mail(&record.server_id, &record.id);
    store.note(&record.id, event);
    (record.server_id, record.address, record.head.epoch) = (server_id, address, epoch);
    record.moves.push(Move { epoch, frame: record.head.last_frame, cause });
    // The new room counts its own questions.
    (record.asked, record.answered, record.job, record.asks, record.declined_by) =
        Default::default();
    // There may have been more since it read the offer.
    if record.orders.serial > 0 {
        orders::post(store, record)?;
    }
    Ok(())
}
