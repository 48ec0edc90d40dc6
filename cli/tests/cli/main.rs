//! The real binary, as a user runs it.

#![allow(clippy::unwrap_used)]

mod demo;
mod fleet;
mod game;
mod replay;
mod serve;

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

struct Run {
    code: i32,
    stdout: String,
    stderr: String,
}

fn command(folder: &Path, args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tickwarden"));
    command.current_dir(folder).args(args.split(' '));
    command.env_remove("TICKWARDEN_API_KEY").env_remove("TICKWARDEN_CLUSTER_KEY");
    command
}

fn run(folder: &Path, args: &str) -> Run {
    command(folder, args).output().unwrap().into()
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        Self { code: output.status.code().unwrap(), stdout, stderr }
    }
}

impl Run {
    /// All of stdout as one JSON value, after checking the exit status.
    #[track_caller]
    fn json(&self, code: i32) -> Value {
        assert_eq!(self.code, code, "{}", self.stderr);
        serde_json::from_str(&self.stdout).unwrap()
    }

    #[track_caller]
    fn assert_fails(&self, code: i32, cause: &str) {
        assert!(self.code == code && self.stderr.contains(cause), "{}: {}", self.code, self.stderr);
    }
}

/// One field of every seat.
fn column(result: &Value, key: &str) -> Value {
    result["seats"].as_array().unwrap().iter().map(|seat| seat[key].clone()).collect()
}

/// Sends SIGTERM, and returns the exit status.
#[cfg(unix)]
fn terminate(process: &mut std::process::Child) -> Option<i32> {
    let signal = Command::new("sh").args(["-c", &format!("kill -TERM {}", process.id())]).status();
    assert!(signal.unwrap().success());
    process.wait().unwrap().code()
}
