//! The referee's answers to running rooms. Each waits in the store until its server has heard it.

use tickwarden_proto::limits::BATCH_TARGET_BYTES;
use tickwarden_proto::{Message, wire};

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
    let replay = results::read(record, &results::log(store, record)?)?;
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
    store.save_ruling(&record.server_id, ruling);
    if let Some(snapshot) = &verdict.snapshot {
        store.save_snapshot(&record.id, snapshot);
    }
    // Once the match is over, no further question can matter.
    record.answered = if ruling.over_at.is_some() { u32::MAX } else { ruling.question };
    record.queue_if_asked(now);
}

/// As many of a server's rulings as one reply should hold.
pub(crate) fn waiting(store: &Transaction<'_>, server_id: &str) -> Result<Vec<wire::Ruling>> {
    let (mut rulings, mut bytes) = (Vec::new(), 0);
    for ruling in store.rulings_for(server_id) {
        bytes += rulings.push_mut(ruling?).encoded_len();
        if bytes >= BATCH_TARGET_BYTES {
            break;
        }
    }
    Ok(rulings)
}

pub(crate) fn take_heard(store: &mut Transaction<'_>, poll: &wire::OfferPoll) -> Result<()> {
    for wire::RulingHeard { match_id, question } in &poll.heard {
        if store.ruling(&poll.server_id, match_id)?.is_some_and(|r| r.question == *question) {
            store.remove_ruling(&poll.server_id, match_id);
        }
    }
    Ok(())
}
