//! The check queue: jobs go out under a lease, and verdicts come back.

use tickwarden_proto::limits::{HTTP_TIMEOUT, JOB_LEASE, JOB_RETRY, MAX_JOB_ATTEMPTS};
use tickwarden_proto::wire;
use tickwarden_proto::wire::obstacle::Kind;
use tickwarden_proto::wire::verdict::Stop;

use crate::error::{Error, Result};
use crate::record::{Job, Lease, Match, Purpose, Rejection, Stage, UnixMs};
use crate::store::{Listing, Store, Transaction};
use crate::{results, rulings};

/// Leases out the most urgent job that this worker takes. `token` must be fresh.
pub(crate) fn take(
    store: &mut Transaction<'_>,
    now: UnixMs,
    poll: &wire::JobPoll,
    token: u64,
) -> Result<Option<wire::Job>> {
    let Some(mut record) = most_urgent(store, now, poll)? else { return Ok(None) };
    let Some(job) = &mut record.job else { return Ok(None) };
    job.attempts += 1;
    (job.lease, job.questions) = (Some(Lease { token, until: now + JOB_LEASE }), record.asked);
    let is_live = job.purpose == Purpose::Live;
    store.save(&record)?;
    Ok(Some(wire::Job {
        lease_ms: JOB_LEASE.as_millis() as u32,
        until_frame: record.head.last_frame,
        is_live,
        is_program: record.program.is_some(),
        snapshot: if is_live { store.snapshot(&record.id)? } else { None },
        upload_frames: if is_live { Vec::new() } else { record.upload_frames },
        lease: Some(wire::Lease { match_id: record.id, token }),
    }))
}

fn most_urgent(
    store: &Transaction<'_>,
    now: UnixMs,
    poll: &wire::JobPoll,
) -> Result<Option<Match>> {
    let has = |program: &String| names(poll, program);
    for purpose in Purpose::ALL.into_iter().filter(|&it| poll.takes_live || it != Purpose::Live) {
        let is_free = |job: &Job| {
            job.purpose == purpose && !job.is_leased(now) && job.attempts < MAX_JOB_ATTEMPTS
        };
        let mut firsts = Vec::new();
        for program in store.job_queues(purpose)?.iter().filter(|it| it.as_ref().is_none_or(has)) {
            let suits = |it: &Match| it.program == *program && it.job.as_ref().is_some_and(is_free);
            let mut queue = store.listed(Listing::Jobs(purpose, program.as_deref()));
            firsts.extend(queue.find(|it| it.as_ref().map_or(true, suits)).transpose()?);
        }
        let queued_at = |record: &Match| record.job.as_ref().map(|job| job.queued_at);
        if let Some(oldest) = firsts.into_iter().min_by_key(queued_at) {
            return Ok(Some(oldest));
        }
    }
    Ok(None)
}

/// Whether a new match waits on a program that the worker may have got since it began to poll.
pub(crate) fn may_be_stale(store: &Transaction<'_>, poll: &wire::JobPoll) -> Result<bool> {
    Ok(store.job_queues(Purpose::Vet)?.iter().flatten().any(|program| !names(poll, program)))
}

fn names(poll: &wire::JobPoll, program: &str) -> bool {
    poll.programs.iter().any(|it| hex::encode(it) == program)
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
    extend(store, lease, now + JOB_LEASE)
}

fn extend(store: &mut Transaction<'_>, lease: &wire::Lease, until: UnixMs) -> Result<()> {
    let (record, job) = held(store, lease)?;
    let lease = Some(Lease { token: lease.token, until });
    Ok(store.save(&Match { job: Some(Job { lease, ..job }), ..record })?)
}

/// Its check server is stopping, or the store kept it from the work. Neither is the job's fault.
pub(crate) fn give_back(store: &mut Transaction<'_>, lease: &wire::Lease) -> Result<()> {
    let (record, job) = held(store, lease)?;
    let job = Job { lease: None, attempts: job.attempts.saturating_sub(1), ..job };
    Ok(store.save(&Match { job: Some(job), ..record })?)
}

pub(crate) fn log(store: &Store, lease: &wire::Lease) -> Result<Vec<u8>> {
    results::log(store, &held(&store.read(), lease)?.0)
}

pub(crate) fn upload(store: &Transaction<'_>, query: &wire::UploadQuery) -> Result<wire::Upload> {
    let (record, _) = held(store, &query.lease.clone().unwrap_or_default())?;
    let upload = store.upload(&record.id, query.index as usize)?;
    upload.ok_or_else(|| Error::NotFound("this job has no such upload".into()))
}

/// Acts on a verdict, once: the job ends with it. Logs are read, and replays written, before
/// the transaction.
pub(crate) fn finish(
    store: &Store,
    now: UnixMs,
    lease: &wire::Lease,
    verdict: &wire::Verdict,
) -> Result<()> {
    let (record, job) = held(&store.read(), lease)?;
    let doubt = doubt_about(&record, &job, verdict);
    if doubt.is_some() && job.attempts < MAX_JOB_ATTEMPTS {
        return store.write(|store| extend(store, lease, now + JOB_RETRY));
    }
    match job.purpose {
        Purpose::Vet => end_job(store, lease, |store, record| {
            record.stage = after_vetting(store, &record.id, verdict)?;
            Ok(())
        }),
        Purpose::Live => {
            // A room that is closed cannot be opened again, so it plays on.
            let verdict = doubt.as_ref().unwrap_or(verdict);
            let ruling = rulings::work_out(store, &record, job.questions, verdict)?;
            end_job(store, lease, |store, record| {
                rulings::post(store, now, record, &ruling, verdict);
                Ok(())
            })
        }
        // A referee that could not run must not replace a result that one did reach.
        Purpose::Recheck if doubt.is_some() || kind_of(verdict) == Some(Kind::MissingBuild) => {
            tracing::warn!(match_id = record.id, "a recheck failed, and the result stands");
            end_job(store, lease, |_, _| Ok(()))
        }
        Purpose::Final | Purpose::Recheck => {
            // Writing the replay can outlast a lease, and the job must not go round meanwhile.
            store.write(|store| extend(store, lease, now + HTTP_TIMEOUT + 2 * JOB_LEASE))?;
            let revision = results::by_verdict(store, now, &record, verdict);
            if let Err(error) = &revision {
                let is_passing = matches!(error, Error::Unavailable(_))
                    || matches!(error, Error::Store(error) if error.is_passing());
                store.write(|store| after_failure(store, now, lease, is_passing))?;
            }
            let revision = revision?;
            end_job(store, lease, |store, record| {
                results::keep_explanations(store, record, verdict);
                results::add(store, now, record, revision.clone())
            })
        }
    }
}

fn end_job(
    store: &Store,
    lease: &wire::Lease,
    change: impl Fn(&mut Transaction<'_>, &mut Match) -> Result<()>,
) -> Result<()> {
    store.write(|store| {
        let (mut record, _) = held(store, lease)?;
        change(store, &mut record)?;
        Ok(store.save(&record)?)
    })
}

fn kind_of(verdict: &wire::Verdict) -> Option<Kind> {
    match &verdict.stop {
        Some(Stop::Obstacle(obstacle)) => Some(obstacle.kind()),
        _ => None,
    }
}

/// The verdict as the referee's own failure, if another attempt might end otherwise. A program can
/// fail because its machine stalls. For a new match that costs only a refusal, and is believed.
fn doubt_about(record: &Match, job: &Job, verdict: &wire::Verdict) -> Option<wire::Verdict> {
    let may_pass = match kind_of(verdict)? {
        Kind::GameFailed => record.program.is_some() && job.purpose != Purpose::Vet,
        kind => kind == Kind::RefereeFailed,
    };
    let obstacle = wire::Obstacle { kind: Kind::RefereeFailed.into(), ..Default::default() };
    may_pass.then(|| wire::Verdict { stop: Some(Stop::Obstacle(obstacle)), ..verdict.clone() })
}

/// If the store will recover, the match must not be given up: the referee did its part.
fn after_failure(
    store: &mut Transaction<'_>,
    now: UnixMs,
    lease: &wire::Lease,
    is_passing: bool,
) -> Result<()> {
    let (record, job) = held(store, lease)?;
    let attempts = if is_passing { 0 } else { job.attempts };
    let lease = Some(Lease { token: lease.token, until: now + JOB_LEASE });
    Ok(store.save(&Match { job: Some(Job { attempts, lease, ..job }), ..record })?)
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
