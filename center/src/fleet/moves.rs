//! Moves a room to another battle server: because its own is draining, or is gone.
//!
//! The match stays with the old server until the new one has said yes. A chunk that the old one
//! delivers before then calls the move off, and any after is refused. So the log never forks.

use tickwarden_api::RouteView;
use tickwarden_proto::limits::{MAX_MOVES, SERVER_LAPSED};
use tickwarden_proto::{Header, Seat, Secret, wire};
use tickwarden_service::{Error, Poll, Result};
use tickwarden_store::{Query, StoreError, Transaction, UnixMs};

use super::records::{Server, servers};
use super::{Clock, Placer};
use crate::archive::results;
use crate::core::Core;
use crate::matches::{Event, Loaded};

/// Tells a seat where its room is. If that server has lapsed, this is also the seat's vote to move.
pub(crate) fn ask(
    core: &Core,
    now: UnixMs,
    id: &str,
    seat: Seat,
    pass: Option<&Secret>,
) -> Result<RouteView> {
    let (refusal, clock) = (|| Error::Unauthorized("seat's pass"), core.clock(now));
    core.store.write(|tx| {
        let mut loaded =
            Loaded::find(tx, id)?.filter(|it| it.record.is_placed()).ok_or_else(refusal)?;
        let secret = loaded.setup.secrets.get(seat.index()).and_then(|it| Secret::from_slice(it));
        secret.zip(pass).filter(|(secret, pass)| secret.has_made(pass)).ok_or_else(refusal)?;
        if let Some(room) = loaded.record.room() {
            let server = tx.get_if_readable::<Server>(&room.play.server_id)?;
            vote(core, tx, clock, &mut loaded, (seat, server))?;
        }
        let play = loaded.record.play().cloned().unwrap_or_default();
        Ok(RouteView { state: loaded.record.state(), server: play.address, epoch: play.head.epoch })
    })
}

fn vote(
    core: &Core,
    tx: &mut Transaction<'_>,
    clock: Clock,
    loaded: &mut Loaded,
    (seat, server): (Seat, Option<Server>),
) -> Result<()> {
    let is_silent_for = |time| server.as_ref().is_none_or(|it| it.is_silent_for(time, clock));
    // Asks are noted before it has lapsed, so that they have persisted when it does.
    if !is_silent_for(SERVER_LAPSED / 2) {
        return Ok(());
    }
    loaded.apply(core, tx, clock.now, Event::AskedForRoute(seat))?;
    let roster = Header::try_from(loaded.header()).map_err(StoreError::damaged)?.roster;
    let room = loaded.record.room().filter(|_| is_silent_for(SERVER_LAPSED));
    if room.is_some_and(|room| room.vote.is_carried(&roster, room.play.gone_seats(), clock.now.0)) {
        seek_server(core, tx, &mut core.placement.begin(clock), loaded, None)?;
    }
    Ok(())
}

/// Offers the room to the next server, unless one is still to answer. `present_seats` are known in
/// a drain.
fn seek_server(
    core: &Core,
    tx: &mut Transaction<'_>,
    placer: &mut Placer<'_>,
    loaded: &mut Loaded,
    present_seats: Option<u32>,
) -> Result<()> {
    let now = placer.clock.now;
    let Some(room) = loaded.record.room().filter(|it| it.play.moves.len() < MAX_MOVES) else {
        return Ok(());
    };
    let leaving = room.play.server_id.clone();
    tx.prefetch([servers().query(), Query::log_writers([&leaving[..]])])?;
    match &room.move_offer {
        // Its server has delivered since, so this is a new attempt.
        Some(offer) if offer.head != loaded.log_end(tx)? => {
            loaded.apply(core, tx, now, Event::MoveCalledOff)?
        }
        Some(offer) if now < offer.until => return Ok(()),
        _ => loaded.apply(core, tx, now, Event::OfferExpired)?,
    }
    let declined_by = loaded.record.room().map_or(&[][..], |room| &room.declined_by);
    let event =
        match placer.choose(tx, loaded.record.region.as_deref(), Some(&leaving), declined_by)? {
            Some(server_id) => Event::MoveOfferedTo { server_id, present_seats },
            // Those that refused may have room next time.
            None => Event::MoveCalledOff,
        };
    loaded.apply(core, tx, now, event)
}

/// Takes a draining server's rooms one step further, and waits on their topics. Once it is known for
/// all, this gives where each has gone: a route with no server, if it stays. At `deadline` it is.
pub(crate) fn hand_over(
    core: &Core,
    now: UnixMs,
    wire::Handover { server_id, rooms }: &wire::Handover,
    deadline: UnixMs,
) -> Result<Poll<Vec<wire::Route>>> {
    core.store.write(|tx| {
        let matches = Loaded::queries(rooms.iter().map(|room| &room.match_id[..]));
        tx.prefetch(
            matches.into_iter().chain([servers().query(), Query::log_writers([&server_id[..]])]),
        )?;
        let (mut placer, mut routes) = (core.placement.begin(core.clock(now)), Vec::new());
        for leaver in rooms {
            routes.push(leave(core, tx, &mut placer, (server_id, leaver), now >= deadline)?);
        }
        Ok(routes
            .into_iter()
            .collect::<Option<_>>()
            .map_or(Poll::Pending(Some(deadline)), Poll::Ready))
    })
}

fn leave(
    core: &Core,
    tx: &mut Transaction<'_>,
    placer: &mut Placer<'_>,
    (server_id, leaver): (&str, &wire::Leaver),
    is_out_of_time: bool,
) -> Result<Option<wire::Route>> {
    let stays = Some(wire::Route::default());
    let found = Loaded::find_if_readable(tx, &leaver.match_id)?;
    let Some(mut loaded) = found.filter(|it| it.record.is_room(&leaver.room_id)) else {
        return Ok(stays);
    };
    let Some(play) = loaded.record.room().map(|room| &room.play) else { return Ok(stays) };
    if play.head.epoch > leaver.epoch {
        return Ok(Some(wire::Route { server: play.address.clone(), epoch: play.head.epoch }));
    } else if play.server_id != server_id || loaded.log_end(tx)?.last_frame != leaver.last_frame {
        return Ok(stays);
    } else if is_out_of_time {
        loaded.apply(core, tx, placer.clock.now, Event::MoveCalledOff)?;
    } else {
        seek_server(core, tx, placer, &mut loaded, Some(leaver.present_seats))?;
    }
    Ok(stays.filter(|_| loaded.record.offered_to().is_none()))
}

/// The replay so far of a room that is on offer.
pub(crate) fn log(core: &Core, query: &wire::LogQuery) -> Result<Vec<u8>> {
    let (tx, wanted) = (core.store.read(), Some((&query.server_id[..], query.epoch)));
    if let Some(loaded) =
        Loaded::find(&tx, &query.match_id)?.filter(|it| it.record.offered_to() == wanted)
        && let Some(offer) = loaded.record.room().and_then(|room| room.move_offer.as_ref())
    {
        let (file, chunks) = results::live_log(&tx, &loaded)?;
        if chunks == offer.head.chunks {
            return Ok(file);
        }
    }
    Err(Error::Conflict("this room is no longer on offer".into()))
}
