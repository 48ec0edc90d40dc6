//! What battle servers report about their rooms.

use tickwarden_api::{CancelReason, Verify};
use tickwarden_proto::wire::closing::Cause;
use tickwarden_proto::wire::{self, Receipt};
use tickwarden_proto::{SeatSet, replay};

use crate::error::{Error, Result};
use crate::record::{Head, Match, Purpose, Server, Stage, UnixMs};
use crate::store::{Store, Transaction};
use crate::vigil::Clock;
use crate::{StoreError, fleet, webhooks};

/// Takes a heartbeat and its chunks: all in one commit, unless others keep changing its matches.
pub(crate) fn take_batch(
    store: &Store,
    clock: Clock,
    batch: wire::Batch,
) -> Result<wire::BatchReply> {
    let wire::Batch {
        server_id: id,
        region,
        open_rooms: rooms,
        capacity,
        reports,
        host,
        version,
        spool_bytes,
    } = batch;
    let server =
        Server { id, version, host, region, rooms, capacity, spool_bytes, heard_at: clock.now };
    let commit = |reports: &[wire::RoomReport]| {
        store.write(|store| -> Result<Vec<i32>> {
            store.save_server(&server);
            if !server.region.is_empty() && !store.has_region(&server.region)? {
                store.save_region(&server.region);
            }
            store.fetch_matches(reports.iter().map(|report| &report.match_id[..]))?;
            reports
                .iter()
                .map(|report| Ok(take_report(store, clock.now, &server.id, report)?.into()))
                .collect()
        })
    };
    let receipts = match commit(&reports) {
        Err(Error::Store(StoreError::Contended)) => reports
            .chunks(reports.len().isqrt().max(1))
            .map(commit)
            .collect::<Result<Vec<_>>>()?
            .concat(),
        receipts => receipts?,
    };
    let spare_rooms =
        if capacity == 0 { fleet::spare_rooms(&store.read(), clock, &server)? } else { 0 };
    Ok(wire::BatchReply { receipts, spare_rooms })
}

fn take_report(
    store: &mut Transaction<'_>,
    now: UnixMs,
    server_id: &str,
    report: &wire::RoomReport,
) -> Result<Receipt> {
    let record = store.find(&report.match_id)?.filter(|record| record.is_room(&report.room_id));
    let Some(mut record) = record else { return Ok(Receipt::Disowned) };
    let head = record.head;
    if record.is_called_off() {
        return Ok(Receipt::Cancelled);
    } else if record.is_offered(server_id, report.epoch) {
        // The room has run ahead of its server's yes, which must not count now.
        record.withdraw_offer();
        store.save(&record)?;
    }
    if report.epoch != head.epoch {
        return Ok(Receipt::Moved);
    } else if server_id != record.server_id {
        return Ok(Receipt::Disowned);
    }
    match replay::read_chunk_record(&report.chunk) {
        Ok(chunk) if chunk.index < head.chunks => Ok(Receipt::Stored),
        _ if !record.has_room() => Ok(Receipt::Disowned),
        Ok(chunk) if chunk.index == head.chunks => {
            append(store, now, record, report, &chunk).map(|()| Receipt::Stored)
        }
        // The server will drop this room, so the match must not go on waiting for it.
        _ => {
            end_play(store, now, &mut record, None)?;
            store.save(&record)?;
            Ok(Receipt::Disowned)
        }
    }
}

fn append(
    store: &mut Transaction<'_>,
    now: UnixMs,
    mut record: Match,
    report: &wire::RoomReport,
    chunk: &wire::Chunk,
) -> Result<()> {
    store.add_chunk(&record.id, chunk.index, report.chunk.clone());
    record.head = Head { chunks: chunk.index + 1, last_frame: chunk.last_frame, ..record.head };
    // Its server is there after all, and any other was offered a shorter log.
    (record.move_offer, record.petition, record.declined_by) = Default::default();
    if report.forfeited_seats != record.forfeited_seats {
        store.tell_lobby(&record.id, format_args!("forfeited {}", report.forfeited_seats))?;
    }
    (record.asked, record.forfeited_seats) = (report.questions, report.forfeited_seats);
    if chunk.last_frame > 0
        && std::mem::replace(&mut record.stage, Stage::Running) == Stage::Loading
    {
        store.note(&record.id, "started");
    }
    if let Some(upload) = &report.upload {
        store.add_upload(&record.id, record.upload_frames.len(), upload);
        record.upload_frames.push(upload.state.as_ref().map_or(0, |state| state.frame));
    }
    if let Some(closing) = chunk.closing {
        let not_loaded = closing.cause() == Cause::NotLoaded;
        end_play(store, now, &mut record, not_loaded.then_some(SeatSet(closing.missing_seats)))?;
    }
    record.queue_if_asked(now);
    Ok(store.save(&record)?)
}

/// No more chunks will come. A match that has a frame is judged, and any other is cancelled.
pub(crate) fn end_play(
    store: &mut Transaction<'_>,
    now: UnixMs,
    record: &mut Match,
    missing: Option<SeatSet>,
) -> Result<()> {
    if record.stage != Stage::Running {
        let reason = missing.map_or(CancelReason::ServerLost, |_| CancelReason::NotLoaded);
        return cancel(store, now, record, reason, missing.unwrap_or_default());
    }
    vacate(store, now, record);
    if record.verify == Verify::Always {
        record.stage = Stage::Checking;
        record.queue(Purpose::Final, now);
    } else {
        record.stage = Stage::Counting;
    }
    Ok(())
}

/// Any frames stay, for the report.
pub(crate) fn cancel(
    store: &mut Transaction<'_>,
    now: UnixMs,
    record: &mut Match,
    reason: CancelReason,
    missing: SeatSet,
) -> Result<()> {
    vacate(store, now, record);
    record.stage = Stage::Cancelled { reason, missing_seats: missing.0 };
    store.note(&record.id, "cancelled");
    webhooks::announce(store, now, record)
}

/// Removes what only a match with a room needs.
fn vacate(store: &mut Transaction<'_>, now: UnixMs, record: &mut Match) {
    store.recall_mail(&record.server_id, &record.id);
    store.remove_snapshot(&record.id);
    record.play_ended_at = Some(now);
    (record.job, record.move_offer, record.petition) = Default::default();
}
