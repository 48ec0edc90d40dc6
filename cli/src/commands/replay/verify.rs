use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde::Serialize;
use tickwarden_api::Keys;
use tickwarden_judge::MatchResult;
use tickwarden_proto::PublicKey;
use tickwarden_proto::limits::MAX_REQUEST_BYTES;

use super::builds::{self, Builds};
use super::verification::{self, Verification};
use crate::output::{Exit, Output, Progress, note};
use crate::{files, result_text};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Replays, or folders whose .twr files to verify
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    builds: builds::Args,
    /// Accept only results that this public key signed. May be repeated. With --center, its keys are
    /// the default
    #[arg(long, value_name = "HEX")]
    key: Vec<PublicKey>,
    /// The same for all the keys in this file, as `key list --json` prints it
    #[arg(long, value_name = "FILE")]
    key_file: Option<PathBuf>,
    /// How many replays to run at once; by default one per core
    #[arg(long, value_name = "N")]
    workers: Option<NonZero<u16>>,
    #[command(flatten)]
    pub(super) output: Output,
}

pub(super) fn verify(args: &Args) -> Result<Exit> {
    let mut trusted = args.key.clone();
    if let Some(path) = &args.key_file {
        trusted.extend(read_keys(path)?);
    }
    let builds = Builds::new(&args.builds)?;
    if let Some(center) = builds.center.as_ref().filter(|_| trusted.is_empty()) {
        trusted = public_keys(center.get_keys()?)?;
    }
    match &args.files[..] {
        [file] if !file.is_dir() => one(args.output, file, &builds, &trusted),
        _ => many(args, &builds, &trusted),
    }
}

fn read_keys(path: &Path) -> Result<Vec<PublicKey>> {
    let keys = tickwarden_api::read_json(&files::read(path, MAX_REQUEST_BYTES)?);
    let keys = keys.map_err(Into::into).and_then(public_keys);
    keys.with_context(|| format!("{} is not what `key list --json` prints", path.display()))
}

fn public_keys(Keys { keys }: Keys) -> Result<Vec<PublicKey>> {
    ensure!(!keys.is_empty(), "it lists no key");
    keys.iter().map(|key| Ok(key.public_key.parse()?)).collect()
}

fn one(output: Output, file: &Path, builds: &Builds, trusted: &[PublicKey]) -> Result<Exit> {
    let (replay, recorded) = super::open(file)?;
    let build = builds.chosen(&replay.header)?;
    let found = verification::verify(&replay, recorded.as_ref(), build.as_ref(), trusted);
    match &found.result {
        Some(result) => {
            output.answer(result, || result_text::lines(result))?;
            note(&found.remark);
        }
        None => output.fail(&found.remark),
    }
    Ok(found.exit)
}

#[derive(Serialize)]
struct Row {
    file: String,
    status: &'static str,
    detail: String,
    result: Option<MatchResult>,
}

/// Each exit status with its word, the one that matters most first.
const STATUSES: [(Exit, &str); 4] = [
    (Exit::CheckFailed, "failed"),
    (Exit::BadInput, "unreadable"),
    (Exit::CannotJudge, "cannot_judge"),
    (Exit::Done, "verified"),
];

fn many(args: &Args, builds: &Builds, trusted: &[PublicKey]) -> Result<Exit> {
    let files =
        args.files.iter().map(|path| replays_in(path)).collect::<Result<Vec<_>>>()?.concat();
    let jobs = args
        .workers
        .map_or_else(|| thread::available_parallelism().map_or(1, usize::from), |n| n.get().into());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.min(files.len())).build()?;
    let bar = Progress::bar(files.len());
    let rows = files.par_iter().map(|file| row(file, builds, trusted)).inspect(|_| bar.inc(1));
    let rows: Vec<Row> = pool.install(|| rows.collect());
    bar.finish_and_clear();

    let counts = STATUSES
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

fn row(file: &Path, builds: &Builds, trusted: &[PublicKey]) -> Row {
    let verify = || {
        let (replay, recorded) = super::open(file)?;
        let build = builds.own(&replay.header)?;
        anyhow::Ok(verification::verify(&replay, recorded.as_ref(), build.as_ref(), trusted))
    };
    let Verification { exit, remark, result } = verify().unwrap_or_else(|error| Verification {
        exit: Exit::BadInput,
        remark: format!("{error:#}"),
        result: None,
    });
    let status = STATUSES.into_iter().find(|&(of, _)| of == exit).map_or("", |(_, word)| word);
    Row { file: file.display().to_string(), status, detail: remark, result }
}

fn line(Row { file, status, detail, result }: &Row) -> String {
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
