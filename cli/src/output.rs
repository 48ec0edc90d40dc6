//! Where answers, notes and errors go. Only answers go to stdout.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

/// The process's exit status.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exit {
    Done = 0,
    CheckFailed = 1,
    BadInput = 2,
    CannotJudge = 3,
}

#[derive(Clone, Copy, Default, clap::Args)]
pub(crate) struct Output {
    /// Print one JSON value on stdout, and nothing else
    #[arg(long)]
    pub(crate) json: bool,
}

impl Output {
    /// For a command line that did not parse.
    pub(crate) fn from_raw_arguments() -> Self {
        Self { json: std::env::args_os().any(|argument| argument == "--json") }
    }

    /// Prints a command's answer: `value` for a program, or `lines` for a person.
    pub(crate) fn answer(
        self,
        value: &impl Serialize,
        lines: impl FnOnce() -> Vec<String>,
    ) -> Result<()> {
        if self.json {
            return write_out(&serde_json::to_string(value)?);
        }
        lines().iter().try_for_each(|line| say(line))
    }

    pub(crate) fn fail(self, message: &str) {
        note(&format!("error: {message}"));
        self.fail_in_json(message);
    }

    /// The message has gone to stderr already, so nothing is lost if stdout fails too.
    pub(crate) fn fail_in_json(self, message: &str) {
        let _ = self.answer(&serde_json::json!({ "error": message }), Vec::new);
    }
}

/// Prints a line on stdout.
pub(crate) fn say(line: &str) -> Result<()> {
    write_out(&printable(line))
}

/// Prints a line on stderr, if that works: there is nowhere to report that it does not.
pub(crate) fn note(line: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(line));
}

/// Names come from files and servers, and must not be able to steer the terminal.
fn printable(line: &str) -> String {
    line.chars()
        .map(|c| if c.is_control() { c.escape_default().to_string() } else { c.into() })
        .collect()
}

/// Prints text as it is. It must be JSON, or have been made printable.
pub(crate) fn write_out(line: &str) -> Result<()> {
    forgive_broken_pipe(writeln!(io::stdout(), "{line}"))
}

/// A reader that has gone away, such as `head`, is no reason to fail.
pub(crate) fn forgive_broken_pipe(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to stdout"),
    }
}

/// Shows progress on stderr: one live line on a terminal, and elsewhere a line now and then.
pub(crate) struct Progress {
    bar: ProgressBar,
    step: Option<String>,
}

impl Progress {
    pub(crate) fn new() -> Self {
        let style =
            ProgressStyle::with_template("{spinner} {msg} [{elapsed}]").expect("a valid template");
        let bar = ProgressBar::new_spinner().with_style(style);
        bar.enable_steady_tick(Duration::from_millis(100));
        Self { bar, step: None }
    }

    /// Off a terminal, `message` is printed only when `step` has changed.
    pub(crate) fn show(&mut self, step: &str, message: String) {
        if !self.bar.is_hidden() {
            self.bar.set_message(message);
        } else if self.step.as_deref() != Some(step) {
            self.step = Some(step.into());
            note(&message);
        }
    }

    /// A bar for `total` things, which shows only on a terminal.
    pub(crate) fn bar(total: usize) -> ProgressBar {
        let style = ProgressStyle::with_template("{bar:40} {pos}/{len} [{elapsed}, {eta} left]");
        ProgressBar::new(total as u64).with_style(style.expect("a valid template"))
    }

    pub(crate) fn show_frame(&mut self, frame: u32) {
        self.show(&(frame / 1000).to_string(), format!("Playing: frame {frame}"));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
