//! A whole fleet in memory, on a fake clock and a simulated network: the real centers, store, battle
//! servers, check servers, lobby and clients. Only their sockets, threads and disks are played.
//!
//! A [`Plan`] says all that is to happen, so a failure comes back with its seed. A [`Scenario`] is one
//! match, and can also be played alone, on a fleet whose calls take no time.

mod backend;
mod battle_server;
mod calls;
mod check_backend;
mod check_fleet;
mod check_seats;
mod check_server;
mod deeds;
mod dice;
mod end;
mod faults;
mod log;
mod network;
mod plan;
mod player;
mod race;
mod random_backend;
mod random_fleet;
mod random_match;
mod scenario;
mod trace;
mod world;

use anyhow::{Context, Result};

pub use check_fleet::Tally;
pub use log::print_logs;
pub use plan::{Fault, Plan, Role};
pub use race::{Behaviour, FAULTY_LOAD, Played, Race};
pub use random_backend::FIRST_BACKEND_SEED;
pub use random_fleet::FIRST_STREAMED_SEED;
pub use scenario::{Act, Conduct, Deed, Scenario, SeatPlan, ServerFault};
pub use trace::{Finished, Moment, Sent, Tilt, Trace};
use world::World;

/// Names the seed if the code under test panics.
struct SeedOnPanic(u64);

impl Drop for SeedOnPanic {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("The simulation with seed {} panicked.", self.0);
        }
    }
}

impl Plan {
    /// Plays it, and checks all that a fleet promises.
    ///
    /// # Errors
    /// Names the seed, and what went wrong.
    pub fn run(&self) -> Result<Tally> {
        let _seed_on_panic = SeedOnPanic(self.seed);
        let checked = World::play(self, |_| {}).and_then(|end| check_fleet::all(self, &end));
        checked.with_context(|| format!("the simulated fleet with seed {} failed", self.seed))
    }
}

impl Scenario {
    /// Plays the match alone, and holds every client against the server's log.
    ///
    /// # Errors
    /// Names the seed, and what went wrong.
    pub fn run(&self) -> Result<Finished> {
        self.watch(|_| {})
    }

    /// The same, showing `observe` each client after each of its polls.
    ///
    /// # Errors
    /// As for [`Scenario::run`].
    pub fn watch(&self, observe: impl FnMut(Moment<'_>)) -> Result<Finished> {
        let _seed_on_panic = SeedOnPanic(self.seed);
        let finished = World::play(&Plan::of(self), observe).and_then(Finished::of_only_match);
        let checked = finished.and_then(|it| check_seats::all(self, &it).map(|()| it));
        checked.with_context(|| format!("the simulated match with seed {} failed", self.seed))
    }

    /// Plays a match that is to be cancelled, and gives what each seat saw.
    ///
    /// # Errors
    /// It was not cancelled.
    pub fn run_to_cancellation(&self) -> Result<Vec<Trace>> {
        let only = World::play(&Plan::of(self), |_| {})?.matches.swap_remove(0);
        only.view.reason.map(|_| only.traces).context("the match has a result")
    }
}
