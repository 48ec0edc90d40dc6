//! Seals each result into a signed replay. A match keeps every result that it has had.

use std::fs;

use tickwarden_api::ProofView;
use tickwarden_judge::MatchResult;
use tickwarden_proto::limits::MAX_REVISIONS;
use tickwarden_proto::replay::{self, Replay};
use tickwarden_proto::wire;
use tickwarden_proto::wire::verdict::Stop;

use crate::error::{Error, Result};
use crate::record::{Match, Purpose, Revision, Stage, UnixMs};
use crate::store::{Store, Transaction};
use crate::{StoreError, keys, view};

/// A match's replay as far as it goes, without any result.
pub(crate) fn log(store: &Store, record: &Match) -> Result<Vec<u8>> {
    let Some(Revision { replay, proof, .. }) = record.revisions.last() else {
        let file = store.read().replay_so_far(&record.id)?;
        // Its chunks are removed when it is sealed, which may have happened meanwhile.
        return match store.read().find(&record.id)?.filter(|now| !now.revisions.is_empty()) {
            Some(sealed) => log(store, &sealed),
            None => Ok(file),
        };
    };
    let mut file = fs::read(store.replays.path(replay)).map_err(StoreError::from)?;
    // A file that was changed on disk must never be judged, and signed, again.
    if hex::encode(tickwarden_proto::sha256(&file)) != *replay {
        return Err(
            StoreError::Damaged(format!("the replay of match {} was changed", record.id)).into()
        );
    }
    file.truncate(proof.replay_bytes as usize);
    Ok(file)
}

pub(crate) fn read(record: &Match, file: &[u8]) -> Result<Replay> {
    let damaged = |error| StoreError::Damaged(format!("match {}: {error}", record.id));
    Ok(Replay::read(file).map_err(damaged)?)
}

/// Writes the replay for the result that `judge` gives, if it gives one. The file is on disk before
/// any record points to it.
fn seal(
    store: &Store,
    now: UnixMs,
    record: &Match,
    judge: impl FnOnce(&Replay) -> Option<MatchResult>,
) -> Result<Option<Revision>> {
    let mut file = log(store, record)?;
    let replay = read(record, &file)?;
    let Some(result) = judge(&replay) else { return Ok(None) };
    let result = serde_json::to_string(&result).expect("a result is plain data");
    let key = store.write(|store| keys::current(store))?;
    let revision = record.revisions.len() as u32 + 1;
    let proof = replay::seal(&mut file, &replay.header, revision, result.as_bytes(), &key);
    let replay = store.replays.add(&file).map_err(StoreError::from)?;
    Ok(Some(Revision { judged_at: now, replay, proof: ProofView::new(&proof, result) }))
}

pub(crate) fn by_verdict(
    store: &Store,
    now: UnixMs,
    record: &Match,
    verdict: &wire::Verdict,
) -> Result<Revision> {
    if let Some(Stop::Obstacle(obstacle)) = &verdict.stop {
        tracing::warn!(match_id = record.id, detail = obstacle.detail, "a match cannot be judged");
    }
    let judge = |replay: &Replay| Some(tickwarden_judge::decide(replay, verdict));
    Ok(seal(store, now, record, judge)?.expect("a verdict always gives a result"))
}

pub(crate) fn add(store: &mut Transaction<'_>, record: &mut Match, revision: Revision) {
    if record.revisions.is_empty() {
        store.remove_chunks(record);
    }
    record.revisions.push(revision);
    record.stage = Stage::Finished;
}

pub(crate) fn keep_explanations(
    store: &mut Transaction<'_>,
    record: &mut Match,
    verdict: &wire::Verdict,
) {
    if let Some(explanations) = &verdict.explanations {
        let uploads = std::mem::take(&mut record.upload_frames).len();
        store.save_explanations(&record.id, uploads, explanations);
    }
}

/// Finishes each closed match that its claims settle, and sends the others to the referee.
pub(crate) fn count_claims(store: &Store, now: UnixMs) -> Result<()> {
    let count = |record: Match| {
        let revision = seal(store, now, &record, tickwarden_judge::settle)?;
        store.write(|store| {
            let found = store.find(&record.id)?.filter(|record| record.stage == Stage::Counting);
            let Some(mut record) = found else { return Ok(()) };
            if let Some(revision) = revision {
                add(store, &mut record, revision);
            } else {
                record.stage = Stage::Checking;
                record.queue(Purpose::Final, now);
            }
            Ok(store.save(&record)?)
        })
    };
    // Each is tried, so that one that fails holds up no other.
    let results: Vec<Result<()>> = store.read().counting().map(|record| count(record?)).collect();
    results.into_iter().collect()
}

pub(crate) fn find_finished(store: &Transaction<'_>, id: &str) -> Result<Match> {
    let record = view::find_placed(store, id)?;
    match record.stage {
        Stage::Finished => Ok(record),
        Stage::Cancelled { .. } => {
            Err(Error::NotFound(format!("match {id} was cancelled, and has no replay")))
        }
        _ => Err(Error::Conflict(format!("match {id} is not finished yet"))),
    }
}

/// Has the referee run a finished match again. Asked again meanwhile, it changes nothing.
pub(crate) fn recheck(store: &mut Transaction<'_>, now: UnixMs, id: &str) -> Result<Match> {
    let mut record = find_finished(store, id)?;
    if !record.has_build {
        return Err(Error::Conflict(format!("match {id} is of a game with no build to run")));
    }
    if record.job.is_none() {
        if record.revisions.len() >= MAX_REVISIONS {
            return Err(Error::Conflict(format!("match {id} has all {MAX_REVISIONS} revisions")));
        }
        record.queue(Purpose::Recheck, now);
        store.save(&record)?;
    }
    Ok(record)
}
