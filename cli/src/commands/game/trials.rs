//! The game that `game check` or `game profile` tries, and the matches to try it on.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tickwarden_host::{Build, Source};
use tickwarden_proto::Header;
use tickwarden_sim_core::check::Script;
use tickwarden_sim_core::{Fault, Setup, Simulation};
use tickwarden_system::{bundled_build, bundled_games, sample_commands};

use super::scripts;
use crate::flags::ProgramLimits;

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Args {
    /// `skirmish`, a WebAssembly build, or a game's folder
    pub(super) game: PathBuf,
    /// Take the seats and config from this match file, in place of trying common rosters
    #[arg(long = "match", value_name = "FILE", conflicts_with = "replay")]
    match_file: Option<PathBuf>,
    /// Play this replay first, and then mix its commands into random matches with its setup
    #[arg(long, value_name = "FILE.twr")]
    replay: Option<PathBuf>,
    /// A file to give the game as an asset, or one that the match or the replay names. It may be given
    /// again
    #[arg(long = "asset", value_name = "PATH")]
    assets: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) limits: ProgramLimits,
}

pub(super) struct Trials {
    pub(super) build: Build,
    /// The replay, if one was given.
    pub(super) recorded: Option<Script>,
    is_skirmish: bool,
    header: Option<Header>,
    setups: Vec<Setup>,
    /// The replay's commands.
    samples: Option<Vec<Vec<u8>>>,
}

impl Trials {
    pub(super) fn new(args: &Args) -> Result<Self> {
        let (build, is_skirmish) = find_build(&args.game, &args.limits)?;
        let recorded = args.replay.as_deref().map(|path| scripts::recorded(path, &args.assets));
        let (header, recorded) = match (recorded.transpose()?, &args.match_file) {
            (Some((header, script)), _) => (Some(header), Some(script)),
            (None, Some(path)) => (Some(scripts::header_from(path, &args.assets, &build)?), None),
            (None, None) => (None, None),
        };
        let setups = match &header {
            Some(header) => vec![header.setup.clone()],
            None => scripts::common_setups(&args.assets)?,
        };
        let (setups, samples) =
            (playable(&build, setups)?, recorded.as_ref().map(scripts::commands_in));
        Ok(Self { build, recorded, is_skirmish, header, setups, samples })
    }

    /// That of the match file or the replay, or else 1.
    pub(super) fn first_seed(&self) -> u64 {
        self.setups[0].seed
    }

    /// A random match. The seed alone picks the roster, so that a failure can be played again by itself.
    pub(super) fn random(&self, seed: u64, frames: u32) -> Result<Script> {
        let mut setup =
            self.setups[(seed.wrapping_sub(1) % self.setups.len() as u64) as usize].clone();
        setup.seed = seed;
        let own = self.is_skirmish.then(|| sample_commands(&setup)).transpose()?;
        let samples = self.samples.as_deref().or(own.as_deref()).unwrap_or_default();
        let longest = self.header.as_ref().map(|it| scripts::longest_commands(it, samples));
        Ok(Script::random(setup, frames, &[samples, &longest.unwrap_or_default()].concat()))
    }
}

/// The build, and whether it is the bundled Skirmish. A bundled name wins over a file of that name.
pub(super) fn find_build(game: &Path, limits: &ProgramLimits) -> Result<(Build, bool)> {
    let is_named = |id: &str| game == id || id.split('@').next().is_some_and(|name| game == name);
    if let Some(bundled) = bundled_games().into_iter().rfind(|bundled| is_named(&bundled.id)) {
        return Ok((bundled_build(&bundled.build_sha256)?.context("no bundled build")?, true));
    }
    let name = game.display();
    ensure!(game.exists(), "{name} is neither `skirmish` nor the path of a build");
    let build =
        Source::read(game).and_then(|source| Build::load_new(&source, limits.for_own(game, None)));
    Ok((build.with_context(|| name.to_string())?, false))
}

/// The setups that the game does not refuse. If it crashes on one, the check will say so.
fn playable(build: &Build, setups: Vec<Setup>) -> Result<Vec<Setup>> {
    let (is_guess, mut first_reason, mut playable) = (setups.len() > 1, None, Vec::new());
    for setup in setups {
        match build.instantiate()?.start(&setup) {
            Err(Fault::Refused(reason)) => first_reason = first_reason.or(Some(reason)),
            _ => playable.push(setup),
        }
    }
    match first_reason.filter(|_| playable.is_empty()) {
        Some(reason) if is_guess => {
            bail!("the game refuses every common roster ({reason}); give one with --match")
        }
        Some(reason) => bail!("the game refuses this match: {reason}"),
        None => Ok(playable),
    }
}
