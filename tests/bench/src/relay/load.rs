//! The load, and what is measured under it. It is the same for every kind of server.

use std::thread;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Result, ensure};
use mio::event::Source;
use mio::{Events, Interest, Poll, Token};
use serde::Serialize;

use super::ROOM_SIZE;
use crate::{
    FRAME_RATE, Harness, Process, micros_each, millis, percentile, require_sockets, rounded, system,
};

/// Every player gives this on every frame. It is all that a seat's budget allows.
pub const COMMAND: [u8; 16] = *b"attack that unit";
/// The load looks at its sockets this often and never waits on them, so no server is charged for
/// waking it.
const TICK: Duration = Duration::from_millis(1);
/// Each player is tended once in this many ticks.
const TENDING_ROUND: usize = 50;
/// Rooms begin at even steps over this many frames. It is a prime, so that few share a phase.
const JOINING_FRAMES: u32 = 31;
/// From the last player's first frame until the measurement.
const WARM_UP: Duration = Duration::from_secs(2);
const JOINING_LIMIT: Duration = Duration::from_secs(20);
/// A frame that is later than this at the end is not delivered.
const GRACE: Duration = Duration::from_millis(100);

/// What every player says that its state is after this frame.
pub fn state_hash(frame: u32) -> [u8; 16] {
    u128::from(frame).to_le_bytes()
}

/// A client with no game. It answers each frame with [`state_hash`] and [`COMMAND`].
pub trait Player {
    /// What the server's packets come to.
    fn socket(&mut self) -> &mut dyn Source;

    /// Takes all that has arrived, and answers it.
    ///
    /// # Errors
    /// The server has gone, or has broken its protocol.
    fn read(&mut self, now: Duration, tally: &mut Tally) -> Result<()>;

    /// Does whatever time alone calls for. The first call is the one to join the room.
    ///
    /// # Errors
    /// The server has gone.
    fn tend(&mut self, now: Duration) -> Result<()>;
}

impl Player for Box<dyn Player + '_> {
    fn socket(&mut self) -> &mut dyn Source {
        (**self).socket()
    }

    fn read(&mut self, now: Duration, tally: &mut Tally) -> Result<()> {
        (**self).read(now, tally)
    }

    fn tend(&mut self, now: Duration) -> Result<()> {
        (**self).tend(now)
    }
}

/// What one player has been sent.
#[derive(Clone, Default)]
pub struct Tally {
    /// Of each frame, from the first.
    pub(crate) arrivals: Vec<SystemTime>,
    /// Of its datagrams, with the headers of IPv4 and UDP.
    pub(crate) wire_bytes: u64,
    commands: usize,
    log_bytes: u64,
}

impl Tally {
    /// Counts the next frame, and returns its number. The server keeps `log_bytes` of it for good.
    pub fn add_frame(&mut self, arrival: SystemTime, commands: usize, log_bytes: usize) -> u32 {
        self.arrivals.push(arrival);
        self.commands += commands;
        self.log_bytes += log_bytes as u64;
        self.arrivals.len() as u32
    }

    /// How long after its time each frame came, from `first` on. The earliest of all sets the clock.
    pub(crate) fn lateness(&self, first: usize) -> impl Iterator<Item = Duration> {
        let starts = (0..).zip(&self.arrivals).map(|(n, &at)| at - frames_long(n));
        let start = starts.clone().min().unwrap_or(SystemTime::UNIX_EPOCH);
        starts.skip(first).map(move |seeming| seeming.duration_since(start).unwrap_or_default())
    }
}

fn frames_long(frames: u32) -> Duration {
    Duration::from_secs(frames.into()) / FRAME_RATE
}

/// What a server took to carry the load, and how well it did.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Cost {
    /// Of the whole process, for one message in and one frame out.
    pub cpu_us_per_player_frame: f64,
    /// How much its resident memory grew, beside the logs.
    pub kib_per_player: f64,
    /// The share of the frames due that arrived.
    pub delivered: f64,
    /// The commands in those, where one from each seat in each is 1.
    pub commands_carried: f64,
    /// Of frames, as they reached the players' sockets.
    pub lateness_p99_ms: f64,
}

/// So many players for so long. Until it is dropped, this thread keeps to one core.
pub struct Load<'a> {
    harness: &'a Harness<'a>,
    players: u32,
    seconds: u32,
    /// The load has the first, and servers the last.
    cores: Vec<usize>,
}

impl<'a> Load<'a> {
    /// A load of `players`, who fill their rooms.
    ///
    /// # Errors
    /// The system will not give it a core, or a socket for each player.
    pub fn new(harness: &'a Harness<'a>, players: u32, seconds: u32) -> Result<Self> {
        ensure!(players.is_multiple_of(ROOM_SIZE), "players come in rooms of {ROOM_SIZE}");
        require_sockets(players)?;
        let cores = system::cores()?;
        system::keep_to(&cores[..1])?;
        Ok(Self { harness, players, seconds, cores })
    }

    /// How many rooms it fills.
    pub fn rooms(&self) -> u32 {
        self.players / ROOM_SIZE
    }

    pub(super) fn seconds(&self) -> u32 {
        self.seconds
    }

    pub(crate) fn leaves_a_core(&self) -> bool {
        self.cores.len() > 1
    }

    /// Has the process that `start` starts run on the servers' core.
    ///
    /// # Errors
    /// Those of `start`.
    pub fn on_servers_core(&self, start: impl FnOnce() -> Result<Process>) -> Result<Process> {
        system::keep_to(&self.cores[self.cores.len() - 1..])?;
        let process = start();
        system::keep_to(&self.cores[..1])?;
        process
    }

    /// Measures `server`, which is ready and has no room yet. `admit` gives the players, room by
    /// room, and `check` comes last, while the server still runs.
    ///
    /// # Errors
    /// The server fails, or passes on too few commands.
    pub fn measure<P: Player>(
        &self,
        mut server: Process,
        admit: impl FnOnce() -> Result<Vec<P>>,
        check: impl FnOnce() -> Result<()>,
    ) -> Result<Cost> {
        let idle_bytes = server.resident_bytes()?;
        let mut crowd = Crowd::new(self.harness, admit()?)?;
        crowd.join(self.rooms())?;
        crowd.play(WARM_UP)?;

        let (before, cpu_before) = (crowd.tallies.clone(), server.cpu_time()?);
        crowd.play(Duration::from_secs(self.seconds.into()))?;
        let cpu = server.cpu_time()? - cpu_before;
        let grown = |count: fn(&Tally) -> usize| {
            crowd.tallies.iter().map(count).sum::<usize>() - before.iter().map(count).sum::<usize>()
        };
        let (frames, commands) = (grown(|it| it.arrivals.len()), grown(|it| it.commands));
        let commands_carried = rounded(commands as f64 / frames as f64 / f64::from(ROOM_SIZE));
        ensure!(
            commands_carried > 0.5,
            "{frames} frames held only {commands} commands; this machine cannot make that load"
        );
        crowd.play(GRACE)?;
        let bytes = server.resident_bytes()?.saturating_sub(idle_bytes);
        check()?;

        let first_seats = crowd.tallies.iter().step_by(ROOM_SIZE as usize);
        let bytes = bytes.saturating_sub(first_seats.map(|tally| tally.log_bytes).sum());
        let due = (self.seconds * FRAME_RATE) as usize;
        let each = crowd.tallies.iter().zip(&before);
        let each = each.flat_map(|(tally, before)| tally.lateness(before.arrivals.len()).take(due));
        let mut lateness: Vec<_> = each.collect();
        Ok(Cost {
            cpu_us_per_player_frame: micros_each(cpu, frames as u64),
            kib_per_player: rounded(bytes as f64 / 1024.0 / f64::from(self.players)),
            delivered: lateness.len() as f64 / (due * crowd.players.len()) as f64,
            commands_carried,
            lateness_p99_ms: millis(percentile(&mut lateness, 99)),
        })
    }
}

impl Drop for Load<'_> {
    fn drop(&mut self) {
        let _ = system::keep_to(&self.cores);
    }
}

pub(crate) struct Crowd<'a, P> {
    harness: &'a Harness<'a>,
    players: Vec<P>,
    pub(crate) tallies: Vec<Tally>,
    /// How many of the players have begun to join.
    joined: usize,
    poll: Poll,
    events: Events,
    began: Instant,
    ticks: usize,
}

impl<'a, P: Player> Crowd<'a, P> {
    pub(crate) fn new(harness: &'a Harness<'a>, mut players: Vec<P>) -> Result<Self> {
        let poll = Poll::new()?;
        for (number, player) in players.iter_mut().enumerate() {
            poll.registry().register(player.socket(), Token(number), Interest::READABLE)?;
        }
        let (tallies, events) =
            (vec![Tally::default(); players.len()], Events::with_capacity(players.len()));
        let began = Instant::now();
        Ok(Self { harness, players, tallies, joined: 0, poll, events, began, ticks: 0 })
    }

    /// Has so many more rooms begin. Real ones do at unrelated times, so these are spread over the frame period.
    /// Rooms that closed their frames together would share wake-ups, and cost less.
    pub(crate) fn join(&mut self, rooms: u32) -> Result<()> {
        let began = Instant::now();
        for room in 0..rooms {
            let at = frames_long(JOINING_FRAMES) * room / rooms;
            while began.elapsed() < at {
                self.tick()?;
            }
            for player in self.players[self.joined..].iter_mut().take(ROOM_SIZE as usize) {
                player.tend(self.began.elapsed())?;
                self.joined += 1;
            }
        }
        while self.tallies[..self.joined].iter().any(|tally| tally.arrivals.is_empty()) {
            ensure!(began.elapsed() < JOINING_LIMIT, "some players never got a frame");
            self.tick()?;
        }
        Ok(())
    }

    pub(crate) fn play(&mut self, time: Duration) -> Result<()> {
        let end = Instant::now() + time;
        while Instant::now() < end {
            self.tick()?;
        }
        Ok(())
    }

    fn tick(&mut self) -> Result<()> {
        self.harness.require_running()?;
        let began = Instant::now();
        self.poll.poll(&mut self.events, Some(Duration::ZERO))?;
        for Token(number) in self.events.iter().map(|event| event.token()) {
            self.players[number].read(self.began.elapsed(), &mut self.tallies[number])?;
        }
        self.ticks += 1;
        let due = self.players[..self.joined].iter_mut().skip(self.ticks % TENDING_ROUND);
        due.step_by(TENDING_ROUND).try_for_each(|player| player.tend(began - self.began))?;
        thread::sleep(TICK.saturating_sub(began.elapsed()));
        Ok(())
    }
}

#[test]
fn lateness_is_measured_from_the_frame_that_was_least_late() {
    let mut tally = Tally::default();
    for (frame, late_ms) in (0..).zip([9, 3, 4, 203]) {
        let at = frames_long(100 + frame);
        tally.add_frame(SystemTime::UNIX_EPOCH + at + Duration::from_millis(late_ms), 0, 0);
    }
    assert_eq!(tally.lateness(1).map(millis).collect::<Vec<_>>(), [0.0, 1.0, 200.0]);
}
