//! Threads that take jobs from the center under a lease.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use tickwarden_api::{CenterClient, ClientError};
use tickwarden_proto::replay::Replay;
use tickwarden_proto::{FrameNo, wire};

use crate::{Build, referee_while};

const RETRY: Duration = Duration::from_millis(250);
/// A lease is renewed this many times within its length, so that one lost call does not lose it.
const RENEWALS_PER_LEASE: u32 = 3;

/// A running check server. Dropping it stops it; a job in hand goes back when its lease runs out.
pub struct CheckServer {
    stopping: Arc<AtomicBool>,
    workers: Vec<JoinHandle<()>>,
}

impl CheckServer {
    /// Starts `workers` threads that take the jobs which `builds` can run.
    ///
    /// # Errors
    /// A thread could not be started.
    pub fn start(center: &CenterClient, builds: &[Build], workers: usize) -> std::io::Result<Self> {
        let mut server = Self { stopping: Arc::default(), workers: Vec::new() };
        for _ in 0..workers {
            let stopping = Arc::clone(&server.stopping);
            let worker = Worker { center: center.clone(), builds: builds.to_vec(), stopping };
            server
                .workers
                .push(thread::Builder::new().name("referee".into()).spawn(move || worker.run())?);
        }
        Ok(server)
    }

    /// Tells the workers to stop, without waiting for their polls to return.
    pub fn begin_stop(&self) {
        self.stopping.store(true, Ordering::Relaxed);
    }

    /// Stops the workers, and waits until none has a poll open that could be given a job.
    pub fn stop(&mut self) {
        self.begin_stop();
        for worker in self.workers.drain(..) {
            if worker.join().is_err() {
                tracing::error!("a referee thread panicked");
            }
        }
    }
}

impl Drop for CheckServer {
    fn drop(&mut self) {
        self.stop();
    }
}

struct Worker {
    center: CenterClient,
    builds: Vec<Build>,
    stopping: Arc<AtomicBool>,
}

impl Worker {
    fn is_stopping(&self) -> bool {
        self.stopping.load(Ordering::Relaxed)
    }

    fn run(self) {
        let build_sha256 = self.builds.iter().map(|build| build.sha256().into()).collect();
        let poll = wire::JobPoll { build_sha256 };
        let mut failing = false;
        while !self.is_stopping() {
            let result = self
                .center
                .take_job(&poll)
                .and_then(|job| job.map_or(Ok(()), |job| self.work(job)));
            match &result {
                // A lease is taken away when its job is no longer wanted.
                Ok(()) | Err(ClientError::Refused(tickwarden_api::Problem { status: 409, .. })) => {
                    failing = false
                }
                Err(_) if self.is_stopping() => {}
                Err(error) => {
                    if !std::mem::replace(&mut failing, true) {
                        tracing::warn!(%error, "the check server cannot work, and keeps trying");
                    }
                    thread::sleep(RETRY);
                }
            }
        }
    }

    fn work(&self, job: wire::Job) -> Result<(), ClientError> {
        let (lease, lease_time) =
            (job.lease.unwrap_or_default(), Duration::from_millis(job.lease_ms.into()));
        let log = self.persist(lease_time, || self.center.job_log(&lease))?;
        let replay = Replay::read(&log).map_err(|error| ClientError::Strange(error.to_string()))?;
        drop(log);
        let wanted = &replay.header.wire.build_sha256;
        let build = self.builds.iter().find(|build| build.sha256()[..] == wanted[..]);

        let mut renewed = Instant::now();
        let go_on = || {
            if renewed.elapsed() < lease_time / RENEWALS_PER_LEASE {
                return !self.is_stopping();
            }
            renewed = Instant::now();
            self.center.renew_job(&lease).err().is_none_or(|error| error.is_temporary())
        };
        let Some(verdict) = referee_while(build, &replay, FrameNo(job.until_frame), go_on) else {
            return Ok(());
        };
        let report = wire::JobReport { lease: Some(lease), verdict: Some(verdict) };
        self.persist(lease_time, || self.center.finish_job(&report))
    }

    /// Repeats a call through a short outage, for as long as a lease could still be good.
    fn persist<T>(
        &self,
        limit: Duration,
        call: impl Fn() -> Result<T, ClientError>,
    ) -> Result<T, ClientError> {
        let began = Instant::now();
        loop {
            match call() {
                Err(error)
                    if error.is_temporary() && began.elapsed() < limit && !self.is_stopping() =>
                {
                    thread::sleep(RETRY);
                }
                result => return result,
            }
        }
    }
}
