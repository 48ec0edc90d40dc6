//! Which job each waiting worker gets. All the workers that poll one center share its looks at the
//! queues, so a new job costs the same however many of them are idle.

use std::collections::BTreeMap;

use tickwarden_proto::limits::{JOB_LEASE, LONG_POLL, MAX_JOB_ATTEMPTS, MAX_SETUPS_PER_POLL};
use tickwarden_proto::{replay, wire};
use tickwarden_service::{Batcher, Caller, Result, Step};
use tickwarden_store::{Claim, Front, Query, QueueItem, Queued, Subscription, Transaction, UnixMs};

use super::job::{Job, JobQueue, Purpose};
use super::leases;
use crate::core::Core;
use crate::games;
use crate::matches::Loaded;
use crate::messages::{self, Snapshot};

/// Each poll is answered with its jobs, or with none after [`LONG_POLL`].
pub(crate) struct Dispatcher {
    /// Each with when it came.
    polls: BTreeMap<Caller, (wire::JobPoll, UnixMs)>,
    /// As they were at `looked_at`, less those that have run dry.
    fronts: Vec<Front>,
    /// `None` after news.
    looked_at: Option<UnixMs>,
    news: Subscription,
    /// Jobs that were claimed, and reached nobody since the store failed. They cost no attempt.
    unsent: Vec<Queued<Job>>,
}

/// How many jobs are being run, by purpose and game.
type Running = BTreeMap<(Purpose, String), usize>;

impl Batcher<Core> for Dispatcher {
    type Request = wire::JobPoll;
    type Answer = wire::Jobs;

    fn add(&mut self, caller: Caller, poll: wire::JobPoll, now: UnixMs) {
        self.polls.insert(caller, (poll, now));
    }

    fn withdraw(&mut self, caller: Caller) {
        self.polls.remove(&caller);
    }

    fn news(&self) -> &Subscription {
        &self.news
    }

    fn step(&mut self, core: &Core, now: UnixMs) -> Step<wire::Jobs> {
        if !self.news.take().is_empty() {
            self.looked_at = None;
        }
        let mut answers = Vec::new();
        if let Err(error) = self.hand_out(core, now, &mut answers) {
            let polls = std::mem::take(&mut self.polls).into_keys();
            answers.extend(polls.map(|caller| (caller, Err(error.repeat()))));
        }
        let fronts = &self.fronts;
        let over =
            self.polls.extract_if(.., |_, (poll, since)| ends_at(poll, *since, fronts) <= now);
        answers.extend(over.map(|(caller, _)| (caller, Ok(wire::Jobs::default()))));
        let ends = self.polls.values().map(|(poll, since)| ends_at(poll, *since, fronts));
        let delayed = fronts.iter().map(|front| front.ready_at).filter(|&at| at > now);
        Step { answers, again_at: ends.chain(delayed).min() }
    }
}

/// When a poll is answered with no job.
fn ends_at(poll: &wire::JobPoll, since: UnixMs, fronts: &[Front]) -> UnixMs {
    // A new match may wait on a program that the worker has got since it began to poll. Not at once,
    // or a server that lacks the program would poll without rest.
    let mut queues = fronts.iter().filter_map(|front| JobQueue::named(&front.queue));
    match poll.busy_games.is_empty() {
        true if queues.any(|it| it.purpose == Purpose::Vet && !can_run(poll, it)) => {
            since + LONG_POLL / 10
        }
        true => since + LONG_POLL,
        false => UnixMs(0),
    }
}

fn can_run(poll: &wire::JobPoll, queue: JobQueue<'_>) -> bool {
    queue.program.is_none_or(|program| poll.programs.iter().any(|it| hex::encode(it) == program))
}

/// The most urgent queue that this worker takes from. Among those of one purpose, the game that has
/// the fewest running goes first, and then the job that has been ready longest.
fn choose<'a>(poll: &wire::JobPoll, ready: &'a [Front], running: &Running) -> Option<JobQueue<'a>> {
    let running_of =
        |it: JobQueue<'_>| running.get(&(it.purpose, it.game.into())).map_or(0, |it| *it);
    let takes = |queue: JobQueue<'_>| match queue.purpose {
        Purpose::Vet => true,
        _ if poll.busy_games.iter().any(|game| game == queue.game) => false,
        // A worker that is kept for results helps out when other games hold the rest.
        Purpose::Live if !poll.takes_live => {
            running.keys().any(|(purpose, _)| *purpose == Purpose::Live) && running_of(queue) == 0
        }
        _ => true,
    };
    let queues =
        ready.iter().filter_map(|front| Some((JobQueue::named(&front.queue)?, front.ready_at)));
    let open = queues.filter(|&(queue, _)| can_run(poll, queue) && takes(queue));
    open.min_by_key(|&(queue, ready_at)| (queue.purpose, running_of(queue), ready_at))
        .map(|it| it.0)
}

impl Dispatcher {
    pub(crate) fn new(core: &Core) -> Self {
        let mut news = core.store.subscribe();
        news.follow(Job::TABLE.name);
        Self {
            polls: BTreeMap::new(),
            fronts: Vec::new(),
            looked_at: None,
            news,
            unsent: Vec::new(),
        }
    }

    fn ready(&self, now: UnixMs) -> Vec<Front> {
        self.fronts.iter().filter(|front| front.ready_at <= now).cloned().collect()
    }

    /// Reads the queues, unless the last look shows that no poll would get anything.
    fn look(&mut self, core: &Core, now: UnixMs) -> Result<Option<Running>> {
        let is_fresh = self.looked_at.is_some_and(|at| (at..at + LONG_POLL).contains(&now));
        let ready = self.ready(now);
        let could_run = |(poll, _): &(wire::JobPoll, _)| {
            ready.iter().filter_map(|it| JobQueue::named(&it.queue)).any(|it| can_run(poll, it))
        };
        if self.polls.is_empty() || (is_fresh && !self.polls.values().any(could_run)) {
            return Ok(None);
        }
        let (tx, mut running) = (core.store.read(), Running::new());
        tx.prefetch([Query::fronts::<Job>(), Job::running().query()])?;
        (self.fronts, self.looked_at) = (tx.fronts::<Job>()?, Some(now));
        for Queued { item, .. } in tx.scan(&Job::running())? {
            *running.entry((item.purpose, games::name_in(&item.game).into())).or_default() += 1;
        }
        Ok(Some(running))
    }

    fn hand_out(
        &mut self,
        core: &Core,
        now: UnixMs,
        answers: &mut Vec<(Caller, Result<wire::Jobs>)>,
    ) -> Result<()> {
        while let Some(Queued { item, schedule }) = self.unsent.last() {
            let (match_id, token) = (item.match_id.clone(), schedule.token.unwrap_or_default());
            let lease = wire::Lease { match_id, token };
            match core.store.write(|tx| leases::give_back(tx, now, &lease)) {
                Err(error) if error.is_temporary() => return Err(error),
                _ => (_, self.looked_at) = (self.unsent.pop(), None),
            }
        }
        let Some(mut running) = self.look(core, now)? else { return Ok(()) };
        // Each round serves a poll, or finds a queue dry.
        loop {
            let (ready, mut expected) = (self.ready(now), running.clone());
            let mut takers = BTreeMap::<String, Vec<(Caller, usize)>>::new();
            for (&caller, (poll, _)) in &self.polls {
                let Some(queue) = choose(poll, &ready, &expected) else { continue };
                *expected.entry((queue.purpose, queue.game.into())).or_default() += 1;
                let more =
                    if queue.purpose == Purpose::Vet { poll.more_setups as usize } else { 0 };
                takers
                    .entry(queue.name())
                    .or_default()
                    .push((caller, 1 + more.min(MAX_SETUPS_PER_POLL - 1)));
            }
            if takers.is_empty() {
                return Ok(());
            }
            for (queue, takers) in takers {
                let most = takers.iter().map(|&(_, count)| count).sum();
                let claim = Claim { queue, now, most, until: None, token: core.random.number() };
                let claimed = core.store.claim::<Job>(&claim)?;
                if claimed.len() < most {
                    self.fronts.retain(|front| front.queue != claim.queue);
                }
                let described = describe_all(core, &claimed);
                let mut jobs = described.inspect_err(|_| self.unsent = claimed)?.into_iter();
                for (caller, count) in takers {
                    let Some(job) = jobs.next() else { break };
                    if let Some(queue) = JobQueue::named(&claim.queue) {
                        *running.entry((queue.purpose, queue.game.into())).or_default() += 1;
                    }
                    let more = jobs.by_ref().take(count - 1).collect();
                    self.polls.remove(&caller);
                    answers.push((caller, Ok(wire::Jobs { job: Some(job), more })));
                }
            }
        }
    }
}

/// Leaves out a job that has no attempt left, which the sweep gives up.
fn describe_all(core: &Core, claimed: &[Queued<Job>]) -> Result<Vec<wire::Job>> {
    core.store.write(|tx| {
        let ids = || claimed.iter().map(|job| &job.item.match_id[..]);
        tx.prefetch(Loaded::queries(ids()).into_iter().chain([Query::ids::<Queued<Job>>(ids())]))?;
        let due = claimed.iter().filter(|job| job.schedule.attempts <= MAX_JOB_ATTEMPTS);
        due.filter_map(|job| describe(tx, job).transpose()).collect()
    })
}

fn describe(tx: &mut Transaction<'_>, job: &Queued<Job>) -> Result<Option<wire::Job>> {
    let Queued { item: Job { match_id, purpose, game, .. }, schedule } = job;
    let still = tx.get_if_readable::<Queued<Job>>(match_id)?;
    let (Some(mut job), Some(token)) =
        (still.filter(|it| it.schedule.token == schedule.token), schedule.token)
    else {
        return Ok(None);
    };
    let Some(loaded) = Loaded::find_if_readable(tx, match_id)? else {
        // It is queued again if its match is mended.
        tx.delete::<Queued<Job>>(match_id);
        return Ok(None);
    };
    let mut described = wire::Job {
        lease: Some(wire::Lease { match_id: match_id.clone(), token }),
        lease_ms: JOB_LEASE.as_millis() as u32,
        until_frame: tx.unchecked(|tx| loaded.log_end(tx))?.last_frame,
        is_program: loaded.record.program.is_some(),
        game: games::name_in(game).into(),
        ..Default::default()
    };
    match (purpose, loaded.record.room()) {
        (Purpose::Vet, _) => described.log = replay::opening(&loaded.header()),
        (_, Some(room)) => {
            (described.is_live, described.snapshot) =
                (true, messages::get::<Snapshot>(tx, match_id)?);
            job.item.questions = room.questions.asked;
            tx.put(&job);
        }
        _ => {
            described.upload_frames =
                loaded.record.play().map_or(Vec::new(), |it| it.upload_frames.clone())
        }
    }
    Ok(Some(described))
}
