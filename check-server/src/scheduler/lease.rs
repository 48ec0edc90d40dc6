//! Keeps one job's lease alive.

use std::time::Duration;

use tickwarden_api::ClientError;
use tickwarden_proto::wire;

use super::{Context, RETRY_DELAY};
use crate::messages::Output;

/// A lease is renewed this many times within its length, so that one lost call does not lose it.
const RENEWALS_PER_LEASE: u32 = 3;

pub(super) struct Lease {
    worker: usize,
    id: wire::Lease,
    length: Duration,
    state: State,
}

#[derive(PartialEq)]
enum State {
    Held {
        renew_at: Duration,
    },
    Renewing,
    /// The job is no longer wanted, or has gone to another server.
    Lost,
}

impl Lease {
    pub(super) fn new(worker: usize, job: &wire::Job, now: Duration) -> Self {
        let length = Duration::from_millis(job.lease_ms.into());
        let id = job.lease.clone().unwrap_or_default();
        Self { worker, id, length, state: held(length, now) }
    }

    pub(super) fn length(&self) -> Duration {
        self.length
    }

    pub(super) fn renew_at(&self) -> Option<Duration> {
        if let State::Held { renew_at } = self.state { Some(renew_at) } else { None }
    }

    pub(super) fn is_renewing(&self) -> bool {
        self.state == State::Renewing
    }

    /// Whether it is the lease of `job`, and has been lost.
    pub(super) fn is_lost_for(&self, job: &wire::Job) -> bool {
        self.state == State::Lost && job.lease.as_ref() == Some(&self.id)
    }

    /// Does nothing if it is lost, or is being renewed already.
    pub(super) fn renew(&mut self, cx: &mut Context<'_>) {
        if let State::Held { .. } = self.state {
            self.state = State::Renewing;
            cx.outputs.push(Output::Renew { worker: self.worker, lease: self.id.clone() });
        }
    }

    pub(super) fn on_renewed(&mut self, result: &Result<(), ClientError>, now: Duration) {
        self.state = match result {
            Err(error) if !error.is_temporary() => State::Lost,
            _ => held(self.length, now),
        };
    }
}

fn held(length: Duration, now: Duration) -> State {
    State::Held { renew_at: now + (length / RENEWALS_PER_LEASE).max(RETRY_DELAY) }
}
