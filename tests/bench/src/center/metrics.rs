//! What a center has asked of its store, by its own metrics.

use std::time::Instant;

use anyhow::{Context, Result};

use super::http::{self, Connection};
use crate::cluster::Cluster;
use crate::{Harness, rounded};

/// A total, a rate or an average.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct StoreWork {
    /// Round trips.
    pub(super) queries: f64,
    /// Inserted, updated or deleted.
    pub(super) rows_written: f64,
    pub(super) rows_read: f64,
}

impl StoreWork {
    fn parse(metrics: &str) -> Result<Self> {
        let total = |counter| {
            let name = format!("tickwarden_center_store_{counter}_total");
            // A counter with labels has a line for each set of them.
            let lines = metrics.lines().filter_map(|line| line.strip_prefix(&name));
            let values = lines.filter_map(|line| line.rsplit_once(' ')?.1.parse::<f64>().ok());
            let total = values.reduce(|total, value| total + value);
            total.with_context(|| format!("the center's /metrics has no {name}"))
        };
        Ok(Self {
            queries: total("queries")?,
            rows_written: total("rows_written")?,
            rows_read: total("rows_read")?,
        })
    }

    fn map(self, change: impl Fn(f64) -> f64) -> Self {
        let [queries, rows_written, rows_read] =
            [self.queries, self.rows_written, self.rows_read].map(change);
        Self { queries, rows_written, rows_read }
    }

    /// What this has beyond `other`. Noise can put `other` ahead, which counts as no difference.
    pub(super) fn beyond(self, other: Self) -> Self {
        let difference = Self {
            queries: self.queries - other.queries,
            rows_written: self.rows_written - other.rows_written,
            rows_read: self.rows_read - other.rows_read,
        };
        difference.map(|it| it.max(0.0))
    }

    pub(super) fn per(self, count: impl Into<f64>) -> Self {
        let count = count.into();
        self.map(|it| rounded(it / count))
    }
}

/// Counts the store's work from the moment that it is started.
pub(super) struct Meter {
    totals: StoreWork,
    pub(super) started: Instant,
}

impl Meter {
    pub(super) fn start(harness: &Harness<'_>, cluster: &Cluster) -> Result<Self> {
        let mut connection = Connection::new(cluster.address, cluster.api_key.expose());
        let get = async move { connection.get("/metrics").await?.into_body() };
        let text = http::run_all(harness, [get]).context("cannot read the center's /metrics")?;
        let totals = StoreWork::parse(&String::from_utf8_lossy(&text.concat()))?;
        Ok(Self { totals, started: Instant::now() })
    }

    /// The work so far, and the seconds that it took.
    fn read(&self, harness: &Harness<'_>, cluster: &Cluster) -> Result<(StoreWork, f64)> {
        let now = Self::start(harness, cluster)?;
        Ok((now.totals.beyond(self.totals), (now.started - self.started).as_secs_f64()))
    }

    /// The work in each second so far.
    pub(super) fn rate(&self, harness: &Harness<'_>, cluster: &Cluster) -> Result<StoreWork> {
        self.read(harness, cluster).map(|(work, seconds)| work.per(seconds))
    }

    /// The work so far, less what the center would have done anyway at `idle_rate`.
    pub(super) fn total_beyond(
        &self,
        harness: &Harness<'_>,
        cluster: &Cluster,
        idle_rate: StoreWork,
    ) -> Result<StoreWork> {
        let (work, seconds) = self.read(harness, cluster)?;
        Ok(work.beyond(idle_rate.map(|rate| rate * seconds)))
    }
}

#[test]
fn counters_are_summed_over_their_labels_and_none_may_be_missing() {
    let metrics = "# HELP tickwarden_center_store_queries_total Round trips 9\n\
        tickwarden_center_store_queries_total{kind=\"a b\"} 3\n\
        tickwarden_center_store_queries_total{kind=\"c\"} 4\n\
        tickwarden_center_store_rows_written_total 5\n";
    let error = StoreWork::parse(metrics).unwrap_err().to_string();
    assert!(error.contains("tickwarden_center_store_rows_read_total"), "{error}");
    assert_eq!(
        StoreWork::parse(&format!("{metrics}tickwarden_center_store_rows_read_total 0\n")).unwrap(),
        StoreWork { queries: 7.0, rows_written: 5.0, rows_read: 0.0 }
    );
}
