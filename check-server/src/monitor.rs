//! A check server's metrics and readiness.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

/// Shows how a check server is doing, from any thread.
#[derive(Clone, Debug)]
pub struct Monitor {
    pub(crate) center_up: Gauge,
    pub(crate) workers: Gauge,
    pub(crate) busy_workers: Gauge,
    pub(crate) frames: Counter,
    pub(crate) job_seconds: Histogram,
}

impl Monitor {
    pub(crate) fn new() -> Self {
        let (center_up, workers, busy_workers, frames) = Default::default();
        let job_seconds = Histogram::new(exponential_buckets(0.01, 4.0, 8));
        Self { center_up, workers, busy_workers, frames, job_seconds }
    }

    /// Adds its metrics.
    pub fn register(&self, registry: &mut Registry) {
        let Self { center_up, workers, busy_workers, frames, job_seconds } = self.clone();
        registry.register("center_up", "1 while the center takes its heartbeats", center_up);
        registry.register("workers", "Jobs that it runs at once", workers);
        registry.register("busy_workers", "Jobs in hand", busy_workers);
        registry.register("frames", "Frames that it has run", frames);
        registry.register("job_seconds", "How long its jobs took", job_seconds);
    }

    /// Why it gets no jobs, if it gets none.
    pub fn why_not_ready(&self) -> Option<&'static str> {
        (self.center_up.get() == 0).then_some("the center does not take its heartbeats")
    }
}
