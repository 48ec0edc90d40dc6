//! Runs one replay on two builds, to the first frame on which they differ.

use serde::Serialize;
use tickwarden_host::{Build, BuildError, Playback, differences};
use tickwarden_proto::replay::Replay;
use tickwarden_sim_core::{Difference, Fault, FrameNo, Outcome, Simulation, StateHash};

/// How two builds compare on a replay. `replay diff --json` prints this.
#[derive(Debug, Serialize)]
pub struct Diff {
    /// The first build's name.
    pub left: String,
    /// The second build's name.
    pub right: String,
    /// Whether they agree on every frame.
    pub same: bool,
    /// The first frame that differs, or else the last.
    pub frame: FrameNo,
    /// What differs there.
    pub detail: Option<String>,
    /// The first fields that differ, if the game describes its state.
    pub fields: Vec<Difference>,
}

/// Compares two builds, each with the name that it has in the answer.
///
/// # Errors
/// One of them does not start.
pub fn diff(
    replay: &Replay,
    (left, left_build): (String, Build),
    (right, right_build): (String, Build),
) -> Result<Diff, BuildError> {
    let games = [left_build.instantiate()?, right_build.instantiate()?];
    let playbacks = games.map(|game| Playback::new(game, replay, None));
    let mut diff =
        Diff { left, right, same: false, frame: FrameNo::START, detail: None, fields: Vec::new() };
    match both(playbacks, &diff).and_then(|playbacks| compare(playbacks, &mut diff)) {
        Ok(()) => diff.same = true,
        Err(detail) => diff.detail = Some(detail),
    }
    Ok(diff)
}

/// Both values, or what went wrong in which build.
fn both<T>(results: [Result<T, Fault>; 2], diff: &Diff) -> Result<[T; 2], String> {
    match results {
        [Ok(left), Ok(right)] => Ok([left, right]),
        [Err(fault), _] => Err(format!("in {}, {fault}", diff.left)),
        [_, Err(fault)] => Err(format!("in {}, {fault}", diff.right)),
    }
}

/// Runs to the first difference, which the error describes.
fn compare(
    mut playbacks: [Playback<'_, impl Simulation>; 2],
    diff: &mut Diff,
) -> Result<(), String> {
    loop {
        let hashes: [StateHash; 2] =
            both(playbacks.each_mut().map(|playback| playback.game.hash()), diff)?;
        let [left, right] = &mut playbacks;
        if hashes[0] != hashes[1] {
            diff.fields = differences(&mut left.game, &mut right.game)
                .map_err(|why| format!("the hash differs, and {why}"))?;
            return Err("the state differs".into());
        }
        if left.ending != right.ending {
            let [was, is] = [&left.ending, &right.ending].map(Option::as_ref).map(ending);
            return Err(format!(
                "the outcome is {was} in {}, and {is} in {}",
                diff.left, diff.right
            ));
        }
        let before = std::mem::replace(&mut diff.frame, left.frame.next());
        if both(playbacks.each_mut().map(Playback::step), diff)? != [true; 2] {
            diff.frame = before;
            return Ok(());
        }
    }
}

fn ending(outcome: Option<&Outcome>) -> String {
    outcome
        .map_or("none".into(), |outcome| format!("places {:?} {}", outcome.places, outcome.summary))
}
