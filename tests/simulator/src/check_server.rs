//! Drives one check server's real scheduler, and has the real referee run its jobs.

use std::collections::VecDeque;

use tickwarden_center::logic::{Answer, Call};
use tickwarden_check_server::{Config, Input, Output, RunOutcome, Scheduler};
use tickwarden_link::Time;
use tickwarden_proto::replay::Replay;
use tickwarden_proto::wire;
use tickwarden_sim_core::Fault;

use crate::Played;
use crate::calls::{Calls, Origin, Outcome};

/// Runs a job on its log.
pub(crate) type Referee<'a> = &'a dyn Fn(&wire::Job, &[u8]) -> wire::Verdict;

/// One process.
pub(crate) struct CheckServer {
    machine: usize,
    starts: u32,
    scheduler: Scheduler,
}

impl CheckServer {
    pub(crate) fn new(now: Time, (machine, starts): (usize, u32)) -> Self {
        let config = Config {
            server_id: format!("check-{machine}-{starts}"),
            host: String::new(),
            workers: 1,
        };
        Self { machine, starts, scheduler: Scheduler::new(config, now.0) }
    }

    pub(crate) fn next_deadline(&self) -> Option<Time> {
        self.scheduler.next_deadline().map(Time)
    }

    pub(crate) fn input_for(worker: usize, call: &Call, outcome: Outcome) -> Input {
        match (call, outcome) {
            (_, Ok(Answer::Jobs(jobs))) => Input::Polled { worker, result: Ok(*jobs) },
            (Call::TakeJobs(_), Err(error)) => Input::Polled { worker, result: Err(error) },
            (_, Ok(Answer::Log(log))) => Input::LogFetched { worker, result: Ok(log) },
            (Call::JobLog(_), Err(error)) => Input::LogFetched { worker, result: Err(error) },
            (Call::CheckServer(_), result) => Input::HeartbeatSent { result: result.map(drop) },
            (Call::RenewJob(_), result) => Input::Renewed { worker, result: result.map(drop) },
            (Call::FinishJob(_), result) => Input::Reported { worker, result: result.map(drop) },
            other => unreachable!("{other:?} is no check server's"),
        }
    }

    pub(crate) fn handle(
        &mut self,
        now: Time,
        input: Input,
        referee: Referee<'_>,
        calls: &mut Calls,
    ) {
        let mut queue = VecDeque::from(self.scheduler.handle(input, now.0));
        while let Some(output) = queue.pop_front() {
            let (worker, call) = match output {
                Output::Heartbeat { heartbeat } => (0, Call::CheckServer(heartbeat)),
                Output::Poll { worker, poll } => (worker, Call::TakeJobs(poll)),
                Output::FetchLog { worker, lease } => (worker, Call::JobLog(lease)),
                Output::Renew { worker, lease } => (worker, Call::RenewJob(lease)),
                Output::Report { worker, report } => (worker, Call::FinishJob(report.into())),
                Output::CancelRun { .. } => continue,
                Output::Run { worker, job, log } => {
                    let outcome = RunOutcome::Verdict(referee(&job, &log));
                    queue.extend(self.scheduler.handle(Input::Ran { worker, outcome }, now.0));
                    continue;
                }
            };
            calls.send(now, Origin::Check(self.machine, self.starts, worker), call);
        }
    }
}

/// What the real runner does with a build, done with the native game.
pub(crate) fn run_job(
    job: &wire::Job,
    log: &[u8],
    can_save: bool,
    fetch: impl Fn(&wire::UploadQuery) -> Option<wire::Upload>,
) -> wire::Verdict {
    let replay = Replay::read(log).expect("a center gives only logs that can be read");
    let new = || Ok::<_, Fault>(Played::honest(can_save));
    let mut verdict = tickwarden_host::run(new, &replay, job, || true).expect("nothing stops it");
    let mut order: Vec<(u32, u32)> = job.upload_frames.iter().copied().zip(0..).collect();
    order.sort_unstable();
    let uploads = order
        .iter()
        .map(|&(_, index)| fetch(&wire::UploadQuery { lease: job.lease.clone(), index }));
    if let Some(uploads) = uploads.collect::<Option<Vec<_>>>().filter(|it| !it.is_empty()) {
        let items = tickwarden_host::explain(new, &replay, uploads, || true);
        verdict.explanations = items.map(|items| wire::Explanations { items });
    }
    verdict
}
