//! What battle servers report about their rooms.
//!
//! Nearly every chunk only continues its log. Such a one is checked against the server's row in the
//! live log, and its match is neither read nor written.

use std::time::Duration;

use tickwarden_api::MatchState;
use tickwarden_proto::wire::closing::Cause;
use tickwarden_proto::wire::{self, Receipt};
use tickwarden_proto::{NO_CHECK_INS, SeatSet, replay};
use tickwarden_service::{Error, Result};
use tickwarden_store::{Appended, Bytes, LogId, Query, Transaction, UnixMs};

use super::marks::Marks;
use super::records::{Disowned, Life, Server};
use super::{placement, recall};
use crate::archive::sealing;
use crate::core::Core;
use crate::matches::{Event, Head, Loaded, Match, Progress};
use crate::messages::{self, Snapshot, Upload, id_under};

/// More than a server ever names.
const MOST_PREDECESSORS: usize = 16;
/// After an outage a frozen server is not heard at all for this long, since what it has spooled cannot be
/// asked for again. Any longer would hold up its own recalls.
const RECALL_HEAD_START: Duration = Duration::from_secs(3);

/// A room's report, with its chunk read.
struct Report {
    wire: wire::RoomReport,
    log: Option<LogId>,
    /// The chunk's record, and what it says. `None` if it cannot be read.
    chunk: Option<(Bytes, Progress)>,
    /// [`Event::Named`], if the chunk names any of a backend's entries.
    names: Option<Event>,
    /// It may be from a room that has moved, so it must not be added to the log yet.
    is_in_doubt: bool,
}

/// What a room is told of its report.
pub(super) enum Reply {
    Final(Receipt),
    /// The store has only this many of its chunks.
    Resend(u32),
}

impl Report {
    fn new(mut wire: wire::RoomReport) -> Self {
        let bytes = Bytes::from(std::mem::take(&mut wire.chunk));
        let mut names = None;
        let chunk = replay::read_chunk_record(&bytes).ok().and_then(|chunk| {
            if chunk.events.len() + chunk.joins.len() > 0 {
                names = Some(Event::Named(chunk.events, chunk.joins));
            }
            let chunks = chunk.index.checked_add(1)?;
            let not_loaded = chunk.closing.filter(|closing| closing.cause() == Cause::NotLoaded);
            let progress = Progress {
                head: Head { epoch: wire.epoch, chunks, last_frame: chunk.last_frame },
                resumed_at: wire.resumed_at,
                questions: wire.questions,
                forfeited_seats: wire.forfeited_seats,
                abandoned_seats: wire.abandoned_seats,
                upload_frame: wire
                    .upload
                    .as_ref()
                    .map(|it| it.state.as_ref().map_or(0, |it| it.frame)),
                is_last: chunk.closing.is_some(),
                not_loaded: (not_loaded.map(|closing| closing.missing_seats))
                    .or(wire.is_suspended.then_some(wire.missing_seats))
                    .map(SeatSet),
                is_suspended: wire.is_suspended,
            };
            Some((bytes, progress))
        });
        Self { log: wire.room_id[..].try_into().ok(), chunk, names, wire, is_in_doubt: false }
    }

    fn marks(&self, to: Progress) -> Marks {
        Marks {
            last_frame: to.head.last_frame,
            questions: to.questions,
            forfeited_seats: to.forfeited_seats,
            old_client_seats: self.wire.old_client_seats.unwrap_or(NO_CHECK_INS.0),
            log_bytes: self.wire.log_bytes,
        }
    }

    /// Whether it says nothing that the match does not know, and is the log's next chunk or an
    /// earlier one.
    fn is_routine(&self, tx: &Transaction<'_>, server_id: &str) -> Result<bool> {
        let Some((log, &(_, to))) = self.log.as_ref().zip(self.chunk.as_ref()) else {
            return Ok(false);
        };
        let (last, next) = (tx.log_position(server_id, log)?, to.head);
        Ok(last.filter(|last| last.epoch == next.epoch).is_some_and(|last| {
            let marks = Marks::at(last);
            let is_more_of_the_same = (marks.last_frame > to.resumed_at)
                == (next.last_frame > to.resumed_at)
                && (marks.questions, marks.forfeited_seats) == (to.questions, to.forfeited_seats)
                && to.upload_frame.is_none()
                && self.wire.snapshot.is_none()
                && !(to.is_last || to.is_suspended)
                && self.names.is_none()
                && !self.is_in_doubt;
            next.chunks <= last.entries || (next.chunks - 1 == last.entries && is_more_of_the_same)
        }))
    }

    fn append(&self, tx: &mut Transaction<'_>, now: UnixMs, server_id: &str) -> Result<Appended> {
        let Some((log, (bytes, to))) = self.log.as_ref().zip(self.chunk.clone()) else {
            return Ok(Appended::Gap);
        };
        Ok(tx.append_to_log((server_id, log), (bytes, self.marks(to).position(to.head)), now)?)
    }
}

/// Takes a heartbeat and its chunks, all in one commit.
pub(crate) fn take(core: &Core, now: UnixMs, mut batch: wire::Batch) -> Result<wire::BatchReply> {
    if batch.was_frozen && now < core.clock(now).listening_since + RECALL_HEAD_START {
        return Err(Error::Unavailable("other servers may have this one's rooms by now".into()));
    }
    let mut reports: Vec<_> = batch.reports.drain(..).map(Report::new).collect();
    // A room that was in an earlier process is no longer there to be asked.
    reports.iter_mut().for_each(|report| report.wire.can_resend &= batch.uptime_ms > 0);
    if batch.was_frozen && recall::may_be_on_its_way(core, now, &batch.server_id)? {
        reports.iter_mut().for_each(|report| report.is_in_doubt = report.wire.can_resend);
    }
    batch.predecessors.truncate(MOST_PREDECESSORS);
    let id = &batch.server_id;
    let (server, mut reply) = core.store.write(|tx| -> Result<_> {
        let writers = Query::log_writers(reports.first().map(|_| id));
        let named = batch.predecessors.iter().chain(needs_last_record(&batch).then_some(id));
        tx.prefetch([writers, Query::ids::<Server>(named)])?;
        let (server, gone_back_to_ms) = take_heartbeat(core, tx, now, &batch)?;
        let mut notable = Vec::new();
        for report in &reports {
            notable.extend((!report.is_routine(tx, id)?).then_some(report));
        }
        let matches = Loaded::queries(notable.iter().map(|report| &report.wire.match_id[..]));
        let logs = Query::logs(notable.iter().filter_map(|report| report.log.as_ref()));
        tx.prefetch(matches.into_iter().chain([logs]))?;
        let mut reply = wire::BatchReply { gone_back_to_ms, ..Default::default() };
        for report in &reports {
            let taken = match report.is_routine(tx, id)? {
                true => report.append(tx, now, id).map(|_| Reply::Final(Receipt::Stored))?,
                false => take_notable(core, tx, now, id, report)?,
            };
            match taken {
                Reply::Final(receipt) => reply.push_receipts(receipt),
                Reply::Resend(chunks) => {
                    reply.push_receipts(Receipt::Resend);
                    reply.stored_chunks.push(chunks);
                }
            }
        }
        Ok((server, reply))
    })?;
    if batch.wants_roll_call {
        let heard = reports.iter().map(|report| &report.wire.match_id[..]);
        reply.is_roll_call_put_off = !recall::call_roll(core, now, id, &heard.collect())?;
    }
    if server.capacity == 0 {
        reply.spare_rooms = placement::spare_rooms(&core.store.read(), core.clock(now), &server)?;
    }
    Ok(reply)
}

/// So speaks a batch that its server's successor found in the spool, or a drained 0.1 server.
fn is_posthumous(batch: &wire::Batch) -> bool {
    (batch.uptime_ms, batch.capacity, batch.open_rooms) == (0, 0, 0)
}

fn needs_last_record(batch: &wire::Batch) -> bool {
    batch.acknowledged_ms > 0 || is_posthumous(batch)
}

/// Returns the server's new record and, if the store has gone back, the uptime of the last batch in it.
fn take_heartbeat<'a>(
    core: &'a Core,
    tx: &mut Transaction<'a>,
    now: UnixMs,
    batch: &wire::Batch,
) -> Result<(Server, Option<u64>)> {
    let read = || tx.unchecked(|tx| tx.get_if_readable::<Server>(&batch.server_id));
    let last = needs_last_record(batch).then(read).transpose()?.flatten();
    // A server that has run for that long may lack a record because it was given up for lost.
    let is_young = u128::from(batch.uptime_ms) < core.timings.lost_after.as_millis();
    let stored_ms = last.as_ref().map(|last| last.uptime_ms).or(is_young.then_some(0));
    let gone_back_to_ms = stored_ms.filter(|&stored| stored < batch.acknowledged_ms);
    let server = Server {
        id: batch.server_id.clone(),
        version: batch.version.clone(),
        host: batch.host.clone(),
        address: batch.address.clone(),
        region: batch.region.clone(),
        rooms: batch.open_rooms,
        capacity: batch.capacity,
        game_load: batch.game_load,
        game_capacity: batch.game_capacity,
        programs: batch.programs.iter().map(hex::encode).collect(),
        spool_bytes: batch.spool_bytes,
        heard_at: now,
        life: Life::new(now, batch.uptime_ms, batch.has_stopped || is_posthumous(batch)),
        alive_at: last.filter(|_| is_posthumous(batch)).map_or(now, |last| last.alive_at),
        // It stays behind until the server has heard, since this reply may be lost.
        uptime_ms: gone_back_to_ms.unwrap_or(batch.uptime_ms.max(stored_ms.unwrap_or(0))),
        rooms_asked_for: 0,
        attended_at: UnixMs(0),
    };
    tx.put(&server);
    core.placement.note_region(tx, &server.region);
    for id in batch.predecessors.iter().filter(|id| **id != server.id) {
        if let Some(mut ended) = tx.get_if_readable::<Server>(id)?.filter(|it| !it.life.has_stopped)
        {
            ended.life.has_stopped = true;
            tx.put(&ended);
        }
    }
    Ok((server, gone_back_to_ms))
}

fn take_notable(
    core: &Core,
    tx: &mut Transaction<'_>,
    now: UnixMs,
    server_id: &str,
    report: &Report,
) -> Result<Reply> {
    let (wire::RoomReport { match_id, epoch, can_resend, .. }, Some(log)) =
        (&report.wire, &report.log)
    else {
        return Ok(Reply::Final(Receipt::Disowned));
    };
    let mut found = Loaded::find_if_readable(tx, match_id)?;
    let is_damaged = found.is_none() && tx.has::<Match>(match_id)?;
    // The store may have gone back to an earlier try at creating the match.
    let is_rival = |it: &mut Loaded| {
        *can_resend && !it.record.is_room(log) && it.record.state() == MatchState::Loading
    };
    if let Some(rival) = found.take_if(is_rival) {
        return match &report.wire.recall {
            Some(_) => recall::replace(core, tx, now, (server_id, &report.wire), rival),
            None => Ok(Reply::Final(Receipt::Unknown)),
        };
    }
    if is_damaged {
        tx.put(&Disowned { match_id: match_id.clone(), server_id: server_id.into() });
    }
    if is_damaged || found.as_ref().is_some_and(|found| !found.record.is_room(log)) {
        tx.fence_log(server_id, log)?;
        return Ok(Reply::Final(Receipt::Disowned));
    } else if found.as_ref().is_some_and(|found| found.record.is_called_off()) {
        return Ok(Reply::Final(Receipt::Cancelled));
    } else if report.wire.recall.is_some() {
        return recall::take(core, tx, now, (server_id, &report.wire), found);
    }
    // The room is sure of its match, or of a move, that the store does not have.
    let stored_epoch = found.as_ref().and_then(|it| Some(it.record.play()?.head.epoch));
    if *can_resend && stored_epoch.is_none_or(|stored| stored < *epoch) {
        return Ok(Reply::Final(Receipt::Unknown));
    }
    let Some(mut loaded) = found else {
        return Ok(tx.fence_log(server_id, log).map(|_| Reply::Final(Receipt::Disowned))?);
    };
    if loaded.record.offered_to() == Some((server_id, *epoch)) {
        // The room has run ahead of its server's yes, which must not count now.
        loaded.apply(core, tx, now, Event::Declined)?;
    }
    match loaded.record.play().cloned().unwrap_or_default() {
        play if *epoch != play.head.epoch => Ok(Reply::Final(Receipt::Moved)),
        play if server_id != play.server_id => {
            Ok(Reply::Final(if *can_resend { Receipt::Unknown } else { Receipt::Disowned }))
        }
        _ => take_chunk(core, tx, now, (log, report), &mut loaded),
    }
}

/// Takes a report of the room that has the match.
fn take_chunk(
    core: &Core,
    tx: &mut Transaction<'_>,
    now: UnixMs,
    (log, report): (&LogId, &Report),
    loaded: &mut Loaded,
) -> Result<Reply> {
    let play = loaded.record.play().cloned().unwrap_or_default();
    let is_open = tx.log_position(&play.server_id, log)?.is_some();
    let progress = report.chunk.as_ref().map(|&(_, progress)| progress);
    let is_first = !is_open && progress.is_some_and(|it| it.head.chunks - 1 == play.head.chunks);
    let head = if is_first { play.head } else { loaded.log_end(tx)? };
    let receipt = match progress {
        Some(progress) if progress.head.chunks <= head.chunks => Receipt::Stored,
        _ if loaded.record.room().is_none() => Receipt::Disowned,
        _ if report.is_in_doubt => return Ok(Reply::Resend(head.chunks)),
        // Nobody has come to a room that has moved, perhaps because its match is long over.
        Some(Progress { is_last: true, head: Head { last_frame, .. }, .. })
            if last_frame <= play.forked_at
                && head.epoch > 0
                && sealing::recover(core, tx, now, loaded)? =>
        {
            Receipt::Disowned
        }
        Some(progress) if progress.head.chunks - 1 == head.chunks => {
            if !is_open {
                tx.open_log(&play.server_id, log, report.marks(progress).position(head))?;
            }
            report.append(tx, now, &play.server_id)?;
            if let Some(upload) = report.wire.upload.clone() {
                let id = id_under(&loaded.record.id, play.upload_frames.len());
                messages::put::<Upload>(tx, &id, upload);
            }
            if let Some(snapshot) = report.wire.snapshot.clone() {
                messages::put::<Snapshot>(tx, &loaded.record.id, snapshot);
            }
            for event in report.names.clone().into_iter().chain([Event::Progressed(progress)]) {
                loaded.apply(core, tx, now, event)?;
            }
            Receipt::Stored
        }
        _ if report.wire.can_resend => return Ok(Reply::Resend(head.chunks)),
        // Its process has ended, and its clients will hand the missing frames to the next.
        _ if report.wire.old_client_seats.is_some() => Receipt::Disowned,
        // A server of release 0.1 will drop this room, so the match must not go on waiting for it.
        _ => loaded.apply(core, tx, now, Event::Cut).map(|()| Receipt::Disowned)?,
    };
    Ok(Reply::Final(receipt))
}
