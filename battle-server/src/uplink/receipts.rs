//! Passes the center's receipts for a batch on to the rooms that need them.

use tickwarden_proto::wire::Receipt;
use tickwarden_proto::{Epoch, RoomId, replay, wire};

use super::Output;
use crate::call_error::CallError;
use crate::shard::{ShardCommand, shard_index};

/// A room needs the receipt for its last chunk, and any other than [`Receipt::Stored`]. Returns whether
/// a room will have something to send because of that.
pub(super) fn forward(
    batch: &wire::Batch,
    reply: &wire::BatchReply,
    shards: usize,
    out: &mut Vec<Output>,
) -> Result<bool, CallError> {
    if reply.receipts.len() != batch.reports.len() {
        return Err(CallError::unanswered(
            "the answer is not a Tickwarden center's: it does not have one receipt per report",
        ));
    }
    let (mut stored_chunks, mut has_more) = (reply.stored_chunks.iter().copied(), false);
    for (report, &receipt) in batch.reports.iter().zip(&reply.receipts) {
        // A later center may have further ways to say that it has not stored a chunk.
        let receipt = Receipt::try_from(receipt).unwrap_or(Receipt::Disowned);
        let resend_from = (receipt == Receipt::Resend).then(|| stored_chunks.next().unwrap_or(0));
        let needs_receipt = report.is_last || report.recall.is_some() || receipt != Receipt::Stored;
        let Some(room) = RoomId::from_slice(&report.room_id).filter(|_| needs_receipt) else {
            continue;
        };
        if deserves_warning(report, receipt) {
            tracing::warn!(match_id = report.match_id, ?receipt, "the center refused a room's log");
        }
        has_more |= matches!(receipt, Receipt::Resend | Receipt::Unknown);
        let command = match resend_from {
            Some(chunks) => ShardCommand::Resend(room, Epoch(report.epoch), chunks),
            None => ShardCommand::Receipt(room, Epoch(report.epoch), receipt),
        };
        out.push(Output::Tell(shard_index(&room.0, shards), command));
    }
    Ok(has_more)
}

/// The center may withdraw a room that is still loading, and then disowns its chunks. No play is
/// lost by that. The chunk itself is the evidence, since the receipt can overtake the order that
/// cancels the room.
pub(super) fn deserves_warning(report: &wire::RoomReport, receipt: Receipt) -> bool {
    match receipt {
        Receipt::Stored | Receipt::Cancelled | Receipt::Resend | Receipt::Unknown => false,
        Receipt::Moved => true,
        Receipt::Disowned => {
            !replay::read_chunk_record(&report.chunk).is_ok_and(|chunk| chunk.last_frame == 0)
        }
    }
}
