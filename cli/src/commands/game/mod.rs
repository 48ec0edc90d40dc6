mod check;
mod map;
mod scripts;

pub(crate) use check::check;
pub(crate) use map::map;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Test that a game is deterministic, and survives whatever clients send
    Check(check::Args),
    /// Draw a Skirmish map as a PNG
    Map(map::Args),
}
