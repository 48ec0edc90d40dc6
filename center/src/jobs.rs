//! The check queue: jobs go out under a lease, and verdicts come back.

use tickwarden_proto::limits::{JOB_LEASE, MAX_JOB_ATTEMPTS};
use tickwarden_proto::replay::{self, Replay};
use tickwarden_proto::wire;
use tickwarden_proto::wire::obstacle::Kind;
use tickwarden_proto::wire::verdict::Stop;

use crate::StoreError;
use crate::error::{Error, Result};
use crate::record::{Job, Lease, Match, Purpose, Rejection, Stage, UnixMs};
use crate::store::{Store, Transaction};

/// Leases out the most urgent job that one of these builds can run. `token` must be fresh.
pub(crate) fn take(
    store: &mut Transaction<'_>,
    now: UnixMs,
    poll: &wire::JobPoll,
    token: u64,
) -> Result<Option<wire::Job>> {
    let builds: Vec<_> = poll.build_sha256.iter().map(hex::encode).collect();
    let is_free = |job: &Job| !job.is_leased(now) && job.attempts < MAX_JOB_ATTEMPTS;
    let suits = |record: &Match| {
        builds.contains(&record.build_sha256) && record.job.as_ref().is_some_and(is_free)
    };
    let found = store.with_jobs().find(|record| record.as_ref().map_or(true, suits));
    let Some(mut record) = found.transpose()? else { return Ok(None) };
    if let Some(job) = &mut record.job {
        job.attempts += 1;
        job.lease = Some(Lease { token, until: now + JOB_LEASE });
    }
    store.save(&record)?;
    Ok(Some(wire::Job {
        lease: Some(wire::Lease { match_id: record.id, token }),
        lease_ms: JOB_LEASE.as_millis() as u32,
        until_frame: record.head.last_frame,
    }))
}

/// The match and its job, if nobody has been given that job since `lease` was.
fn held(store: &Transaction<'_>, lease: &wire::Lease) -> Result<(Match, Job)> {
    let record = store
        .find(&lease.match_id)?
        .and_then(|mut record| record.job.take().map(|job| (record, job)));
    record.filter(|(_, job)| job.lease.is_some_and(|held| held.token == lease.token)).ok_or_else(
        || Error::Conflict("this job is done, or has gone to another check server".into()),
    )
}

pub(crate) fn renew(store: &mut Transaction<'_>, now: UnixMs, lease: &wire::Lease) -> Result<()> {
    let (record, job) = held(store, lease)?;
    let lease = Some(Lease { token: lease.token, until: now + JOB_LEASE });
    Ok(store.save(&Match { job: Some(Job { lease, ..job }), ..record })?)
}

pub(crate) fn log(store: &Transaction<'_>, lease: &wire::Lease) -> Result<Vec<u8>> {
    held(store, lease)?;
    Ok(store.replay_so_far(&lease.match_id)?)
}

/// Acts on a verdict, once: the job ends with it.
pub(crate) fn finish(store: &Store, lease: &wire::Lease, verdict: &wire::Verdict) -> Result<()> {
    // The replay is on disk before any record points to it, and is written outside the writers'
    // turn.
    let is_final = held(&store.read(), lease)?.1.purpose == Purpose::Final;
    let finished = is_final.then(|| seal(store, &lease.match_id, verdict)).transpose();
    if let Err(Error::Store(StoreError::Io(_))) = finished {
        store.write(|store| forgive_attempts(store, lease))?;
    }
    let finished = finished?;
    store.write(|store| {
        let (mut record, job) = held(store, lease)?;
        if let Some(finished) = finished {
            record.stage = finished;
            store.remove_chunks(&record);
        } else if job.purpose == Purpose::Vet {
            record.stage = after_vetting(store, &record.id, verdict)?;
        } else {
            record.settled = tickwarden_judge::verdict_closes_room(verdict);
            // A dispute that the referee could not run waits for the final check.
            let gave_up = matches!(verdict.stop, Some(Stop::Obstacle(_)));
            record.reviewed_through =
                if gave_up { record.head.last_frame } else { verdict.last_frame };
        }
        Ok(store.save(&record)?)
    })
}

/// The referee did its part and the disk did not, so the match must not be given up.
fn forgive_attempts(store: &mut Transaction<'_>, lease: &wire::Lease) -> Result<()> {
    let (record, job) = held(store, lease)?;
    Ok(store.save(&Match { job: Some(Job { attempts: 0, ..job }), ..record })?)
}

fn after_vetting(store: &mut Transaction<'_>, id: &str, verdict: &wire::Verdict) -> Result<Stage> {
    if let Some(Stop::Obstacle(obstacle)) = &verdict.stop
        && matches!(obstacle.kind(), Kind::SetupRefused | Kind::GameFailed)
    {
        return Ok(Stage::Rejected(Rejection::ByGame(obstacle.detail.clone())));
    }
    let start_hash = verdict.hashes.first().map(|start| start.hash.clone()).unwrap_or_default();
    store.save_offer(id, &wire::Offer { start_hash, ..store.offer(id)? });
    Ok(Stage::Unplaced)
}

fn seal(store: &Store, id: &str, verdict: &wire::Verdict) -> Result<Stage> {
    let mut file = store.read().replay_so_far(id)?;
    let log =
        Replay::read(&file).map_err(|error| StoreError::Damaged(format!("match {id}: {error}")))?;
    if let Some(Stop::Obstacle(obstacle)) = &verdict.stop {
        tracing::warn!(match_id = id, detail = obstacle.detail, "a match cannot be judged");
    }
    let result = tickwarden_judge::decide(&log, verdict);
    let result = serde_json::to_string(&result).expect("a result is plain data");
    file.extend(replay::result_record(result.as_bytes()));
    Ok(Stage::Finished { result, replay: store.replays.seal(&file).map_err(StoreError::from)? })
}
