//! A battle server's metrics and readiness, as of its last heartbeat.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, EncodeMetric, NoLabelSet};
use prometheus_client::metrics::MetricType;
use prometheus_client::metrics::counter::ConstCounter;
use prometheus_client::metrics::gauge::ConstGauge;

use crate::Flaw;
use crate::metrics::{LATENESS_MS, Metrics};

/// Shows how a battle server is doing, from any thread.
#[derive(Clone, Debug, Default)]
pub struct Monitor(Arc<Mutex<Metrics>>);

impl Monitor {
    pub(crate) fn show(&self, metrics: Metrics) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = metrics;
    }

    fn metrics(&self) -> Metrics {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Why it gets no rooms, if it gets none.
    pub fn why_not_ready(&self) -> Option<&'static str> {
        match self.metrics() {
            Metrics { is_center_up: false, .. } => Some("the center does not take its heartbeats"),
            Metrics { capacity: 0, .. } => Some("it is draining"),
            _ => None,
        }
    }
}

fn put(
    out: &mut DescriptorEncoder<'_>,
    name: &str,
    help: &str,
    metric: impl EncodeMetric,
) -> fmt::Result {
    metric.encode(out.encode_descriptor(name, help, None, metric.metric_type())?)
}

impl Collector for Monitor {
    fn encode(&self, mut out: DescriptorEncoder<'_>) -> fmt::Result {
        let metrics @ Metrics { links, counters, dropped, .. } = self.metrics();
        let mean = |sum: f64| sum / f64::from(links.count.max(1));
        let cores = |micros_a_second: u32| f64::from(micros_a_second) / 1e6;
        for (name, help, value) in [
            ("rooms", "Open rooms", metrics.open_rooms.into()),
            ("room_capacity", "Rooms that it takes; 0 while it drains", metrics.capacity.into()),
            ("game_cores_used", "Cores that streamed rooms' games take", cores(metrics.game_load)),
            ("game_core_capacity", "Cores that they may take", cores(metrics.game_capacity)),
            ("connections", "Players' connections", links.count.into()),
            (
                "loss_up_ratio",
                "Mean share of players' recent packets that were lost",
                mean(links.loss_up),
            ),
            ("loss_down_ratio", "The same for packets to players", mean(links.loss_down)),
            ("spool_bytes", "Logs that wait on disk for the center", metrics.spool_bytes as f64),
            (
                "spool_failing",
                "1 while the spool cannot be written",
                metrics.is_spool_failing.into(),
            ),
            ("center_up", "1 while the center takes its heartbeats", metrics.is_center_up.into()),
        ] {
            put(&mut out, name, help, ConstGauge::<f64>::new(value))?;
        }
        put(
            &mut out,
            "divergences",
            "Seats named in play",
            ConstCounter::new(counters.divergences),
        )?;
        put(
            &mut out,
            "room_panics",
            "Rooms closed by a panic",
            ConstCounter::new(counters.panics),
        )?;
        let help = "Time for which a shard stood still, and its matches with it";
        put(&mut out, "frozen_seconds", help, ConstCounter::new(metrics.frozen_for.as_secs_f64()))?;

        let mut family =
            out.encode_descriptor("dropped_packets", "By flaw", None, MetricType::Counter)?;
        for flaw in Flaw::ALL {
            let labels = [("flaw", format!("{flaw:?}").to_lowercase())];
            ConstCounter::new(dropped.of(flaw)).encode(family.encode_family(&labels)?)?;
        }

        let bounds = LATENESS_MS.iter().map(|&ms| ms as f64 / 1000.0).chain([f64::INFINITY]);
        let buckets: Vec<_> = bounds.zip(counters.frames).collect();
        let (sum, count) = (counters.lateness.as_secs_f64(), counters.frames.iter().sum());
        let help = "How long after its time each frame was closed";
        out.encode_descriptor("frame_lateness_seconds", help, None, MetricType::Histogram)?
            .encode_histogram::<NoLabelSet>(sum, count, &buckets, None)
    }
}
