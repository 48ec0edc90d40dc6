//! The referee's one operation: run a log to a frame and report the facts.

use std::collections::BTreeSet;

use tickwarden_proto::limits::{FRAMES_PER_BATCH, MAX_SNAPSHOT_BYTES};
use tickwarden_proto::replay::Replay;
use tickwarden_proto::wire::obstacle::Kind;
use tickwarden_proto::wire::repair::Remedy;
use tickwarden_proto::wire::verdict::Stop;
use tickwarden_proto::wire::{FrameHash, Job, Obstacle, Snapshot, Verdict};
use tickwarden_proto::{Seat, SeatSet};
use tickwarden_sim_core::abi::Call;
use tickwarden_sim_core::{Fault, FrameBuf, FrameNo};

use crate::playhead::playing_time;
use crate::{Blame, Build, Host, Playhead};

/// Runs the whole of `replay` on `build`, to the game's first ending.
pub fn referee(build: Option<&Build>, replay: &Replay) -> Verdict {
    let Some(build) = build else { return without_build(replay) };
    let job = Job { until_frame: replay.last_frame.0, ..Default::default() };
    run(|| build.instantiate(), replay, &job, || true).expect("it was never told to stop")
}

pub(crate) fn without_build(replay: &Replay) -> Verdict {
    let game = &replay.header.wire.game;
    let detail = match replay.header.build_sha256() {
        Some(sha256) => format!("no build of {game} with SHA-256 {}", hex::encode(sha256)),
        None => format!("{game} was played with no build"),
    };
    Verdict { stop: obstacle(Kind::MissingBuild, detail), ..Default::default() }
}

pub(crate) fn failed(detail: String) -> Verdict {
    Verdict { stop: obstacle(Kind::RefereeFailed, detail), ..Default::default() }
}

fn obstacle(kind: Kind, detail: impl ToString) -> Option<Stop> {
    Some(Stop::Obstacle(Obstacle { kind: kind.into(), detail: detail.to_string() }))
}

/// Runs `replay` to the job's frame or the game's first ending, on instances that `new` makes. It
/// asks `go_on` before each frame, and returns nothing if that says no.
pub fn run<S: Host, E: ToString>(
    new: impl Fn() -> Result<S, E>,
    replay: &Replay,
    job: &Job,
    mut go_on: impl FnMut() -> bool,
) -> Option<Verdict> {
    let mut once = |from, pace| match new() {
        Ok(mut game) => {
            Some((run_from(&mut game, from, pace, replay, job, &mut go_on)?, game.blame()))
        }
        Err(error) => {
            let stop = obstacle(Kind::RefereeFailed, error);
            Some((Verdict { stop, ..Default::default() }, Blame::Referee))
        }
    };
    let mut attempt = |from| {
        let (mut verdict, mut blame) = once(from, Pace::Batches)?;
        // This also mends a batch that went past an ending which no seat had claimed.
        if blame == Blame::Unsure && game_failure(&mut verdict).is_some() {
            let first_stop = verdict.last_frame;
            (verdict, blame) = once(from, Pace::CallByCall)?;
            if blame == Blame::Unsure && verdict.last_frame == first_stop {
                blame = Blame::Game;
            }
        }
        if let Some(failure) = game_failure(&mut verdict).filter(|_| blame != Blame::Game) {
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
    attempt(None)
}

#[derive(Clone, Copy, PartialEq)]
enum Pace {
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
    pace: Pace,
    replay: &Replay,
    job: &Job,
    go_on: impl FnMut() -> bool,
) -> Option<Verdict> {
    let mut verdict = Verdict::default();
    game.allow(playing_time(replay));
    let played = match Playhead::new(game, replay, from) {
        Err(Fault::Refused(reason)) => {
            return Some(Verdict { stop: obstacle(Kind::SetupRefused, reason), ..verdict });
        }
        head => head.and_then(|head| play(head, pace, replay, job, go_on, &mut verdict)),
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
    mut head: Playhead<'_, &mut impl Host>,
    pace: Pace,
    replay: &Replay,
    job: &Job,
    mut go_on: impl FnMut() -> bool,
    verdict: &mut Verdict,
) -> Result<bool, Fault> {
    let until = FrameNo(job.until_frame).min(replay.last_frame);
    let mut wanted: BTreeSet<_> = replay.all_hashes().map(|report| report.frame).collect();
    wanted.extend([head.frame, until]);
    let is_batched = pace == Pace::Batches && head.game.takes_batches();
    let mut ahead =
        is_batched.then(|| (replay.player_after(head.frame), FrameBuf::new(head.frame)));
    loop {
        verdict.last_frame = head.frame.0;
        if wanted.contains(&head.frame) || head.ending.is_some() {
            verdict
                .hashes
                .push(FrameHash { frame: head.frame.0, hash: head.game.hash()?.0.into() });
        }
        if !go_on() {
            return Ok(false);
        }
        if let Some((next, frame)) = &mut ahead
            && frame.as_frame().number() == head.frame
        {
            for _ in 0..until.0.saturating_sub(head.frame.0).min(FRAMES_PER_BATCH) {
                if !next(frame) {
                    break;
                }
                head.game.foretell(Call::Step, frame.as_frame().encoded());
                if wanted.contains(&frame.as_frame().number()) {
                    head.game.foretell(Call::Hash, &[]);
                }
            }
        }
        if head.frame >= until || !head.step()? {
            break;
        }
    }
    verdict.stop = head.ending.map(|outcome| Stop::Ending(outcome.into()));
    if job.is_live && verdict.stop.is_none() {
        // Saving is optional. Without it, a client repairs itself from the log.
        let bytes = head.game.save().ok().filter(|bytes| bytes.len() <= MAX_SNAPSHOT_BYTES);
        verdict.snapshot = bytes.map(|bytes| Snapshot { frame: head.frame.0, bytes });
    }
    Ok(true)
}
