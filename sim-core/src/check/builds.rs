//! Two builds of one game, side by side.

use super::instance::{Checked, Instance, Maker};
use super::table::GAP;
use super::{Script, Trial};
use crate::Simulation;

pub(super) fn play<S: Simulation>(
    make: &mut Maker<'_, S>,
    make_other: &mut Maker<'_, S>,
    script: &Script,
) -> Checked<()> {
    let mut first = Instance::started(make, Trial::First, &script.setup)?;
    let mut other = Instance::started(make_other, Trial::OtherBuild, &script.setup)?;
    compare(&mut first, &mut other)?;
    for frame in script.frames.iter().map(|frame| frame.as_frame()) {
        first.step(frame)?;
        other.step(frame)?;
        compare(&mut first, &mut other)?;
        if first.outcome.is_some() {
            break;
        }
        // The referee's snapshots go to clients, and theirs come back.
        if frame.number().0.is_multiple_of(GAP)
            && let Some((ours, theirs)) = first.save()?.zip(other.save()?)
        {
            let swapped = other
                .load(&ours, frame.number())
                .and_then(|()| first.load(&theirs, frame.number()));
            swapped.and_then(|()| compare(&mut first, &mut other)).map_err(|mut finding| {
                finding.trial = Trial::OtherBuild;
                finding.detail = format!("with each other's snapshots, {}", finding.detail);
                finding
            })?;
        }
    }
    Ok(())
}

fn compare<S: Simulation>(first: &mut Instance<S>, other: &mut Instance<S>) -> Checked<()> {
    let expected = first.hash()?;
    other.compare(first, expected)
}
