//! Finds the build and the assets that a replay names.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};
use tickwarden_api::{CenterClient, ClientError, Problem};
use tickwarden_host::Build;
use tickwarden_proto::{Header, Inventory};

use crate::output::note;
use crate::{assets, flags};

pub(super) const HOW_TO_GIVE_ONE: &str =
    "give that build with --game, or for a WebAssembly one --center";

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Args {
    /// Run this WebAssembly build or game's folder. Given several, each replay runs on the one that it names
    #[arg(long = "game", value_name = "PATH")]
    pub(super) games: Vec<PathBuf>,
    /// One of the match's assets, or a folder with them, if they are not in the cache. It may be given again
    #[arg(long = "asset", value_name = "PATH")]
    assets: Vec<PathBuf>,
    /// Fetch other builds and assets from this center, with the key in TICKWARDEN_API_KEY
    #[arg(long, value_name = "URL")]
    center: Option<String>,
    #[command(flatten)]
    limits: flags::ProgramLimits,
}

pub(super) struct Builds {
    pub(super) given: Vec<(PathBuf, Build)>,
    pub(super) center: Option<CenterClient>,
    pub(super) assets: assets::Finder,
    /// By `name@version`.
    fetched: Mutex<HashMap<String, Option<Build>>>,
}

impl Builds {
    pub(super) fn new(args: &Args) -> Result<Self> {
        let given = args.games.iter().map(|path| Ok((path.clone(), args.limits.load(path)?)));
        let center = args.center.as_deref().map(flags::center_client).transpose()?;
        Ok(Self {
            given: given.collect::<Result<_>>()?,
            assets: assets::Finder::new(&args.assets, center.clone())?,
            center,
            fetched: Mutex::default(),
        })
    }

    /// The build that judged this match.
    pub(super) fn own(&self, header: &Header) -> Result<Option<Build>> {
        let Some(wanted) = header.build_sha256() else { return Ok(None) };
        if let Some((_, build)) = self.given.iter().find(|(_, build)| build.sha256() == wanted) {
            return Ok(Some(build.clone()));
        }
        match tickwarden_system::bundled_build(&wanted)? {
            Some(build) => Ok(Some(build)),
            None => Ok(self.fetch(&header.wire.game)?.filter(|build| build.sha256() == wanted)),
        }
    }

    /// For a command on one replay: a lone `--game` is run even if it is not that replay's own.
    pub(super) fn chosen(&self, header: &Header) -> Result<Option<Build>> {
        let [(path, build)] = &self.given[..] else { return self.own(header) };
        if Some(build.sha256()) != header.build_sha256() {
            note(&format!("note: {} is not the build that judged this match", path.display()));
        }
        Ok(Some(build.clone()))
    }

    fn fetch(&self, game: &str) -> Result<Option<Build>> {
        let Some(center) = &self.center else { return Ok(None) };
        let mut fetched = self.fetched.lock().unwrap_or_else(PoisonError::into_inner);
        if !fetched.contains_key(game) {
            let build = match center.get_game(game) {
                Err(ClientError::Refused(Problem { status: 404, .. })) => None,
                Ok(build) if Inventory::is_one(&build) => {
                    note(&format!("note: {game} is a program, so its folder must be given"));
                    None
                }
                wasm => Some(Build::compile(&wasm?).context(game.to_owned())?),
            };
            fetched.insert(game.into(), build);
        }
        Ok(fetched[game].clone())
    }
}

/// Says that this match's build is missing.
pub(super) fn missing(header: &Header) -> String {
    format!("there is no build of {}; {HOW_TO_GIVE_ONE}", header.wire.game)
}
