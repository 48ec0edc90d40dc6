use std::path::PathBuf;

use anyhow::{Context, Result};
use tickwarden_api::GameView;
use tickwarden_host::Source;

use crate::flags;
use crate::output::{Exit, Output};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Such as my-game@1. A version never changes once it is published
    #[arg(value_name = "NAME@VERSION")]
    game: String,
    /// Its WebAssembly build, or its folder. Of a program, only the list of its files is sent
    #[arg(value_name = "PATH")]
    build: PathBuf,
    #[command(flatten)]
    center: flags::Center,
    #[command(flatten)]
    pub(super) output: Output,
}

pub(super) fn publish(args: &Args) -> Result<Exit> {
    let source = Source::read(&args.build).with_context(|| args.build.display().to_string())?;
    let game = args.center.client()?.put_game(&args.game, &source.published())?;
    args.output.answer(&game, || {
        let GameView { name, version, sha256, bytes, .. } = &game;
        let (size, advice) = match &source {
            Source::Wasm(_) => (format!("{bytes} bytes"), None),
            Source::Program(folder) => (
                format!("a program of {} files", folder.inventory().0.len()),
                Some("It runs on each check server that has that folder in its --games.".into()),
            ),
        };
        let lines = [
            format!("{name}@{version} is published: {size}, with SHA-256 {sha256}."),
            format!("A match of plain `{name}` gets the version that was published last."),
        ];
        lines.into_iter().chain(advice).collect()
    })?;
    Ok(Exit::Done)
}
