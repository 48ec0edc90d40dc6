use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use tickwarden_api::GameView;
use tickwarden_host::Source;

use crate::output::{Exit, Output};
use crate::{drawing, flags};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Such as my-game@1. A version never changes once it is published
    #[arg(value_name = "NAME@VERSION")]
    game: String,
    /// Its WebAssembly build, or its folder. Of a program, only the list of its files is sent
    #[arg(value_name = "PATH")]
    build: PathBuf,
    /// The script with which the site draws it, in place of any earlier one; by default draw.js in its folder
    #[arg(long, value_name = "FILE")]
    draw: Option<PathBuf>,
    #[command(flatten)]
    center: flags::Center,
    #[command(flatten)]
    pub(super) output: Output,
}

pub(super) fn publish(args: &Args) -> Result<Exit> {
    let source = Source::read(&args.build).with_context(|| args.build.display().to_string())?;
    let is_wasm = matches!(source, Source::Wasm(_));
    ensure!(
        is_wasm || args.draw.is_none(),
        "--draw: the site can run and draw only a WebAssembly build"
    );
    let script = args.draw.clone().or_else(|| drawing::beside(&args.build).filter(|_| is_wasm));
    let (center, drawn) =
        (args.center.client()?, script.as_deref().map(drawing::read).transpose()?);
    let game = center.put_game(&args.game, &source.published())?;
    if let Some(drawn) = &drawn {
        center
            .put_drawing(&args.game, drawn)
            .context("it is published, but its drawing script is not")?;
    }
    args.output.answer(&game, || {
        let GameView { name, version, sha256, bytes, .. } = &game;
        let (size, advice) = match &source {
            Source::Wasm(_) => (
                format!("{bytes} bytes"),
                script.map(|script| match drawn.is_some_and(|it| it.is_empty()) {
                    true => format!(
                        "It now has no drawing script, since {} is empty.",
                        script.display()
                    ),
                    false => format!("The site draws it with {}.", script.display()),
                }),
            ),
            Source::Program(folder) => (
                format!("a program of {} files", folder.inventory().0.len()),
                Some("It runs on each check server that has that folder in its --games. Battle servers need it too, to stream it.".into()),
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
