//! The matches that `game check` plays.

use std::path::Path;

use anyhow::{Context, Result, bail};
use tickwarden_api::{InFile, Invalid, MatchRequest};
use tickwarden_host::Build;
use tickwarden_proto::Header;
use tickwarden_proto::limits::{DEFAULT_COMMAND_BYTES, MAX_REPLAY_BYTES, MAX_REQUEST_BYTES};
use tickwarden_proto::replay::Replay;
use tickwarden_sim_core::check::{Passed, Script};
use tickwarden_sim_core::{
    EndCause, Entry, Fault, FrameBuf, FrameNo, Outcome, Rng, SeatSetup, Setup, Simulation, Team,
};

use crate::files;
use crate::output::note;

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

pub(super) fn common_setups() -> Vec<Setup> {
    let setup = |(teams, bots): (&[u8], &[usize])| {
        let seats = teams.iter().enumerate().map(|(seat, &team)| match bots.contains(&seat) {
            true => SeatSetup::bot(Team(team)),
            false => SeatSetup::human(Team(team)),
        });
        Setup::new(SEED, FRAME_RATE, seats.collect())
    };
    ROSTERS.map(setup).into()
}

/// The header of a match file, unless the game refuses its setup.
pub(super) fn header_from(path: &Path, build: &Build) -> Result<Header> {
    let (file, name) = (files::read(path, MAX_REQUEST_BYTES)?, || path.display().to_string());
    let header = MatchRequest::from_file(&file).with_context(name)?.to_header(SEED);
    let header = Header::try_from(header).with_context(name)?;
    if let Err(Fault::Refused(reason)) = build.instantiate()?.start(&header.setup) {
        let invalid = Invalid::of_refusal(&reason).in_file(&file);
        bail!("{}: the game refuses this match: {invalid}", name());
    }
    Ok(header)
}

pub(super) fn recorded(path: &Path) -> Result<(Header, Script)> {
    let replay = Replay::read(&files::read(path, MAX_REPLAY_BYTES)?);
    let replay = replay.with_context(|| path.display().to_string())?;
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
