//! Whether every role lets go of what its matches took.

use std::ops::ControlFlow;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use tickwarden_api::{MatchRequest, SeatRequest};
use tickwarden_client::Transport;
use tickwarden_proto::limits::{ROOM_LINGER, ROOMS_PER_SHARD};
use tickwarden_skirmish::GAME;

use crate::cluster::{Cluster, match_id, player_id};
use crate::{Harness, MIB, Process, SharedStore, joined, rounded};
use tickwarden_system::bot::{self, Plan};

const FRAMES: u32 = 30;
const SPEED: u32 = 10;
/// Most of a match is the wait for the batch that stores its ending.
const MATCHES_AT_ONCE: usize = 50;
const TRANSPORTS: [Transport; 3] = [Transport::Udp, Transport::Tcp, Transport::WebSocket];

/// What [`run`] found.
#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    /// Before the first match, and then after each round.
    #[serde(rename = "rests")]
    pub samples: Vec<Sample>,
}

/// What the roles hold when no room is left.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Sample {
    /// How many have been played and proven so far.
    pub matches: u32,
    /// The center's.
    pub center: Usage,
    /// The battle server's.
    pub battle_server: Usage,
    /// The check server's.
    pub check_server: Usage,
}

/// What one process holds.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Usage {
    /// Resident.
    pub mib: f64,
    /// Sockets included.
    pub files: usize,
}

fn usage(process: &mut Process) -> Result<Usage> {
    Ok(Usage { mib: rounded(process.resident_bytes()? as f64 / MIB), files: process.open_files()? })
}

/// Has bots play `matches` of Skirmish in `rounds`, on every transport, and the referee prove each.
///
/// # Errors
/// A round would be empty, a server would not start, or a match did not come to a proven result.
pub fn run(
    harness: &Harness<'_>,
    matches: u32,
    rounds: u32,
    store: Option<&SharedStore>,
) -> Result<Figures> {
    ensure!(rounds <= matches, "{rounds} rounds need at least as many matches, not {matches}");
    let mut cluster = Cluster::start(harness, store)?;
    let mut battle = cluster.add_battle_server(harness, ROOMS_PER_SHARD, SPEED)?;
    let mut check = cluster.add_check_server(harness)?;
    let mut samples: Vec<Sample> = Vec::new();
    for round in 0..=rounds {
        let played = (u64::from(matches) * u64::from(round) / u64::from(rounds)) as u32;
        if let Some(last) = samples.last() {
            (harness.tell)(&format!("Bots play on to match {played}, and the rooms close"));
            harness.in_parallel(last.matches..played, MATCHES_AT_ONCE, |n| {
                play(harness, &cluster, n)
            })?;
            let rooms_gone_at = Instant::now() + ROOM_LINGER + Duration::from_millis(500);
            cluster.settle(harness)?;
            harness.sleep_until(rooms_gone_at)?;
        }
        let (center, battle_server, check_server) =
            (usage(&mut cluster.center)?, usage(&mut battle)?, usage(&mut check)?);
        samples.push(Sample { matches: played, center, battle_server, check_server });
    }
    cluster.require_verified(matches)?;
    Ok(Figures { samples })
}

fn play(harness: &Harness<'_>, cluster: &Cluster, number: u32) -> Result<()> {
    let seat = |team| SeatRequest { player: player_id(number, team), team, ..Default::default() };
    let request = MatchRequest {
        game: GAME.into(),
        seats: vec![seat(0), seat(1)],
        max_frames: Some(FRAMES),
        ..Default::default()
    };
    let seats = cluster.api.put_match(&match_id(number), &request)?.seats;
    let plan =
        Plan { transport: TRANSPORTS[number as usize % TRANSPORTS.len()], ..Plan::default() };
    let watch =
        |_: &_| harness.require_running().map_or(ControlFlow::Break(()), ControlFlow::Continue);
    thread::scope(|scope| {
        let tickets = seats.iter().filter_map(|seat| seat.ticket.as_deref());
        let bots: Vec<_> = tickets.map(|it| scope.spawn(|| bot::play(it, &plan, watch))).collect();
        bots.into_iter().try_for_each(|bot| joined(bot).map(drop).context("a bot failed"))
    })
}
