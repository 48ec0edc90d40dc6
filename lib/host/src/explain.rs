//! Names the fields in which an uploaded state is wrong. No instance that is used here has any part
//! in a verdict, so no upload can change one.

use tickwarden_proto::limits::{MAX_DESCRIPTION_BYTES, MAX_DIFFERENCES};
use tickwarden_proto::replay::Replay;
use tickwarden_proto::wire::{Explanation, FieldDifference, Upload};
use tickwarden_sim_core::{Difference, Fault, FrameNo, Simulation};

use crate::host::Host;
use crate::playback::{self, Playback};

/// Explains `uploads`, which come in frame order, on instances that `new` makes. It asks `keep_going`
/// before each frame, and returns nothing if that says no.
pub fn explain<S: Host, E: ToString>(
    new: impl Fn() -> Result<S, E>,
    replay: &Replay,
    uploads: impl IntoIterator<Item = Upload>,
    mut keep_going: impl FnMut() -> bool,
) -> Option<Vec<Explanation>> {
    let new = || new().map_err(|error| Fault::Failed(error.to_string()));
    let mut playback = new().and_then(|game| Playback::new(game, replay, None));
    let mut explanations = Vec::new();
    for Upload { seat, repair, state } in uploads {
        let state = state.unwrap_or_default();
        keep_going().then_some(())?;
        while let Ok(playing) = &mut playback
            && playing.frame.0 < state.frame
        {
            keep_going().then_some(())?;
            match playing.step() {
                Ok(true) => {}
                Ok(false) => break,
                Err(fault) => playback = Err(fault),
            }
        }
        let found = match &mut playback {
            Ok(playback) if playback.frame == FrameNo(state.frame) => {
                let open = || {
                    let mut game = new()?;
                    playback::load(&mut game, &replay.header.setup, &state).map(|()| game)
                };
                open()
                    .map_err(|fault| format!("the upload does not load: {fault}"))
                    .and_then(|mut wrong| differences(&mut playback.game, &mut wrong))
            }
            Ok(playback) => Err(format!("the match ends before that, on frame {}", playback.frame)),
            Err(fault) => Err(format!("the referee did not get that far: {fault}")),
        };
        let mut explanation =
            Explanation { seat, repair, frame: state.frame, ..Default::default() };
        match found {
            Ok(fields) => explanation.fields = fields.into_iter().map(to_wire).collect(),
            Err(problem) => explanation.problem = problem,
        }
        explanations.push(explanation);
    }
    Some(explanations)
}

fn to_wire(Difference { field, left, right, .. }: Difference) -> FieldDifference {
    FieldDifference { field, referee: left, client: right }
}

/// The first fields in which two games' states differ.
///
/// # Errors
/// Says why no field can be named.
pub fn differences(
    left: &mut impl Simulation,
    right: &mut impl Simulation,
) -> Result<Vec<Difference>, String> {
    let found = Difference::between(&describe(left)?, &describe(right)?, MAX_DIFFERENCES);
    let found = found.map_err(|error| format!("the game's description is not JSON: {error}"))?;
    if found.is_empty() {
        Err("no field that the game describes differs".into())
    } else {
        Ok(found)
    }
}

fn describe(game: &mut impl Simulation) -> Result<String, String> {
    match game.describe() {
        Ok(text) if text.len() <= MAX_DESCRIPTION_BYTES => Ok(text),
        Ok(_) => Err(format!("a description is longer than {MAX_DESCRIPTION_BYTES} bytes")),
        Err(Fault::Unsupported) => Err("the game does not describe its state".into()),
        Err(fault) => Err(format!("on describing a state, {fault}")),
    }
}
