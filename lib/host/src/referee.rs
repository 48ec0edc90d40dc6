//! The referee's one operation: run a log to a frame and report the facts.

use std::collections::BTreeSet;

use tickwarden_proto::limits::{FRAMES_PER_BATCH, PROGRAM_BATCH_BYTES};
use tickwarden_proto::replay::Replay;
use tickwarden_proto::wire::obstacle::Kind;
use tickwarden_proto::wire::repair::Remedy;
use tickwarden_proto::wire::verdict::Stop;
use tickwarden_proto::wire::{FrameHash, Job, Obstacle, Snapshot, Verdict};
use tickwarden_proto::{Seat, SeatSet};
use tickwarden_sim_core::abi::Call;
use tickwarden_sim_core::{Fault, FrameBuf, FrameNo, Simulation, view};

use crate::build::Build;
use crate::host::{FaultSource, Host};
use crate::playback::Playback;

/// Runs the whole of `replay` on `build`, to the game's first ending. With no build, the verdict
/// says that it is missing.
pub fn referee(build: Option<&Build>, replay: &Replay) -> Verdict {
    let Some(build) = build else { return without_build(replay) };
    let job = Job { until_frame: replay.last_frame.0, ..Default::default() };
    run(|| build.instantiate(), replay, &job, || true).expect("it was never told to stop")
}

fn without_build(replay: &Replay) -> Verdict {
    let game = &replay.header.wire.game;
    let detail = match replay.header.build_sha256() {
        Some(sha256) => format!("no build of {game} with SHA-256 {}", hex::encode(sha256)),
        None => format!("{game} was played with no build"),
    };
    Verdict { stop: obstacle(Kind::MissingBuild, detail), ..Default::default() }
}

/// The verdict of a referee that could not run the match.
pub fn failed_verdict(detail: String) -> Verdict {
    Verdict { stop: obstacle(Kind::RefereeFailed, detail), ..Default::default() }
}

fn obstacle(kind: Kind, detail: impl ToString) -> Option<Stop> {
    Some(Stop::Obstacle(Obstacle { kind: kind.into(), detail: detail.to_string() }))
}

/// Runs `replay` to the job's frame or the game's first ending, on instances that `new` makes. It
/// asks `keep_going` before each frame, and returns nothing if that says no.
pub fn run<S: Host, E: ToString>(
    new: impl Fn() -> Result<S, E>,
    replay: &Replay,
    job: &Job,
    mut keep_going: impl FnMut() -> bool,
) -> Option<Verdict> {
    if let Some(id) = replay.header.missing_asset() {
        let stop = obstacle(Kind::MissingAsset, format!("no asset with SHA-256 {id}"));
        return Some(Verdict { stop, ..Default::default() });
    }
    let mut once = |from, mode| match new() {
        Ok(mut game) => Some((
            run_from(&mut game, from, mode, replay, job, &mut keep_going)?,
            game.fault_source(),
        )),
        Err(error) => {
            let stop = obstacle(Kind::RefereeFailed, error);
            Some((Verdict { stop, ..Default::default() }, FaultSource::Referee))
        }
    };
    let is_to_be_streamed = replay.header.rules.is_streamed && job.until_frame == 0;
    let mut attempt = |from| {
        let (mut verdict, mut source) = once(from, CallMode::Batches)?;
        // This also mends a batch that went past an ending which no seat had claimed.
        if source == FaultSource::Unknown && game_failure(&mut verdict).is_some() {
            let first_stop = verdict.last_frame;
            (verdict, source) = once(from, CallMode::CallByCall)?;
            if source == FaultSource::Unknown && verdict.last_frame == first_stop {
                source = FaultSource::Game;
            }
        }
        if let Some(failure) = game_failure(&mut verdict).filter(|_| source != FaultSource::Game) {
            failure.set_kind(Kind::RefereeFailed);
        }
        Some(verdict)
    };
    // A snapshot can only help with a split that lies after it.
    let last_split = || replay.splits().filter(|split| split.0 <= job.until_frame).max();
    if let Some(snapshot) = &job.snapshot
        && let Some(split) = last_split().filter(|split| split.0 >= snapshot.frame)
    {
        let verdict = attempt(Some(snapshot))?;
        if verdict.stop.is_none() && has_witness(&verdict, replay, split) {
            return Some(verdict);
        }
    }
    let mut verdict = attempt(None)?;
    if is_to_be_streamed && verdict.stop.is_none() {
        verdict.stop = match new().and_then(|server| Ok(try_views(server, new()?, replay))) {
            Ok(Ok(())) => None,
            Ok(Err((kind, detail))) => obstacle(kind, detail),
            Err(error) => obstacle(Kind::RefereeFailed, error),
        };
        verdict.has_view = verdict.stop.is_none();
    }
    Some(verdict)
}

/// Has `client` load each seat's view of the starting state.
fn try_views<S: Simulation>(
    mut server: S,
    mut client: S,
    replay: &Replay,
) -> Result<(), (Kind, String)> {
    let (setup, failed) = (&replay.header.setup, |detail| (Kind::GameFailed, detail));
    server.start(setup).map_err(|fault| failed(fault.to_string()))?;
    for seat in replay.header.roster.all.iter() {
        let view = view::take(&mut server, seat).map_err(|fault| match fault {
            Fault::Unsupported => (Kind::NoView, "it has no `view`".into()),
            fault => failed(format!("on the view of seat {seat}, {fault}")),
        })?;
        let is_first = seat == Seat(0);
        let prepared = is_first.then(|| view::prepare(&mut client, &view::setup_for(setup, seat)));
        prepared.unwrap_or(Ok(())).and_then(|()| client.load(&view)).map_err(|fault| {
            failed(format!("a client cannot load the view of seat {seat}: {fault}"))
        })?;
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq)]
enum CallMode {
    Batches,
    CallByCall,
}

fn game_failure(verdict: &mut Verdict) -> Option<&mut Obstacle> {
    match &mut verdict.stop {
        Some(Stop::Obstacle(obstacle)) if obstacle.kind() == Kind::GameFailed => Some(obstacle),
        _ => None,
    }
}

/// A game's snapshots may be faulty. So a run from one counts only if a seat that was never given
/// one agrees with it.
fn has_witness(verdict: &Verdict, replay: &Replay, frame: FrameNo) -> bool {
    let repaired = replay.repairs.iter().filter(|repair| repair.remedy() == Remedy::Snapshot);
    let repaired: SeatSet = repaired.map(|repair| Seat(repair.seat as u8)).collect();
    let given_one = repaired | replay.snapshot_seats;
    let truth = verdict.hashes.iter().find(|at| at.frame == frame.0);
    replay.hashes.iter().any(|report| {
        report.frame == frame
            && !given_one.covers(report.seats)
            && truth.is_some_and(|truth| truth.hash == report.hash.0)
    })
}

fn run_from(
    game: &mut impl Host,
    from: Option<&Snapshot>,
    mode: CallMode,
    replay: &Replay,
    job: &Job,
    keep_going: impl FnMut() -> bool,
) -> Option<Verdict> {
    let mut verdict = Verdict::default();
    let played = match Playback::new(game, replay, from) {
        Err(Fault::Refused(reason)) => {
            return Some(Verdict { stop: obstacle(Kind::SetupRefused, reason), ..verdict });
        }
        playback => playback
            .and_then(|playback| play(playback, mode, replay, job, keep_going, &mut verdict)),
    };
    match played {
        Ok(finished) => finished.then_some(verdict),
        Err(fault) => {
            let detail = format!("after frame {}, {fault}", verdict.last_frame);
            Some(Verdict { stop: obstacle(Kind::GameFailed, detail), ..verdict })
        }
    }
}

/// Fills in `verdict` as it goes, so that a fault leaves what was found before it.
fn play(
    mut playback: Playback<'_, &mut impl Host>,
    mode: CallMode,
    replay: &Replay,
    job: &Job,
    mut keep_going: impl FnMut() -> bool,
    verdict: &mut Verdict,
) -> Result<bool, Fault> {
    let until = FrameNo(job.until_frame).min(replay.last_frame);
    let mut wanted: BTreeSet<_> = replay.all_hashes().map(|report| report.frame).collect();
    wanted.extend([playback.frame, until]);
    let is_batched = mode == CallMode::Batches && playback.game.takes_batches();
    let mut ahead =
        is_batched.then(|| (replay.player_after(playback.frame), FrameBuf::new(playback.frame)));
    loop {
        verdict.last_frame = playback.frame.0;
        if wanted.contains(&playback.frame) || playback.ending.is_some() {
            verdict
                .hashes
                .push(FrameHash { frame: playback.frame.0, hash: playback.game.hash()?.0.into() });
        }
        if !keep_going() {
            return Ok(false);
        }
        if let Some((next, frame)) = &mut ahead
            && frame.as_frame().number() == playback.frame
        {
            let mut bytes = 0;
            for _ in 0..until.0.saturating_sub(playback.frame.0).min(FRAMES_PER_BATCH) {
                if bytes >= PROGRAM_BATCH_BYTES || !next(frame) {
                    break;
                }
                bytes += frame.as_frame().encoded().len();
                playback.game.queue_call(Call::Step, frame.as_frame().encoded());
                if wanted.contains(&frame.as_frame().number()) {
                    playback.game.queue_call(Call::Hash, &[]);
                }
            }
        }
        if playback.frame >= until || !playback.step()? {
            break;
        }
    }
    verdict.stop = playback.ending.map(|outcome| Stop::Ending(outcome.into()));
    if job.is_live && verdict.stop.is_none() {
        // Saving is optional. Without it, a client repairs itself from the log.
        let state = playback.game.save().ok();
        verdict.snapshot = state.and_then(|state| Snapshot::pack(playback.frame, state));
    }
    Ok(true)
}
