//! Drives the scheduler with threads, HTTP calls and the clock. It decides nothing.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use tickwarden_api::{CenterClient, ClientError};
use tickwarden_host::{Build, Installed};
use tickwarden_proto::{AssetId, random_bytes, wire};

use crate::messages::{Input, Output, RunOutcome};
use crate::monitor::Monitor;
use crate::runner::{Downloads, Runner};
use crate::scheduler::{Config, Scheduler};

/// A running check server. Dropping it stops it; a job in hand is given back.
pub struct CheckServer {
    executor: Arc<Executor>,
    monitor: Monitor,
    threads: Vec<JoinHandle<()>>,
}

/// Carries out the scheduler's outputs, on whichever thread calls it.
struct Executor {
    center: CenterClient,
    installed: Installed,
    runner: Runner,
    /// For each worker, whether its run has been cancelled.
    cancelled: Vec<AtomicBool>,
    is_stopping: AtomicBool,
    inputs: Sender<Input>,
}

/// The way to each thread that blocks on an output. Renewals have threads of their own, since the
/// lease must be kept while a worker runs a game or waits for a slow call.
struct Queues {
    heartbeat: Sender<Output>,
    work: Vec<Sender<Output>>,
    renewals: Vec<Sender<Output>>,
}

impl CheckServer {
    /// Starts `workers` workers and a spare, which need not fetch the builds in `compiled`.
    ///
    /// # Errors
    /// A thread could not be started.
    pub fn start(
        center: &CenterClient,
        compiled: &[Build],
        installed: &Installed,
        workers: usize,
    ) -> io::Result<Self> {
        let (server_id, host) = (hex::encode(random_bytes::<8>()), host_name().unwrap_or_default());
        let scheduler = Scheduler::new(Config { server_id, host, workers }, Duration::ZERO);
        let ((inputs, inbox), workers) = (mpsc::channel(), 0..scheduler.worker_count());
        let executor = Arc::new(Executor {
            center: center.clone(),
            installed: installed.clone(),
            runner: Runner::new(compiled, installed.clone()),
            cancelled: workers.clone().map(|_| AtomicBool::new(false)).collect(),
            is_stopping: AtomicBool::new(false),
            inputs,
        });
        let mut server = Self { executor, monitor: scheduler.monitor(), threads: Vec::new() };
        let queues = Queues {
            heartbeat: server.spawn_queue("heartbeat")?,
            work: workers
                .clone()
                .map(|_| server.spawn_queue("referee"))
                .collect::<Result<_, _>>()?,
            renewals: workers.map(|_| server.spawn_queue("lease")).collect::<Result<_, _>>()?,
        };
        let executor = Arc::clone(&server.executor);
        server
            .threads
            .push(spawn("scheduler", move || drive(scheduler, &inbox, &queues, &executor))?);
        let executor = Arc::clone(&server.executor);
        // Not waited for at the end: it may be trying a program that hangs.
        spawn("scanner", move || executor.installed.keep_scanning(&executor.is_stopping))?;
        Ok(server)
    }

    /// Starts a thread that carries out what is sent to it, until the sender is dropped.
    fn spawn_queue(&mut self, name: &str) -> io::Result<Sender<Output>> {
        let ((queue, outputs), executor) = (mpsc::channel(), Arc::clone(&self.executor));
        self.threads.push(spawn(name, move || outputs.iter().for_each(|it| executor.execute(it)))?);
        Ok(queue)
    }

    /// Its metrics and readiness.
    pub fn monitor(&self) -> Monitor {
        self.monitor.clone()
    }

    /// Tells the workers to stop, without waiting for their polls to return.
    pub fn begin_stop(&self) {
        self.executor.send(Input::Stop);
        self.executor.is_stopping.store(true, Ordering::Relaxed);
        self.executor.runner.stop_compiling();
    }

    /// Stops the workers, and waits until none has a poll open that could be given a job.
    pub fn stop(&mut self) {
        self.begin_stop();
        for thread in self.threads.drain(..) {
            if thread.join().is_err() {
                tracing::error!("a check server's thread panicked");
            }
        }
    }
}

impl Drop for CheckServer {
    fn drop(&mut self) {
        self.stop();
    }
}

/// The name by which operators know this machine.
pub fn host_name() -> Option<String> {
    whoami::hostname().ok()
}

fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> io::Result<JoinHandle<()>> {
    thread::Builder::new().name(name.into()).spawn(work)
}

fn drive(mut scheduler: Scheduler, inbox: &Receiver<Input>, queues: &Queues, executor: &Executor) {
    let origin = Instant::now();
    while !scheduler.has_stopped() {
        let input = match scheduler.next_deadline() {
            Some(at) => inbox.recv_timeout(at.saturating_sub(origin.elapsed())).ok(),
            None => inbox.recv().ok(),
        };
        for output in scheduler.handle(input.unwrap_or(Input::Tick), origin.elapsed()) {
            let queue = match output {
                Output::Heartbeat { .. } => &queues.heartbeat,
                Output::Renew { worker, .. } => &queues.renewals[worker],
                Output::Poll { worker, .. }
                | Output::FetchLog { worker, .. }
                | Output::Report { worker, .. } => &queues.work[worker],
                Output::Run { worker, .. } => {
                    // Not on the worker's thread, where it could undo a cancellation that follows.
                    executor.cancelled[worker].store(false, Ordering::Relaxed);
                    &queues.work[worker]
                }
                Output::CancelRun { .. } => {
                    executor.execute(output);
                    continue;
                }
            };
            queue.send(output).expect("a queue's thread catches panics, and outlives its sender");
        }
    }
}

impl Executor {
    fn execute(&self, output: Output) {
        let center = &self.center;
        self.send(match output {
            Output::Heartbeat { mut heartbeat } => {
                heartbeat.programs = self.installed.list();
                Input::HeartbeatSent { result: call(|| center.announce_check_server(&heartbeat)) }
            }
            Output::Poll { worker, mut poll } => {
                poll.programs = self.installed.list();
                Input::Polled { worker, result: call(|| center.take_jobs(&poll)) }
            }
            Output::FetchLog { worker, lease } => {
                Input::LogFetched { worker, result: call(|| center.job_log(&lease)) }
            }
            Output::Run { worker, job, log } => {
                let keep_going = || !self.cancelled[worker].load(Ordering::Relaxed);
                let run = AssertUnwindSafe(|| self.runner.run(&job, log, center, keep_going));
                Input::Ran { worker, outcome: catch_unwind(run).unwrap_or(RunOutcome::Panicked) }
            }
            Output::CancelRun { worker } => {
                return self.cancelled[worker].store(true, Ordering::Relaxed);
            }
            Output::Renew { worker, lease } => {
                Input::Renewed { worker, result: call(|| center.renew_job(&lease)) }
            }
            Output::Report { worker, report } => {
                Input::Reported { worker, result: call(|| center.finish_job(&report)) }
            }
        });
    }

    fn send(&self, input: Input) {
        // This fails only once the scheduler has stopped.
        let _ = self.inputs.send(input);
    }
}

/// The scheduler waits for an answer to every call, so even one that panics must give it one.
fn call<T>(request: impl FnOnce() -> Result<T, ClientError>) -> Result<T, ClientError> {
    let panicked = |_| Err(ClientError::Strange("the HTTP client panicked on it".into()));
    catch_unwind(AssertUnwindSafe(request)).unwrap_or_else(panicked)
}

impl Downloads for CenterClient {
    fn build(&self, sha256: [u8; 32]) -> Result<Vec<u8>, ClientError> {
        CenterClient::build(self, sha256)
    }

    fn asset(&self, id: AssetId) -> Result<Vec<u8>, ClientError> {
        CenterClient::asset(self, id)
    }

    fn upload(&self, query: &wire::UploadQuery) -> Result<wire::Upload, ClientError> {
        self.job_upload(query)
    }
}
