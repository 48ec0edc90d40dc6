//! The referee's answers to running rooms. Each waits in the store until its server has heard it.

use tickwarden_proto::wire;

use crate::error::Result;
use crate::record::{Match, UnixMs};
use crate::store::{Store, Transaction};
use crate::{StoreError, results};

pub(crate) fn work_out(
    store: &Store,
    record: &Match,
    question: u32,
    verdict: &wire::Verdict,
) -> Result<wire::Ruling> {
    let replay = results::read_to_judge(record, &results::log(store, record)?)?;
    let room_id = hex::decode(&record.room_id).map_err(StoreError::damaged)?;
    let ruling = tickwarden_judge::live::rule(&replay, verdict);
    Ok(wire::Ruling { match_id: record.id.clone(), room_id, question, ..ruling })
}

pub(crate) fn post(
    store: &mut Transaction<'_>,
    now: UnixMs,
    record: &mut Match,
    ruling: &wire::Ruling,
    verdict: &wire::Verdict,
) {
    store.post(&record.server_id, ruling);
    if let Some(snapshot) = &verdict.snapshot {
        store.save_snapshot(&record.id, snapshot);
    }
    // Once the match is over, no further question can matter.
    record.answered = if ruling.over_at.is_some() { u32::MAX } else { ruling.question };
    record.queue_if_asked(now);
}
