//! One match in memory, with the real link, room, client, referee and judge, on a fake clock and a
//! simulated network. All of it follows from the [`Scenario`], so a failure comes back with its
//! seed.

mod center;
mod check;
mod fleet;
mod network;
mod player;
mod race;
mod random;
mod scenario;
mod trace;

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tickwarden_link::Time;
use tickwarden_proto::RoomId;
use tickwarden_proto::limits::BATCH_INTERVAL;

use center::Center;
use network::Network;
use player::Player;
pub use race::{Behaviour, FAULTY_LOAD, Played, Race};
pub use scenario::{Act, Scenario, SeatPlan, ServerFault};
pub use trace::{Finished, Moment, Sent, Trace};

const ROOM: RoomId = RoomId([1; 16]);
/// For loading, pauses and closing, beyond the match's own length.
const SPARE_TIME: Duration = Duration::from_secs(1800);

/// Names the seed if the code under test panics.
struct SeedOnPanic(u64);

impl Drop for SeedOnPanic {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("The simulated match with seed {} panicked.", self.0);
        }
    }
}

impl Scenario {
    /// Plays the match, and holds every client against the server's log.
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
        let checked =
            self.play(observe).and_then(|finished| check::all(self, &finished).map(|()| finished));
        checked.with_context(|| format!("the simulated match with seed {} failed", self.seed))
    }

    fn play(&self, mut observe: impl FnMut(Moment<'_>)) -> Result<Finished> {
        let mut network = Network::new(self);
        let mut center = Center::new(self, &mut network)?;
        let seats = 0..self.seats.len() as u8;
        let mut players: Vec<_> = seats.map(|seat| Player::new(self, seat)).collect();

        let limit = Time(self.length() + SPARE_TIME);
        let mut batch_at = Time(BATCH_INTERVAL);
        loop {
            let polls = players.iter().filter_map(Player::next_poll);
            let now = polls
                .chain(network.next_arrival())
                .chain(center.fleet.next_deadline())
                .fold(batch_at, Time::min);
            ensure!(now < limit, "the room never closed");
            center.advance(now, &mut network)?;
            for player in players.iter_mut().filter(|player| player.next_poll() == Some(now)) {
                player.poll(now, &mut network, &mut center, &mut observe);
            }
            if now == batch_at {
                batch_at = now + BATCH_INTERVAL;
                while center.take_batch(now, &mut network)? {}
                let is_deserted = || players.iter().all(|player| player.next_poll().is_none());
                if center.has_closing && (center.fleet.is_idle() || is_deserted()) {
                    break;
                }
            }
        }
        ensure!(network.is_within_mtu, "a packet was larger than a path carries");
        center.finish(players.into_iter().map(|player| player.finish(&network)).collect())
    }
}
