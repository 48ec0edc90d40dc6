//! What it costs to stream matches: a battle server on one core, with lockstep rooms on the same shard.

mod growth;
mod viewer;

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde::Serialize;
use tickwarden_api::{MatchRequest, Netcode};
use tickwarden_codec::Encoder;
use tickwarden_proto::{Entry, Seat, Ticket, wire};
use tickwarden_sim_core::{Native, Simulation};
use tickwarden_skirmish::{GAME, Skirmish};

use crate::cluster::{Cluster, REQUESTS_AT_ONCE, SEATS, match_id, opaque_match, verified_match};
use crate::relay::{Crowd, LightClient, Load, Player, Tally};
use crate::scene::{self, Scene};
use crate::{FRAME_RATE, Harness, MIB, Process, millis, percentile, rounded};
pub use growth::SceneFigures;
use viewer::Viewer;

const LOCKSTEP_ROOMS: u32 = 25;
/// The sizes of the scene, where 1 is that of the matches.
const GROWTH: [u32; 2] = [1, 10];
/// Play for so many times as long as the measurement is recorded, which also covers its start.
const RECORDED: u32 = 4;

/// What [`run`] found.
#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    /// How many streamed matches the server had.
    pub matches: u32,
    /// Whether it had a core that the load did not use.
    pub had_own_core: bool,
    /// The mean number alive in each.
    pub units: u64,
    /// A player's, as they reached its socket, with the headers of IPv4 and UDP.
    pub down_bytes_per_s: f64,
    /// The matches, over the share of its core that they added to the whole process.
    pub matches_per_core: f64,
    /// How much its resident memory grew.
    pub mib_per_match: f64,
    /// The share of frames whose views arrived. The rest were skipped.
    pub delivered: f64,
    /// Of the lockstep rooms' frames, before the streamed matches began.
    pub lockstep_lateness_p99_ms_alone: f64,
    /// And while those ran.
    pub lockstep_lateness_p99_ms: f64,
    /// That scene, and one with ten times the units.
    pub scenes: Vec<SceneFigures>,
}

/// Measures for `seconds`, after as long again in which the armies meet.
///
/// # Errors
/// A server would not start, or did not do its work.
pub fn run(harness: &Harness<'_>, matches: u32, seconds: u32) -> Result<Figures> {
    (harness.tell)("The game and the codec run alone, on two sizes of the scene");
    let scenes = GROWTH.map(|times| growth::measure(harness, times, RECORDED * seconds));
    let scenes = scenes.into_iter().collect::<Result<Vec<_>>>()?;
    let commands = recorded_commands(RECORDED * seconds)?;

    let load = Load::new(harness, (LOCKSTEP_ROOMS + matches) * SEATS, seconds)?;
    let cluster = Cluster::start(harness, None)?;
    let _referee = cluster.add_check_server(harness)?;
    let mut server =
        load.on_servers_core(|| cluster.add_battle_server(harness, load.rooms(), 1))?;
    let idle_bytes = server.resident_bytes()?;
    let mut crowd = Crowd::new(harness, admit(harness, &cluster, load.rooms(), &commands)?)?;
    let time = Duration::from_secs(seconds.into());

    (harness.tell)(&format!("A battle server carries {LOCKSTEP_ROOMS} lockstep rooms"));
    crowd.join(LOCKSTEP_ROOMS)?;
    let alone = measure(&mut crowd, &mut server, time / 3)?;
    (harness.tell)(&format!("It also streams {matches} matches, for {} s", 2 * seconds));
    crowd.join(matches)?;
    crowd.play(time)?;
    let beside = measure(&mut crowd, &mut server, time)?;
    let bytes = server.resident_bytes()?.saturating_sub(idle_bytes);

    let first = match_id(LOCKSTEP_ROOMS);
    cluster.api.end(&first)?;
    harness.wait_for("a match's result", || Ok(cluster.api.get_match(&first)?.result))?;
    cluster.require_verified(1)?;
    ensure!(beside.views > 0.0, "no view arrived; this machine cannot make that load");
    let each = |total: f64| total / f64::from(matches * SEATS);
    Ok(Figures {
        matches,
        had_own_core: load.leaves_a_core(),
        units: scenes[0].units,
        down_bytes_per_s: each(beside.view_bytes).round(),
        matches_per_core: (f64::from(matches) / (beside.cores - alone.cores)).round(),
        mib_per_match: rounded(bytes as f64 / MIB / f64::from(matches)),
        delivered: rounded(each(beside.views) / f64::from(FRAME_RATE)),
        lockstep_lateness_p99_ms_alone: alone.lockstep_lateness_p99_ms,
        lockstep_lateness_p99_ms: beside.lockstep_lateness_p99_ms,
        scenes,
    })
}

/// By seat.
fn recorded_commands(seconds: u32) -> Result<Vec<Vec<wire::Command>>> {
    let (mut scene, mut commands) = (Scene::new(1)?, vec![Vec::new(); SEATS as usize]);
    for frame in 1..=seconds * FRAME_RATE {
        scene.play_frame()?;
        for entry in scene.frame.as_frame().entries() {
            if let Entry::Command { seat, bytes } = entry {
                let (number, aimed_at, payload) = (frame, frame, bytes.into());
                let command = wire::Command { number, payload, aimed_at, ..Default::default() };
                commands[seat.index()].push(wire::Command { frames_held: frame, ..command });
            }
        }
    }
    Ok(commands)
}

/// The lockstep rooms' players, and then the streamed ones'.
fn admit<'a>(
    harness: &Harness<'_>,
    cluster: &Cluster,
    rooms: u32,
    commands: &'a [Vec<wire::Command>],
) -> Result<Vec<Box<dyn Player + 'a>>> {
    let seed = Some(Scene::new(1)?.header.setup.seed);
    let mut created = harness.in_parallel(0..rooms, REQUESTS_AT_ONCE, |number| {
        let (netcode, config) = (Some(Netcode::Streamed), Some(scene::config(1)));
        let request = match number < LOCKSTEP_ROOMS {
            true => opaque_match(number),
            false => MatchRequest { netcode, config, seed, ..verified_match(GAME, number) },
        };
        Ok((number, cluster.api.put_match(&match_id(number), &request)?.seats))
    })?;
    created.sort_by_key(|&(number, _)| number);
    let tickets = created.into_iter().flat_map(|(number, seats)| {
        seats.into_iter().filter_map(move |seat| Some((number, seat.ticket?)))
    });
    let player = |(number, ticket): (u32, String)| -> Result<Box<dyn Player + 'a>> {
        let ticket: Ticket = ticket.parse()?;
        Ok(match number.checked_sub(LOCKSTEP_ROOMS) {
            None => Box::new(LightClient::new(&ticket)?),
            Some(nth) => Box::new(Viewer::new(&ticket, &commands[ticket.seat.index()], nth == 0)?),
        })
    };
    tickets.map(player).collect()
}

/// All are for each second.
struct Period {
    cores: f64,
    views: f64,
    view_bytes: f64,
    lockstep_lateness_p99_ms: f64,
}

fn measure(
    crowd: &mut Crowd<'_, impl Player>,
    server: &mut Process,
    time: Duration,
) -> Result<Period> {
    let (before, cpu_before, began) = (crowd.tallies.clone(), server.cpu_time()?, Instant::now());
    crowd.play(time)?;
    let (cpu, seconds) = (server.cpu_time()? - cpu_before, began.elapsed().as_secs_f64());
    let lockstep = (LOCKSTEP_ROOMS * SEATS) as usize;
    let rate = |count: fn(&Tally) -> u64| {
        let sum = |tallies: &[Tally]| tallies[lockstep..].iter().map(count).sum::<u64>();
        (sum(&crowd.tallies) - sum(&before)) as f64 / seconds
    };
    let each = crowd.tallies.iter().zip(&before).take(lockstep);
    let mut lateness: Vec<_> =
        each.flat_map(|(now, then)| now.lateness(then.arrivals.len())).collect();
    Ok(Period {
        cores: cpu.as_secs_f64() / seconds,
        views: rate(|tally| tally.arrivals.len() as u64),
        view_bytes: rate(|tally| tally.wire_bytes),
        lockstep_lateness_p99_ms: millis(percentile(&mut lateness, 99)),
    })
}

/// One view of the scene, for comparing codecs.
pub struct Sample {
    /// As the game gave it.
    pub view: Vec<u8>,
    /// The same as JSON.
    pub described: String,
    /// Its length when it is coded against the last.
    pub coded_bytes: usize,
}

/// Gives `take` seat 0's view after each frame of so many seconds.
///
/// # Errors
/// Those of `take`.
pub fn sample_views(seconds: u32, mut take: impl FnMut(Sample) -> Result<()>) -> Result<()> {
    let (mut scene, mut encoder, mut client) =
        (Scene::new(1)?, Encoder::default(), Native::<Skirmish>::new());
    for _ in 0..seconds * FRAME_RATE {
        scene.play_frame()?;
        let view = scene.native.view(Seat(0))?;
        client.load(&view)?;
        take(Sample {
            described: client.describe()?,
            coded_bytes: encoder.encode(&view).len(),
            view,
        })?;
    }
    Ok(())
}
