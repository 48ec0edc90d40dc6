//! The scheduler on a fake clock, with each test playing the center and the referee.

mod heartbeats;
mod leases;
mod outages;
mod polls;
mod setups;
mod stopping;

use std::mem;
use std::time::Duration;

use tickwarden_api::{ClientError, Problem};
use tickwarden_proto::wire;

use super::{Config, Scheduler};
use crate::messages::{Input, Output, RunOutcome};

const LEASE_MS: u64 = 15_000;

/// Answers heartbeats at once, and keeps every other output for the test to take.
struct Fixture {
    scheduler: Scheduler,
    now: Duration,
    outputs: Vec<Output>,
    heartbeats: Vec<wire::CheckServerHeartbeat>,
}

impl Fixture {
    fn new(workers: usize) -> Self {
        let (now, outputs, heartbeats) = Default::default();
        let mut fixture = Self { scheduler: scheduler(workers), now, outputs, heartbeats };
        fixture.wait(0);
        fixture
    }

    /// One worker, which has just been given `jobs`. The spare's poll is left unanswered.
    fn with_jobs(jobs: Vec<wire::Job>) -> Self {
        let mut fixture = Self::new(1);
        fixture.take();
        fixture.give(0, jobs);
        fixture.outputs.retain(|output| !matches!(output, Output::Poll { worker: 1, .. }));
        fixture
    }

    /// The same, running job 1.
    fn running() -> Self {
        let mut fixture = Self::with_jobs(vec![job(1)]);
        fixture.expect([fetch_log(1)]);
        fixture.input(Input::LogFetched { worker: 0, result: Ok(log(1)) });
        fixture.expect([run(1)]);
        fixture
    }

    fn input(&mut self, input: Input) {
        for output in self.scheduler.handle(input, self.now) {
            if let Output::Heartbeat { heartbeat } = output {
                self.heartbeats.push(heartbeat);
                self.input(Input::HeartbeatSent { result: Ok(()) });
            } else {
                self.outputs.push(output);
            }
        }
    }

    /// Ticks only when the scheduler asks for it, so a missing deadline fails the test.
    fn wait(&mut self, ms: u64) {
        let end = self.now + Duration::from_millis(ms);
        while let Some(at) = self.scheduler.next_deadline().filter(|&at| at <= end) {
            self.now = at;
            self.input(Input::Tick);
            assert!(self.scheduler.next_deadline().is_none_or(|next| next > at), "it would spin");
        }
        self.now = end;
    }

    fn give(&mut self, worker: usize, jobs: Vec<wire::Job>) {
        let mut jobs = jobs.into_iter();
        let jobs = wire::Jobs { job: jobs.next(), more: jobs.collect() };
        self.input(Input::Polled { worker, result: Ok(jobs) });
    }

    fn finish_run(&mut self, last_frame: u32) {
        self.input(Input::Ran { worker: 0, outcome: RunOutcome::Verdict(verdict(last_frame)) });
    }

    fn take(&mut self) -> Vec<Output> {
        mem::take(&mut self.outputs)
    }

    #[track_caller]
    fn expect<const N: usize>(&mut self, outputs: [Output; N]) {
        assert_eq!(self.take(), outputs);
    }

    /// Expects `output` after exactly `ms`, and nothing before it.
    #[track_caller]
    fn expect_after(&mut self, ms: u64, output: Output) {
        self.wait(ms - 1);
        self.expect([]);
        self.wait(1);
        self.expect([output]);
    }

    /// Answers the spare's poll, so that the first worker may poll again, and expects that it does.
    #[track_caller]
    fn expect_back_to_polling(&mut self) {
        self.give(1, Vec::new());
        self.expect([poll(0, true, &[])]);
    }
}

fn scheduler(workers: usize) -> Scheduler {
    Scheduler::new(Config { server_id: "s1".into(), host: "h1".into(), workers }, Duration::ZERO)
}

fn lease(token: u64) -> wire::Lease {
    wire::Lease { match_id: format!("m{token}"), token }
}

fn job(token: u64) -> wire::Job {
    let (lease, lease_ms) = (Some(lease(token)), LEASE_MS as u32);
    wire::Job { lease, lease_ms, game: "a".into(), ..Default::default() }
}

fn log(token: u64) -> Vec<u8> {
    token.to_le_bytes().into()
}

fn setup(token: u64) -> wire::Job {
    wire::Job { log: log(token), ..job(token) }
}

fn verdict(last_frame: u32) -> wire::Verdict {
    wire::Verdict { last_frame, ..Default::default() }
}

fn poll(worker: usize, takes_live: bool, busy_games: &[&str]) -> Output {
    let busy_games = busy_games.iter().map(|&game| game.into()).collect();
    let poll = wire::JobPoll { takes_live, busy_games, more_setups: 63, programs: Vec::new() };
    Output::Poll { worker, poll }
}

fn fetch_log(token: u64) -> Output {
    Output::FetchLog { worker: 0, lease: lease(token) }
}

fn run(token: u64) -> Output {
    Output::Run { worker: 0, job: job(token), log: log(token) }
}

fn renew(token: u64) -> Output {
    Output::Renew { worker: 0, lease: lease(token) }
}

/// From each job's token and its verdict's last frame, or `None` if it is given back.
fn report(jobs: &[(u64, Option<u32>)]) -> Output {
    let mut reports = jobs.iter().map(|&(token, last_frame)| wire::JobReport {
        lease: Some(lease(token)),
        verdict: last_frame.map(verdict),
        more: Vec::new(),
    });
    let first = reports.next().expect("a report has a job");
    Output::Report { worker: 0, report: wire::JobReport { more: reports.collect(), ..first } }
}

fn unreachable() -> ClientError {
    ClientError::Unreachable { url: "http://center".into(), cause: "timed out".into() }
}

fn refused(status: u16) -> ClientError {
    let (title, detail, field) = Default::default();
    ClientError::Refused(Problem { status, title, detail, field })
}
