use std::fs::{self, File};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{ValueEnum, value_parser};
use tickwarden_api::{Netcode, Verify};
use tickwarden_judge::Outcome;
use tickwarden_proto::{FrameNo, Seat};
use tickwarden_system::Conditions;
use tickwarden_system::demo::{self, Script, Stage};

use super::keys::{self, known};
use crate::output::{Exit, Output, Progress, note};
use crate::{flags, report_text, result_text, signals};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// In 2v2, seats 0 and 1 are team 0
    #[arg(long, default_value = "2v2")]
    mode: Mode,
    /// Where the game runs
    #[arg(long, default_value = "lockstep")]
    netcode: LiveNetcode,
    /// The seed of the game and the bots. Commands still land as the network brings them
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How much faster than real time to play; 1 is real time
    #[arg(long, value_name = "X", default_value_t = 30.0, value_parser = flags::speed)]
    speed: f64,
    /// How the bots reach the battle server
    #[arg(long, default_value = "auto")]
    transport: flags::Transport,
    /// Add this round trip to each bot's path, up to 1000, in real time whatever the speed
    #[arg(long, value_name = "MS", default_value_t = 0, value_parser = value_parser!(u32).range(..=1000))]
    latency: u32,
    /// Have each packet take up to this much more or less, up to 500
    #[arg(long, value_name = "MS", default_value_t = 0, value_parser = value_parser!(u32).range(..=500))]
    jitter: u32,
    /// Lose this share of the packets each way, up to 50
    #[arg(long, value_name = "PERCENT", default_value_t = 0.0, value_parser = loss)]
    loss: f64,
    /// How the result is reached
    #[arg(long, value_name = "POLICY", default_value = "always")]
    verify: Policy,
    /// Alter that client's state, so that its hash is first wrong at that frame
    #[arg(long, value_name = "SEAT@FRAME", value_parser = seat_at_frame)]
    cheat: Vec<(Seat, FrameNo)>,
    /// Discard that client at that frame, and start a new one with the same ticket
    #[arg(long, value_name = "SEAT@FRAME", value_parser = seat_at_frame)]
    drop: Vec<(Seat, FrameNo)>,
    /// Where to save the replay
    #[arg(long, value_name = "FILE.twr", default_value = "demo.twr")]
    out: PathBuf,
    #[command(flatten)]
    pub(crate) output: Output,
}

#[derive(Clone, Copy, ValueEnum)]
enum Mode {
    #[value(name = "1v1")]
    OneVsOne = 1,
    #[value(name = "2v2")]
    TwoVsTwo = 2,
}

#[derive(Clone, Copy, ValueEnum)]
enum LiveNetcode {
    /// On every client
    Lockstep,
    /// On the battle server, which sends each seat only what it may see
    Streamed,
}

#[derive(Clone, Copy, ValueEnum)]
enum Policy {
    /// The referee runs every match again
    Always,
    /// The referee runs only what the seats' claims do not settle
    Disputes,
    /// Claims alone
    Never,
}

fn loss(text: &str) -> Result<f64, String> {
    let percent =
        text.trim_end_matches('%').parse().ok().filter(|percent| (0.0..=50.0).contains(percent));
    percent.ok_or_else(|| "a loss is a percentage from 0 to 50".into())
}

fn seat_at_frame(text: &str) -> Result<(Seat, FrameNo), String> {
    let parts = text.split_once('@').and_then(|(seat, frame)| Some((seat.parse().ok()?, frame)));
    let (seat, frame) = parts.ok_or("write a seat and a frame, such as 0@300")?;
    Ok((Seat(seat), flags::frame(frame)?))
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let cannot_save = || format!("cannot save the replay as {}", args.out.display());
    check_writable(&args.out).with_context(cannot_save)?;
    let script = Script {
        seats_per_team: args.mode as u8,
        seed: args.seed,
        speed: args.speed,
        transport: args.transport.into(),
        conditions: Conditions::new(args.latency, args.jitter, args.loss),
        netcode: match args.netcode {
            LiveNetcode::Lockstep => Netcode::Lockstep,
            LiveNetcode::Streamed => Netcode::Streamed,
        },
        verify: match args.verify {
            Policy::Always => Verify::Always,
            Policy::Disputes => Verify::Disputes,
            Policy::Never => Verify::Never,
        },
        cheats: args.cheat,
        drops: args.drop,
    };
    // Stopping in good order removes the temporary store.
    let (stop, mut progress) = (signals::on_stop()?, Progress::new());
    let finished = demo::run(&script, move |stage| {
        match stage {
            Stage::Starting => progress
                .show("start", "Starting a center, a battle server and a check server".into()),
            Stage::Playing(frame) => progress.show_frame(frame.0),
            Stage::Checking => progress.show("check", "Waiting for the result".into()),
        }
        if stop.try_recv().is_ok() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    fs::write(&args.out, &finished.replay).with_context(cannot_save)?;
    keys::remember(Ok(finished.keys), known::DEMO);

    if finished.fell_behind {
        note("note: the bots could not keep up, and gave few orders; try a lower --speed");
    }
    let result = finished.result;
    for (seat, frame) in
        script.cheats.iter().chain(&script.drops).filter(|(_, frame)| frame.0 > result.frames)
    {
        note(&format!("note: the match ended at frame {}, before {seat}@{frame}", result.frames));
    }
    let saved =
        format!("Saved the replay as {} ({} bytes).", args.out.display(), finished.replay.len());
    let findings = report_text::findings(&finished.report);
    if args.output.json {
        findings.iter().for_each(|line| note(line));
    }
    args.output.answer(&result, || {
        [result_text::lines(&result), vec![String::new()], findings, vec![saved]].concat()
    })?;
    Ok(if result.outcome == Outcome::Inconclusive { Exit::CannotJudge } else { Exit::Done })
}

/// Finds out before the match is played, and leaves the path as it was.
fn check_writable(path: &Path) -> std::io::Result<()> {
    if path.exists() {
        return File::options().append(true).open(path).map(drop);
    }
    File::create_new(path).and_then(|_| fs::remove_file(path))
}
