//! What every server's process has: logs, probes and signals.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::mpsc::Receiver;

use anyhow::{Context, Result};
use clap::ValueEnum;
use tickwarden_center::{Metrics, Probes};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

use super::{roles, sources};
use crate::output::say;
use crate::signals::{self, Signal};

#[derive(clap::Args)]
#[command(after_help = sources::HELP)]
pub(crate) struct ProcessFlags {
    /// A TOML file of settings
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Where to serve /metrics, /healthz and /readyz, with no key
    #[arg(long, value_name = "ADDR", value_parser = roles::address)]
    metrics_listen: Option<SocketAddr>,
    /// How the log on stderr is written
    #[arg(long, default_value = "text")]
    log_format: LogFormat,
    /// The least that is logged
    #[arg(long, default_value = "info")]
    log_level: LogLevel,
}

#[derive(Clone, Copy, ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
enum LogLevel {
    Error,
    Warn,
    Info,
}

/// Other crates are heard only when they warn: what they log is not checked for secrets.
fn start_logs(format: LogFormat, level: Level) {
    let heard =
        Targets::new().with_target("tickwarden", level).with_default(level.min(Level::WARN));
    let logs = tracing_subscriber::fmt().with_writer(std::io::stderr).with_target(false);
    // It would report a full disk by panicking.
    let logs = logs.log_internal_errors(false);
    match format {
        LogFormat::Text => logs.finish().with(heard).init(),
        LogFormat::Json => logs.json().flatten_event(true).finish().with(heard).init(),
    }
}

/// For a command that is no server.
pub(crate) fn log_warnings() {
    start_logs(LogFormat::Text, Level::WARN);
}

impl ProcessFlags {
    /// Readies the process to be a server, and gives what tells it to stop.
    pub(super) fn prepare(&self, sources: &sources::Sources) -> Result<Receiver<Signal>> {
        let level = match self.log_level {
            LogLevel::Error => Level::ERROR,
            LogLevel::Warn => Level::WARN,
            LogLevel::Info => Level::INFO,
        };
        start_logs(self.log_format, level);
        sources.warn_of_unknown_variables();
        // Each player on TCP takes a file handle, and the usual soft limit is only 1,024.
        if let Err(error) = rlimit::increase_nofile_limit(u64::MAX) {
            tracing::warn!(%error, "the limit on open files could not be raised");
        }
        Ok(signals::on_stop()?)
    }

    pub(super) fn probes(
        &self,
        metrics: Metrics,
        why_not_ready: impl Fn() -> Option<&'static str> + Send + Sync + 'static,
    ) -> Result<Option<Probes>> {
        let Some(listen) = self.metrics_listen else { return Ok(None) };
        let probes = Probes::start(listen, metrics, why_not_ready)
            .with_context(|| format!("cannot listen on {listen}"))?;
        say(&format!("Metrics are at http://{}/metrics", probes.address()))?;
        Ok(Some(probes))
    }
}
