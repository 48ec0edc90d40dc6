//! Prints what the simulated servers log, by the simulated clock.

use std::cell::Cell;
use std::time::Duration;

use tracing_subscriber::fmt::format::Writer;

thread_local! {
    /// In the simulation that this thread runs.
    pub(crate) static NOW: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

/// From now on, for the whole process.
pub fn print_logs() {
    let time: fn(&mut Writer<'_>) -> _ = |out| write!(out, "{:8.3}", NOW.get().as_secs_f64());
    tracing_subscriber::fmt().with_timer(time).with_target(false).init();
}
