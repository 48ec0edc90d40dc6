//! Runs the simulator of a whole fleet, optimised, on any number of seeds.

use std::process::Command;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// How many fleets to play. Each has about twenty matches
    #[arg(long, default_value_t = 1000)]
    seeds: u64,
    /// The first seed. With `--seeds 1` that one's faults are printed
    #[arg(long, default_value_t = 0)]
    from: u64,
}

pub(crate) fn run(Args { seeds, from }: Args) -> anyhow::Result<()> {
    // No package is named, so the features are those of the workspace's other builds.
    let build = ["build", "--release", "--workspace", "--bin", "simulate"];
    anyhow::ensure!(
        Command::new(env!("CARGO")).args(build).status()?.success(),
        "the build failed"
    );
    let target = cargo_metadata::MetadataCommand::new().no_deps().exec()?.target_directory;
    let played = Command::new(target.join("release/simulate"))
        .args([from, seeds].map(|it| it.to_string()))
        .status()?;
    anyhow::ensure!(played.success(), "to play one seed again, give `--from SEED --seeds 1`");
    Ok(())
}
