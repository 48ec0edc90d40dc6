use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::value_parser;
use serde::Serialize;
use tickwarden_host::{Build, Source};
use tickwarden_sim_core::check::{self, Finding, Flaw, Script};
use tickwarden_sim_core::{Fault, Setup, Simulation};
use tickwarden_system::{bundled_build, bundled_games, sample_commands};

use super::scripts;
use crate::flags::ProgramLimits;
use crate::output::{Exit, Output, Progress, note};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// `skirmish`, a WebAssembly build, or a game's folder
    game: PathBuf,
    /// Take the seats and config from this match file, in place of trying common rosters
    #[arg(long = "match", value_name = "FILE", conflicts_with = "replay")]
    match_file: Option<PathBuf>,
    /// Play this replay first, and then mix its commands into random matches with its setup
    #[arg(long, value_name = "FILE.twr")]
    replay: Option<PathBuf>,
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
    limits: ProgramLimits,
    #[command(flatten)]
    pub(crate) output: Output,
}

#[derive(Default, Serialize)]
struct Report {
    game: String,
    passed: bool,
    /// These four count the matches that passed.
    matches: u32,
    frames: u64,
    commands: u64,
    reloads: u64,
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
    let (build, is_skirmish) = find_build(&args.game, &args.limits)?;
    let recorded = args.replay.as_deref().map(scripts::recorded).transpose()?;
    let (header, recorded) = match (recorded, &args.match_file) {
        (Some((header, script)), _) => (Some(header), Some(script)),
        (None, Some(path)) => (Some(scripts::header_from(path, &build)?), None),
        (None, None) => (None, None),
    };
    let setups = header.as_ref().map_or_else(scripts::common_setups, |it| vec![it.setup.clone()]);
    let setups = playable(&build, setups)?;
    let samples = recorded.as_ref().map(scripts::commands_in);
    let first_seed = args.seed.unwrap_or(setups[0].seed);
    let random = (0..args.matches).map(|number| {
        // The seed alone picks the roster, so that a failure can be played again by itself.
        let seed = first_seed.wrapping_add(number.into());
        let mut setup = setups[(seed.wrapping_sub(1) % setups.len() as u64) as usize].clone();
        setup.seed = seed;
        let own = is_skirmish.then(|| sample_commands(&setup)).transpose()?;
        let samples = samples.as_deref().or(own.as_deref()).unwrap_or_default();
        let longest = header.as_ref().map(|it| scripts::longest_commands(it, samples));
        let samples = [samples, &longest.unwrap_or_default()].concat();
        anyhow::Ok(Script::random(setup, args.frames, &samples))
    });

    let mut report = Report { game: args.game.display().to_string(), ..Report::default() };
    let mut progress = Progress::new();
    for script in recorded.map(Ok).into_iter().chain(random) {
        let script = script?;
        let (mut roster, seed) = (scripts::roster_name(script.setup()), script.setup().seed);
        if args.replay.is_some() && report.matches == 0 {
            roster = format!("the replay's {roster}");
        }
        let step = format!("Match {}: {roster}, seed {seed}", report.matches + 1);
        progress.show(&step, step.clone());
        let instantiate = || build.instantiate().map_err(|error| Fault::Failed(error.to_string()));
        match check::run(instantiate, &script) {
            Ok(passed) => {
                report.matches += 1;
                report.frames += u64::from(passed.last_frame.0);
                report.commands += u64::from(passed.commands);
                report.reloads += u64::from(passed.reloads);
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
    if report.leaving_paid {
        note(
            "note: a team that had forfeited was placed above one that had not; only the game decides places",
        );
    }
    Ok(if report.passed { Exit::Done } else { Exit::CheckFailed })
}

/// The build, and whether it is the bundled Skirmish. A bundled name wins over a file of that name.
fn find_build(game: &Path, limits: &ProgramLimits) -> Result<(Build, bool)> {
    let is_named = |id: &str| game == id || id.split('@').next().is_some_and(|name| game == name);
    if let Some(bundled) = bundled_games().into_iter().rfind(|bundled| is_named(&bundled.id)) {
        return Ok((bundled_build(&bundled.build_sha256)?.context("no bundled build")?, true));
    }
    let name = game.display();
    ensure!(game.exists(), "{name} is neither `skirmish` nor the path of a build");
    let build = Source::read(game).and_then(|source| Build::load_new(&source, limits.get()));
    Ok((build.with_context(|| name.to_string())?, false))
}

/// The setups that the game does not refuse. If it crashes on one, the check will say so.
fn playable(build: &Build, setups: Vec<Setup>) -> Result<Vec<Setup>> {
    let (is_guess, mut first_reason, mut playable) = (setups.len() > 1, None, Vec::new());
    for setup in setups {
        match build.instantiate()?.start(&setup) {
            Err(Fault::Refused(reason)) => first_reason = first_reason.or(Some(reason)),
            _ => playable.push(setup),
        }
    }
    match first_reason.filter(|_| playable.is_empty()) {
        Some(reason) if is_guess => {
            bail!("the game refuses every common roster ({reason}); give one with --match")
        }
        Some(reason) => bail!("the game refuses this match: {reason}"),
        None => Ok(playable),
    }
}

fn lines(report: &Report) -> Vec<String> {
    let Report { game, matches, frames, commands, reloads, .. } = report;
    let Some(Failure { roster, seed, finding, advice }) = &report.failure else {
        return vec![format!(
            "PASSED: {game} was deterministic. Matches: {matches}, frames: {frames}, \
             commands: {commands}, saves and loads: {reloads}."
        )];
    };
    let text = format!("FAILED: {game}, {roster} with seed {seed}\n{finding}\nHint: {advice}.");
    text.lines().map(String::from).collect()
}
