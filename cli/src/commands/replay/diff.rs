use std::path::PathBuf;

use anyhow::{Result, bail};
use serde::Serialize;
use tickwarden_check_server::{Playhead, differences};
use tickwarden_sim_core::{Difference, Fault, FrameNo, Outcome, Simulation, StateHash};

use super::builds::{self, Builds};
use crate::output::{Exit, Output};

#[derive(clap::Args)]
#[command(mut_arg("games", |arg| arg.required(true).help(
    "A build to compare with the replay's own. Given twice, the two to compare"
)))]
pub(crate) struct Args {
    /// The replay
    file: PathBuf,
    #[command(flatten)]
    builds: builds::Args,
    #[command(flatten)]
    pub(super) output: Output,
}

#[derive(Serialize)]
struct Diff {
    left: String,
    right: String,
    same: bool,
    /// The first frame that differs, or else the last.
    frame: FrameNo,
    detail: Option<String>,
    fields: Vec<Difference>,
}

pub(super) fn diff(args: &Args) -> Result<Exit> {
    let ((replay, _), builds) = (super::open(&args.file)?, Builds::new(&args.builds)?);
    let named = |(path, build): &(PathBuf, _)| (path.display().to_string(), Clone::clone(build));
    let [(left, one), (right, other)] = match &builds.given[..] {
        [left, right] => [named(left), named(right)],
        [right] => {
            let Some(own) = builds.own(&replay.header)? else {
                args.output.fail(&builds::missing(&replay.header));
                return Ok(Exit::CannotJudge);
            };
            [(replay.header.wire.game.clone(), own), named(right)]
        }
        _ => bail!("give --game once or twice"),
    };
    let heads =
        [one.instantiate()?, other.instantiate()?].map(|game| Playhead::new(game, &replay, None));
    let mut diff =
        Diff { left, right, same: false, frame: FrameNo::START, detail: None, fields: Vec::new() };
    match both(heads, &diff).and_then(|heads| compare(heads, &mut diff)) {
        Ok(()) => diff.same = true,
        Err(detail) => diff.detail = Some(detail),
    }
    args.output.answer(&diff, || lines(&diff))?;
    Ok(if diff.same { Exit::Done } else { Exit::CheckFailed })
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
fn compare(mut heads: [Playhead<'_, impl Simulation>; 2], diff: &mut Diff) -> Result<(), String> {
    loop {
        let hashes: [StateHash; 2] = both(heads.each_mut().map(|head| head.game.hash()), diff)?;
        let [left, right] = &mut heads;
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
        if both(heads.each_mut().map(Playhead::step), diff)? != [true; 2] {
            diff.frame = before;
            return Ok(());
        }
    }
}

fn ending(outcome: Option<&Outcome>) -> String {
    outcome
        .map_or("none".into(), |outcome| format!("places {:?} {}", outcome.places, outcome.summary))
}

fn lines(Diff { left, right, frame, detail, fields, .. }: &Diff) -> Vec<String> {
    let Some(detail) = detail else {
        return vec![format!("{left} and {right} have the same state on all {frame} frames.")];
    };
    let fields = fields.iter().map(|difference| {
        let [was, is] =
            [&difference.left, &difference.right].map(|v| v.as_deref().unwrap_or("nothing"));
        format!("  {}: {was} in {left}, {is} in {right}", difference.field)
    });
    [format!("Frame {frame}: {detail}")].into_iter().chain(fields).collect()
}
