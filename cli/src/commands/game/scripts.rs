//! Setups and commands for the matches that `game check` and `game profile` play.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tickwarden_api::{InFile, Invalid, MatchRequest};
use tickwarden_host::Build;
use tickwarden_proto::limits::{
    DEFAULT_COMMAND_BYTES, MAX_MATCH_ASSET_BYTES, MAX_MATCH_ASSETS, MAX_REPLAY_BYTES,
    MAX_REQUEST_BYTES,
};
use tickwarden_proto::replay::Replay;
use tickwarden_proto::{AssetId, Header};
use tickwarden_sim_core::check::{Passed, Script};
use tickwarden_sim_core::{
    Asset, EndCause, Entry, Fault, FrameBuf, FrameNo, Outcome, Rng, SeatSetup, Setup, Simulation,
    Team,
};

use crate::output::note;
use crate::{assets, files};

/// Rosters to try on a game of which nothing is known: each seat's team, and which seats are bots.
const ROSTERS: [(&[u8], &[usize]); 6] = [
    (&[0, 1], &[]),
    (&[0, 0, 1, 1], &[3]),
    (&[0, 0, 0, 0, 0, 1, 1, 1, 1, 1], &[]),
    (&[0, 1, 2, 3], &[]),
    (&[0, 1, 2, 3, 4, 5, 6, 7], &[]),
    (&[0], &[]),
];
const FRAME_RATE: u32 = 15;
const SEED: u64 = 1;

/// Each has the files in `given` as its assets.
pub(super) fn common_setups(given: &[PathBuf]) -> Result<Vec<Setup>> {
    let has_folder = given.iter().any(|path| path.is_dir());
    ensure!(
        !has_folder,
        "--asset: a folder needs a --match or a --replay, which says which files to take"
    );
    let assets = given.iter().map(|path| assets::read(path).map(Asset::from));
    let assets = assets.collect::<Result<Vec<_>>>()?;
    let bytes: usize = assets.iter().map(|asset| asset.len()).sum();
    ensure!(
        assets.len() <= MAX_MATCH_ASSETS && bytes <= MAX_MATCH_ASSET_BYTES,
        "a match has at most {MAX_MATCH_ASSETS} assets, of {MAX_MATCH_ASSET_BYTES} bytes together"
    );
    let setup = |(teams, bots): (&[u8], &[usize])| {
        let seats = teams.iter().enumerate().map(|(seat, &team)| match bots.contains(&seat) {
            true => SeatSetup::bot(Team(team)),
            false => SeatSetup::human(Team(team)),
        });
        let mut setup = Setup::new(SEED, FRAME_RATE, seats.collect());
        setup.assets.clone_from(&assets);
        setup
    };
    Ok(ROSTERS.map(setup).into())
}

/// The header of a match file, which also names the files in `given`, unless the game refuses its setup.
pub(super) fn header_from(path: &Path, given: &[PathBuf], build: &Build) -> Result<Header> {
    let (file, name) = (files::read(path, MAX_REQUEST_BYTES)?, || path.display().to_string());
    let mut request = MatchRequest::from_file(&file).with_context(name)?;
    let files = given.iter().filter(|path| !path.is_dir());
    let ids = files.map(|path| Ok(AssetId::of(&assets::read(path)?)));
    request.add_assets(ids.collect::<Result<Vec<_>>>()?);
    let mut header = Header::try_from(request.to_header(SEED)).with_context(name)?;
    require_assets(&mut header, path, given)?;
    if let Err(Fault::Refused(reason)) = build.instantiate()?.start(&header.setup) {
        let invalid = Invalid::of_refusal(&reason).in_file(&file);
        bail!("{}: the game refuses this match: {invalid}", name());
    }
    Ok(header)
}

fn require_assets(header: &mut Header, origin: &Path, given: &[PathBuf]) -> Result<()> {
    assets::Finder::new(given, None)?.attach(header, origin)?;
    assets::missing(header).map_or(Ok(()), |why| bail!("{}: {why}", origin.display()))
}

pub(super) fn recorded(path: &Path, given: &[PathBuf]) -> Result<(Header, Script)> {
    let replay = Replay::read(&files::read(path, MAX_REPLAY_BYTES)?);
    let mut replay = replay.with_context(|| path.display().to_string())?;
    require_assets(&mut replay.header, path, given)?;
    if replay.result.is_none() {
        note(&format!("note: the replay is incomplete: it has {} frames", replay.last_frame));
    }
    let (mut next, mut frame) = (replay.player(), FrameBuf::new(FrameNo::START));
    let frames = std::iter::from_fn(|| next(&mut frame).then(|| frame.clone())).collect();
    Ok((replay.header.clone(), Script::new(replay.header.setup.clone(), frames)))
}

pub(super) fn commands_in(script: &Script) -> Vec<Vec<u8>> {
    let entries = script.frames().iter().flat_map(|frame| frame.as_frame().entries());
    let commands = entries.filter_map(|entry| match entry {
        Entry::Command { bytes, .. } => Some(bytes.to_vec()),
        _ => None,
    });
    commands.collect()
}

/// Commands of the match's largest size, if that is more than a random script makes up: one for
/// every twenty `samples`, and a few at least. Each begins as a sample does, to get past a parser.
pub(super) fn longest_commands(header: &Header, samples: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let len = header.input_limits().max_command_bytes;
    if len <= DEFAULT_COMMAND_BYTES {
        return Vec::new();
    }
    let mut rng = Rng::new(SEED);
    let command = |number: usize| {
        let mut bytes = samples.get(number * 20).cloned().unwrap_or_default();
        let filler = [Some(0), Some(0xff), None][number % 3];
        bytes.resize_with(len as usize, || filler.unwrap_or_else(|| rng.below(256) as u8));
        bytes
    };
    (0..(samples.len() / 20).max(3)).map(command).collect()
}

/// Whether forfeits ended the match, and a team that had left came before one that had stayed.
pub(super) fn leaving_paid(script: &Script, passed: &Passed) -> bool {
    let Some(Outcome { places, .. }) = &passed.outcome else { return false };
    let played = script.frames().iter().take(passed.last_frame.0 as usize);
    let entries: Vec<_> = played.flat_map(|frame| frame.as_frame().entries()).collect();
    let is_gone = |own| {
        entries.iter().any(|it| matches!(it, Entry::Forfeited { seat, .. } if seat.index() == own))
    };
    let mut seats = script.setup().seats.iter().enumerate();
    let stayed = seats.find(|&(seat, _)| !is_gone(seat)).map(|(_, seat)| seat.team.index());
    // With more teams, the one that stayed may be one that the game had put out long before.
    places.len() == 2
        && entries.contains(&Entry::End { cause: EndCause::Forfeit })
        && stayed.is_some_and(|team| places[team] > places[1 - team])
}

/// Such as `2v2`.
pub(super) fn roster_name(setup: &Setup) -> String {
    let size = |team: usize| setup.seats.iter().filter(|seat| seat.team.index() == team).count();
    match setup.team_count() {
        1 => format!("{}-seat team", size(0)),
        teams => (0..teams).map(|team| size(team).to_string()).collect::<Vec<_>>().join("v"),
    }
}
