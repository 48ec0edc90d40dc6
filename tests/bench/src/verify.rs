//! What it costs to prove a match: the referee on Skirmish's WebAssembly build, and on its crate.

use std::convert::Infallible;
use std::sync::{RwLock, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde_json::json;
use tickwarden_host::{Build, Host};
use tickwarden_proto::replay::{self, Replay};
use tickwarden_proto::{Header, log, wire};
use tickwarden_sim_core::{FrameBuf, FrameNo, Native, Rng, Seat, Simulation};
use tickwarden_skirmish::{GAME, Skirmish, bot};

use crate::{FRAME_RATE, Harness, MIB, joined, rounded, system};
use tickwarden_system::bundled_builds;

const TEAMS: [u32; 4] = [0, 0, 1, 1];
/// Each time is the least of this many, taken in turn with the others.
const ROUNDS: u32 = 3;
/// Memory is measured from the first number of matches in progress to the second.
const MATCHES_HELD: [usize; 2] = [2, 8];

/// What [`run`] found.
#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    /// How long the match was played.
    pub minutes: u32,
    /// The mean number alive in it.
    pub units: u64,
    /// The referee's time on the WebAssembly build, where its time on the crate is 1.
    pub wasm_over_native: f64,
    /// Seconds of play that one core proves in a second.
    pub times_real_time: f64,
    /// Resident, for each further match that is being run.
    pub mib_per_match: f64,
    /// The match's time, where that of its first tenth is 1.
    pub whole_over_tenth: f64,
}

/// Has four bots play for `minutes`, and then runs their match again.
///
/// # Errors
/// The referee's hashes are not the players'.
pub fn run(harness: &Harness<'_>, minutes: u32) -> Result<Figures> {
    (harness.tell)(&format!("Four bots play {minutes} min of Skirmish"));
    let Recording { whole, tenth, units } = record(harness, minutes * 60)?;
    let build = bundled_builds()?.pop().context("no build is bundled")?;

    (harness.tell)("The referee runs several copies at once");
    let mib_per_match = rounded(bytes_per_match(harness, &build, &whole)? / MIB);

    (harness.tell)("The referee runs it on the WebAssembly build, and natively");
    let (wasm, native) =
        (|| build.instantiate(), || Ok::<_, Infallible>(Native::<Skirmish>::new()));
    let mut least = [Duration::MAX; 3];
    for _ in 0..ROUNDS {
        let times = [
            time(harness, wasm, &whole)?,
            time(harness, native, &whole)?,
            time(harness, wasm, &tenth)?,
        ];
        least = std::array::from_fn(|at| least[at].min(times[at]));
    }
    let [wasm, native, tenth] = least;
    Ok(Figures {
        minutes,
        units,
        wasm_over_native: rounded(wasm.div_duration_f64(native)),
        times_real_time: (f64::from(minutes * 60) / wasm.as_secs_f64()).round(),
        mib_per_match,
        whole_over_tenth: rounded(wasm.div_duration_f64(tenth)),
    })
}

struct Recording {
    /// Replay files, as a check server is given them.
    whole: Vec<u8>,
    tenth: Vec<u8>,
    units: u64,
}

/// The armies are at full strength from the start, creeps are replaced every second, and no
/// building can fall. So every minute is as busy as the next.
fn header() -> wire::Header {
    let config = json!({
        "gold": { "starting": 1000, "per_second": 40 },
        "waves": { "first_ms": 0, "period_ms": 1000, "max_creeps": 40 },
        "barracks": { "build_ms": 1000, "max_troops": 24 },
        "siege": { "ramp_percent": 0, "sudden_death_ms": 86_400_000 },
        "troops": {
            "spearman": { "starting": 8, "train_ms": 2000 },
            "archer": { "starting": 8, "train_ms": 2000 },
            "rider": { "starting": 8, "train_ms": 2000 },
        },
        "units": { "base": { "health": 1_000_000 }, "tower": { "health": 1_000_000 } },
    });
    let mut header = wire::Header { game: GAME.into(), ..wire::Header::sample(&TEAMS) };
    header.setup.get_or_insert_default().config = config.to_string().into();
    header.rules.get_or_insert_default().max_frames =
        tickwarden_proto::limits::MAX_MATCH_SECONDS * FRAME_RATE;
    header
}

/// A chunk a second, each with its hash, as a battle server would have made them.
fn record(harness: &Harness<'_>, seconds: u32) -> Result<Recording> {
    let header = Header::try_from(header())?;
    let mut native = Native::<Skirmish>::new();
    native.start(&header.setup)?;
    let (mut whole, mut tenth, mut alive) = (replay::opening(&header.wire), Vec::new(), 0);
    let (mut frame, mut number, mut rng) =
        (FrameBuf::new(FrameNo::START), FrameNo::START, Rng::new(1));
    for second in 0..seconds {
        harness.require_running()?;
        let mut frames = Vec::new();
        for _ in 0..FRAME_RATE {
            let (game, mut entries) = (native.game().context("no game")?, Vec::new());
            (number, alive) = (number.next(), alive + game.units.iter().count() as u64);
            for seat in game.seats() {
                put_decision(game, seat, number, &mut rng, &mut entries);
            }
            log::put_delimited(&mut frames, &entries);
            log::decode_frame(number, &entries, TEAMS.len(), &mut frame)?;
            ensure!(native.step(frame.as_frame())?.is_none(), "the match ended on frame {number}");
        }
        let (hash, seats) = (native.hash()?.0.into(), header.roster.humans.0);
        let hashes = vec![wire::HashReport { frame: number.0, hash, seats }];
        let (index, last_frame) = (second, number.0);
        let chunk = wire::Chunk { index, last_frame, frames, hashes, ..Default::default() };
        whole.extend(replay::chunk_record(&chunk));
        if second + 1 == seconds / 10 {
            tenth.clone_from(&whole);
        }
    }
    Ok(Recording { whole, tenth, units: alive / u64::from(number.0) })
}

fn put_decision(game: &Skirmish, seat: Seat, frame: FrameNo, rng: &mut Rng, entries: &mut Vec<u8>) {
    if let Some(command) = bot::decide(game, seat, rng) {
        log::put_command(entries, seat, frame.0, &command.encode());
    }
}

/// All that a check server does with a job's log. `at_last_frame` is called with the game still up.
fn prove<S: Host, E: ToString>(
    harness: &Harness<'_>,
    new: impl Fn() -> Result<S, E>,
    file: &[u8],
    mut at_last_frame: impl FnMut(),
) -> Result<()> {
    let replay = Replay::read(file)?;
    let job = wire::Job { until_frame: replay.last_frame.0, ..Default::default() };
    let mut frames = 0..job.until_frame;
    let go_on = || {
        frames.next().map_or_else(&mut at_last_frame, drop);
        harness.require_running().is_ok()
    };
    let verdict = tickwarden_host::run(new, &replay, &job, go_on);
    harness.require_running()?;
    let found = verdict.iter().flat_map(|verdict| &verdict.hashes).filter(|at| at.frame > 0);
    let recorded = replay.hashes.iter().map(|report| (report.frame.0, &report.hash.0[..]));
    ensure!(
        found.map(|at| (at.frame, &at.hash[..])).eq(recorded),
        "the referee's hashes are not the players'"
    );
    Ok(())
}

fn time<S: Host, E: ToString>(
    harness: &Harness<'_>,
    new: impl Fn() -> Result<S, E>,
    file: &[u8],
) -> Result<Duration> {
    let began = Instant::now();
    prove(harness, new, file, || {}).map(|()| began.elapsed())
}

/// Each match has a thread and a copy of its file, as with a check server's workers. It is held at
/// its last frame, when it has all the memory that it will ever have.
fn bytes_per_match(harness: &Harness<'_>, build: &Build, file: &[u8]) -> Result<f64> {
    let hold = RwLock::new(());
    thread::scope(|scope| {
        let (held, mut referees) = (hold.write(), Vec::new());
        let mut resident_with = |count: usize| -> Result<u64> {
            let (arrive, arrived) = mpsc::channel::<()>();
            while referees.len() < count {
                let (mut arrive, hold, file) = (Some(arrive.clone()), &hold, file.to_vec());
                let wait = move || {
                    drop(arrive.take());
                    drop(hold.read());
                };
                referees
                    .push(scope.spawn(move || prove(harness, || build.instantiate(), &file, wait)));
            }
            drop(arrive);
            let _all_have_arrived = arrived.recv();
            Ok(system::resident_bytes(std::process::id())?)
        };
        let [few, many] = MATCHES_HELD;
        let (before, after) = (resident_with(few)?, resident_with(many)?);
        drop(held);
        referees.into_iter().try_for_each(joined)?;
        Ok(after.saturating_sub(before) as f64 / (many - few) as f64)
    })
}
