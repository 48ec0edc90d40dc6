//! The referee's one operation: run a log to a frame and report the facts.

use std::collections::BTreeSet;

use tickwarden_proto::limits::MAX_SNAPSHOT_BYTES;
use tickwarden_proto::replay::Replay;
use tickwarden_proto::wire::obstacle::Kind;
use tickwarden_proto::wire::verdict::Stop;
use tickwarden_proto::wire::{FrameHash, Job, Obstacle, Snapshot, Verdict};
use tickwarden_sim_core::{Fault, FrameNo, Simulation};

use crate::{Build, Playhead};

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

fn obstacle(kind: Kind, detail: impl ToString) -> Option<Stop> {
    Some(Stop::Obstacle(Obstacle { kind: kind.into(), detail: detail.to_string() }))
}

/// Runs `replay` to the job's frame or the game's first ending, on instances that `new` makes. It
/// asks `go_on` before each frame, and returns nothing if that says no.
pub fn run<S: Simulation, E: ToString>(
    new: impl Fn() -> Result<S, E>,
    replay: &Replay,
    job: &Job,
    mut go_on: impl FnMut() -> bool,
) -> Option<Verdict> {
    let mut attempt = |from| match new() {
        Ok(game) => run_from(game, from, replay, job, &mut go_on),
        Err(error) => {
            Some(Verdict { stop: obstacle(Kind::RefereeFailed, error), ..Default::default() })
        }
    };
    if let Some(snapshot) = job.resume.as_ref().filter(|state| state.frame <= job.until_frame) {
        let verdict = attempt(Some(snapshot))?;
        if is_beyond_doubt(&verdict, replay) {
            return Some(verdict);
        }
    }
    attempt(None)
}

/// A game's snapshots may be faulty. So a run from one may not end a match, blame a build, or find
/// that no seat at all is right.
fn is_beyond_doubt(verdict: &Verdict, replay: &Replay) -> bool {
    let truth = |frame: FrameNo| {
        let at = verdict.hashes.binary_search_by_key(&frame.0, |at| at.frame).ok()?;
        Some(&verdict.hashes[at].hash)
    };
    let checked = || replay.all_hashes().filter(|report| truth(report.frame).is_some());
    let latest = checked().map(|report| report.frame).max();
    let mut newest = checked().filter(|report| Some(report.frame) == latest);
    verdict.stop.is_none()
        && (latest.is_none()
            || newest.any(|r| truth(r.frame).is_some_and(|hash| *hash == r.hash.0)))
}

fn run_from(
    game: impl Simulation,
    from: Option<&Snapshot>,
    replay: &Replay,
    job: &Job,
    go_on: impl FnMut() -> bool,
) -> Option<Verdict> {
    let mut verdict = Verdict::default();
    let played = match Playhead::new(game, replay, from) {
        Err(Fault::Refused(reason)) => {
            return Some(Verdict { stop: obstacle(Kind::SetupRefused, reason), ..verdict });
        }
        head => head.and_then(|head| play(head, replay, job, go_on, &mut verdict)),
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
    mut head: Playhead<'_, impl Simulation>,
    replay: &Replay,
    job: &Job,
    mut go_on: impl FnMut() -> bool,
    verdict: &mut Verdict,
) -> Result<bool, Fault> {
    let until = FrameNo(job.until_frame).min(replay.last_frame);
    let mut wanted: BTreeSet<_> = replay.all_hashes().map(|report| report.frame).collect();
    wanted.extend([head.frame, until]);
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
