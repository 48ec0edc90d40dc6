//! `bench`: what each part costs on this machine.

mod text;

use std::env;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use anyhow::{Context, Result};
use clap::value_parser;
use serde::Serialize;
use tickwarden_harness::bench::center::{intake, lookup};
use tickwarden_harness::bench::relay::{self, ROOM_SIZE, floor};
use tickwarden_harness::bench::{Rig, SharedStore, churn, sim, verify};

use crate::output::{Exit, Output, note, say};
use crate::signals;

const MAX_PLAYERS: u32 = 20_000;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// A battle server on one core, beside a bare sealed UDP relay under the same load
    Relay {
        /// How many players there are: a multiple of 4, as they play in rooms of four
        #[arg(long, value_name = "N", default_value_t = 1000, value_parser = players)]
        players: u32,
        /// How long each of the two is measured
        #[arg(long, value_name = "S", default_value_t = 10, value_parser = value_parser!(u32).range(1..=600))]
        seconds: u32,
        #[command(flatten)]
        output: Output,
    },
    /// A frame of Skirmish with 150, 1,500 and 5,000 units
    Sim {
        /// The seconds of play in each scene
        #[arg(long, value_name = "S", default_value_t = 120, value_parser = value_parser!(u32).range(1..=600))]
        seconds: u32,
        #[command(flatten)]
        output: Output,
    },
    /// The referee on a 2v2 of about 200 units, as WebAssembly and natively
    Verify {
        /// How long the match is
        #[arg(long, value_name = "M", default_value_t = 20, value_parser = value_parser!(u32).range(1..=180))]
        minutes: u32,
        #[command(flatten)]
        output: Output,
    },
    /// A center that takes the logs of many live rooms
    Center {
        /// How many rooms are live
        #[arg(long, value_name = "N", default_value_t = 2500, value_parser = value_parser!(u32).range(1..=50_000))]
        rooms: u32,
        /// How long it is measured
        #[arg(long, value_name = "S", default_value_t = 15, value_parser = value_parser!(u32).range(1..=7200))]
        seconds: u32,
        #[command(flatten)]
        store: StoreFlags,
        #[command(flatten)]
        output: Output,
    },
    /// Finding a match in a store, before and after it grows tenfold
    Lookup {
        /// How many matches it grows to
        #[arg(long, value_name = "N", default_value_t = 2000, value_parser = value_parser!(u32).range(10..=1_000_000))]
        matches: u32,
        #[command(flatten)]
        store: StoreFlags,
        #[command(flatten)]
        output: Output,
    },
    /// Each role's memory and open files, at rest between rounds of short matches
    Churn {
        /// How many matches are played in all
        #[arg(long, value_name = "N", default_value_t = 200, value_parser = value_parser!(u32).range(1..=1_000_000))]
        matches: u32,
        /// In how many rounds; each ends with a wait of 15 s for its rooms to go
        #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=100))]
        rounds: u32,
        #[command(flatten)]
        store: StoreFlags,
        #[command(flatten)]
        output: Output,
    },
    /// The bare relay that `bench relay` starts
    #[command(hide = true)]
    Floor {
        #[arg(long, value_parser = players)]
        players: u32,
    },
}

#[derive(clap::Args)]
pub(crate) struct StoreFlags {
    /// An empty PostgreSQL database, in place of a temporary folder. The matches are left in it
    #[arg(long, value_name = "URL", requires = "replay_store")]
    database_url: Option<String>,
    /// Where its replays go: s3://BUCKET/PREFIX or file:///FOLDER
    #[arg(long, value_name = "URL", requires = "database_url")]
    replay_store: Option<String>,
}

impl StoreFlags {
    fn get(self) -> Option<SharedStore> {
        Some(SharedStore { database_url: self.database_url?, replay_store: self.replay_store? })
    }
}

fn players(text: &str) -> Result<u32, String> {
    let fits = |count: &u32| (1..=MAX_PLAYERS).contains(count) && count.is_multiple_of(ROOM_SIZE);
    let count = text.parse().ok().filter(fits);
    count
        .ok_or_else(|| format!("write a multiple of {ROOM_SIZE} from {ROOM_SIZE} to {MAX_PLAYERS}"))
}

impl Command {
    pub(crate) fn run(self) -> (Output, Result<Exit>) {
        match self {
            Self::Relay { players, seconds, output } => {
                measure(output, text::relay, |rig| relay::run(rig, players, seconds))
            }
            Self::Sim { seconds, output } => {
                measure(output, text::sim, |rig| sim::run(rig, seconds))
            }
            Self::Verify { minutes, output } => {
                measure(output, text::verify, |rig| verify::run(rig, minutes))
            }
            Self::Center { rooms, seconds, store, output } => {
                measure(output, text::intake, |rig| {
                    intake::run(rig, rooms, seconds, store.get().as_ref())
                })
            }
            Self::Lookup { matches, store, output } => {
                measure(output, text::lookup, |rig| lookup::run(rig, matches, store.get().as_ref()))
            }
            Self::Churn { matches, rounds, store, output } => measure(output, text::churn, |rig| {
                churn::run(rig, matches, rounds, store.get().as_ref())
            }),
            Self::Floor { players } => {
                let ready = |address| say(&format!("{}{address}", floor::READY));
                (Output::default(), floor::serve(players, ready).map(|never| match never {}))
            }
        }
    }
}

fn measure<T: Serialize>(
    output: Output,
    lines: fn(&T) -> Vec<String>,
    benchmark: impl FnOnce(&Rig<'_>) -> Result<T>,
) -> (Output, Result<Exit>) {
    let run = || {
        if cfg!(debug_assertions) {
            note("warning: this is a debug build, whose figures mean little; use --release");
        }
        let program = &env::current_exe().context("cannot find this program's own file")?;
        let (signals, is_stopped) = (signals::on_stop()?, Arc::new(AtomicBool::new(false)));
        let stop = Arc::clone(&is_stopped);
        thread::spawn(move || stop.store(signals.recv().is_ok(), Ordering::Relaxed));
        let figures = benchmark(&Rig { program, tell: &note, is_stopped: &is_stopped })?;
        output.answer(&figures, || lines(&figures)).map(|()| Exit::Done)
    };
    (output, run())
}
