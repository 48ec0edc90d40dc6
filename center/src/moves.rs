//! Moves a room to another battle server: because its own is draining, or is gone.
//!
//! The match stays with the old server until the new one has said yes. A chunk that the old one
//! delivers before then calls the move off, and any after is refused. So the log never forks.

use std::time::Duration;

use tickwarden_api::{MoveCause, RouteView};
use tickwarden_proto::limits::{MAX_MOVES, OFFER_TIMEOUT, SERVER_LAPSED};
use tickwarden_proto::{Header, Seat, Secret, wire};

use crate::error::{Error, Result};
use crate::record::{Match, Move, MoveOffer};
use crate::store::Transaction;
use crate::vigil::Clock;
use crate::{StoreError, fleet, orders};

/// For the new server to fetch the log.
const TIME_PER_CHUNK: Duration = Duration::from_millis(2);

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
    let is_silent_for =
        |time| server.as_ref().is_none_or(|server| server.is_silent_for(time, clock));
    // Asks are noted before it has lapsed, so that they have persisted when it does.
    if record.has_room() && is_silent_for(SERVER_LAPSED / 2) {
        let header =
            Header::try_from(offer.header.unwrap_or_default()).map_err(StoreError::damaged)?;
        let mut has_changed = record.petition.sign(seat, clock.now.0);
        let gone = record.gone_seats();
        if is_silent_for(SERVER_LAPSED)
            && record.petition.is_carried(&header.roster, gone, clock.now.0)
        {
            has_changed |= seek_server(store, clock, &mut record, None)?;
        }
        if has_changed {
            store.save(&record)?;
        }
    }
    Ok(RouteView { state: record.state(), server: record.address, epoch: record.head.epoch })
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
        || record.move_offer.as_ref().is_some_and(|it| clock.now < it.until)
    {
        return Ok(false);
    }
    record.withdraw_offer();
    let Some(server_id) = fleet::reserve(store, clock, record)? else {
        // Those that refused may have room next time.
        return Ok(!std::mem::take(&mut record.declined_by).is_empty());
    };
    record.last_epoch += 1;
    let until = clock.now + OFFER_TIMEOUT + TIME_PER_CHUNK * record.head.chunks;
    record.move_offer =
        Some(MoveOffer { server_id, epoch: record.last_epoch, until, present_seats });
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
        true => record.move_offer.take().is_some(),
        false => seek_server(store, clock, &mut record, Some(leaver.present_seats))?,
    };
    if has_changed {
        store.save(&record)?;
    }
    Ok(stays.filter(|_| record.move_offer.is_none()))
}

/// What an offer adds for a room that is moving.
pub(crate) fn resumption(record: &Match, offer: &wire::Offer) -> Option<wire::Resumption> {
    let move_offer = record.move_offer.as_ref()?;
    let made = record.moves.iter().map(|&Move { epoch, frame, .. }| wire::Move { epoch, frame });
    Some(wire::Resumption {
        moves: made
            .chain([wire::Move { epoch: move_offer.epoch, frame: record.head.last_frame }])
            .collect(),
        present_seats: move_offer.present_seats,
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
    move_offer: MoveOffer,
    address: String,
) -> Result<()> {
    let MoveOffer { server_id, epoch, present_seats, .. } = move_offer;
    let (cause, event) = match present_seats {
        Some(_) => (MoveCause::Drain, "handed_over"),
        None => (MoveCause::Failover, "failed_over"),
    };
    let old_server_id = std::mem::replace(&mut record.server_id, server_id);
    store.note_server(record, event);
    (record.address, record.head.epoch) = (address, epoch);
    record.moves.push(Move { epoch, frame: record.head.last_frame, cause });
    // The new room counts its own questions.
    (record.asked, record.answered, record.job, record.petition, record.declined_by) =
        Default::default();
    record.orders.serial = record.orders.serial.wrapping_add(1);
    // The old room may be alive and paused, with no chunk to have refused.
    let orders = orders::so_far(record, &store.offer(&record.id)?);
    store.recall_mail(&old_server_id, &record.id);
    store.post(&old_server_id, &wire::Orders { secrets: Vec::new(), ..orders.clone() });
    store.post(&record.server_id, &orders);
    Ok(())
}
