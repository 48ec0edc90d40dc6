use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::de::IgnoredAny;
use tickwarden_host::{Build, Playback};
use tickwarden_proto::replay::Replay;
use tickwarden_proto::{FrameNo, Seat};
use tickwarden_sim_core::{Fault, Simulation, view};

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
    /// Show only this seat's view, which is what it is sent in a streamed match
    #[arg(long, value_name = "N")]
    seat: Option<u8>,
    #[command(flatten)]
    builds: builds::Args,
    #[command(flatten)]
    pub(super) output: Output,
}

pub(super) fn state(args: &Args) -> Result<Exit> {
    let ((mut replay, _), builds) = (super::open(&args.file)?, Builds::new(&args.builds)?);
    signers::check_and_warn(&args.file, &replay)?;
    let seats = replay.header.setup.seats.len();
    let is_real = args.seat.is_none_or(|seat| usize::from(seat) < seats);
    ensure!(is_real, "--seat: this match has seats 0 to {}", seats - 1);
    builds.assets.attach(&mut replay.header, &args.file)?;
    let found = match (builds.chosen(&replay.header)?, assets::missing(&replay.header)) {
        (Some(build), None) => {
            describe(&build, &replay, args.frame.map(FrameNo), args.seat.map(Seat))?
        }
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
    seat: Option<Seat>,
) -> Result<Result<String, String>> {
    let (game, mut reached) = (build.instantiate()?, FrameNo::START);
    let mut lacks = "does not describe its state";
    let text = Playback::new(game, replay, None).and_then(|mut head| {
        while Some(head.frame) != wanted && head.step()? {
            reached = head.frame;
        }
        let Some(seat) = seat else { return head.game.describe() };
        lacks = "has no view";
        let seen = view::take(&mut head.game, seat)?;
        lacks = "cannot load and describe its view";
        head.game.load(&seen).and_then(|()| head.game.describe())
    });
    let text = match text {
        Ok(text) => text,
        Err(Fault::Unsupported) => return Ok(Err(format!("the game {lacks}"))),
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
