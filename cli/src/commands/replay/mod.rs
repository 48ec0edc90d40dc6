mod builds;
mod conclusion;
mod diff;
mod export;
mod info;
mod signers;
mod state;
mod verify;

use std::path::Path;

use anyhow::{Context, Result};
use tickwarden_judge::MatchResult;
use tickwarden_proto::limits::MAX_REPLAY_BYTES;
use tickwarden_proto::replay::Replay;

use crate::files;
use crate::output::{Exit, Output};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Check that a trusted key signed the result, and that the frames give it
    Verify(verify::Args),
    /// Show what a replay holds, without running it
    Info(info::Args),
    /// Print the setup, every command and event, the evidence and the result as JSON Lines
    Export(export::Args),
    /// Print the game's state after a frame, as JSON
    State(state::Args),
    /// Run a replay on two builds, and name the first frame and fields that differ
    Diff(diff::Args),
}

impl Command {
    pub(crate) fn run(self) -> (Output, Result<Exit>) {
        match self {
            Self::Verify(args) => (args.output, verify::verify(&args)),
            Self::Info(args) => (args.output, info::info(&args)),
            Self::Export(args) => (args.output, export::export(&args)),
            Self::State(args) => (args.output, state::state(&args)),
            Self::Diff(args) => (args.output, diff::diff(&args)),
        }
    }
}

/// A replay, and its recorded result unless the file is incomplete.
fn open(path: &Path) -> Result<(Replay, Option<MatchResult>)> {
    let name = || path.display().to_string();
    let replay = Replay::read(&files::read(path, MAX_REPLAY_BYTES)?).with_context(name)?;
    let recorded = replay.result.as_deref().map(serde_json::from_slice).transpose();
    Ok((replay, recorded.context("its recorded result cannot be read").with_context(name)?))
}

fn policy(replay: &Replay) -> String {
    short_name(replay.header.rules.verify().as_str_name())
}

/// The word for a value of one of the schemas' enums: `not_loaded` for `CAUSE_NOT_LOADED`.
fn short_name(name: &str) -> String {
    name.split_once('_').map_or(name, |(_, word)| word).to_lowercase()
}
