//! A battle server full of duels is killed, with a spare beside it.
//!
//! Every player is a real client, which gives commands and reports hashes. Afterwards the matches are
//! played to an end, and the referee must find each seat in sync with the log.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use tickwarden_api::MatchRequest;
use tickwarden_client::{Client, Event, Options, Status};
use tickwarden_judge::SyncState;

use crate::cluster::{Cluster, REQUESTS_AT_ONCE, match_id};
use crate::game::{self, Checksum};
use crate::{Harness, SharedStore, joined, percentile, require_sockets, rounded};

/// Each player polls this often, as a game at 30 frames a second does.
const POLL_INTERVAL: Duration = Duration::from_millis(33);
/// 150 commands a minute.
const FRAMES_PER_COMMAND: u32 = 6;
/// A player's socket, another while it dials, and one to the center.
const SOCKETS_PER_PLAYER: u32 = 3;

/// What a crash cost the players.
#[derive(Serialize)]
pub struct Figures {
    /// How many were on the server.
    pub duels: u32,
    /// What was added to each round trip to PostgreSQL, or nothing on a folder.
    pub database_delay_ms: Option<u64>,
    /// From the kill until a player had a frame that the new server closed: the median.
    pub median_s: f64,
    /// The same for the last player.
    pub slowest_s: f64,
    /// By all players together.
    pub frames_taken_back: u64,
    /// How many the referee then verified, with both seats in sync.
    pub verified: u32,
}

struct Player {
    client: Client<Checksum>,
    next_command_at: u32,
    /// The newest frame that it had when it heard that its room had moved.
    moved_with: Option<u32>,
    resumed_at: Option<Instant>,
    frames_lost: u32,
}

/// What the players' thread tells the benchmark's, and is told.
#[derive(Default)]
struct Progress {
    playing: AtomicU32,
    resumed: AtomicU32,
    is_over: AtomicBool,
}

impl Player {
    fn new(ticket: &str) -> Result<Self> {
        let mut client =
            Client::connect(ticket, game::GAME, Checksum::default(), Options::default())?;
        client.ready();
        Ok(Self { client, next_command_at: 0, moved_with: None, resumed_at: None, frames_lost: 0 })
    }

    fn poll(&mut self, progress: &Progress) -> Result<Status> {
        let newest = |client: &Client<Checksum>| client.frame().0 + client.frames_behind();
        let before = newest(&self.client);
        let status = self
            .client
            .poll()
            .with_context(|| format!("a player of {} failed", self.client.match_id()))?;
        while let Some(event) = self.client.next_event() {
            if let Event::Moved { frames_lost, .. } = event {
                self.frames_lost += frames_lost;
                self.moved_with = Some(before - frames_lost);
            }
        }
        // The other seat may have handed in a frame or two more than this one had.
        let has_new_frames = self.moved_with.is_some_and(|held| newest(&self.client) > held + 2);
        if status == Status::Playing && has_new_frames && self.resumed_at.is_none() {
            self.resumed_at = Some(Instant::now());
            progress.resumed.fetch_add(1, Relaxed);
        }
        let frame = self.client.frame().0;
        if status == Status::Playing && frame > self.next_command_at {
            progress.playing.fetch_add((self.next_command_at == 0).into(), Relaxed);
            self.next_command_at = frame + FRAMES_PER_COMMAND - 1;
            self.client.send(&u128::from(frame).to_be_bytes())?;
        }
        Ok(status)
    }
}

fn play(tickets: &[String], progress: &Progress) -> Result<Vec<(Option<Instant>, u32)>> {
    let mut players = tickets.iter().map(|it| Player::new(it)).collect::<Result<Vec<_>>>()?;
    let mut poll_all = || -> Result<()> {
        while !progress.is_over.load(Relaxed) {
            let next = Instant::now() + POLL_INTERVAL;
            players.iter_mut().try_for_each(|player| player.poll(progress).map(drop))?;
            thread::sleep(next.saturating_duration_since(Instant::now()));
        }
        Ok(())
    };
    let played = poll_all();
    // Dropping a client would wait for a server that may be gone.
    players.iter_mut().for_each(|player| _ = player.client.leave(Duration::ZERO));
    played.map(|()| players.iter().map(|it| (it.resumed_at, it.frames_lost)).collect())
}

fn duel(number: u32) -> MatchRequest {
    let mut request = game::request(number);
    request.seats.retain(|seat| seat.player.ends_with(['0', '2']));
    request
}

/// Plays `duels` for `seconds`, kills their server, and waits until all play again.
///
/// # Errors
/// A server or a client fails, or a match is not verified in the end.
pub fn run(
    harness: &Harness<'_>,
    duels: u32,
    seconds: u32,
    store: Option<&SharedStore>,
) -> Result<Figures> {
    let players = 2 * duels;
    require_sockets(SOCKETS_PER_PLAYER * players)?;
    let cluster = Cluster::start(harness, store)?;
    let (_check, doomed) =
        (cluster.add_check_server(harness)?, cluster.add_battle_server(harness, duels, 1)?);
    cluster.api.put_game(game::GAME, game::BUILD).context("cannot publish the game")?;
    (harness.tell)(&format!("Creating {duels} duels."));
    let create = |number| Ok(cluster.api.put_match(&match_id(number), &duel(number))?.seats);
    let seats = harness.in_parallel(0..duels, REQUESTS_AT_ONCE, create)?.into_iter().flatten();
    let tickets: Vec<_> = seats.filter_map(|seat| seat.ticket).collect();
    let _spare = cluster.add_battle_server(harness, duels, 1)?;

    let progress = Progress::default();
    let (killed_at, outcomes) = thread::scope(|scope| {
        let playing = scope.spawn(|| play(&tickets, &progress));
        let wait_for = |what, count: &AtomicU32| {
            harness.wait_for(what, || {
                ensure!(!playing.is_finished(), "the players have stopped");
                Ok((count.load(Relaxed) == players).then_some(()))
            })
        };
        let direct = || -> Result<Instant> {
            wait_for("every player's first frame", &progress.playing)?;
            (harness.tell)(&format!("Playing for {seconds} s, and then killing their server."));
            harness.sleep_until(Instant::now() + Duration::from_secs(seconds.into()))?;
            let killed_at = Instant::now();
            drop(doomed);
            wait_for("every player to play again", &progress.resumed)?;
            (harness.tell)("Ending the matches, for the referee to verify.");
            harness.in_parallel(0..duels, REQUESTS_AT_ONCE, |number| {
                Ok(cluster.api.end(&match_id(number))?)
            })?;
            cluster.settle(harness).map(|()| killed_at)
        };
        let killed_at = direct();
        progress.is_over.store(true, Relaxed);
        joined(playing).and_then(|outcomes| Ok((killed_at?, outcomes)))
    })?;
    cluster.require_verified_and(duels, |result| {
        result.seats.iter().all(|it| it.sync == SyncState::Ok)
    })?;

    let mut waits: Vec<_> = outcomes.iter().filter_map(|it| Some(it.0? - killed_at)).collect();
    let [median_s, slowest_s] =
        [50, 100].map(|it| rounded(percentile(&mut waits, it).as_secs_f64()));
    Ok(Figures {
        duels,
        database_delay_ms: store.map(|store| store.database_delay.as_millis() as u64),
        median_s,
        slowest_s,
        frames_taken_back: outcomes.iter().map(|it| u64::from(it.1)).sum(),
        verified: duels,
    })
}
