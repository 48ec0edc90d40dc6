use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde::Serialize;
use tickwarden_judge::MatchResult;
use tickwarden_verify::{Signature, Signers};

use super::builds::{self, Builds};
use super::conclusion::Conclusion;
use super::signers;
use crate::output::{Exit, Output, Progress, note};
use crate::result_text;

/// Stands above a result that no trusted signature vouches for.
const UNSIGNED: &str =
    "NOT AUTHENTICATED: anybody could have made this file, with any players in it.";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Replays, or folders whose .twr files to verify
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    builds: builds::Args,
    #[command(flatten)]
    signers: signers::Args,
    /// Ignore the signature, and check only that the frames give the recorded result. A forged replay
    /// can pass this
    #[arg(long, conflicts_with_all = ["key", "key_file"])]
    frames_only: bool,
    /// How many replays to run at once; by default one per core
    #[arg(long, value_name = "N")]
    workers: Option<NonZero<u16>>,
    #[command(flatten)]
    pub(super) output: Output,
}

pub(super) fn verify(args: &Args) -> Result<Exit> {
    let builds = Builds::new(&args.builds)?;
    let signers =
        (!args.frames_only).then(|| signers::chosen(&args.signers, builds.center.as_ref()));
    let signers = signers.transpose()?;
    match &args.files[..] {
        [file] if !file.is_dir() => one(args.output, file, &builds, signers.as_ref()),
        _ => many(args, &builds, signers.as_ref()),
    }
}

fn one(output: Output, file: &Path, builds: &Builds, signers: Option<&Signers>) -> Result<Exit> {
    let (mut replay, recorded) = super::open(file)?;
    builds.assets.attach(&mut replay.header, file)?;
    let build = || builds.chosen(&replay.header);
    let found = tickwarden_verify::verify(&replay, recorded.as_ref(), build, signers)?;
    let found = Conclusion::new(&replay, found);
    let (exit, remark) = (found.exit, found.remark.clone());
    let Some(result) = found.result.clone() else {
        output.fail(&remark);
        return Ok(exit);
    };
    let unsigned_lines = || [vec![UNSIGNED.into()], result_text::lines(&result)].concat();
    if signers.is_none() {
        output.answer(&Row::new(file, found, signers), unsigned_lines)?;
    } else if recorded.is_none() {
        let answer = Incomplete { signature: Signature::Missing, result: &result };
        output.answer(&answer, unsigned_lines)?;
    } else {
        output.answer(&result, || result_text::lines(&result))?;
    }
    note(&remark);
    Ok(exit)
}

/// What the frames of an incomplete replay give.
#[derive(Serialize)]
struct Incomplete<'a> {
    signature: Signature,
    #[serde(flatten)]
    result: &'a MatchResult,
}

#[derive(Serialize)]
struct Row {
    file: String,
    status: &'static str,
    detail: String,
    result: Option<MatchResult>,
    /// Takes the place of `result` under --frames-only, so that no program takes one for the other.
    #[serde(skip_serializing_if = "Option::is_none")]
    unauthenticated_result: Option<MatchResult>,
}

impl Row {
    fn new(file: &Path, found: Conclusion, signers: Option<&Signers>) -> Self {
        let Conclusion { exit, remark, result } = found;
        let status = statuses(signers).into_iter().find(|&(of, _)| of == exit);
        let (result, unauthenticated_result) =
            if signers.is_some() { (result, None) } else { (None, result) };
        Self {
            file: file.display().to_string(),
            status: status.map_or("", |(_, word)| word),
            detail: remark,
            result,
            unauthenticated_result,
        }
    }
}

/// Each exit status with its word, the one that matters most first.
fn statuses(signers: Option<&Signers>) -> [(Exit, &'static str); 4] {
    [
        (Exit::CheckFailed, "failed"),
        (Exit::BadInput, "unreadable"),
        (Exit::CannotJudge, "cannot_judge"),
        (Exit::Done, if signers.is_some() { "verified" } else { "frames_only" }),
    ]
}

fn many(args: &Args, builds: &Builds, signers: Option<&Signers>) -> Result<Exit> {
    let files =
        args.files.iter().map(|path| replays_in(path)).collect::<Result<Vec<_>>>()?.concat();
    let jobs = args
        .workers
        .map_or_else(|| thread::available_parallelism().map_or(1, usize::from), |n| n.get().into());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.min(files.len())).build()?;
    let bar = Progress::bar(files.len());
    let rows = files.par_iter().map(|file| row(file, builds, signers)).inspect(|_| bar.inc(1));
    let rows: Vec<Row> = pool.install(|| rows.collect());
    bar.finish_and_clear();

    let counts = statuses(signers)
        .map(|(exit, word)| (exit, word, rows.iter().filter(|row| row.status == word).count()));
    args.output.answer(&rows, || {
        let totals = counts
            .iter()
            .rev()
            .map(|(_, word, count)| format!("{}: {count}", word.replace('_', " ")));
        rows.iter().map(line).chain([totals.collect::<Vec<_>>().join(", ")]).collect()
    })?;
    Ok(counts.into_iter().find(|&(.., count)| count > 0).map_or(Exit::Done, |(exit, ..)| exit))
}

/// A file itself, or a folder's replays in the order of their names.
fn replays_in(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let list = || fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>();
    let mut files = list().with_context(|| format!("cannot read {}", path.display()))?;
    files.retain(|file| {
        file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("twr"))
    });
    files.sort();
    ensure!(!files.is_empty(), "{} holds no .twr file", path.display());
    Ok(files)
}

fn row(file: &Path, builds: &Builds, signers: Option<&Signers>) -> Row {
    let verify = || -> Result<Conclusion> {
        let (mut replay, recorded) = super::open(file)?;
        builds.assets.attach(&mut replay.header, file)?;
        let build = || builds.own(&replay.header);
        let found = tickwarden_verify::verify(&replay, recorded.as_ref(), build, signers)?;
        Ok(Conclusion::new(&replay, found))
    };
    let found = verify().unwrap_or_else(|error| Conclusion {
        exit: Exit::BadInput,
        remark: format!("{error:#}"),
        result: None,
    });
    Row::new(file, found, signers)
}

fn line(Row { file, status, detail, result, .. }: &Row) -> String {
    match result {
        Some(result) if *status == "verified" => {
            format!(
                "{file}: verified: match {}, {}",
                result.match_id,
                result_text::headline(result)
            )
        }
        _ => format!("{file}: {}", detail.strip_prefix(&format!("{file}: ")).unwrap_or(detail)),
    }
}
