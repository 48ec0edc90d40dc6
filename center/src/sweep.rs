//! Ends what would otherwise wait for ever.

use std::time::Duration;

use tickwarden_proto::limits::{HTTP_TIMEOUT, MAX_JOB_ATTEMPTS, SERVER_LOST};
use tickwarden_proto::wire;
use tickwarden_proto::wire::obstacle::Kind;
use tickwarden_proto::wire::verdict::Stop;

use crate::error::Result;
use crate::record::{Match, Stage, UnixMs};
use crate::store::{Store, Transaction};
use crate::{jobs, rooms};

pub(crate) const INTERVAL: Duration = Duration::from_secs(2);
/// A longer time between sweeps means that this center was suspended, or its clock was set.
const LONGEST_GAP: Duration = Duration::from_secs(20);

pub(crate) struct Sweeper {
    /// Since when this center has taken heartbeats without a break. Silence before it means
    /// nothing.
    listening_since: UnixMs,
    last_run: UnixMs,
}

impl Sweeper {
    pub(crate) fn new(now: UnixMs) -> Self {
        Self { listening_since: now, last_run: now }
    }

    pub(crate) fn run(&mut self, store: &Store, now: UnixMs) -> Result<()> {
        if std::mem::replace(&mut self.last_run, now) + LONGEST_GAP < now {
            self.listening_since = now;
        }
        sweep(store, now, self.listening_since)
    }
}

fn sweep(store: &Store, now: UnixMs, listening_since: UnixMs) -> Result<()> {
    let hopeless = store.write(|store| -> Result<_> {
        let open: Vec<_> = store.open_matches().collect::<std::result::Result<_, _>>()?;
        let hopeless = store.with_jobs().map(|record| Ok(hopeless_job(&record?, now)));
        let hopeless: Vec<_> = hopeless.filter_map(Result::transpose).collect::<Result<_>>()?;
        end_orphans(store, now, listening_since, open)?;
        Ok(hopeless)
    })?;
    let detail = format!("{MAX_JOB_ATTEMPTS} check servers took the job and none finished it");
    let stop = Stop::Obstacle(wire::Obstacle { kind: Kind::RefereeFailed.into(), detail });
    let verdict = wire::Verdict { stop: Some(stop), ..Default::default() };
    // Each is tried, so that one that fails holds up no other.
    let results: Vec<_> =
        hopeless.iter().map(|lease| jobs::finish(store, now, lease, &verdict)).collect();
    results.into_iter().collect()
}

/// The last lease of a job that has used up its attempts.
fn hopeless_job(record: &Match, now: UnixMs) -> Option<wire::Lease> {
    let job = record
        .job
        .as_ref()
        .filter(|job| job.attempts >= MAX_JOB_ATTEMPTS && !job.is_leased(now))?;
    Some(wire::Lease { match_id: record.id.clone(), token: job.lease?.token })
}

/// Deals with the matches whose battle server is lost, or whose creator stopped waiting long ago.
fn end_orphans(
    store: &mut Transaction<'_>,
    now: UnixMs,
    listening_since: UnixMs,
    open: Vec<Match>,
) -> Result<()> {
    let (alive, lost): (Vec<_>, Vec<_>) = store
        .servers()?
        .into_iter()
        .partition(|server| now < server.heard_at.max(listening_since) + SERVER_LOST);
    lost.iter().for_each(|server| store.remove_server(server));
    for mut record in open {
        let has_room = matches!(record.stage, Stage::Loading | Stage::Running);
        if has_room && !alive.iter().any(|server| server.id == record.server_id) {
            tracing::warn!(match_id = record.id, "its battle server is lost");
            rooms::end_play(store, now, &mut record, None);
            store.save(&record)?;
        } else if !record.is_placed() && record.created_at + HTTP_TIMEOUT < now {
            store.remove(&record);
        }
    }
    Ok(())
}
