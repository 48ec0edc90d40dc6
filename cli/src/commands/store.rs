use std::path::PathBuf;

use anyhow::Result;
use tickwarden_center::{Copied, Location};

use crate::output::{Exit, Output, Progress};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Copy a stopped center's data folder into a new PostgreSQL database and an S3 bucket
    Copy(CopyArgs),
}

#[derive(clap::Args)]
pub(crate) struct CopyArgs {
    /// The data folder, which keeps all that it has
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// postgres://USER:PASSWORD@HOST/DATABASE
    #[arg(long, value_name = "URL", env = "TICKWARDEN_DATABASE_URL", hide_env_values = true)]
    database_url: String,
    /// s3://BUCKET/PREFIX, with keys from the AWS_ variables, or file:///FOLDER
    #[arg(long, value_name = "URL", env = "TICKWARDEN_REPLAY_STORE")]
    replay_store: String,
    #[command(flatten)]
    output: Output,
}

impl Command {
    pub(crate) fn run(self) -> (Output, Result<Exit>) {
        let Self::Copy(args) = self;
        (args.output, copy(args))
    }
}

fn counts(Copied { matches, replays, builds, assets, .. }: &Copied) -> String {
    format!("matches: {matches}, replays: {replays}, builds: {builds}, assets: {assets}")
}

fn copy(CopyArgs { data, database_url, replay_store, output }: CopyArgs) -> Result<Exit> {
    let mut progress = Progress::new();
    let copied = tickwarden_center::copy(
        &data,
        &Location::Shared { database_url, replay_store },
        move |so_far| {
            let step = (so_far.matches + so_far.replays) / 1000;
            progress.show(&step.to_string(), format!("Copying. So far {}", counts(so_far)));
        },
    )?;
    output.answer(&copied, || {
        let left =
            copied.damaged.iter().map(|what| format!("Left behind, since it is damaged: {what}."));
        let keys = "Give the new centers the same keys, and do not start one on the folder again.";
        left.chain([format!("Copied {}.", counts(&copied)), keys.into()]).collect()
    })?;
    Ok(if copied.damaged.is_empty() { Exit::Done } else { Exit::CheckFailed })
}
