use anyhow::Result;
use clap::value_parser;
use indicatif::HumanBytes;
use serde::Serialize;
use tickwarden_host::{Profile, Profiler, Times};

use super::trials::{self, Trials};
use crate::output::{Exit, Output, note};

/// A game whose random matches end at once still gets this many.
const MOST_MATCHES: u64 = 200;

#[derive(clap::Args)]
#[command(mut_arg("replay", |arg| arg.help("Measure this replay, in place of random matches")))]
pub(crate) struct Args {
    #[command(flatten)]
    trials: trials::Args,
    /// How many frames of random matches to measure
    #[arg(long, value_name = "N", default_value_t = 3000, conflicts_with = "replay", value_parser = value_parser!(u32).range(1..=100_000))]
    frames: u32,
    #[command(flatten)]
    pub(crate) output: Output,
}

#[derive(Serialize)]
struct Report {
    game: String,
    /// Whether the frames were a replay's, and not random ones.
    is_replay: bool,
    #[serde(flatten)]
    profile: Profile,
}

pub(super) fn profile(args: &Args) -> Result<Exit> {
    let (trials, mut profiler) = (Trials::new(&args.trials)?, Profiler::default());
    let mut played = trials.recorded.as_ref().map(|script| profiler.play(&trials.build, script));
    for number in (0..MOST_MATCHES).filter(|_| trials.recorded.is_none()) {
        let left = args.frames.saturating_sub(profiler.frames() as u32);
        if left > 0 && played.as_ref().is_none_or(Result::is_ok) {
            let script = trials.random(trials.first_seed().wrapping_add(number), left)?;
            played = Some(profiler.play(&trials.build, &script));
        }
    }
    if let Some(Err(why)) = played {
        args.output.fail(&why);
        return Ok(Exit::CheckFailed);
    }
    let (game, is_replay) = (args.trials.game.display().to_string(), trials.recorded.is_some());
    let report = Report { game, is_replay, profile: profiler.finish() };
    args.output.answer(&report, || lines(&report))?;
    if !is_replay {
        note(
            "note: the commands were random; give a real match with --replay for figures to plan by",
        );
    }
    if report.profile.fuel_max.is_none() {
        note(
            "note: a program's times include its pipes, which cost the referee less as it sends batches",
        );
    }
    Ok(Exit::Done)
}

fn lines(Report { game, profile, .. }: &Report) -> Vec<String> {
    let Profile { frames, frame_rate, .. } = profile;
    let bytes = |count: usize| HumanBytes(count as u64);
    let mut lines = vec![
        format!(
            "{game}: {frames} frames at {frame_rate} Hz, which leaves {} µs for each.",
            1_000_000 / frame_rate
        ),
        String::new(),
        format!("{:<6}{:>12}{:>12}{:>12}", "µs", "median", "p99", "max"),
    ];
    let streamed = profile.streamed.as_ref();
    let calls = [
        ("start", profile.start_us.as_ref()),
        ("step", profile.step_us.as_ref()),
        ("hash", profile.hash_us.as_ref()),
        ("save", profile.save_us.as_ref()),
        ("load", profile.load_us.as_ref()),
        ("view", streamed.map(|it| &it.view_us)),
        ("encode", streamed.map(|it| &it.encode_us)),
    ];
    for (call, times) in calls {
        lines.extend(times.map(|Times { median, p99, max, .. }| {
            format!("{call:<6}{median:>12.1}{p99:>12.1}{max:>12.1}")
        }));
    }
    lines.push(String::new());
    lines.extend(profile.fuel_max.zip(profile.fuel_headroom).map(|(fuel, headroom)| {
        format!("Fuel: at most {fuel} in one call. Every call is sure of {headroom:.1} times that.")
    }));
    lines.extend(profile.memory_bytes.zip(profile.memory_headroom).map(|(memory, headroom)| {
        format!("Memory: {}. The limit is {headroom:.1} times that.", bytes(memory))
    }));
    lines.push(match (profile.snapshot_bytes, profile.snapshot_compressed_bytes) {
        (Some(size), Some(sent)) => {
            format!("Snapshot: up to {}, and {} as it travels.", bytes(size), bytes(sent))
        }
        (Some(size), None) => {
            format!("Snapshot: up to {}, which is too large to travel.", bytes(size))
        }
        (None, _) => {
            "Snapshot: none, so a client cannot predict, and repairs itself from the log.".into()
        }
    });
    let per_minute = bytes(profile.log_bytes_per_minute as usize);
    lines.push(format!("Log: {}, or {per_minute} a minute.", bytes(profile.log_bytes)));
    let cores = profile.check_cores_per_1000_matches;
    lines.push(format!(
        "Check servers: {cores:.2} cores like this one for 1,000 matches at a time."
    ));
    lines
        .push(streamed.map_or("Streamed: not possible, since the game has no view.".into(), |it| {
        format!(
            "Streamed: views of up to {}, or {} to join. Each player gets {} a second, and a core \
             like this one runs about {} matches.",
            bytes(it.view_bytes),
            bytes(it.first_view_bytes),
            bytes(it.down_bytes_per_s as usize),
            it.matches_per_core
        )
    }));
    lines
}
