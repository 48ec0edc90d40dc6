use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::json;
use tickwarden_check_server::{Build, referee};
use tickwarden_judge::{MatchResult, Outcome};
use tickwarden_proto::limits::MAX_BUILD_BYTES;
use tickwarden_proto::replay::Replay;
use tickwarden_proto::wire::obstacle::Kind;
use tickwarden_proto::wire::verdict::Stop;

use crate::output::{Exit, Output, note};
use crate::{files, result_text};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The replay
    file: PathBuf,
    /// Run this WebAssembly build, in place of the bundled one that the replay names
    #[arg(long, value_name = "PATH")]
    game: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) output: Output,
}

pub(crate) fn verify(args: &Args) -> Result<Exit> {
    let (replay, recorded) = super::open(&args.file)?;
    let version = replay.header.wire.judging_version;
    if version > tickwarden_judge::VERSION {
        args.output
            .fail(&format!("this match was judged by version {version} of the rules; upgrade"));
        return Ok(Exit::CannotJudge);
    }
    let verdict = referee(build(args, &replay)?.as_ref(), &replay);
    let result = tickwarden_judge::decide(&replay, &verdict);
    args.output.answer(&result, || result_text::lines(&result))?;

    let (exit, remark) = match (&verdict.stop, recorded) {
        (Some(Stop::Obstacle(obstacle)), _) => {
            let hint =
                if obstacle.kind() == Kind::MissingBuild { "; give one with --game" } else { "" };
            (Exit::CannotJudge, format!("Cannot judge: {}{hint}.", obstacle.detail))
        }
        (_, None) => {
            let frames = replay.last_frame;
            (
                Exit::CannotJudge,
                format!("The replay is incomplete: it has {frames} frames and no recorded result."),
            )
        }
        (_, Some(recorded)) if recorded != result => {
            let fields = differences(&recorded, &result).join("; ");
            (
                Exit::CheckFailed,
                format!("FAILED: the recorded result is not what the frames give: {fields}"),
            )
        }
        _ if result.outcome == Outcome::Inconclusive => {
            (Exit::CannotJudge, "Cannot judge, as the recorded result also says.".into())
        }
        _ => (Exit::Done, "Verified: the frames give the recorded result.".into()),
    };
    note(&remark);
    Ok(exit)
}

fn build(args: &Args, replay: &Replay) -> Result<Option<Build>> {
    let wanted = &replay.header.wire.build_sha256;
    let Some(path) = &args.game else { return tickwarden_harness::bundled_build(wanted) };
    let build = Build::compile(&files::read(path, MAX_BUILD_BYTES)?)
        .with_context(|| path.display().to_string())?;
    if build.sha256()[..] != wanted[..] {
        note(&format!("note: {} is not the build that judged this match", path.display()));
    }
    Ok(Some(build))
}

fn differences(recorded: &MatchResult, found: &MatchResult) -> Vec<String> {
    let (recorded, found) = (json!(recorded), json!(found));
    let mut fields: Vec<_> = [&recorded, &found]
        .into_iter()
        .filter_map(|v| v.as_object())
        .flat_map(|map| map.keys())
        .collect();
    fields.sort();
    fields.dedup();
    fields.retain(|&field| recorded[field] != found[field]);
    fields
        .into_iter()
        .map(|field| format!("{field} is {}, recorded as {}", found[field], recorded[field]))
        .collect()
}
