use anyhow::Result;
use tickwarden_api::{CenterClient, ClientError, KeyView, Keys};

use crate::flags;
use crate::output::{Exit, Output};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Print every public key that has signed results, oldest first
    List(Args),
    /// Sign new results with a new key. The old ones stay listed
    Rotate(Args),
}

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    center: flags::Center,
    #[command(flatten)]
    output: Output,
}

impl Command {
    pub(crate) fn run(self) -> (Output, Result<Exit>) {
        match self {
            Self::List(args) => (args.output, show(&args, CenterClient::get_keys)),
            Self::Rotate(args) => (args.output, show(&args, CenterClient::rotate_key)),
        }
    }
}

fn show(args: &Args, call: fn(&CenterClient) -> Result<Keys, ClientError>) -> Result<Exit> {
    let keys = call(&args.center.client()?)?;
    let line = |key: &KeyView| {
        let state = if key.retired_unix_ms.is_some() { "retired" } else { "current" };
        format!("{}  {state}", key.public_key)
    };
    args.output.answer(&keys, || keys.keys.iter().map(line).collect())?;
    Ok(Exit::Done)
}
