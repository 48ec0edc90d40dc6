//! Threads that take jobs from the center under a lease.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use tickwarden_api::{CenterClient, ClientError, Problem};
use tickwarden_proto::limits::{BATCH_INTERVAL, RESCAN_INTERVAL};
use tickwarden_proto::{random_bytes, wire};

use crate::cache::Cache;
use crate::shift::Shift;
use crate::{Build, Installed, Monitor};

pub(crate) const RETRY: Duration = Duration::from_millis(250);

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
        // Not waited for at the end: it may be trying a program that hangs.
        thread::Builder::new().name("scanner".into()).spawn(scan)?;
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
        installed.rescan(|_| true);
        thread::sleep(RESCAN_INTERVAL);
    }
}

fn keep_beating(
    center: &CenterClient,
    installed: &Installed,
    monitor: &Monitor,
    stopping: &AtomicBool,
) {
    let mut heartbeat = wire::CheckServerHeartbeat {
        server_id: hex::encode(random_bytes::<8>()),
        version: env!("CARGO_PKG_VERSION").into(),
        workers: monitor.workers.get() as u32,
        programs: Vec::new(),
    };
    while !stopping.load(Ordering::Relaxed) {
        heartbeat.programs = installed.list();
        monitor.center_up.set(center.announce_check_server(&heartbeat).is_ok().into());
        thread::park_timeout(BATCH_INTERVAL);
    }
}

pub(crate) struct Worker {
    monitor: Monitor,
    pub(crate) center: CenterClient,
    pub(crate) cache: Arc<Cache>,
    pub(crate) installed: Installed,
    takes_live: bool,
    stopping: Arc<AtomicBool>,
}

impl Worker {
    pub(crate) fn is_stopping(&self) -> bool {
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
        let shift = Shift::new(self, job);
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
            let from = job.snapshot.as_ref().map_or(0, |snapshot| snapshot.frame);
            self.monitor.frames.inc_by(verdict.last_frame.saturating_sub(from).into());
            self.monitor.job_seconds.observe(began.elapsed().as_secs_f64());
        }
        let report = wire::JobReport { lease: job.lease.clone(), verdict };
        shift.persist(|center| center.finish_job(&report))
    }
}
