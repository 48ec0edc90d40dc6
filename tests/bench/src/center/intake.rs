//! Whether a center keeps up with the chunks of many live rooms, while matches end and begin.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::Serialize;
use tickwarden_proto::limits::{BATCH_INTERVAL, MAX_MATCH_SECONDS};

use super::fleet::EndedMatch;
use super::testbed::Testbed;
use super::{Conditions, Setting, game};
use crate::cluster::match_id;
use crate::{Harness, millis, percentile, rounded};

/// Rooms end at the rate that matches of this length would.
const MATCH_SECONDS: u32 = 20 * 60;
/// A center rewrites each room's chunks as a segment about every 30 s. By this time it does so at
/// a steady rate, and removes what the segments replace.
const WARM_UP_SECONDS: u32 = 45;
/// So many rooms are created, and start before the next are.
const WAVE: u32 = 2000;
/// The first matches play throughout and are then ended, so that the longest logs are checked too.
const LONG_MATCHES: u32 = 10;
const REFILL_INTERVAL: Duration = Duration::from_millis(100);

/// What [`run`] found.
#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    /// What surrounded the center.
    #[serde(flatten)]
    pub conditions: Conditions,
    /// Live at any time.
    pub rooms: u32,
    /// How long they were measured.
    pub seconds: u32,
    /// How long they had all been live before that.
    pub warm_up_seconds: u32,
    /// The chunks that were stored, where one a second for each room is 1.
    pub kept_up: f64,
    /// How long one battle server's batch took to be stored.
    pub batch_median_ms: f64,
    /// Up to 1,000 ms, no batch has held up the next.
    pub batch_slowest_ms: f64,
    /// Round trips to the store, for all that the center did.
    pub queries_per_second: f64,
    /// Inserted, updated or deleted.
    pub rows_written_per_second: f64,
    /// Returned by the store.
    pub rows_read_per_second: f64,
    /// The matches that ended. The referee verified each with its whole log.
    pub verified: u32,
    /// The calls of stand-ins and of the matchmaker that failed and were repeated, in the whole run.
    pub retries: u32,
    /// What the center's process used of a core. A database's work is not in it.
    pub cores: f64,
    /// Its resident memory at the end.
    pub mib: f64,
}

/// Keeps `rooms` live, and measures the center for `seconds`.
///
/// # Errors
/// A server would not start, the center refused a match or a chunk, or a log was not whole.
pub fn run(harness: &Harness<'_>, rooms: u32, seconds: u32, setting: &Setting) -> Result<Figures> {
    let testbed = Testbed::start(harness, setting, rooms, 0)?;
    let mut load = LiveRooms { testbed, rooms, created: 0, ended: Vec::new() };
    (harness.tell)(&format!("The center places {rooms} rooms on {} servers", setting.servers));
    while load.created < rooms {
        load.refill()?;
    }
    let warm_up_seconds = seconds.min(WARM_UP_SECONDS);
    (harness.tell)(&format!("They play for {warm_up_seconds} s, to warm the center up"));
    load.keep_until(Instant::now() + Duration::from_secs(warm_up_seconds.into()))?;

    (harness.tell)(&format!("It takes their chunks for {seconds} s"));
    let meter = load.testbed.start_meter()?;
    let cpu = load.testbed.cluster.center.cpu_time()?;
    let window = meter.started..meter.started + Duration::from_secs(seconds.into());
    load.keep_until(window.end)?;
    let cpu = load.testbed.cluster.center.cpu_time()? - cpu;
    let cores = rounded(cpu.div_duration_f64(window.start.elapsed()));
    let (rate, mib) = (meter.rate(harness, &load.testbed.cluster)?, load.testbed.center_mib()?);
    // The window's last batches get their second. One that takes longer has not kept up.
    load.testbed.sleep_until(window.end + BATCH_INTERVAL)?;
    let deliveries = load.testbed.fleet.deliveries(window);

    (harness.tell)("The referee's results are compared with the players'");
    load.end_long_matches()?;
    load.ended.iter().try_for_each(|ended| load.testbed.require_verified(ended))?;

    let chunks: f64 = deliveries.iter().map(|it| f64::from(it.chunks)).sum();
    let batches = deliveries.iter().filter(|it| it.chunks > 0);
    let mut times: Vec<_> = batches.map(|it| it.took).collect();
    Ok(Figures {
        conditions: setting.conditions(),
        rooms,
        seconds,
        warm_up_seconds,
        kept_up: rounded(chunks / f64::from(rooms) / f64::from(seconds)),
        batch_median_ms: millis(percentile(&mut times, 50)),
        batch_slowest_ms: millis(percentile(&mut times, 100)),
        queries_per_second: rate.queries,
        rows_written_per_second: rate.rows_written,
        rows_read_per_second: rate.rows_read,
        verified: load.ended.len() as u32,
        retries: load.testbed.fleet.failed_calls() + load.testbed.refusals,
        cores,
        mib,
    })
}

/// Starts a match for each one that ends.
struct LiveRooms<'a> {
    testbed: Testbed<'a>,
    rooms: u32,
    created: u32,
    ended: Vec<EndedMatch>,
}

impl LiveRooms<'_> {
    fn refill(&mut self) -> Result<()> {
        self.ended.extend(self.testbed.fleet.take_ended());
        let (rooms, first) = (self.rooms, self.created);
        self.created = (rooms + self.ended.len() as u32).min(first + WAVE);
        self.testbed.play(first..self.created, game::request, |number| length(number, rooms))
    }

    fn keep_until(&mut self, time: Instant) -> Result<()> {
        while Instant::now() < time {
            self.refill()?;
            self.testbed.sleep_until(time.min(Instant::now() + REFILL_INTERVAL))?;
        }
        Ok(())
    }

    fn end_long_matches(&mut self) -> Result<()> {
        let mut playing: BTreeSet<_> = (0..LONG_MATCHES.min(self.rooms)).map(match_id).collect();
        for id in &playing {
            self.testbed.cluster.api.end(id)?;
        }
        self.testbed.wait_for("the matches that were told to end", |testbed| {
            for ended in testbed.fleet.take_ended() {
                playing.remove(&ended.id);
                self.ended.push(ended);
            }
            Ok(playing.is_empty().then_some(()))
        })
    }
}

/// In seconds. The first `rooms` get what would be left of matches that had begun at even
/// intervals, in a scattered order, so that matches end at a steady rate from the start.
fn length(number: u32, rooms: u32) -> u32 {
    const GOLDEN_RATIO: u32 = 0x9e37_79b9;
    match number.checked_sub(LONG_MATCHES) {
        _ if number >= rooms => MATCH_SECONDS,
        None => MAX_MATCH_SECONDS - 1,
        Some(place) => 1 + place.wrapping_mul(GOLDEN_RATIO) / u32::MAX.div_ceil(MATCH_SECONDS),
    }
}

#[test]
fn the_first_matches_end_at_the_rate_of_whole_ones() {
    let rooms = 20 * MATCH_SECONDS;
    for second in 1..=MATCH_SECONDS {
        let ending = (0..rooms).filter(|&number| length(number, rooms) == second).count();
        assert!((16..=24).contains(&ending), "{ending} end after {second} s");
    }
}
