//! The jobs that one poll brought, from their arrival to the one report on them. Most batches have
//! one job, and only setups come in larger ones.

use std::collections::VecDeque;
use std::mem;
use std::time::Duration;

use tickwarden_api::ClientError;
use tickwarden_proto::wire;

use super::lease::Lease;
use super::{Context, RETRY_DELAY};
use crate::messages::{Output, RunOutcome};

/// After this no more of a batch's jobs are started. New matches wait for the report, and other
/// workers can share the jobs that are given back.
const TIME_LIMIT: Duration = Duration::from_millis(250);

pub(super) struct Batch {
    worker: usize,
    game: String,
    is_live: bool,
    /// The first job's. The others are over long before theirs would need renewing.
    lease: Lease,
    /// The first is being worked on.
    jobs: VecDeque<wire::Job>,
    reports: Vec<wire::JobReport>,
    step: Step,
    started_at: Duration,
    job_started_at: Duration,
    /// When the current call was first tried.
    call_started_at: Duration,
    /// The last failure that the worker should back off for.
    error: Option<ClientError>,
}

/// An output that is repeated through a short outage.
enum Call {
    FetchLog,
    Run { log: Vec<u8> },
    Report,
}

enum Step {
    /// For a log, or for the answer to the report.
    Waiting,
    Running {
        is_cancelled: bool,
    },
    BackingOff {
        call: Call,
        until: Duration,
    },
    /// The lease may have run out in the outage, so it is renewed before the call is repeated.
    Renewing {
        call: Call,
    },
    Done,
}

impl Batch {
    /// `None` if the poll brought no job.
    pub(super) fn start(worker: usize, jobs: wire::Jobs, cx: &mut Context<'_>) -> Option<Self> {
        let jobs: VecDeque<_> = jobs.job.into_iter().chain(jobs.more).collect();
        let first = jobs.front()?;
        let mut batch = Self {
            worker,
            game: first.game.clone(),
            is_live: first.is_live,
            lease: Lease::new(worker, first, cx.now),
            jobs,
            reports: Vec::new(),
            step: Step::Waiting,
            started_at: cx.now,
            job_started_at: cx.now,
            call_started_at: cx.now,
            error: None,
        };
        batch.start_next(cx);
        Some(batch)
    }

    pub(super) fn game(&self) -> &str {
        &self.game
    }

    pub(super) fn is_live(&self) -> bool {
        self.is_live
    }

    pub(super) fn has_jobs_left(&self) -> bool {
        !self.jobs.is_empty()
    }

    pub(super) fn on_log(&mut self, result: Result<Vec<u8>, ClientError>, cx: &mut Context<'_>) {
        match result {
            Ok(log) => {
                self.call_started_at = cx.now;
                self.send(Call::Run { log }, cx);
            }
            Err(error) => self.on_failure(Call::FetchLog, error, cx),
        }
    }

    pub(super) fn on_ran(&mut self, outcome: RunOutcome, cx: &mut Context<'_>) {
        match outcome {
            RunOutcome::Verdict(verdict) => {
                let snapshot = self.jobs.front().and_then(|job| job.snapshot.as_ref());
                let from = snapshot.map_or(0, |snapshot| snapshot.frame);
                cx.monitor.frames.inc_by(verdict.last_frame.saturating_sub(from).into());
                let took = cx.now.saturating_sub(self.job_started_at);
                cx.monitor.job_seconds.observe(took.as_secs_f64());
                self.end_job(Some(verdict), cx);
            }
            RunOutcome::Abandoned => self.end_job(None, cx),
            RunOutcome::DownloadFailed { error, log } => {
                self.on_failure(Call::Run { log }, error, cx);
            }
            RunOutcome::Panicked => self.drop_job(cx),
        }
    }

    pub(super) fn on_renewed(&mut self, result: &Result<(), ClientError>, cx: &Context<'_>) {
        self.lease.on_renewed(result, cx.now);
    }

    pub(super) fn on_reported(&mut self, result: Result<(), ClientError>, cx: &mut Context<'_>) {
        match result {
            Ok(()) => self.step = Step::Done,
            Err(error) => self.on_failure(Call::Report, error, cx),
        }
    }

    /// Does what is due. Says how the batch ended, once it has and no renewal is unanswered.
    pub(super) fn advance(&mut self, cx: &mut Context<'_>) -> Option<Result<(), ClientError>> {
        let must_cancel = self.must_cancel(cx);
        match mem::replace(&mut self.step, Step::Waiting) {
            Step::Running { is_cancelled: false } if must_cancel => {
                self.step = Step::Running { is_cancelled: true };
                cx.outputs.push(Output::CancelRun { worker: self.worker });
            }
            Step::BackingOff { .. } if must_cancel => self.end_job(None, cx),
            Step::BackingOff { call, until } if until <= cx.now => {
                self.lease.renew(cx);
                self.send_once_renewed(call, cx);
            }
            Step::Renewing { call } => self.send_once_renewed(call, cx),
            step => self.step = step,
        }
        if matches!(self.step, Step::Done) {
            return (!self.lease.is_renewing()).then(|| self.error.take().map_or(Ok(()), Err));
        }
        // Also while the report is unanswered: the center takes long to write a large replay.
        if self.lease.renew_at().is_some_and(|at| at <= cx.now) {
            self.lease.renew(cx);
        }
        None
    }

    pub(super) fn next_deadline(&self) -> Option<Duration> {
        let retry_at =
            if let Step::BackingOff { until, .. } = self.step { Some(until) } else { None };
        retry_at.into_iter().chain(self.lease.renew_at()).min()
    }

    /// Whether there is a current job, and it is to be given back.
    fn must_cancel(&self, cx: &Context<'_>) -> bool {
        self.jobs.front().is_some_and(|job| cx.is_stopping || self.lease.is_lost_for(job))
    }

    /// Starts the next job, or else gives back those that are left and reports.
    fn start_next(&mut self, cx: &mut Context<'_>) {
        let may_start = !cx.is_stopping && cx.now < self.started_at + TIME_LIMIT;
        let call = match self.jobs.front_mut().filter(|_| may_start) {
            Some(job) if job.log.is_empty() => Call::FetchLog,
            Some(job) => Call::Run { log: mem::take(&mut job.log) },
            None => {
                self.reports.extend(self.jobs.drain(..).map(|job| report_on(job, None)));
                Call::Report
            }
        };
        (self.job_started_at, self.call_started_at) = (cx.now, cx.now);
        self.send(call, cx);
    }

    fn send_once_renewed(&mut self, call: Call, cx: &mut Context<'_>) {
        if self.lease.is_renewing() {
            self.step = Step::Renewing { call };
        } else {
            self.send(call, cx);
        }
    }

    fn send(&mut self, call: Call, cx: &mut Context<'_>) {
        if self.must_cancel(cx) {
            return self.end_job(None, cx);
        }
        let (worker, job) = (self.worker, self.jobs.front());
        let output = match call {
            Call::FetchLog => job.map(|job| Output::FetchLog {
                worker,
                lease: job.lease.clone().unwrap_or_default(),
            }),
            Call::Run { log } => job.map(|job| Output::Run { worker, job: job.clone(), log }),
            Call::Report => self.reports.split_first().map(|(first, more)| Output::Report {
                worker,
                report: wire::JobReport { more: more.to_vec(), ..first.clone() },
            }),
        };
        self.step = match output {
            Some(Output::Run { .. }) => Step::Running { is_cancelled: false },
            Some(_) => Step::Waiting,
            None => Step::Done,
        };
        cx.outputs.extend(output);
    }

    /// Repeats a call for about as long as a lease lasts, and then gives up on it.
    fn on_failure(&mut self, call: Call, error: ClientError, cx: &mut Context<'_>) {
        let has_time = cx.now < self.call_started_at + self.lease.length();
        if error.is_temporary() && has_time && !cx.is_stopping {
            self.step = Step::BackingOff { call, until: cx.now + RETRY_DELAY };
            return;
        }
        let is_report = matches!(call, Call::Report);
        if !is_report && is_outage(&error) {
            return self.end_job(None, cx);
        }
        // The center takes a lease away when its job is no longer wanted, which is no failure.
        if !matches!(error.status(), Some(404 | 409)) {
            self.error = Some(error);
        }
        if is_report {
            self.step = Step::Done;
        } else {
            self.drop_job(cx);
        }
    }

    /// With no verdict the job is given back, and this attempt does not count.
    fn end_job(&mut self, verdict: Option<wire::Verdict>, cx: &mut Context<'_>) {
        self.reports.extend(self.jobs.pop_front().map(|job| report_on(job, verdict)));
        self.start_next(cx);
    }

    /// Leaves the job out of the report, so that its lease runs out and this attempt counts.
    fn drop_job(&mut self, cx: &mut Context<'_>) {
        self.jobs.pop_front();
        self.start_next(cx);
    }
}

fn report_on(job: wire::Job, verdict: Option<wire::Verdict>) -> wire::JobReport {
    wire::JobReport { lease: job.lease, verdict, more: Vec::new() }
}

/// The center, its store or a proxy is down or slow, which says nothing against the job.
fn is_outage(error: &ClientError) -> bool {
    matches!(error, ClientError::Unreachable { .. } | ClientError::Strange(_))
        || error.status() == Some(503)
}
