//! Measures what a game costs its clients and its referee.

mod streaming;

use std::time::{Duration, Instant};

use serde::Serialize;
use tickwarden_proto::limits::{FUEL_PER_CALL, MAX_GAME_MEMORY_BYTES};
use tickwarden_proto::{log, wire};
use tickwarden_sim_core::abi::Remote;
use tickwarden_sim_core::check::Script;
use tickwarden_sim_core::{Entry, Fault, Frame, FrameNo, Simulation};

use crate::build::Build;
use crate::instance::Instance;
use streaming::StreamMeter;
pub use streaming::Streaming;

/// The times that one kind of call took, in microseconds.
#[derive(Debug, Serialize)]
#[expect(missing_docs, reason = "the names say it")]
pub struct Times {
    pub median: f64,
    pub p99: f64,
    pub max: f64,
    pub mean: f64,
}

/// What a game cost. `game profile --json` prints this. What was never measured is `None`.
#[derive(Debug, Serialize)]
pub struct Profile {
    /// How many frames were run.
    pub frames: usize,
    /// Of the matches that were run.
    pub frame_rate: u32,
    /// Once for each match.
    pub start_us: Option<Times>,
    /// On every frame.
    pub step_us: Option<Times>,
    /// On every frame.
    pub hash_us: Option<Times>,
    /// Once in each second of play.
    pub save_us: Option<Times>,
    /// Of each of those snapshots, into a second instance.
    pub load_us: Option<Times>,
    /// The most fuel that any call of a WebAssembly build took.
    pub fuel_max: Option<u64>,
    /// How many times over that fits in the fuel that every call is sure of.
    pub fuel_headroom: Option<f64>,
    /// The most memory that a WebAssembly build had.
    pub memory_bytes: Option<usize>,
    /// How many times over that fits in its limit.
    pub memory_headroom: Option<f64>,
    /// The largest snapshot.
    pub snapshot_bytes: Option<usize>,
    /// That snapshot as it travels, unless it is too large to.
    pub snapshot_compressed_bytes: Option<usize>,
    /// Of all frames, in the log's encoding.
    pub log_bytes: usize,
    /// That for each minute of play.
    pub log_bytes_per_minute: f64,
    /// How many cores like this one keep up with judging a thousand such matches at a time.
    pub check_cores_per_1000_matches: f64,
    /// If the game has a view.
    pub streamed: Option<Streaming>,
}

/// Gathers a [`Profile`]. Have it [`play`](Profiler::play) matches, and then [`finish`](Profiler::finish).
#[derive(Default)]
pub struct Profiler {
    /// By [`Measured`].
    times: [Vec<Duration>; 5],
    frame_rate: u32,
    usage: Option<(u64, usize)>,
    largest_snapshot: Option<Vec<u8>>,
    log_bytes: usize,
    streaming: StreamMeter,
}

#[derive(Clone, Copy)]
enum Measured {
    Start,
    Step,
    Hash,
    Save,
    Load,
}

type Game = Remote<Instance>;

impl Profiler {
    /// How many frames it has run so far.
    pub fn frames(&self) -> usize {
        self.times[Measured::Step as usize].len()
    }

    /// Plays one match to its end.
    ///
    /// # Errors
    /// Says on which frame the game failed, and how.
    pub fn play(&mut self, build: &Build, script: &Script) -> Result<(), String> {
        let mut reached = FrameNo::START;
        let played = self.play_to(build, script, &mut reached);
        played.map_err(|fault| format!("on frame {reached}, {fault}"))
    }

    fn play_to(&mut self, build: &Build, script: &Script, at: &mut FrameNo) -> Result<(), Fault> {
        let new = || build.instantiate().map_err(|error| Fault::Failed(error.to_string()));
        let (mut game, mut second, setup) = (new()?, new()?, script.setup());
        self.frame_rate = setup.frame_rate;
        self.time(Measured::Start, &mut game, |game| game.start(setup))?;
        second.start(setup)?;
        self.streaming.begin(&mut game, setup)?;
        let mut numbers = vec![0; setup.seats.len()];
        for frame in script.frames().iter().map(|frame| frame.as_frame()) {
            *at = frame.number();
            self.log_bytes += logged_bytes(frame, &mut numbers);
            let outcome = self.time(Measured::Step, &mut game, |game| game.step(frame))?;
            self.time(Measured::Hash, &mut game, Game::hash)?;
            self.streaming.measure(&mut game)?;
            if outcome.is_some() {
                break;
            } else if (at.0 - 1).is_multiple_of(setup.frame_rate) {
                match self.save_and_load(&mut game, &mut second) {
                    Ok(()) | Err(Fault::Unsupported) => {}
                    Err(fault) => return Err(fault),
                }
            }
        }
        Ok(())
    }

    fn save_and_load(&mut self, game: &mut Game, second: &mut Game) -> Result<(), Fault> {
        let snapshot = self.time(Measured::Save, game, Game::save)?;
        self.time(Measured::Load, second, |game| game.load(&snapshot))?;
        if self.largest_snapshot.as_ref().is_none_or(|largest| largest.len() < snapshot.len()) {
            self.largest_snapshot = Some(snapshot);
        }
        Ok(())
    }

    fn time<T>(
        &mut self,
        kind: Measured,
        game: &mut Game,
        call: impl FnOnce(&mut Game) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let began = Instant::now();
        let answer = call(game)?;
        self.times[kind as usize].push(began.elapsed());
        if let Some((fuel, memory)) = game.channel().usage() {
            let most = self.usage.unwrap_or_default();
            self.usage = Some((most.0.max(fuel), most.1.max(memory)));
        }
        Ok(answer)
    }

    /// What it has found.
    pub fn finish(self) -> Profile {
        let frames = self.frames();
        let seconds = frames.max(1) as f64 / f64::from(self.frame_rate.max(1));
        let total = |kind: Measured| self.times[kind as usize].iter().sum::<Duration>();
        // The referee starts a match, runs every frame, and hashes about once a second.
        let hashing = total(Measured::Hash) / self.frame_rate.max(1);
        let refereeing = total(Measured::Start) + total(Measured::Step) + hashing;
        let [start_us, step_us, hash_us, save_us, load_us] = self.times.map(summarize);
        let (fuel_max, memory_bytes) = self.usage.unzip();
        let snapshot_bytes = self.largest_snapshot.as_ref().map(Vec::len);
        let packed = self.largest_snapshot.and_then(|it| wire::Snapshot::pack(FrameNo::START, it));
        Profile {
            frames,
            frame_rate: self.frame_rate,
            start_us,
            step_us,
            hash_us,
            save_us,
            load_us,
            fuel_max,
            fuel_headroom: fuel_max.map(|fuel| FUEL_PER_CALL as f64 / fuel.max(1) as f64),
            memory_bytes,
            memory_headroom: memory_bytes.map(|it| MAX_GAME_MEMORY_BYTES as f64 / it.max(1) as f64),
            snapshot_bytes,
            snapshot_compressed_bytes: packed
                .map(|it| tickwarden_proto::state_parts::Sender::new(it).bytes().len()),
            log_bytes: self.log_bytes,
            log_bytes_per_minute: self.log_bytes as f64 * 60.0 / seconds,
            check_cores_per_1000_matches: 1000.0 * refereeing.as_secs_f64() / seconds,
            streamed: self.streaming.finish(self.frame_rate, seconds, refereeing),
        }
    }
}

fn summarize(mut times: Vec<Duration>) -> Option<Times> {
    times.sort_unstable();
    let micros = |time: Duration| time.as_nanos() as f64 / 1000.0;
    let rank = |percent: usize| micros(times[(times.len() * percent).div_ceil(100) - 1]);
    (!times.is_empty()).then(|| Times {
        median: rank(50),
        p99: rank(99),
        max: rank(100),
        mean: micros(times.iter().sum::<Duration>() / times.len() as u32),
    })
}

/// `numbers` has each seat's next command number.
fn logged_bytes(frame: Frame<'_>, numbers: &mut [u32]) -> usize {
    let (mut entries, mut delimited) = (Vec::new(), Vec::new());
    for entry in frame.entries() {
        match entry {
            Entry::Command { seat, bytes } => {
                log::put_command(&mut entries, seat, numbers[seat.index()], bytes);
                numbers[seat.index()] += 1;
            }
            event => log::put_event(&mut entries, event),
        }
    }
    log::put_delimited(&mut delimited, &entries);
    delimited.len()
}
