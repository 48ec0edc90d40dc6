use std::path::PathBuf;

use anyhow::{Context, Result};
use tickwarden_api::AssetView;
use tickwarden_proto::AssetId;

use crate::output::{Exit, Output};
use crate::{assets, flags};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Upload a file of up to 64 MiB, and print the SHA-256 by which a match names it
    Put(PutArgs),
    /// Download one
    Get(GetArgs),
}

#[derive(clap::Args)]
pub(crate) struct PutArgs {
    /// The file
    file: PathBuf,
    #[command(flatten)]
    center: flags::Center,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
pub(crate) struct GetArgs {
    /// Its SHA-256
    sha256: AssetId,
    /// Where to save it
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    center: flags::Center,
    #[command(flatten)]
    output: Output,
}

impl Command {
    pub(crate) fn run(self) -> (Output, Result<Exit>) {
        match self {
            Self::Put(args) => (args.output, put(&args)),
            Self::Get(args) => (args.output, get(&args)),
        }
    }
}

fn put(args: &PutArgs) -> Result<Exit> {
    let asset = args.center.client()?.put_asset(&assets::read(&args.file)?)?;
    args.output.answer(&asset, || vec![asset.sha256.clone()])?;
    Ok(Exit::Done)
}

fn get(GetArgs { sha256, out, center, output }: &GetArgs) -> Result<Exit> {
    let (bytes, file) = (center.client()?.download_asset(*sha256)?, out.display());
    std::fs::write(out, &bytes).with_context(|| format!("cannot save the asset as {file}"))?;
    let asset = AssetView { sha256: sha256.to_string(), bytes: bytes.len() as u64 };
    output
        .answer(&asset, || vec![format!("Saved the asset as {file} ({} bytes).", asset.bytes)])?;
    Ok(Exit::Done)
}
