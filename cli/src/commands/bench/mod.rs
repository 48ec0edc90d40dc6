//! `bench`: what each part costs on this machine.

mod text;

use std::env;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::value_parser;
use serde::Serialize;
use tickwarden_bench::center::{Setting, create, intake, lobby, lookup, watch};
use tickwarden_bench::relay::{self, ROOM_SIZE, floor};
use tickwarden_bench::{Harness, SharedStore, churn, failover, offline, sim, stream, verify};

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
    /// A battle server on one core that streams such matches, with lockstep rooms beside them
    Stream {
        /// How many are streamed
        #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..=2000))]
        matches: u32,
        /// How long it is measured, after a warm-up of the same length
        #[arg(long, value_name = "S", default_value_t = 30, value_parser = value_parser!(u32).range(1..=600))]
        seconds: u32,
        #[command(flatten)]
        output: Output,
    },
    /// A center that takes the logs of many live rooms
    Center {
        /// How many rooms are live
        #[arg(long, value_name = "N", default_value_t = 2500, value_parser = value_parser!(u32).range(1..=50_000))]
        rooms: u32,
        /// How long it is measured, after a warm-up of the same length but at most 45 s
        #[arg(long, value_name = "S", default_value_t = 60, value_parser = value_parser!(u32).range(1..=7200))]
        seconds: u32,
        #[command(flatten)]
        setting: SettingFlags,
        #[command(flatten)]
        output: Output,
    },
    /// A center's queries for one new match and for an idle server, and a burst of new matches
    Create {
        /// How many matches are asked for at once, each on a connection of its own
        #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..=10_000))]
        matches: u32,
        /// How long the idle center is measured with each number of servers
        #[arg(long, value_name = "S", default_value_t = 6, value_parser = value_parser!(u32).range(1..=600))]
        seconds: u32,
        #[command(flatten)]
        setting: SettingFlags,
        #[command(flatten)]
        output: Output,
    },
    /// A center that shows a live match to one spectator, and then to many
    Watch {
        /// How many they are, each on a connection of its own
        #[arg(long, value_name = "N", default_value_t = 5000, value_parser = value_parser!(u32).range(1..=20_000))]
        spectators: u32,
        /// How long it is measured with no spectator, with one and with all
        #[arg(long, value_name = "S", default_value_t = 10, value_parser = value_parser!(u32).range(1..=600))]
        seconds: u32,
        #[command(flatten)]
        setting: SettingFlags,
        #[command(flatten)]
        output: Output,
    },
    /// A center with a crowd in its lobby, which first idles and then queues
    Lobby {
        /// How many players have the lobby open, each on a connection of its own
        #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = value_parser!(u32).range(2..=20_000))]
        players: u32,
        /// How many of them queue for 1v1
        #[arg(long, value_name = "N", default_value_t = 2000, value_parser = value_parser!(u32).range(2..=8000))]
        queueing: u32,
        /// The seconds over which they do
        #[arg(long, value_name = "S", default_value_t = 10, value_parser = value_parser!(u32).range(0..=15))]
        queue_seconds: u32,
        /// Have them poll, in place of listening to a stream of events
        #[arg(long)]
        poll: bool,
        /// How long the center is measured with no player, and with all of them idle
        #[arg(long, value_name = "S", default_value_t = 10, value_parser = value_parser!(u32).range(1..=600))]
        seconds: u32,
        #[command(flatten)]
        store: StoreFlags,
        #[command(flatten)]
        output: Output,
    },
    /// A center's lookups and memory, while its store grows tenfold
    Lookup {
        /// How many matches it grows to
        #[arg(long, value_name = "N", default_value_t = 2000, value_parser = value_parser!(u32).range(10..=1_000_000))]
        matches: u32,
        #[command(flatten)]
        setting: SettingFlags,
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
    /// How soon players play again after their battle server is killed, and what they lose
    Failover {
        /// How many matches of two are on that server
        #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..=4000))]
        duels: u32,
        /// How long they play before it is killed
        #[arg(long, value_name = "S", default_value_t = 10, value_parser = value_parser!(u32).range(1..=3600))]
        seconds: u32,
        #[command(flatten)]
        store: StoreFlags,
        #[command(flatten)]
        output: Output,
    },
    /// How many offline runs a second become results, from their upload to their webhook
    Offline {
        /// How many runs there are
        #[arg(long, value_name = "N", default_value_t = 3000, value_parser = value_parser!(u32).range(1..=20_000))]
        runs: u32,
        /// How long each is
        #[arg(long, value_name = "M", default_value_t = 3, value_parser = value_parser!(u32).range(1..=10))]
        minutes: u32,
        /// How many the check server runs at once; by default one per core
        #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=64))]
        workers: Option<u32>,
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
    /// The milliseconds that are added to each round trip to that database; 0 for none
    #[arg(long, value_name = "MS", default_value_t = 2, requires = "database_url", value_parser = value_parser!(u64).range(0..=1000))]
    database_delay: u64,
}

impl StoreFlags {
    fn get(self) -> Option<SharedStore> {
        Some(SharedStore {
            database_url: self.database_url?,
            replay_store: self.replay_store?,
            database_delay: Duration::from_millis(self.database_delay),
        })
    }
}

#[derive(clap::Args)]
pub(crate) struct SettingFlags {
    /// How many stand-ins for battle servers the center has
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = value_parser!(u32).range(1..=500))]
    servers: u32,
    #[command(flatten)]
    store: StoreFlags,
}

impl SettingFlags {
    fn get(self) -> Setting {
        Setting { servers: self.servers, store: self.store.get() }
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
                measure(output, text::relay, |harness| relay::run(harness, players, seconds))
            }
            Self::Sim { seconds, output } => {
                measure(output, text::sim, |harness| sim::run(harness, seconds))
            }
            Self::Verify { minutes, output } => {
                measure(output, text::verify, |harness| verify::run(harness, minutes))
            }
            Self::Stream { matches, seconds, output } => {
                measure(output, text::stream, |harness| stream::run(harness, matches, seconds))
            }
            Self::Center { rooms, seconds, setting, output } => {
                measure(output, text::intake, |harness| {
                    intake::run(harness, rooms, seconds, &setting.get())
                })
            }
            Self::Create { matches, seconds, setting, output } => {
                measure(output, text::create, |harness| {
                    create::run(harness, matches, seconds, &setting.get())
                })
            }
            Self::Watch { spectators, seconds, setting, output } => {
                measure(output, text::watch, |harness| {
                    watch::run(harness, spectators, seconds, &setting.get())
                })
            }
            Self::Lobby { players, queueing, queue_seconds, poll, seconds, store, output } => {
                let load = lobby::Load { players, queueing, within_s: queue_seconds, polls: poll };
                measure(output, text::lobby, |harness| {
                    lobby::run(harness, load, seconds, store.get().as_ref())
                })
            }
            Self::Lookup { matches, setting, output } => measure(output, text::lookup, |harness| {
                lookup::run(harness, matches, &setting.get())
            }),
            Self::Churn { matches, rounds, store, output } => {
                measure(output, text::churn, |harness| {
                    churn::run(harness, matches, rounds, store.get().as_ref())
                })
            }
            Self::Failover { duels, seconds, store, output } => {
                measure(output, text::failover, |harness| {
                    failover::run(harness, duels, seconds, store.get().as_ref())
                })
            }
            Self::Offline { runs, minutes, workers, store, output } => {
                measure(output, text::offline, |harness| {
                    offline::run(harness, runs, minutes, workers, store.get().as_ref())
                })
            }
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
    benchmark: impl FnOnce(&Harness<'_>) -> Result<T>,
) -> (Output, Result<Exit>) {
    let run = || {
        if cfg!(debug_assertions) {
            note("warning: this is a debug build, whose figures mean little; use --release");
        }
        let program = &env::current_exe().context("cannot find this program's own file")?;
        let (signals, is_stopped) = (signals::on_stop()?, Arc::new(AtomicBool::new(false)));
        let stop = Arc::clone(&is_stopped);
        thread::spawn(move || stop.store(signals.recv().is_ok(), Ordering::Relaxed));
        let figures = benchmark(&Harness { program, tell: &note, is_stopped: &is_stopped })?;
        output.answer(&figures, || lines(&figures)).map(|()| Exit::Done)
    };
    (output, run())
}
