mod build;
mod check;
mod map;
mod new;
mod profile;
mod publish;
mod scripts;
mod trials;

use anyhow::Result;

use crate::output::{Exit, Output};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Start a game: a simulation, a bot and a determinism test
    New(new::Args),
    /// Build such a game in Rust for the referee
    Build(build::Args),
    /// Test that a game is deterministic, and survives whatever clients send
    Check(check::Args),
    /// Measure what a game costs its clients and its referee
    Profile(profile::Args),
    /// Give a center a new version of a game
    Publish(publish::Args),
    /// Draw a Skirmish map as a PNG
    Map(map::Args),
}

impl Command {
    pub(crate) fn run(self) -> (Output, Result<Exit>) {
        match self {
            Self::New(args) => (args.output, new::new(&args)),
            Self::Build(args) => (args.output, build::build(&args)),
            Self::Check(args) => (args.output, check::check(&args)),
            Self::Profile(args) => (args.output, profile::profile(&args)),
            Self::Publish(args) => (args.output, publish::publish(&args)),
            Self::Map(args) => (args.output, map::map(&args)),
        }
    }
}
