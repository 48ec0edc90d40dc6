pub(crate) mod known;

use anyhow::Result;
use tickwarden_api::{ClientError, KeyView, Keys};

use crate::flags;
use crate::output::{Exit, Output, note};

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
            Self::List(args) => (args.output, list(&args)),
            Self::Rotate(args) => (args.output, rotate(&args)),
        }
    }
}

fn list(args: &Args) -> Result<Exit> {
    show(args, &args.center.client()?.get_keys()?)
}

fn rotate(args: &Args) -> Result<Exit> {
    let keys = args.center.client()?.rotate_key()?;
    remember(Ok(keys.clone()), &args.center.url);
    show(args, &keys)
}

/// Adds a center's keys to the known ones, and says on stderr what came of it.
pub(crate) fn remember(keys: Result<Keys, ClientError>, owner: &str) {
    match known::remember(keys, owner) {
        Ok(added) => added.iter().for_each(|line| note(line)),
        Err(error) => note(&format!("warning: {error:#}")),
    }
}

fn show(args: &Args, keys: &Keys) -> Result<Exit> {
    let line = |key: &KeyView| {
        let state = if key.retired_unix_ms.is_some() { "retired" } else { "current" };
        format!("{}  {state}", key.public_key)
    };
    args.output.answer(keys, || keys.keys.iter().map(line).collect())?;
    Ok(Exit::Done)
}
