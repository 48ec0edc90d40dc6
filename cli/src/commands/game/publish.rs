use std::path::PathBuf;

use anyhow::Result;
use tickwarden_api::GameView;
use tickwarden_proto::limits::MAX_BUILD_BYTES;

use crate::output::{Exit, Output};
use crate::{files, flags};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Such as my-game@1. A version never changes once it is published
    #[arg(value_name = "NAME@VERSION")]
    game: String,
    /// Its WebAssembly build
    #[arg(value_name = "BUILD.wasm")]
    build: PathBuf,
    #[command(flatten)]
    center: flags::Center,
    #[command(flatten)]
    pub(super) output: Output,
}

pub(super) fn publish(args: &Args) -> Result<Exit> {
    let build = files::read(&args.build, MAX_BUILD_BYTES)?;
    let game = args.center.client()?.put_game(&args.game, &build)?;
    let GameView { name, version, sha256, bytes, .. } = &game;
    let line = format!("{name}@{version} is published: {bytes} bytes, with SHA-256 {sha256}.");
    args.output.answer(&game, || {
        vec![line, format!("A match of plain `{name}` gets the version that was published last.")]
    })?;
    Ok(Exit::Done)
}
