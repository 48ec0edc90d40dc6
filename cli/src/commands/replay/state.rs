use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::de::IgnoredAny;
use tickwarden_host::{Build, Playback};
use tickwarden_proto::FrameNo;
use tickwarden_proto::replay::Replay;
use tickwarden_sim_core::{Fault, Simulation};

use super::builds::{self, Builds};
use super::signers;
use crate::assets;
use crate::output::{Exit, Output, write_out};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The replay
    file: PathBuf,
    /// The frame; 0 is the starting state. By default the last that the game runs
    #[arg(long, value_name = "N")]
    frame: Option<u32>,
    #[command(flatten)]
    builds: builds::Args,
    #[command(flatten)]
    pub(super) output: Output,
}

pub(super) fn state(args: &Args) -> Result<Exit> {
    let ((mut replay, _), builds) = (super::open(&args.file)?, Builds::new(&args.builds)?);
    signers::check_and_warn(&args.file, &replay)?;
    builds.assets.attach(&mut replay.header, &args.file)?;
    let found = match (builds.chosen(&replay.header)?, assets::missing(&replay.header)) {
        (Some(build), None) => describe(&build, &replay, args.frame.map(FrameNo))?,
        (Some(_), Some(why)) => Err(why),
        (None, _) => Err(builds::missing(&replay.header)),
    };
    match &found {
        Ok(state) => write_out(state)?,
        Err(why) => args.output.fail(why),
    }
    Ok(if found.is_ok() { Exit::Done } else { Exit::CannotJudge })
}

/// The inner error is the game's doing.
fn describe(
    build: &Build,
    replay: &Replay,
    wanted: Option<FrameNo>,
) -> Result<Result<String, String>> {
    let (game, mut reached) = (build.instantiate()?, FrameNo::START);
    let text = Playback::new(game, replay, None).and_then(|mut head| {
        while Some(head.frame) != wanted && head.step()? {
            reached = head.frame;
        }
        head.game.describe()
    });
    let text = match text {
        Ok(text) => text,
        Err(Fault::Unsupported) => return Ok(Err("the game does not describe its state".into())),
        Err(fault) => return Ok(Err(format!("after frame {reached}, {fault}"))),
    };
    ensure!(
        wanted.is_none_or(|frame| frame == reached),
        "--frame: this match ends on frame {reached}"
    );
    Ok(serde_json::from_str::<IgnoredAny>(&text)
        .map(|_| text)
        .map_err(|error| format!("its description is not JSON: {error}")))
}
