//! Chores for this repository, run as `cargo xtask`.

mod build_game;

use clap::Parser;

#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Chore {
    /// Build Skirmish to WebAssembly, into games/skirmish/builds
    BuildGame,
}

fn main() -> anyhow::Result<()> {
    match Chore::parse() {
        Chore::BuildGame => build_game::run(),
    }
}
