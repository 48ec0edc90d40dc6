//! The referee's one operation: run a log to a frame and report the facts.

use std::collections::BTreeSet;

use tickwarden_proto::replay::Replay;
use tickwarden_proto::wire::obstacle::Kind;
use tickwarden_proto::wire::verdict::Stop;
use tickwarden_proto::wire::{FrameHash, Obstacle, Verdict};
use tickwarden_sim_core::{Fault, FrameBuf, FrameNo, Simulation};

use crate::Build;

/// Runs the whole of `replay` on `build`, to the game's first ending.
pub fn referee(build: Option<&Build>, replay: &Replay) -> Verdict {
    referee_while(build, replay, replay.last_frame, || true).expect("it was never told to stop")
}

/// Runs `replay` on `build` to the frame `until` or the game's first ending, asking `go_on` before
/// each frame. Returns nothing if that says no.
pub fn referee_while(
    build: Option<&Build>,
    replay: &Replay,
    until: FrameNo,
    go_on: impl FnMut() -> bool,
) -> Option<Verdict> {
    let mut verdict = Verdict::default();
    let (kind, detail) = match build.map(Build::instantiate) {
        None => {
            let header = &replay.header.wire;
            let sha256 = hex::encode(&header.build_sha256);
            (Kind::MissingBuild, format!("no build of {} with SHA-256 {sha256}", header.game))
        }
        Some(Err(error)) => (Kind::RefereeFailed, error.to_string()),
        Some(Ok(mut game)) => match game.start(&replay.header.setup) {
            Err(Fault::Refused(reason)) => (Kind::SetupRefused, reason),
            started => {
                match started.and_then(|()| play(&mut game, replay, until, go_on, &mut verdict)) {
                    Ok(finished) => return finished.then_some(verdict),
                    Err(fault) => {
                        (Kind::GameFailed, format!("after frame {}, {fault}", verdict.last_frame))
                    }
                }
            }
        },
    };
    verdict.stop = Some(Stop::Obstacle(Obstacle { kind: kind.into(), detail }));
    Some(verdict)
}

/// Fills in `verdict` as it goes, so that a fault leaves what was found before it.
fn play(
    game: &mut impl Simulation,
    replay: &Replay,
    until: FrameNo,
    mut go_on: impl FnMut() -> bool,
    verdict: &mut Verdict,
) -> Result<bool, Fault> {
    let until = until.min(replay.last_frame);
    let mut wanted: BTreeSet<_> = replay.all_hashes().map(|report| report.frame).collect();
    wanted.extend([FrameNo::START, until]);
    let (mut next_frame, mut frame) = (replay.player(), FrameBuf::new(FrameNo::START));
    loop {
        let at = FrameNo(verdict.last_frame);
        if wanted.contains(&at) || verdict.stop.is_some() {
            verdict.hashes.push(FrameHash { frame: at.0, hash: game.hash()?.0.into() });
        }
        if verdict.stop.is_some() || at == until || !next_frame(&mut frame) {
            return Ok(true);
        }
        if !go_on() {
            return Ok(false);
        }
        if let Some(outcome) = game.step(frame.as_frame())? {
            let checked = outcome.validate(replay.header.roster.team_count());
            checked.map_err(|why| Fault::Failed(format!("its outcome is unusable: {why}")))?;
            verdict.stop = Some(Stop::Ending(outcome.into()));
        }
        verdict.last_frame = at.next().0;
    }
}
