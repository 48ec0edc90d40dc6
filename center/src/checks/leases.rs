//! What a check server may do while it holds a job, and what happens when it lets go.

use std::time::Duration;

use tickwarden_proto::limits::{JOB_LEASE, MAX_JOB_ATTEMPTS};
use tickwarden_proto::wire;
use tickwarden_proto::wire::obstacle::Kind;
use tickwarden_proto::wire::verdict::Stop;
use tickwarden_service::{Error, Result};
use tickwarden_store::{Query, Queued, StoreError, Transaction, UnixMs};

use super::job::{self, Job, Purpose};
use super::verdicts;
use crate::archive::results;
use crate::core::Core;
use crate::matches::Loaded;
use crate::messages::{self, Upload, id_under};

/// For prefetching these leases' jobs and matches.
pub(super) fn queries<'a>(leases: impl Iterator<Item = &'a wire::Lease> + Clone) -> [Query; 3] {
    let ids = || leases.clone().map(|lease| &lease.match_id[..]);
    let [matches, setups] = Loaded::queries(ids());
    [matches, setups, Query::ids::<Queued<Job>>(ids())]
}

fn gone() -> Error {
    Error::Conflict("this job is done, or has gone to another check server".into())
}

/// The job, if nobody has been given it since `lease` was.
pub(super) fn held(tx: &Transaction<'_>, lease: &wire::Lease) -> Result<Queued<Job>> {
    let job = tx.get_if_readable::<Queued<Job>>(&lease.match_id)?;
    job.filter(|job| job.schedule.token == Some(lease.token)).ok_or_else(gone)
}

/// The same with its match.
pub(super) fn held_match(
    tx: &Transaction<'_>,
    lease: &wire::Lease,
) -> Result<(Queued<Job>, Loaded)> {
    tx.prefetch(queries([lease].into_iter()))?;
    Ok((held(tx, lease)?, Loaded::find_if_readable(tx, &lease.match_id)?.ok_or_else(gone)?))
}

pub(super) fn change(
    tx: &mut Transaction<'_>,
    lease: &wire::Lease,
    change: impl FnOnce(&mut Queued<Job>),
) -> Result<()> {
    let mut job = held(tx, lease)?;
    change(&mut job);
    tx.put(&job);
    Ok(())
}

/// A lease never gets shorter by this.
pub(super) fn extend(
    tx: &mut Transaction<'_>,
    now: UnixMs,
    lease: &wire::Lease,
    by: Duration,
) -> Result<()> {
    change(tx, lease, |Queued { item, schedule }| match schedule.ready_at {
        // Its last verdict could not be stored, and it is being sent again.
        Some(ready_at) if ready_at > now => schedule.ready_at = Some(ready_at.max(now + JOB_LEASE)),
        // If it has been released, its check server was only late, and the run goes on.
        _ => {
            (schedule.ready_at, schedule.leased_at) = (None, schedule.leased_at.or(Some(now)));
            item.renewed_until = item.renewed_until.max(Some(now + by));
        }
    })
}

pub(crate) fn renew(core: &Core, now: UnixMs, lease: &wire::Lease) -> Result<()> {
    core.store.write(|tx| extend(tx, now, lease, JOB_LEASE))
}

/// Its check server is stopping, or the store or the network kept it from the work. None of those
/// is the job's fault.
pub(super) fn give_back(tx: &mut Transaction<'_>, now: UnixMs, lease: &wire::Lease) -> Result<()> {
    change(tx, lease, |job| {
        job::release(job, now, None);
        (job.schedule.token, job.schedule.attempts) =
            (None, job.schedule.attempts.saturating_sub(1));
    })
}

/// A recheck whose replay is damaged fails here, since no later attempt would find it whole.
pub(crate) fn log(core: &Core, now: UnixMs, lease: &wire::Lease) -> Result<Vec<u8>> {
    let (job, loaded) = held_match(&core.store.read(), lease)?;
    match results::log(core, &loaded) {
        Err(Error::Store(error @ StoreError::Damaged(_)))
            if job.item.purpose == Purpose::Recheck =>
        {
            verdicts::fail_recheck(core, now, lease, &error.to_string())?;
            Err(Error::Conflict(format!("this job has failed: {error}")))
        }
        log => log,
    }
}

pub(crate) fn upload(tx: &Transaction<'_>, query: &wire::UploadQuery) -> Result<wire::Upload> {
    let job = held(tx, &query.lease.clone().unwrap_or_default())?;
    let upload = messages::get::<Upload>(tx, &id_under(&job.item.match_id, query.index))?;
    upload.ok_or_else(|| Error::NotFound("this job has no such upload".into()))
}

/// Ends the runs whose check servers fell silent, and gives up the jobs that have no attempt left.
/// A lease does not run out while this center could not have heard it being renewed, or each outage
/// would cost a long run one of its attempts.
pub(crate) fn end_lapsed(core: &Core, view: &Transaction<'_>, now: UnixMs) -> Result<()> {
    let could_have_heard = now >= core.clock(now).listening_since + JOB_LEASE;
    let has_lapsed =
        |it: &Queued<Job>| could_have_heard && job::lease_end(it).is_some_and(|end| end <= now);
    let end = |Queued { item: Job { match_id, .. }, schedule }| {
        let lease = wire::Lease { match_id, token: schedule.token.unwrap_or_default() };
        let is_spent = core.store.write(|tx| {
            tx.prefetch(queries([&lease].into_iter()))?;
            let mut job = Some(held(tx, &lease)?).filter(has_lapsed).ok_or_else(gone)?;
            if Loaded::find_if_readable(tx, &lease.match_id)?.is_none() {
                tx.delete::<Queued<Job>>(&lease.match_id);
                return Ok(false);
            } else if job.schedule.attempts >= MAX_JOB_ATTEMPTS {
                return Ok(true);
            }
            job::release(&mut job, now, None);
            tx.put(&job);
            Ok(false)
        });
        match is_spent.and_then(|it| {
            if it { verdicts::finish(core, now, &lease, &given_up()) } else { Ok(()) }
        }) {
            // Its check server or another center has just seen to it.
            Err(Error::Conflict(_)) => Ok(()),
            ended => ended,
        }
    };
    let outcomes: Vec<_> =
        view.scan(&Job::running())?.into_iter().filter(has_lapsed).map(end).collect();
    outcomes.into_iter().collect()
}

fn given_up() -> wire::Verdict {
    let detail = format!("{MAX_JOB_ATTEMPTS} check servers took the job and none finished it");
    let stop = Stop::Obstacle(wire::Obstacle { kind: Kind::RefereeFailed.into(), detail });
    wire::Verdict { stop: Some(stop), ..Default::default() }
}
