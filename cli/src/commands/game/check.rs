use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::value_parser;
use serde::Serialize;
use tickwarden_host::Build;
use tickwarden_sim_core::Fault;
use tickwarden_sim_core::check::{self, Finding, Flaw, Passed, Script};

use super::scripts;
use super::trials::{self, Trials};
use crate::output::{Exit, Output, Progress, note};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    trials: trials::Args,
    /// Another build of the same game, such as the native one. The two must agree on every frame, and load
    /// each other's snapshots
    #[arg(long, value_name = "PATH")]
    against: Option<PathBuf>,
    /// How many random matches to play
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = value_parser!(u32).range(1..=100_000))]
    matches: u32,
    /// How many frames each may last
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = value_parser!(u32).range(1..=100_000))]
    frames: u32,
    /// The seed of the first, by default the file's or else 1; the others count up from it
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    pub(crate) output: Output,
}

#[derive(Default, Serialize)]
struct Report {
    game: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    against: Option<String>,
    passed: bool,
    /// These five count the matches that passed.
    matches: u32,
    frames: u64,
    commands: u64,
    reloads: u64,
    views: u64,
    views_hid_something: bool,
    commands_mattered: bool,
    leaving_paid: bool,
    failure: Option<Failure>,
}

#[derive(Serialize)]
struct Failure {
    roster: String,
    /// As text, because JavaScript cannot hold every seed as a number.
    seed: String,
    #[serde(flatten)]
    finding: Box<Finding>,
    advice: &'static str,
}

pub(super) fn check(args: &Args) -> Result<Exit> {
    let mut trials = Trials::new(&args.trials)?;
    let other = args.against.as_deref().map(|path| trials::find_build(path, &args.trials.limits));
    let other = other.transpose()?.map(|(build, _)| build);
    let (recorded, first_seed) = (trials.recorded.take(), args.seed.unwrap_or(trials.first_seed()));
    let has_replay = recorded.is_some();
    let seeds = (0..args.matches).map(|number| first_seed.wrapping_add(number.into()));
    let random = seeds.map(|seed| trials.random(seed, args.frames));

    let mut report = Report {
        game: args.trials.game.display().to_string(),
        against: args.against.as_ref().map(|path| path.display().to_string()),
        ..Report::default()
    };
    let mut progress = Progress::new();
    for script in recorded.map(Ok).into_iter().chain(random) {
        let script = script?;
        let (mut roster, seed) = (scripts::roster_name(script.setup()), script.setup().seed);
        if has_replay && report.matches == 0 {
            roster = format!("the replay's {roster}");
        }
        let step = format!("Match {}: {roster}, seed {seed}", report.matches + 1);
        progress.show(&step, step.clone());
        match play(&trials.build, other.as_ref(), &script) {
            Ok(passed) => {
                report.matches += 1;
                report.frames += u64::from(passed.last_frame.0);
                report.commands += u64::from(passed.commands);
                report.reloads += u64::from(passed.reloads);
                report.views += u64::from(passed.views);
                report.views_hid_something |= passed.views_hid_something;
                report.commands_mattered |= passed.commands_mattered;
                report.leaving_paid |= scripts::leaving_paid(&script, &passed);
            }
            Err(finding) if finding.flaw == Flaw::SetupRefused => {
                bail!("the game refuses {roster} with seed {seed}: {}", finding.detail)
            }
            Err(finding) => {
                let (seed, advice) = (seed.to_string(), finding.advice());
                report.failure = Some(Failure { roster, seed, finding, advice });
                break;
            }
        }
    }
    drop(progress);
    report.passed = report.failure.is_none();
    args.output.answer(&report, || lines(&report))?;
    if report.passed && report.reloads == 0 {
        note("note: the game has no snapshots, so saving and loading were not tried");
    }
    if report.passed && !report.commands_mattered {
        note("note: no command changed the state; give real ones with --replay");
    }
    if report.passed && report.views > 0 && !report.views_hid_something {
        note("note: every view was the whole state, so streaming would hide nothing");
    }
    if report.leaving_paid {
        note(
            "note: a team that had forfeited was placed above one that had not; only the game decides places",
        );
    }
    Ok(if report.passed { Exit::Done } else { Exit::CheckFailed })
}

fn play(build: &Build, other: Option<&Build>, script: &Script) -> Result<Passed, Box<Finding>> {
    let new = |build: &Build| build.instantiate().map_err(|error| Fault::Failed(error.to_string()));
    let passed = check::run(|| new(build), script)?;
    other.map_or(Ok(()), |other| check::compare(|| new(build), || new(other), script))?;
    Ok(passed)
}

fn lines(report: &Report) -> Vec<String> {
    let Report { game, matches, frames, commands, reloads, .. } = report;
    let Some(Failure { roster, seed, finding, advice }) = &report.failure else {
        let other = report.against.as_ref().map(|other| format!(", and {other} agreed with it"));
        let other = other.unwrap_or_default();
        let views =
            if report.views > 0 { format!(", views: {}", report.views) } else { String::new() };
        return vec![format!(
            "PASSED: {game} was deterministic{other}. Matches: {matches}, frames: {frames}, \
             commands: {commands}, saves and loads: {reloads}{views}."
        )];
    };
    let text = format!("FAILED: {game}, {roster} with seed {seed}\n{finding}\nHint: {advice}.");
    text.lines().map(String::from).collect()
}
