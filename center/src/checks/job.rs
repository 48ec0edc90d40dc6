use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwarden_proto::limits::JOB_LEASE;
use tickwarden_store::{LEASED, QueueItem, Queued, Scan, Table, UnixMs};

use crate::games;
use crate::matches::Match;

/// More than any fleet has workers.
const MOST_RUNNING: usize = 50_000;

/// Work for the referee. A match has at most one job at a time.
///
/// A job is claimed with no end to its lease. The sweep ends a lease that has not been renewed,
/// because only a center knows whether it could have heard a renewal.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Job {
    pub(crate) match_id: String,
    pub(crate) purpose: Purpose,
    /// `name@version`
    pub(crate) game: String,
    /// How often the room had asked when a live job was last given out.
    pub(crate) questions: u32,
    /// How far its lease has been renewed.
    pub(crate) renewed_until: Option<UnixMs>,
    /// How long earlier attempts ran for.
    pub(crate) earlier_runs_ms: u64,
}

impl QueueItem for Job {
    const TABLE: &'static Table = &Table::queue("jobs");

    fn id(&self) -> String {
        self.match_id.clone()
    }
}

/// Jobs are taken in this order: first those that somebody is waiting on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Purpose {
    /// Whether the game takes the setup, and the hash of its starting state.
    Vet,
    /// Whether a running match has ended, and who in it has diverged.
    Live,
    /// The result.
    Final,
    /// Another revision of it.
    Recheck,
}

const PURPOSES: [(Purpose, &str); 4] = [
    (Purpose::Vet, "vet"),
    (Purpose::Live, "live"),
    (Purpose::Final, "final"),
    (Purpose::Recheck, "recheck"),
];

/// A queue's name is `PURPOSE/GAME`, and for a program `/SHA256` after that. So a game that is slow,
/// or that nobody runs, holds up no other.
#[derive(Clone, Copy, Debug)]
pub(super) struct JobQueue<'a> {
    pub(super) purpose: Purpose,
    /// Without its version.
    pub(super) game: &'a str,
    pub(super) program: Option<&'a str>,
}

impl<'a> JobQueue<'a> {
    pub(super) fn of(record: &'a Match, purpose: Purpose) -> Self {
        Self { purpose, game: games::name_in(&record.game), program: record.program.as_deref() }
    }

    pub(super) fn named(name: &'a str) -> Option<Self> {
        let mut parts = name.split('/');
        let (purpose, game) = (parts.next()?, parts.next()?);
        let purpose = PURPOSES.iter().find(|(_, name)| *name == purpose)?.0;
        Some(Self { purpose, game, program: parts.next() })
    }

    pub(super) fn name(self) -> String {
        let parts = [PURPOSES[self.purpose as usize].1, self.game].into_iter().chain(self.program);
        parts.collect::<Vec<_>>().join("/")
    }
}

impl Job {
    pub(crate) fn new(record: &Match, purpose: Purpose, now: UnixMs) -> Queued<Self> {
        let (match_id, game) = (record.id.clone(), record.game.clone());
        let job =
            Self { match_id, purpose, game, questions: 0, renewed_until: None, earlier_runs_ms: 0 };
        Queued::new(&JobQueue::of(record, purpose).name(), now, job)
    }

    /// Those that check servers have taken.
    pub(super) fn running() -> Scan<Queued<Self>> {
        Scan::by(&LEASED, "", MOST_RUNNING)
    }
}

/// When its lease runs out, if it is being run.
pub(super) fn lease_end(Queued { item, schedule }: &Queued<Job>) -> Option<UnixMs> {
    Some((schedule.leased_at? + JOB_LEASE).max(item.renewed_until.unwrap_or_default()))
}

/// Over all of its attempts.
pub(super) fn run_time(job: &Queued<Job>, now: UnixMs) -> Duration {
    let this_run =
        job.schedule.leased_at.zip(lease_end(job)).map(|(start, end)| now.min(end).since(start));
    Duration::from_millis(job.item.earlier_runs_ms) + this_run.unwrap_or_default()
}

/// How long it has been queued with nobody running it.
pub(super) fn wait_time(job: &Queued<Job>, now: UnixMs) -> Duration {
    now.since(job.schedule.queued_at).saturating_sub(run_time(job, now))
}

/// Ends any run. The job goes back to its place in its queue, or waits out a `delay`.
pub(super) fn release(job: &mut Queued<Job>, now: UnixMs, delay: Option<Duration>) {
    (job.item.earlier_runs_ms, job.item.renewed_until) =
        (run_time(job, now).as_millis() as u64, None);
    job.schedule.release(delay.map_or(job.schedule.queued_at, |delay| now + delay));
}
