//! How far behind the referee is. Only work that nobody is running counts.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::time::Duration;

use tickwarden_api::{Backlog, LongCheck};
use tickwarden_service::{Error, Result};
use tickwarden_store::{BY_AGE, Query, Queued, READY, Scan, Transaction, UnixMs};

use super::Counting;
use super::job::{self, Job, JobQueue, Purpose};
use crate::fleet;
use crate::matches::Match;

pub(crate) const MOST_COUNTED: usize = 10_000;
/// A queue is nearly in order of waiting time, so its longest wait is among this many.
const WAITING_READ: usize = 32;

fn waiting(queue: &str, most: usize) -> Scan<Queued<Job>> {
    Scan::by(&READY, queue, most)
}

fn countings(most: usize) -> Scan<Queued<Counting>> {
    Scan::by(&BY_AGE, "", most)
}

fn longest_wait(jobs: &[Queued<Job>], now: UnixMs) -> Duration {
    jobs.iter().map(|it| job::wait_time(it, now)).max().unwrap_or_default()
}

/// Refuses a new match while a result of its own game has waited for `max_age`.
pub(crate) fn require_short(
    tx: &Transaction<'_>,
    now: UnixMs,
    new: &Match,
    max_age: Duration,
) -> Result<()> {
    let (queue, fronts) = (JobQueue::of(new, Purpose::Final), tx.fronts::<Job>()?);
    // A job that is ready only later has failed before, and may have waited long by now.
    let is_recent = |ready_at: UnixMs| ready_at <= now && now.since(ready_at) < max_age;
    if fronts.iter().find(|it| it.queue == queue.name()).is_none_or(|it| is_recent(it.ready_at)) {
        return Ok(());
    }
    let waited = longest_wait(&tx.scan(&waiting(&queue.name(), WAITING_READ))?, now);
    if waited < max_age {
        return Ok(());
    }
    let (seconds, game) = (waited.as_secs(), queue.game);
    Err(Error::Unavailable(format!("the check servers are {seconds} s behind with {game}")))
}

/// The referee's work over all games.
pub(crate) struct Survey {
    pub(crate) waiting: Backlog,
    /// Longest first.
    pub(crate) long: Vec<LongCheck>,
    /// Each program that has work waiting and nobody to run it, as `name@version`.
    pub(crate) stranded: BTreeSet<String>,
}

/// What [`survey`] reads first.
pub(crate) fn queries() -> [Query; 4] {
    let (count, oldest) = (countings(MOST_COUNTED).count_query(), countings(1).query());
    [Query::fronts::<Job>(), Job::running().query(), count, oldest]
}

/// A run is long once it has taken `long`.
pub(crate) fn survey(tx: &Transaction<'_>, now: UnixMs, long: Duration) -> Result<Survey> {
    let mut count = tx.count(&countings(MOST_COUNTED))?;
    let oldest = tx.scan(&countings(1))?.pop();
    let mut longest = oldest.map_or(Duration::ZERO, |it| now.since(it.schedule.queued_at));
    let (fronts, mut stranded) = (tx.fronts::<Job>()?, BTreeSet::new());
    let queues = fronts.iter().filter_map(|it| Some((&it.queue, JobQueue::named(&it.queue)?)));
    let queues = queues.filter(|(_, queue)| queue.purpose != Purpose::Vet);
    let reads =
        |name| [waiting(name, WAITING_READ).query(), waiting(name, MOST_COUNTED).count_query()];
    tx.prefetch(queues.clone().flat_map(|(name, _)| reads(name)))?;
    for (name, queue) in queues {
        let first = tx.scan(&waiting(name, WAITING_READ))?;
        // No result waits on a live job.
        if queue.purpose != Purpose::Live {
            count += tx.count(&waiting(name, MOST_COUNTED))?;
            longest = longest.max(longest_wait(&first, now));
        }
        if !queue.program.map_or(Ok(true), |program| fleet::is_installed(tx, now, program))? {
            stranded.extend(first.into_iter().map(|job| job.item.game));
        }
    }
    let running =
        tx.scan(&Job::running())?.into_iter().filter(|it| it.item.purpose != Purpose::Vet);
    let long = running.filter(|it| job::run_time(it, now) >= long).map(|it| LongCheck {
        running_ms: job::run_time(&it, now).as_millis() as u64,
        match_id: it.item.match_id,
        game: it.item.game,
    });
    let mut long: Vec<_> = long.collect();
    long.sort_by_key(|check| Reverse(check.running_ms));
    let (count, oldest_ms) = (count.min(MOST_COUNTED) as u32, longest.as_millis() as u64);
    Ok(Survey { waiting: Backlog { count, oldest_ms }, long, stranded })
}
