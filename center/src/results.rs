//! Seals each result into a signed replay. A match keeps every result that it has had.

use tickwarden_api::ProofView;
use tickwarden_judge::{MatchResult, Outcome, SyncState};
use tickwarden_proto::limits::MAX_REVISIONS;
use tickwarden_proto::replay::{self, Replay};
use tickwarden_proto::wire;
use tickwarden_proto::wire::verdict::Stop;

use crate::error::{Error, Result};
use crate::record::{Match, Purpose, Revision, Stage, UnixMs};
use crate::store::{Download, Files, Store, Transaction};
use crate::{StoreError, keys, removal, status, view, webhooks};

/// A match's replay as far as it goes, without any result.
pub(crate) fn log(store: &Store, record: &Match) -> Result<Vec<u8>> {
    require_frames(record)?;
    let Some(Revision { replay, proof, .. }) = record.revisions.last() else {
        let file = store.read().replay_so_far(&record.id)?;
        // Its chunks are removed when it is sealed, which may have happened meanwhile.
        return match store.read().find(&record.id)?.filter(|now| !now.revisions.is_empty()) {
            Some(sealed) => log(store, &sealed),
            None => Ok(file),
        };
    };
    // This checks its hash: a file that was changed must never be judged, and signed, again.
    let mut file = store.replays.read(replay)?;
    file.truncate(proof.replay_bytes as usize);
    Ok(file)
}

pub(crate) fn require_frames(record: &Match) -> Result<()> {
    if record.has_expired_frames { Err(Error::Gone(record.id.clone())) } else { Ok(()) }
}

/// The replay of this revision, or of the latest. A match that was cancelled in play has its frames
/// and no result.
pub(crate) fn download(store: &Store, id: &str, revision: Option<&str>) -> Result<Download> {
    let record = view::find_placed(&store.read(), id)?;
    if record.is_called_off() && record.head.last_frame > 0 && revision.is_none() {
        return Ok(log(store, &record)?.into());
    }
    require_finished(&record).and(require_frames(&record))?;
    let is_wanted =
        |found: &&Revision| revision.is_none_or(|it| it == found.proof.revision.to_string());
    let found = record.revisions.iter().rfind(is_wanted);
    let missing =
        || Error::NotFound(format!("match {id} has no revision {}", revision.unwrap_or_default()));
    Ok(store.replays.require(&found.ok_or_else(missing)?.replay)?)
}

pub(crate) fn read(record: &Match, file: &[u8]) -> Result<Replay> {
    let damaged = |error| StoreError::Damaged(format!("match {}: {error}", record.id));
    Ok(Replay::read(file).map_err(damaged)?)
}

/// The same, unless a later release has set the match up for rules that this one has not.
pub(crate) fn read_to_judge(record: &Match, file: &[u8]) -> Result<Replay> {
    let replay = read(record, file)?;
    match replay.header.wire.judging_version {
        ..=tickwarden_judge::VERSION => Ok(replay),
        later => Err(Error::Unavailable(format!(
            "match {} is judged by version {later} of the rules; upgrade this center",
            record.id
        ))),
    }
}

/// Writes the replay for the result that `judge` gives, if it gives one. The file is safe before
/// any revision points to it.
pub(crate) fn seal(
    store: &Store,
    now: UnixMs,
    record: &Match,
    judge: impl FnOnce(&Replay) -> Option<MatchResult>,
) -> Result<Option<Revision>> {
    let mut file = log(store, record)?;
    let replay = read_to_judge(record, &file)?;
    let Some(result) = judge(&replay) else { return Ok(None) };
    let result = serde_json::to_string(&result).expect("a result is plain data");
    let key = keys::current(&store.read())?;
    let revision = record.revisions.last().map_or(1, |last| last.proof.revision + 1);
    let proof = replay::seal(&mut file, &replay.header, revision, result.as_bytes(), &key);
    let replay = Files::name_of(&file);
    store.write(|store| note_draft(store, record, &replay))?;
    store.replays.add(&file)?;
    Ok(Some(Revision { judged_at: now, replay, proof: ProofView::new(&proof, result) }))
}

/// A center that dies after writing a replay must not leave one that deleting its match would miss.
fn note_draft(store: &mut Transaction<'_>, of: &Match, name: &str) -> Result<()> {
    let found = store.find(&of.id)?.filter(|record| record.room_id == of.room_id);
    let mut record = found.ok_or(StoreError::Vanished)?;
    if record.revisions.len() != of.revisions.len() {
        return Err(Error::Conflict("another center has just done this".into()));
    }
    if record.replays().all(|known| known != name) {
        record.drafts.push(name.into());
        store.save(&record)?;
    }
    Ok(())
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

pub(crate) fn add(
    store: &mut Transaction<'_>,
    now: UnixMs,
    record: &mut Match,
    revision: Revision,
) -> Result<()> {
    if record.revisions.is_empty() {
        let result: MatchResult =
            serde_json::from_str(&revision.proof.result_json).map_err(StoreError::damaged)?;
        let has_diverged = result.seats.iter().any(|seat| seat.sync == SyncState::Diverged);
        let events = [
            ("finished", true),
            ("inconclusive", result.outcome == Outcome::Inconclusive),
            ("diverged", has_diverged),
        ];
        events
            .into_iter()
            .filter(|&(_, is_so)| is_so)
            .for_each(|(event, _)| store.note(&record.id, event));
        store.remove_chunks(record);
    }
    let beaten = record.drafts.drain(..).filter(|name| *name != revision.replay);
    beaten.for_each(|name| store.discard(&name, now + removal::LATEST_WRITE));
    record.revisions.push(revision);
    record.stage = Stage::Finished;
    webhooks::announce(store, now, record)
}

pub(crate) fn keep_explanations(
    store: &mut Transaction<'_>,
    record: &mut Match,
    verdict: &wire::Verdict,
) {
    if let Some(explanations) = &verdict.explanations {
        store.remove_uploads(record);
        record.upload_frames.clear();
        store.save_explanations(&record.id, explanations);
    }
}

fn require_finished(record: &Match) -> Result<()> {
    let id = &record.id;
    match record.stage {
        Stage::Finished => Ok(()),
        Stage::Cancelled { .. } => {
            Err(Error::NotFound(format!("match {id} was cancelled, and has no result")))
        }
        _ => Err(Error::Conflict(format!("match {id} is not finished yet"))),
    }
}

/// Has the referee run a finished match again. Asked again meanwhile, it changes nothing.
pub(crate) fn recheck(store: &mut Transaction<'_>, now: UnixMs, id: &str) -> Result<Match> {
    let mut record = view::find_placed(store, id)?;
    require_finished(&record).and(require_frames(&record))?;
    if !record.has_build {
        return Err(Error::Conflict(format!("match {id} is of a game with no build to run")));
    }
    if record.job.is_none() {
        if let Some(program) = &record.program
            && !status::is_installed(store, now, program)?
        {
            return Err(Error::Unavailable(format!(
                "no check server has the program of match {id} installed"
            )));
        }
        if record.revisions.len() >= MAX_REVISIONS {
            return Err(Error::Conflict(format!("match {id} has all {MAX_REVISIONS} revisions")));
        }
        record.queue(Purpose::Recheck, now);
        store.save(&record)?;
    }
    Ok(record)
}
