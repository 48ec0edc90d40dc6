//! Finds the keys whose signatures count.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tickwarden_api::{CenterClient, read_json};
use tickwarden_proto::PublicKey;
use tickwarden_proto::limits::MAX_REQUEST_BYTES;
use tickwarden_proto::replay::Replay;
use tickwarden_verify::{Signature, Signers};

use crate::commands::keys::known::{self, KnownKeys, public_keys};
use crate::files;
use crate::output::note;

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Args {
    /// Trust only this public key; may be repeated. By default, the keys of --center are trusted, or
    /// else those that `demo`, `serve` and `match replay` have remembered
    #[arg(long, value_name = "HEX")]
    key: Vec<PublicKey>,
    /// The same for all the keys in this file, as `key list --json` prints it
    #[arg(long, value_name = "FILE")]
    key_file: Option<PathBuf>,
}

/// The keys that the flags give, or else the center's, or else the known ones.
pub(super) fn chosen(args: &Args, center: Option<&CenterClient>) -> Result<Signers> {
    let mut given = args.key.clone();
    if let Some(path) = &args.key_file {
        given.extend(read_key_file(path)?);
    }
    let only = |keys: Vec<PublicKey>, revoked, source: &str| Signers {
        trusted: keys.into_iter().map(|key| (key, String::new())).collect(),
        revoked,
        source: source.into(),
    };
    match center {
        _ if !given.is_empty() => Ok(only(given, Vec::new(), "the keys given")),
        Some(center) => {
            let keys = public_keys(&center.get_keys()?).context("the center's keys")?;
            Ok(only(keys, KnownKeys::load()?.revoked().collect(), "that center's keys"))
        }
        None => known_signers(),
    }
}

fn known_signers() -> Result<Signers> {
    let known = KnownKeys::load()?;
    let place = known::path().map(|path| format!(" in {}", path.display()));
    Ok(Signers {
        trusted: known.listed().map(|(key, owner)| (key, owner.into())).collect(),
        revoked: known.revoked().collect(),
        source: format!("the known keys{}", place.unwrap_or_default()),
    })
}

/// For a command that shows what a replay holds, whoever made it: checks the signature against the
/// known keys, and warns unless it is trusted.
pub(super) fn check_and_warn(path: &Path, replay: &Replay) -> Result<(Signature, String)> {
    let (signature, finding) = known_signers()?.check(replay);
    if signature != Signature::Trusted {
        note(&format!("warning: {} may not be genuine: {finding}", path.display()));
    }
    Ok((signature, finding))
}

fn read_key_file(path: &Path) -> Result<Vec<PublicKey>> {
    let keys = read_json(&files::read(path, MAX_REQUEST_BYTES)?);
    let keys = keys.map_err(Into::into).and_then(|keys| public_keys(&keys));
    keys.with_context(|| format!("{} is not what `key list --json` prints", path.display()))
}
