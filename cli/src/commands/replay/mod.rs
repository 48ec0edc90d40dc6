mod info;
mod verify;

use std::path::Path;

use anyhow::{Context, Result};
use tickwarden_judge::MatchResult;
use tickwarden_proto::limits::MAX_REPLAY_BYTES;
use tickwarden_proto::replay::Replay;

use crate::files;
pub(crate) use info::info;
pub(crate) use verify::verify;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Run the frames again, and check the recorded result against them
    Verify(verify::Args),
    /// Show what a replay holds, without running it
    Info(info::Args),
}

/// A replay, and its recorded result unless the file is incomplete.
fn open(path: &Path) -> Result<(Replay, Option<MatchResult>)> {
    let name = || path.display().to_string();
    let replay = Replay::read(&files::read(path, MAX_REPLAY_BYTES)?).with_context(name)?;
    let recorded = replay.result.as_deref().map(serde_json::from_slice).transpose();
    Ok((replay, recorded.context("its recorded result cannot be read").with_context(name)?))
}
