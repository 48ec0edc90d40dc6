use std::path::PathBuf;

use anyhow::{Result, bail};
use tickwarden_verify::Diff;

use super::builds::{self, Builds};
use super::signers;
use crate::assets;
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

pub(super) fn diff(args: &Args) -> Result<Exit> {
    let ((mut replay, _), builds) = (super::open(&args.file)?, Builds::new(&args.builds)?);
    signers::check_and_warn(&args.file, &replay)?;
    builds.assets.attach(&mut replay.header, &args.file)?;
    if let Some(why) = assets::missing(&replay.header) {
        args.output.fail(&why);
        return Ok(Exit::CannotJudge);
    }
    let named = |(path, build): &(PathBuf, _)| (path.display().to_string(), Clone::clone(build));
    let [left, right] = match &builds.given[..] {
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
    let diff = tickwarden_verify::diff(&replay, left, right)?;
    args.output.answer(&diff, || lines(&diff))?;
    Ok(if diff.same { Exit::Done } else { Exit::CheckFailed })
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
