//! Threads that take jobs from the center under a lease.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use tickwarden_api::{CenterClient, ClientError, Problem};
use tickwarden_proto::limits::{BATCH_INTERVAL, RESCAN_INTERVAL};
use tickwarden_proto::replay::Replay;
use tickwarden_proto::{random_bytes, wire};

use crate::cache::Cache;
use crate::{Build, Installed, Monitor, explain, referee};

const RETRY: Duration = Duration::from_millis(250);
/// A lease is renewed this many times within its length, so that one lost call does not lose it.
const RENEWALS_PER_LEASE: u32 = 3;

/// A running check server. Dropping it stops it; a job in hand is given back.
pub struct CheckServer {
    stopping: Arc<AtomicBool>,
    monitor: Monitor,
    threads: Vec<JoinHandle<()>>,
}

impl CheckServer {
    /// Starts `workers` threads, which need not fetch the builds in `compiled`. Half of them take
    /// jobs for running matches too, so that disputes cannot hold up results; a lone one takes all.
    ///
    /// # Errors
    /// A thread could not be started.
    pub fn start(
        center: &CenterClient,
        compiled: &[Build],
        installed: &Installed,
        workers: usize,
    ) -> std::io::Result<Self> {
        let mut server =
            Self { stopping: Arc::default(), monitor: Monitor::new(), threads: Vec::new() };
        server.monitor.workers.set(workers as i64);
        let cache = Arc::new(Cache::new(compiled));
        installed.rescan();
        for number in 0..workers {
            let worker = Worker {
                center: center.clone(),
                cache: Arc::clone(&cache),
                installed: installed.clone(),
                takes_live: number < (workers / 2).max(1),
                stopping: Arc::clone(&server.stopping),
                monitor: server.monitor(),
            };
            server
                .threads
                .push(thread::Builder::new().name("referee".into()).spawn(move || worker.run())?);
        }
        let (center, monitor, stopping) =
            (center.clone(), server.monitor(), Arc::clone(&server.stopping));
        let programs = installed.clone();
        let beat = move || keep_beating(&center, &programs, &monitor, &stopping);
        server.threads.push(thread::Builder::new().name("heartbeat".into()).spawn(beat)?);
        let (installed, stopping) = (installed.clone(), Arc::clone(&server.stopping));
        let scan = move || keep_scanning(&installed, &stopping);
        server.threads.push(thread::Builder::new().name("scanner".into()).spawn(scan)?);
        Ok(server)
    }

    /// Its metrics and readiness.
    pub fn monitor(&self) -> Monitor {
        self.monitor.clone()
    }

    /// Tells the workers to stop, without waiting for their polls to return.
    pub fn begin_stop(&self) {
        self.stopping.store(true, Ordering::Relaxed);
    }

    /// Stops the workers, and waits until none has a poll open that could be given a job.
    pub fn stop(&mut self) {
        self.begin_stop();
        for thread in self.threads.drain(..) {
            thread.thread().unpark();
            if thread.join().is_err() {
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

fn keep_scanning(installed: &Installed, stopping: &AtomicBool) {
    while !stopping.load(Ordering::Relaxed) {
        installed.rescan();
        thread::park_timeout(RESCAN_INTERVAL);
    }
}

fn keep_beating(
    center: &CenterClient,
    installed: &Installed,
    monitor: &Monitor,
    stopping: &AtomicBool,
) {
    let mut checker = wire::Checker {
        server_id: hex::encode(random_bytes::<8>()),
        version: env!("CARGO_PKG_VERSION").into(),
        workers: monitor.workers.get() as u32,
        programs: Vec::new(),
    };
    while !stopping.load(Ordering::Relaxed) {
        checker.programs = installed.list();
        monitor.center_up.set(center.announce_checker(&checker).is_ok().into());
        thread::park_timeout(BATCH_INTERVAL);
    }
}

struct Worker {
    monitor: Monitor,
    center: CenterClient,
    cache: Arc<Cache>,
    installed: Installed,
    takes_live: bool,
    stopping: Arc<AtomicBool>,
}

impl Worker {
    fn is_stopping(&self) -> bool {
        self.stopping.load(Ordering::Relaxed)
    }

    fn run(self) {
        let mut failing = false;
        while !self.is_stopping() {
            let poll =
                wire::JobPoll { takes_live: self.takes_live, programs: self.installed.list() };
            let result = self
                .center
                .take_job(&poll)
                .and_then(|job| job.map_or(Ok(()), |job| self.work(&job)));
            match &result {
                // A lease is taken away when its job is no longer wanted.
                Ok(()) | Err(ClientError::Refused(Problem { status: 404 | 409, .. })) => {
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

    fn work(&self, job: &wire::Job) -> Result<(), ClientError> {
        let mut shift = Shift { worker: self, job, renewed: Instant::now() };
        let began = Instant::now();
        self.monitor.busy_workers.inc();
        let verdict = shift.verdict();
        self.monitor.busy_workers.dec();
        let verdict = match verdict {
            // The center's store is down, which says nothing against the job.
            Err(error) if error.status() == Some(503) => None,
            verdict => verdict?,
        };
        if let Some(verdict) = &verdict {
            let from = job.resume.as_ref().map_or(0, |snapshot| snapshot.frame);
            self.monitor.frames.inc_by(verdict.last_frame.saturating_sub(from).into());
            self.monitor.job_seconds.observe(began.elapsed().as_secs_f64());
        }
        let report = wire::JobReport { lease: job.lease.clone(), verdict };
        shift.persist(|center| center.finish_job(&report))
    }
}

/// A worker's time on one job.
struct Shift<'a> {
    worker: &'a Worker,
    job: &'a wire::Job,
    renewed: Instant,
}

impl Shift<'_> {
    fn lease(&self) -> wire::Lease {
        self.job.lease.clone().unwrap_or_default()
    }

    fn lease_time(&self) -> Duration {
        Duration::from_millis(self.job.lease_ms.into())
    }

    /// Nothing if the job has been taken away, the server is stopping, or the job's program has
    /// been changed or removed.
    fn verdict(&mut self) -> Result<Option<wire::Verdict>, ClientError> {
        let log = self.persist(|center| center.job_log(&self.lease()))?;
        let replay = Replay::read(&log).map_err(|error| ClientError::Strange(error.to_string()))?;
        drop(log);
        let (worker, wanted) = (self.worker, replay.header.build_sha256());
        let build = match wanted {
            Some(sha256) if self.job.is_program => worker.installed.get(sha256),
            Some(sha256) => self.persist(|center| worker.cache.get(center, sha256))?,
            None => None,
        };
        let Some(build) = build else {
            return Ok((!self.job.is_program).then(|| referee::without_build(&replay)));
        };
        let Some(mut verdict) =
            referee::run(|| build.instantiate(), &replay, self.job, || self.go_on())
        else {
            return Ok(None);
        };
        if !self.job.upload_frames.is_empty() {
            verdict.explanations =
                self.explain(&build, &replay).map(|items| wire::Explanations { items });
        }
        if !build.is_intact() {
            // Lest this worker take the job again before the change has been seen.
            thread::sleep(RESCAN_INTERVAL);
            return Ok(None);
        }
        if let Some(wire::verdict::Stop::Obstacle(obstacle)) = &verdict.stop
            && obstacle.kind() != wire::obstacle::Kind::SetupRefused
        {
            let (match_id, game) = (&replay.header.wire.match_id, &replay.header.wire.game);
            tracing::warn!(match_id, game, error = obstacle.detail, "a match could not be run");
        }
        Ok(Some(verdict))
    }

    /// Uploads are fetched one at a time. If that fails they are left for a recheck, since a result
    /// must not depend on them.
    fn explain(&mut self, build: &Build, replay: &Replay) -> Option<Vec<wire::Explanation>> {
        let mut order: Vec<(u32, u32)> = self.job.upload_frames.iter().copied().zip(0..).collect();
        order.sort_unstable();
        let (center, lease, wanted) = (&self.worker.center, self.job.lease.clone(), order.len());
        let fetch =
            |(_, index)| center.job_upload(&wire::UploadQuery { lease: lease.clone(), index }).ok();
        let uploads = order.into_iter().map_while(fetch);
        explain(|| build.instantiate(), replay, uploads, || self.go_on())
            .filter(|explained| explained.len() == wanted)
    }

    /// Renews the lease when that is due, and says whether the job is still this worker's to do.
    fn go_on(&mut self) -> bool {
        if self.renewed.elapsed() < self.lease_time() / RENEWALS_PER_LEASE {
            return !self.worker.is_stopping();
        }
        self.renewed = Instant::now();
        self.worker.center.renew_job(&self.lease()).err().is_none_or(|error| error.is_temporary())
    }

    /// Repeats a call through a short outage, for about as long as a lease lasts.
    fn persist<T>(
        &self,
        call: impl Fn(&CenterClient) -> Result<T, ClientError>,
    ) -> Result<T, ClientError> {
        let (began, limit) = (Instant::now(), self.lease_time());
        loop {
            match call(&self.worker.center) {
                Err(error)
                    if error.is_temporary()
                        && began.elapsed() < limit
                        && !self.worker.is_stopping() =>
                {
                    thread::sleep(RETRY);
                    let _ = self.worker.center.renew_job(&self.lease());
                }
                result => return result,
            }
        }
    }
}
