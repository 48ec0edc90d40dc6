//! Chores for this repository, run as `cargo xtask`.

mod build_game;
mod goldens;
mod toolchain;

use clap::Parser;

#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Chore {
    /// Build Skirmish to WebAssembly, into games/skirmish/builds, and record the golden replays
    BuildGame,
    /// Run the golden replays natively, on wasm32 and on aarch64, each optimised and not
    Goldens,
}

fn main() -> anyhow::Result<()> {
    match Chore::parse() {
        Chore::BuildGame => build_game::run(),
        Chore::Goldens => goldens::run(),
    }
}
