//! What it costs to carry frames: a battle server on one core, beside the least that could do so.

pub mod floor;
mod light_link;
mod load;
mod player;
mod socket;

use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use tickwarden_proto::Ticket;
use tickwarden_proto::replay::Replay;

use super::cluster::{Cluster, REQUESTS_AT_ONCE, SEATS, match_id, opaque_match};
use super::{FRAME_RATE, Harness, Process, rounded};
pub use load::{COMMAND, Cost, Load, Player, Tally, state_hash};
pub(crate) use {light_link::LightLink, load::Crowd, player::LightClient};

/// The seats of each room.
pub const ROOM_SIZE: u32 = SEATS;

/// What [`run`] found.
#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    /// In rooms of four.
    pub players: u32,
    /// Whether the servers had a core that the load did not use.
    pub had_own_core: bool,
    /// The battle server's.
    #[serde(flatten)]
    pub cost: Cost,
    /// The floor's, under the same load.
    pub floor_cpu_us_per_player_frame: f64,
    /// The same.
    pub floor_delivered: f64,
    /// The same.
    pub floor_lateness_p99_ms: f64,
    /// The battle server's CPU time, where the floor's is 1.
    pub times_floor: f64,
}

/// Measures a battle server and then the floor, for `seconds` each.
///
/// # Errors
/// A server would not start, or did not do its work.
pub fn run(harness: &Harness<'_>, players: u32, seconds: u32) -> Result<Figures> {
    let load = Load::new(harness, players, seconds)?;
    (harness.tell)(&format!("A battle server carries {players} players for {seconds} s"));
    let cost = battle_server(harness, &load)?;
    (harness.tell)(&format!("The floor carries {players} players for {seconds} s"));
    let floor = bare_relay(harness, &load)?;
    Ok(Figures {
        players,
        had_own_core: load.leaves_a_core(),
        times_floor: rounded(cost.cpu_us_per_player_frame / floor.cpu_us_per_player_frame),
        floor_cpu_us_per_player_frame: floor.cpu_us_per_player_frame,
        floor_delivered: floor.delivered,
        floor_lateness_p99_ms: floor.lateness_p99_ms,
        cost,
    })
}

fn battle_server(harness: &Harness<'_>, load: &Load<'_>) -> Result<Cost> {
    let cluster = Cluster::start(harness, None)?;
    let server = load.on_servers_core(|| cluster.add_battle_server(harness, load.rooms(), 1))?;
    let admit = || {
        let rooms = harness.in_parallel(0..load.rooms(), REQUESTS_AT_ONCE, |number| {
            Ok(cluster.api.put_match(&match_id(number), &opaque_match(number))?.seats)
        })?;
        let tickets = rooms.into_iter().flatten().filter_map(|seat| seat.ticket);
        tickets.map(|ticket| LightClient::new(&ticket.parse::<Ticket>()?)).collect()
    };
    load.measure(server, admit, || require_recorded(harness, &cluster, load))
}

/// The center must have a room's log, and the hashes that the server compared.
fn require_recorded(harness: &Harness<'_>, cluster: &Cluster, load: &Load<'_>) -> Result<()> {
    let id = match_id(0);
    cluster.api.end(&id)?;
    harness.wait_for("a match's result", || Ok(cluster.api.get_match(&id)?.result))?;
    let replay = Replay::read(&cluster.api.get_replay(&id)?)?;
    let agreed = replay.hashes.iter().filter(|report| report.seats.len() == SEATS).count() as u32;
    ensure!(
        replay.last_frame.0 >= load.seconds() * FRAME_RATE && agreed > 0,
        "the center has only {} frames and {agreed} compared hashes of a room",
        replay.last_frame
    );
    Ok(())
}

fn bare_relay(harness: &Harness<'_>, load: &Load<'_>) -> Result<Cost> {
    let players = load.rooms() * SEATS;
    let mut command = Command::new(harness.program);
    command.args(["bench", "floor", "--players", &players.to_string()]);
    let mut server = load.on_servers_core(|| Process::start("the floor", &mut command))?;
    let address =
        server.line_after(harness, floor::READY)?.parse().context("the floor's address")?;
    let admit = || (0..players).map(|number| floor::Client::new(number, address)).collect();
    load.measure(server, admit, || Ok(()))
}
