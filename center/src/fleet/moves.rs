//! Moves a room to another battle server: because its own is draining, or is gone.
//!
//! The match stays with the old server until the new one has said yes. A chunk that the old one
//! delivers before then calls the move off, and any after is refused. So the log never forks.

use std::time::Duration;

use tickwarden_proto::limits::MAX_MOVES;
use tickwarden_proto::{replay, wire};
use tickwarden_service::{Error, Poll, Result};
use tickwarden_store::{LogId, Query, Scan, Transaction, UnixMs};

use super::Placer;
use super::health::Health;
use super::records::{Server, servers};
use super::status::hosted_by;
use crate::archive::results;
use crate::core::Core;
use crate::matches::{Event, HOSTED, Loaded, Match, MoveTerms};
use crate::messages::{Kept, Snapshot};

/// In a failover, an offer may wait behind those of all the server's other rooms.
const TIME_PER_ROOM: Duration = Duration::from_millis(10);
/// Of a dead server's, in one transaction.
const ROOMS_AT_ONCE: usize = 256;
/// An hour of Skirmish.
const LONGEST_ATTACHED: usize = 1 << 20;

/// Offers elsewhere every room of each server that is known to be dead, whether its players ask or not.
pub(crate) fn evacuate(core: &Core, view: &Transaction<'_>, now: UnixMs) -> Result<()> {
    let (all, clock) = (view.scan(&servers())?, core.clock(now));
    let is_dead = |it: &Server| it.health(clock) == Health::Lost && it.is_to_be_evacuated(clock);
    if !all.iter().any(|it| it.takes_rooms(clock) && it.rooms < it.capacity) {
        return Ok(());
    }
    for dead in all.iter().filter(|it| is_dead(it)) {
        let mut after = (view.count(&hosted_by(&dead.id))? > 0).then_some(None);
        while let Some(position) = after {
            let scan = Scan::<Match>::by(&HOSTED, &dead.id, ROOMS_AT_ONCE).after(position);
            let page = core.store.read().page(&scan)?;
            after = page.next.map(Some);
            core.store.write(|tx| {
                let matches = Loaded::queries(page.records.iter().map(|it| &it.id[..]));
                let logs = Query::logs(page.records.iter().map(|it| &it.room_id.0));
                let streamed = page.records.iter().filter(|it| it.is_streamed).map(|it| &it.id);
                let snapshots = Query::ids::<Kept<Snapshot>>(streamed);
                let rest = [logs, snapshots, servers().query(), Query::log_writers([&dead.id[..]])];
                tx.prefetch(matches.into_iter().chain(rest))?;
                let mut placer = core.placement.begin(clock);
                let is_still_dead = placer.server(tx, &dead.id)?.is_some_and(is_dead);
                for Match { id, .. } in page.records.iter().filter(|_| is_still_dead) {
                    let found = tx.unchecked(|tx| Loaded::find_if_readable(tx, id))?;
                    let is_here =
                        |it: &Loaded| it.record.play().is_some_and(|it| it.server_id == dead.id);
                    if let Some(mut loaded) = found.filter(is_here) {
                        seek_server(core, tx, &mut placer, &mut loaded, None)?;
                    }
                }
                Result::Ok(())
            })?;
        }
    }
    Ok(())
}

/// Offers the room to the next server, unless one is still to answer. `present_seats` are known in
/// a drain.
pub(super) fn seek_server(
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
    let clock = placer.clock;
    let lost = placer.server(tx, &leaving)?.filter(|_| present_seats.is_none());
    let extra_time = TIME_PER_ROOM * lost.map_or(0, |server| server.rooms);
    let skips_epochs = lost.is_some_and(|server| server.heard_at < clock.listening_since);
    match &room.move_offer {
        // Its server has delivered since, so this is a new attempt.
        Some(offer) if offer.head != tx.unchecked(|tx| loaded.log_end(tx))? => {
            loaded.apply(core, tx, now, Event::MoveCalledOff)?
        }
        Some(offer)
            if now < offer.until
                && placer
                    .server(tx, &offer.server_id)?
                    .is_some_and(|it| it.health(clock) != Health::Lost) =>
        {
            return Ok(());
        }
        _ => loaded.apply(core, tx, now, Event::OfferExpired)?,
    }
    let declined_by = loaded.record.room().map_or(&[][..], |room| &room.declined_by);
    let event = match placer.choose(tx, &loaded.record, Some(&leaving), declined_by)? {
        Some(server_id) => {
            Event::MoveOfferedTo(MoveTerms { server_id, present_seats, extra_time, skips_epochs })
        }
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
        && let Some((_, head)) = loaded.record.offered_log()
    {
        let (file, chunks) = results::live_log(&tx, &loaded)?;
        if chunks == head.chunks {
            return Ok(file);
        }
    }
    Err(Error::Conflict("this room is no longer on offer".into()))
}

/// Puts into each offer of a move its replay so far, if that is known to be short. Those of all the
/// offers are read together. The server fetches any other by itself.
pub(super) fn attach_logs(tx: &Transaction<'_>, offers: &mut [wire::Offer]) -> Result<()> {
    let short = offers.iter_mut().filter(|offer| attached_bytes(offer) > 0);
    let with_id = |offer: &mut wire::Offer| LogId::try_from(&offer.room_id[..]).ok();
    let (logs, short): (Vec<_>, Vec<_>) = short.filter_map(|it| Some((with_id(it)?, it))).unzip();
    let found = if logs.is_empty() { None } else { tx.read_short_logs(&logs)? };
    for (offer, chunks) in short.into_iter().zip(found.unwrap_or_default()) {
        let bytes: usize = chunks.iter().map(|chunk| chunk.len()).sum();
        let fits = bytes <= attached_bytes(offer);
        if let (Some(header), Some(resumption)) = (&offer.header, &mut offer.resumption)
            && fits
            && resumption.chunks as usize == chunks.len()
        {
            resumption.log = replay::opening(header);
            chunks.iter().for_each(|chunk| resumption.log.extend_from_slice(chunk));
        }
    }
    Ok(())
}

/// The most by which [`attach_logs`] makes this offer longer, beyond a second copy of its header.
pub(super) fn attached_bytes(offer: &wire::Offer) -> usize {
    let bytes = offer.resumption.as_ref().map_or(0, |it| it.log_bytes as usize);
    if bytes <= LONGEST_ATTACHED { bytes } else { 0 }
}
