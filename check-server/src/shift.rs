//! A worker's time on one job.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use tickwarden_api::{CenterClient, ClientError};
use tickwarden_proto::replay::Replay;
use tickwarden_proto::wire;
use tickwarden_proto::wire::obstacle::Kind;
use tickwarden_proto::wire::verdict::Stop;

use crate::cache::Fetched;
use crate::worker::{RETRY, Worker};
use crate::{Build, Folder, explain, referee};

/// A lease is renewed this many times within its length, so that one lost call does not lose it.
const RENEWALS_PER_LEASE: u32 = 3;

pub(crate) struct Shift<'a> {
    worker: &'a Worker,
    job: &'a wire::Job,
    /// The job has been taken away.
    is_lost: AtomicBool,
}

impl<'a> Shift<'a> {
    pub(crate) fn new(worker: &'a Worker, job: &'a wire::Job) -> Self {
        Self { worker, job, is_lost: AtomicBool::new(false) }
    }

    fn lease(&self) -> wire::Lease {
        self.job.lease.clone().unwrap_or_default()
    }

    fn lease_time(&self) -> Duration {
        Duration::from_millis(self.job.lease_ms.into())
    }

    /// Nothing if the job has been taken away, the server is stopping, or the job's program has
    /// been changed or removed.
    pub(crate) fn verdict(&self) -> Result<Option<wire::Verdict>, ClientError> {
        // From a thread of its own, or an upload that hangs a few calls in a row could have the
        // lease run out, again and again, until the match was given up.
        thread::scope(|scope| {
            let (_at_work, done) = mpsc::channel();
            let renewer = thread::Builder::new().name("lease".into());
            match renewer.spawn_scoped(scope, move || self.keep_renewing(&done)) {
                Ok(_) => self.run(),
                Err(error) => {
                    Err(ClientError::Strange(format!("no thread for the lease: {error}")))
                }
            }
        })
    }

    fn keep_renewing(&self, done: &Receiver<()>) {
        let interval = (self.lease_time() / RENEWALS_PER_LEASE).max(RETRY);
        while done.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
            let renewed = self.worker.center.renew_job(&self.lease());
            if renewed.is_err_and(|error| !error.is_temporary()) {
                return self.is_lost.store(true, Ordering::Relaxed);
            }
        }
    }

    fn run(&self) -> Result<Option<wire::Verdict>, ClientError> {
        let log = self.persist(|center| center.job_log(&self.lease()))?;
        let replay = Replay::read(&log).map_err(|error| ClientError::Strange(error.to_string()))?;
        drop(log);
        let (worker, wanted) = (self.worker, replay.header.build_sha256());
        let build = match wanted {
            Some(sha256) if self.job.is_program => worker.installed.get(sha256),
            Some(sha256) => match self.persist(|center| worker.cache.get(center, sha256))? {
                Fetched::Ready(build) => Some(build),
                Fetched::Missing => None,
                Fetched::Unusable(error) => {
                    tracing::warn!(
                        game = replay.header.wire.game,
                        error,
                        "a build does not run here"
                    );
                    return Ok(Some(referee::failed(error)));
                }
            },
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
        let obstacle = match &verdict.stop {
            Some(Stop::Obstacle(obstacle)) if obstacle.kind() != Kind::SetupRefused => {
                Some(obstacle)
            }
            _ => None,
        };
        if let Some(obstacle) = obstacle {
            let (match_id, game) = (&replay.header.wire.match_id, &replay.header.wire.game);
            tracing::warn!(match_id, game, error = obstacle.detail, "a match could not be run");
        }
        if is_unfit(&build, obstacle) {
            worker.installed.withdraw(build.sha256());
            return Ok(None);
        }
        if !self.job.upload_frames.is_empty() {
            verdict.explanations =
                self.explain(&build, &replay).map(|items| wire::Explanations { items });
            if verdict.explanations.is_none() && !self.go_on() {
                return Ok(None);
            }
        }
        Ok(Some(verdict))
    }

    /// Uploads are fetched one at a time. If that fails they are left for a recheck, since a result
    /// must not depend on them.
    fn explain(&self, build: &Build, replay: &Replay) -> Option<Vec<wire::Explanation>> {
        let mut order: Vec<(u32, u32)> = self.job.upload_frames.iter().copied().zip(0..).collect();
        order.sort_unstable();
        let (center, lease, wanted) = (&self.worker.center, self.job.lease.clone(), order.len());
        let fetch =
            |(_, index)| center.job_upload(&wire::UploadQuery { lease: lease.clone(), index }).ok();
        let uploads = order.into_iter().map_while(fetch);
        explain(|| build.instantiate(), replay, uploads, || self.go_on())
            .filter(|explained| explained.len() == wanted)
    }

    fn go_on(&self) -> bool {
        !self.is_lost.load(Ordering::Relaxed) && !self.worker.is_stopping()
    }

    /// Repeats a call through a short outage, for about as long as a lease lasts.
    pub(crate) fn persist<T>(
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

/// Whether this server's copy of a program has become another, or no longer starts. Neither says
/// anything of the match, so neither may cost its job an attempt.
fn is_unfit(build: &Build, obstacle: Option<&wire::Obstacle>) -> bool {
    let Some(folder) = build.folder() else { return false };
    if folder.is_intact() {
        return obstacle.is_some_and(|it| it.kind() == Kind::RefereeFailed)
            && build.instantiate().is_err();
    }
    !Folder::read(folder.path()).is_ok_and(|now| now.inventory() == folder.inventory())
}
