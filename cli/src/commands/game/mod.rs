mod build;
mod check;
mod map;
mod new;
mod publish;
mod scripts;

use anyhow::Result;

use crate::output::{Exit, Output};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Start a game in Rust: a simulation, a client and a test
    New(new::Args),
    /// Build such a game for the referee
    Build(build::Args),
    /// Test that a game is deterministic, and survives whatever clients send
    Check(check::Args),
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
            Self::Publish(args) => (args.output, publish::publish(&args)),
            Self::Map(args) => (args.output, map::map(&args)),
        }
    }
}
