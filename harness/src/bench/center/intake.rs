//! Whether a center keeps up with the chunks of many live rooms, while matches end and begin.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::Serialize;
use tickwarden_proto::limits::{BATCH_INTERVAL, ROOMS_PER_SHARD};

use super::{StandIn, beside};
use crate::bench::cluster::{Cluster, REQUESTS_AT_ONCE, match_id, opaque_match};
use crate::bench::{MIB, Rig, SharedStore, millis, percentile, rounded};

/// Rooms end, oldest first, at the rate that matches of this length would.
const MATCH_SECONDS: usize = 20 * 60;

/// What [`run`] found.
#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    /// Live at any time.
    pub rooms: u32,
    /// How long they were.
    pub seconds: u32,
    /// The chunks that were stored, where one a second for each room is 1.
    pub kept_up: f64,
    /// How long one battle server's batch took to be stored.
    pub batch_median_ms: f64,
    /// Up to 1,000 ms, no batch has held up the next.
    pub batch_slowest_ms: f64,
    /// What the center's process used of a core. A database's work is not in it.
    pub cores: f64,
    /// Its resident memory at the end.
    pub mib: f64,
}

#[derive(Default)]
struct Sent {
    times: Vec<Duration>,
    chunks: usize,
}

/// Keeps `rooms` live for `seconds`, on one stand-in for every 1,000.
///
/// # Errors
/// The center would not start, or refused a match or a chunk.
pub fn run(
    rig: &Rig<'_>,
    rooms: u32,
    seconds: u32,
    store: Option<&SharedStore>,
) -> Result<Figures> {
    let mut cluster = Cluster::start(rig, store)?;
    let count = rooms.div_ceil(ROOMS_PER_SHARD);
    let servers = (0..count).map(|number| StandIn::new(cluster.member()?, number));
    let servers = servers.collect::<Result<Vec<_>>>()?;
    let (window, ended) = (OnceLock::<Instant>::new(), AtomicU32::new(0));
    let length = Duration::from_secs(seconds.into());

    let report = |number: usize, is_done: &AtomicBool| {
        let (server, mut sent, mut room_seconds) = (&servers[number], Sent::default(), 0);
        let mut due = Instant::now() + BATCH_INTERVAL * number as u32 / count;
        while !is_done.load(Ordering::Relaxed) {
            rig.sleep_until(due)?;
            room_seconds += server.room_count();
            let ending = room_seconds / MATCH_SECONDS;
            room_seconds %= MATCH_SECONDS;
            let began = Instant::now();
            let chunks = server.send_batch(|place| place < ending)?;
            ended.fetch_add(ending as u32, Ordering::Relaxed);
            if window.get().is_some_and(|&start| (start..start + length).contains(&began)) {
                sent.times.push(began.elapsed());
                sent.chunks += chunks;
            }
            due = Instant::now().max(due + BATCH_INTERVAL);
        }
        Ok(sent)
    };
    let api = cluster.api.clone();
    let create = |number| Ok(api.put_match(&match_id(number), &opaque_match(number)).map(drop)?);
    let ((cpu, bytes), sent) = beside(&servers, report, || {
        (rig.tell)(&format!("The center places {rooms} rooms"));
        let mut created = 0;
        let mut fill = || {
            let wanted = rooms + ended.load(Ordering::Relaxed);
            rig.in_parallel(
                std::mem::replace(&mut created, wanted)..wanted,
                REQUESTS_AT_ONCE,
                create,
            )?;
            rig.sleep_until(Instant::now() + BATCH_INTERVAL / 10)
        };
        rig.wait_for("the rooms to open", || {
            fill()?;
            let open: usize = servers.iter().map(StandIn::room_count).sum();
            Ok((open + ended.load(Ordering::Relaxed) as usize >= rooms as usize).then_some(()))
        })?;
        (rig.tell)(&format!("It takes their chunks for {seconds} s"));
        let (cpu, start) = (cluster.center.cpu_time()?, *window.get_or_init(Instant::now));
        while start.elapsed() < length {
            fill()?;
        }
        let cpu = (cluster.center.cpu_time()? - cpu).div_duration_f64(start.elapsed());
        Ok((cpu, cluster.center.resident_bytes()?))
    })?;

    let chunks: usize = sent.iter().map(|sent| sent.chunks).sum();
    let mut times: Vec<_> = sent.into_iter().flat_map(|sent| sent.times).collect();
    Ok(Figures {
        rooms,
        seconds,
        kept_up: rounded(chunks as f64 / f64::from(rooms) / f64::from(seconds)),
        batch_median_ms: millis(percentile(&mut times, 50)),
        batch_slowest_ms: millis(percentile(&mut times, 100)),
        cores: rounded(cpu),
        mib: rounded(bytes as f64 / MIB),
    })
}
