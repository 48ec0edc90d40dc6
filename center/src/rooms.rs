//! What battle servers report about their rooms.

use tickwarden_api::{CancelReason, Verify};
use tickwarden_proto::wire::closing::Cause;
use tickwarden_proto::wire::{self, Receipt};
use tickwarden_proto::{SeatSet, replay};

use crate::error::Result;
use crate::record::{Head, Match, Purpose, Server, Stage, UnixMs};
use crate::store::Transaction;

/// Takes a heartbeat and its chunks, all in one commit.
pub(crate) fn take_batch(
    store: &mut Transaction<'_>,
    now: UnixMs,
    batch: wire::Batch,
) -> Result<wire::BatchReply> {
    let wire::Batch { server_id: id, region, open_rooms: rooms, capacity, reports } = batch;
    let mut reply = wire::BatchReply::default();
    for report in reports {
        reply.push_receipts(take_report(store, now, &id, report)?);
    }
    store.save_server(&Server { id, region, rooms, capacity, heard_at: now })?;
    Ok(reply)
}

fn take_report(
    store: &mut Transaction<'_>,
    now: UnixMs,
    server_id: &str,
    report: wire::RoomReport,
) -> Result<Receipt> {
    let record =
        store.find(&report.match_id)?.filter(|record| record.is_room(server_id, &report.room_id));
    let Some(mut record) = record else { return Ok(Receipt::Disowned) };
    let Ok(chunk) = replay::read_chunk_record(&report.chunk) else {
        return disown(store, now, record);
    };
    let head = record.head;
    if chunk.epoch == head.epoch && chunk.index < head.chunks {
        return Ok(Receipt::Stored);
    }
    let is_live = matches!(record.stage, Stage::Loading | Stage::Running);
    if !is_live || (chunk.epoch, chunk.index) != (head.epoch, head.chunks) {
        return disown(store, now, record);
    }

    store.add_chunk(&record.id, chunk.index, report.chunk);
    record.head = Head { chunks: head.chunks + 1, last_frame: chunk.last_frame, ..head };
    if chunk.last_frame > 0 {
        record.stage = Stage::Running;
    }
    if let Some(upload) = report.upload {
        let frame = upload.state.as_ref().map_or(0, |state| state.frame);
        store.add_upload(&record.id, record.upload_frames.len(), &upload);
        record.upload_frames.push(frame);
    }
    if let Some(closing) = chunk.closing {
        let not_loaded = closing.cause() == Cause::NotLoaded;
        end_play(store, now, &mut record, not_loaded.then_some(SeatSet(closing.missing_seats)));
    }
    record.asked = report.questions;
    record.queue_if_asked(now);
    store.save(&record)?;
    Ok(Receipt::Stored)
}

/// The server will drop this room, so the match must not go on waiting for it.
fn disown(store: &mut Transaction<'_>, now: UnixMs, mut record: Match) -> Result<Receipt> {
    match record.stage {
        Stage::Offered { .. } => record.withdraw_offer(),
        Stage::Loading | Stage::Running => end_play(store, now, &mut record, None),
        _ => return Ok(Receipt::Disowned),
    }
    store.save(&record)?;
    Ok(Receipt::Disowned)
}

/// No more chunks will come. A match that has a frame is judged, and any other is cancelled.
pub(crate) fn end_play(
    store: &mut Transaction<'_>,
    now: UnixMs,
    record: &mut Match,
    missing: Option<SeatSet>,
) {
    store.remove_live_state(record);
    record.play_ended_at = Some(now);
    if record.stage == Stage::Running && record.verify == Verify::Always {
        record.stage = Stage::Checking;
        record.queue(Purpose::Final, now);
    } else if record.stage == Stage::Running {
        (record.stage, record.job) = (Stage::Counting, None);
    } else {
        let reason = missing.map_or(CancelReason::ServerLost, |_| CancelReason::NotLoaded);
        record.stage = Stage::Cancelled { reason, missing_seats: missing.unwrap_or_default().0 };
        store.remove_chunks(record);
    }
}
