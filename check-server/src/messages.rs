//! What the scheduler is told, and what it asks for. `worker` is an index below
//! `Scheduler::worker_count`.

use tickwarden_api::ClientError;
use tickwarden_proto::wire;

/// Something that has happened.
#[derive(Debug)]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Input {
    /// Time has passed.
    Tick,
    /// The server is to give its jobs back and stop.
    Stop,
    /// The answer to [`Output::Heartbeat`].
    HeartbeatSent { result: Result<(), ClientError> },
    /// The answer to [`Output::Poll`].
    Polled { worker: usize, result: Result<wire::Jobs, ClientError> },
    /// The answer to [`Output::FetchLog`].
    LogFetched { worker: usize, result: Result<Vec<u8>, ClientError> },
    /// The answer to [`Output::Run`].
    Ran { worker: usize, outcome: RunOutcome },
    /// The answer to [`Output::Renew`].
    Renewed { worker: usize, result: Result<(), ClientError> },
    /// The answer to [`Output::Report`].
    Reported { worker: usize, result: Result<(), ClientError> },
}

/// Something for the driver to do.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Output {
    /// Fill in the programs that are installed now, and send this heartbeat.
    Heartbeat { heartbeat: wire::CheckServerHeartbeat },
    /// Fill in the programs that are installed now, and ask the center for jobs.
    Poll { worker: usize, poll: wire::JobPoll },
    /// Fetch the log of the job with this lease.
    FetchLog { worker: usize, lease: wire::Lease },
    /// Run this job on this log, as `Runner::run` does.
    Run { worker: usize, job: wire::Job, log: Vec<u8> },
    /// End this worker's run early. This has no answer, and the run still needs one.
    CancelRun { worker: usize },
    /// Renew this lease, without waiting for whatever else the worker is doing.
    Renew { worker: usize, lease: wire::Lease },
    /// Send this report to the center.
    Report { worker: usize, report: wire::JobReport },
}

/// How a run ended.
#[derive(Debug)]
pub enum RunOutcome {
    /// The referee reached this verdict.
    Verdict(wire::Verdict),
    /// The run was cancelled, or the job's program has been changed or removed. The job is given
    /// back, and this attempt does not count.
    Abandoned,
    /// The build or an asset could not be fetched.
    DownloadFailed {
        /// Why not.
        error: ClientError,
        /// The job's log, for the next try.
        log: Vec<u8>,
    },
    /// The run panicked. The lease is left to run out, so that this attempt counts and the job
    /// cannot go round for ever.
    Panicked,
}
