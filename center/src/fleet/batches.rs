//! What battle servers report about their rooms.
//!
//! Nearly every chunk only continues its log. Such a one is checked against the server's row in the
//! live log, and its match is neither read nor written.

use tickwarden_proto::wire::closing::Cause;
use tickwarden_proto::wire::{self, Receipt};
use tickwarden_proto::{SeatSet, replay};
use tickwarden_service::Result;
use tickwarden_store::{Appended, Bytes, LogId, LogPosition, Query, Transaction, UnixMs};

use super::placement;
use super::records::{Disowned, Life, Server};
use crate::core::Core;
use crate::matches::{Event, Head, Loaded, Match, Progress};
use crate::messages::{self, Upload, id_under};

/// A room's report, with its chunk read.
struct Report {
    wire: wire::RoomReport,
    log: Option<LogId>,
    /// The chunk's record, and what it says. `None` if it cannot be read.
    chunk: Option<(Bytes, Progress)>,
}

/// The marks of a room's position are its last frame, its questions and its forfeited seats.
fn position_after(Progress { head, questions, forfeited_seats, .. }: Progress) -> LogPosition {
    let marks = [head.last_frame, questions, forfeited_seats];
    LogPosition { epoch: head.epoch, entries: head.chunks, marks }
}

pub(crate) fn head_at(
    LogPosition { epoch, entries, marks: [last_frame, ..] }: LogPosition,
) -> Head {
    Head { epoch, chunks: entries, last_frame }
}

impl Report {
    fn new(mut wire: wire::RoomReport) -> Self {
        let bytes = Bytes::from(std::mem::take(&mut wire.chunk));
        let chunk = replay::read_chunk_record(&bytes).ok().and_then(|chunk| {
            let chunks = chunk.index.checked_add(1)?;
            let not_loaded = chunk.closing.filter(|closing| closing.cause() == Cause::NotLoaded);
            let progress = Progress {
                head: Head { epoch: wire.epoch, chunks, last_frame: chunk.last_frame },
                questions: wire.questions,
                forfeited_seats: wire.forfeited_seats,
                upload_frame: wire
                    .upload
                    .as_ref()
                    .map(|it| it.state.as_ref().map_or(0, |it| it.frame)),
                is_last: chunk.closing.is_some(),
                not_loaded: not_loaded.map(|closing| SeatSet(closing.missing_seats)),
            };
            Some((bytes, progress))
        });
        Self { log: wire.room_id[..].try_into().ok(), chunk, wire }
    }

    /// Whether it says nothing that the match does not know, and is the log's next chunk or an
    /// earlier one.
    fn is_routine(&self, tx: &Transaction<'_>, server_id: &str) -> Result<bool> {
        let Some((log, &(_, to))) = self.log.as_ref().zip(self.chunk.as_ref()) else {
            return Ok(false);
        };
        let (last, next) = (tx.log_position(server_id, log)?, position_after(to));
        Ok(last.filter(|last| last.epoch == next.epoch).is_some_and(|last| {
            let is_more_of_the_same = (last.marks[0] > 0) == (next.marks[0] > 0)
                && last.marks[1..] == next.marks[1..]
                && to.upload_frame.is_none()
                && !to.is_last;
            next.entries <= last.entries
                || (next.entries - 1 == last.entries && is_more_of_the_same)
        }))
    }

    fn append(&self, tx: &mut Transaction<'_>, now: UnixMs, server_id: &str) -> Result<Appended> {
        let Some((log, (bytes, to))) = self.log.as_ref().zip(self.chunk.clone()) else {
            return Ok(Appended::Gap);
        };
        Ok(tx.append_to_log((server_id, log), (bytes, position_after(to)), now)?)
    }
}

/// Takes a heartbeat and its chunks, all in one commit.
pub(crate) fn take(core: &Core, now: UnixMs, batch: wire::Batch) -> Result<wire::BatchReply> {
    // So speaks a batch that its server's successor found in the spool, or a drained 0.1 server.
    let is_over = (batch.uptime_ms, batch.capacity, batch.open_rooms) == (0, 0, 0);
    let server = Server {
        id: batch.server_id,
        version: batch.version,
        host: batch.host,
        region: batch.region,
        rooms: batch.open_rooms,
        capacity: batch.capacity,
        spool_bytes: batch.spool_bytes,
        heard_at: now,
        life: Life::new(now, batch.uptime_ms, batch.has_stopped || is_over),
    };
    let reports: Vec<_> = batch.reports.into_iter().map(Report::new).collect();
    let receipts = core.store.write(|tx| -> Result<Vec<i32>> {
        tx.put(&server);
        core.placement.note_region(tx, &server.region);
        let mut notable = Vec::new();
        for report in &reports {
            notable.extend((!report.is_routine(tx, &server.id)?).then_some(report));
        }
        let matches = Loaded::queries(notable.iter().map(|report| &report.wire.match_id[..]));
        let logs = Query::logs(notable.iter().filter_map(|report| report.log.as_ref()));
        tx.prefetch(matches.into_iter().chain([logs]))?;
        let each = reports.iter().map(|report| match report.is_routine(tx, &server.id)? {
            true => report.append(tx, now, &server.id).map(|_| Receipt::Stored),
            false => take_notable(core, tx, now, &server.id, report),
        });
        each.map(|receipt| Ok(receipt?.into())).collect()
    })?;
    let spare_rooms = match server.capacity {
        0 => placement::spare_rooms(&core.store.read(), core.clock(now), &server)?,
        _ => 0,
    };
    Ok(wire::BatchReply { receipts, spare_rooms })
}

fn take_notable(
    core: &Core,
    tx: &mut Transaction<'_>,
    now: UnixMs,
    server_id: &str,
    report: &Report,
) -> Result<Receipt> {
    let (wire::RoomReport { match_id, epoch, upload, .. }, Some(log)) = (&report.wire, &report.log)
    else {
        return Ok(Receipt::Disowned);
    };
    let found = Loaded::find_if_readable(tx, match_id)?;
    if found.is_none() && tx.has::<Match>(match_id)? {
        tx.put(&Disowned { match_id: match_id.clone(), server_id: server_id.into() });
    }
    let Some(mut loaded) = found.filter(|found| found.record.is_room(log)) else {
        tx.fence_log(server_id, log)?;
        return Ok(Receipt::Disowned);
    };
    if loaded.record.is_called_off() {
        return Ok(Receipt::Cancelled);
    } else if loaded.record.offered_to() == Some((server_id, *epoch)) {
        // The room has run ahead of its server's yes, which must not count now.
        loaded.apply(core, tx, now, Event::Declined)?;
    }
    let play = loaded.record.play().cloned().unwrap_or_default();
    if *epoch != play.head.epoch {
        return Ok(Receipt::Moved);
    } else if server_id != play.server_id {
        return Ok(Receipt::Disowned);
    }
    let is_open = tx.log_position(server_id, log)?.is_some();
    let progress = report.chunk.as_ref().map(|&(_, progress)| progress);
    let is_first = !is_open && progress.is_some_and(|it| it.head.chunks - 1 == play.head.chunks);
    let head = if is_first { play.head } else { loaded.log_end(tx)? };
    match progress {
        Some(progress) if progress.head.chunks <= head.chunks => Ok(Receipt::Stored),
        _ if loaded.record.room().is_none() => Ok(Receipt::Disowned),
        Some(progress) if progress.head.chunks - 1 == head.chunks => {
            if !is_open {
                tx.open_log(server_id, log, position_after(Progress { head, ..progress }))?;
            }
            report.append(tx, now, server_id)?;
            if let Some(upload) = upload.clone() {
                messages::put::<Upload>(tx, &id_under(match_id, play.upload_frames.len()), upload);
            }
            loaded.apply(core, tx, now, Event::Progressed(progress)).map(|()| Receipt::Stored)
        }
        // The server will drop this room, so the match must not go on waiting for it.
        _ => loaded.apply(core, tx, now, Event::Cut).map(|()| Receipt::Disowned),
    }
}
