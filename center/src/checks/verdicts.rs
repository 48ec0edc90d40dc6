//! Acts on the referee's verdicts, each once: its job ends with it. Logs are read, and replays
//! written, before the transaction that ends the job.

use tickwarden_api::Invalid;
use tickwarden_proto::limits::{
    HTTP_TIMEOUT, JOB_LEASE, JOB_RETRY, MAX_JOB_ATTEMPTS, MAX_SETUPS_PER_POLL,
};
use tickwarden_proto::wire;
use tickwarden_proto::wire::obstacle::Kind;
use tickwarden_proto::wire::verdict::Stop;
use tickwarden_service::{Error, Result};
use tickwarden_store::{Queued, Transaction, UnixMs};

use super::job::{self, Job, Purpose};
use super::leases;
use crate::archive::{replay_files, results, sealing};
use crate::core::Core;
use crate::fleet;
use crate::matches::{Event, Loaded, Match, Rejection};
use crate::messages::{self, Explanations, RulingMail, Snapshot};

/// Of a failed recheck's cause, which is kept in the match's record.
const MAX_ERROR_BYTES: usize = 2048;

/// Takes a worker's verdict, or the job that it gives back. With those of further setups, all share
/// one commit.
pub(crate) fn take_report(core: &Core, now: UnixMs, report: &wire::JobReport) -> Result<()> {
    let lease = report.lease.as_ref().ok_or(Invalid::whole("it needs a lease"))?;
    if report.more.is_empty() {
        return match &report.verdict {
            Some(verdict) => finish(core, now, lease, verdict),
            None => core.store.write(|tx| leases::give_back(tx, now, lease)),
        };
    }
    let all = [report].into_iter().chain(&report.more).take(MAX_SETUPS_PER_POLL);
    let all: Vec<_> =
        all.filter_map(|it| Some((it.lease.as_ref()?, it.verdict.as_ref()))).collect();
    core.store.write(|tx| {
        tx.prefetch(leases::queries(all.iter().map(|&(lease, _)| lease)))?;
        for &(lease, verdict) in &all {
            let taken = match verdict {
                Some(verdict) => finish_vetting(core, tx, now, lease, verdict),
                None => leases::give_back(tx, now, lease),
            };
            taken.or_else(
                |error| if matches!(error, Error::Conflict(_)) { Ok(()) } else { Err(error) },
            )?;
        }
        Ok(())
    })
}

pub(super) fn finish(
    core: &Core,
    now: UnixMs,
    lease: &wire::Lease,
    verdict: &wire::Verdict,
) -> Result<()> {
    // The quick cases are done with in the round trips of one transaction.
    let left = core.store.write(|tx| -> Result<_> {
        let (job, loaded) = leases::held_match(tx, lease)?;
        if job.item.purpose == Purpose::Vet {
            return finish_vetting(core, tx, now, lease, verdict).map(|()| None);
        }
        Ok((!is_to_be_retried(tx, now, lease, (&job, &loaded.record), verdict)?)
            .then_some((job, loaded)))
    })?;
    let Some((job, loaded)) = left else { return Ok(()) };
    let doubt = doubt_about(&loaded.record, &job, verdict);
    let lacks_a_file = matches!(kind_of(verdict), Some(Kind::MissingBuild | Kind::MissingAsset));
    match job.item.purpose {
        // A room that is closed cannot be opened again, so it plays on.
        Purpose::Live => rule(core, now, lease, (&job, &loaded), doubt.as_ref().unwrap_or(verdict)),
        // A referee that could not run must not replace a result that one did reach.
        Purpose::Recheck if doubt.is_some() || lacks_a_file => {
            fail_recheck(core, now, lease, obstacle_in(verdict).map_or("", |it| &it.detail))
        }
        _ => decide(core, now, lease, &loaded, verdict),
    }
}

/// If another attempt might end otherwise, and one is left, this has the job wait for that.
fn is_to_be_retried(
    tx: &mut Transaction<'_>,
    now: UnixMs,
    lease: &wire::Lease,
    (job, record): (&Queued<Job>, &Match),
    verdict: &wire::Verdict,
) -> Result<bool> {
    let is_retried =
        job.schedule.attempts < MAX_JOB_ATTEMPTS && doubt_about(record, job, verdict).is_some();
    if is_retried {
        leases::change(tx, lease, |job| job::release(job, now, Some(JOB_RETRY)))?;
    }
    Ok(is_retried)
}

fn finish_vetting(
    core: &Core,
    tx: &mut Transaction<'_>,
    now: UnixMs,
    lease: &wire::Lease,
    verdict: &wire::Verdict,
) -> Result<()> {
    let (job, mut loaded) = leases::held_match(tx, lease)?;
    if job.item.purpose != Purpose::Vet {
        return Err(Invalid::whole("only the verdicts on setups can come together").into());
    } else if is_to_be_retried(tx, now, lease, (&job, &loaded.record), verdict)? {
        return Ok(());
    }
    if kind_of(verdict) == Some(Kind::NoView) {
        core.known_views.note(&loaded.header().build_sha256, false);
        return loaded.apply(core, tx, now, Event::Rejected(Rejection::NoView));
    }
    let refusal = obstacle_in(verdict).filter(|it| {
        matches!(it.kind(), Kind::SetupRefused | Kind::GameFailed | Kind::MissingAsset)
    });
    if let Some(refusal) = refusal {
        return loaded.apply(
            core,
            tx,
            now,
            Event::Rejected(Rejection::ByGame(refusal.detail.clone())),
        );
    }
    if verdict.has_view {
        core.known_views.note(&loaded.header().build_sha256, true);
    } else if loaded.record.is_streamed && loaded.has_view(core) != Some(true) {
        let why = obstacle_in(verdict).map_or(Rejection::OldReferee, |_| Rejection::NotVetted);
        return loaded.apply(core, tx, now, Event::Rejected(why));
    }
    loaded.setup.start_hash = verdict.hashes.first().map(|it| it.hash.clone()).unwrap_or_default();
    loaded.save_setup(tx);
    loaded.apply(core, tx, now, Event::Vetted)
}

/// Answers a running room's questions.
fn rule(
    core: &Core,
    now: UnixMs,
    lease: &wire::Lease,
    (job, loaded): (&Queued<Job>, &Loaded),
    verdict: &wire::Verdict,
) -> Result<()> {
    let replay = results::read_to_judge(&loaded.record, &results::log(core, loaded)?)?;
    let (id, question) = (&lease.match_id, job.item.questions);
    let (match_id, room_id) = (id.clone(), loaded.setup.room_id.clone());
    let mut ruling = wire::Ruling {
        match_id,
        room_id,
        question,
        ..tickwarden_judge::live::rule(&replay, verdict)
    };
    ruling.large_snapshot = ruling.snapshot.take_if(|it| it.is_large());
    core.store.write(|tx| {
        let (_, mut loaded) = leases::held_match(tx, lease)?;
        loaded.apply(
            core,
            tx,
            now,
            Event::Ruled { question, is_over: ruling.over_at.is_some() },
        )?;
        let server_id = loaded.record.play().map_or("", |play| &play.server_id);
        fleet::post::<RulingMail>(tx, server_id, id, ruling.clone());
        verdict
            .snapshot
            .iter()
            .for_each(|snapshot| messages::put::<Snapshot>(tx, id, snapshot.clone()));
        Ok(())
    })
}

fn decide(
    core: &Core,
    now: UnixMs,
    lease: &wire::Lease,
    loaded: &Loaded,
    verdict: &wire::Verdict,
) -> Result<()> {
    if let Some(obstacle) = obstacle_in(verdict) {
        tracing::warn!(
            match_id = lease.match_id,
            detail = obstacle.detail,
            "a match cannot be judged"
        );
    }
    let prefetch = |tx: &Transaction<'_>| {
        let files = replay_files::of(&lease.match_id).query();
        tx.prefetch(leases::queries([lease].into_iter()).into_iter().chain([files]))
    };
    // Writing the replay can outlast a lease, and the job must not go round meanwhile.
    let hold = |tx: &mut Transaction<'_>| {
        prefetch(tx)?;
        leases::extend(tx, now, lease, HTTP_TIMEOUT + 2 * JOB_LEASE)
    };
    let judge = |replay: &_| Some(tickwarden_judge::decide(replay, verdict));
    let revision = match sealing::seal(core, now, loaded, judge, hold) {
        Ok(revision) => revision.expect("a verdict always gives a result"),
        Err(error) => {
            // If the store will recover, the match must not be given up: the referee did its part.
            let put_off = |job: &mut Queued<Job>| {
                job::release(job, now, Some(JOB_LEASE));
                job.schedule.attempts =
                    if error.is_temporary() { 0 } else { job.schedule.attempts };
            };
            return core.store.write(|tx| leases::change(tx, lease, put_off)).and(Err(error));
        }
    };
    core.store.write(|tx| {
        prefetch(tx)?;
        let (_, mut loaded) = leases::held_match(tx, lease)?;
        let explanations = verdict.explanations.iter();
        explanations.for_each(|it| messages::put::<Explanations>(tx, &lease.match_id, it.clone()));
        let is_explained = verdict.explanations.is_some();
        loaded.apply(core, tx, now, Event::Sealed { revision: revision.clone(), is_explained })
    })
}

pub(super) fn fail_recheck(
    core: &Core,
    now: UnixMs,
    lease: &wire::Lease,
    cause: &str,
) -> Result<()> {
    let error = &cause[..cause.floor_char_boundary(MAX_ERROR_BYTES)];
    tracing::warn!(match_id = lease.match_id, error, "a recheck failed, and the result stands");
    core.store.write(|tx| {
        leases::held_match(tx, lease)?.1.apply(core, tx, now, Event::RecheckFailed(error.into()))
    })
}

fn obstacle_in(verdict: &wire::Verdict) -> Option<&wire::Obstacle> {
    match &verdict.stop {
        Some(Stop::Obstacle(obstacle)) => Some(obstacle),
        _ => None,
    }
}

fn kind_of(verdict: &wire::Verdict) -> Option<Kind> {
    obstacle_in(verdict).map(wire::Obstacle::kind)
}

/// The verdict as the referee's own failure, if another attempt might end otherwise. A program can
/// fail because its machine stalls. For a new match that costs only a refusal, and is believed.
fn doubt_about(
    record: &Match,
    job: &Queued<Job>,
    verdict: &wire::Verdict,
) -> Option<wire::Verdict> {
    let may_pass = match kind_of(verdict)? {
        Kind::GameFailed => record.program.is_some() && job.item.purpose != Purpose::Vet,
        kind => kind == Kind::RefereeFailed,
    };
    let obstacle = wire::Obstacle { kind: Kind::RefereeFailed.into(), ..Default::default() };
    may_pass.then(|| wire::Verdict { stop: Some(Stop::Obstacle(obstacle)), ..verdict.clone() })
}
