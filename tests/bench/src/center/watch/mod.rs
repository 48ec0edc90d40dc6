//! What the spectators of one match cost a center's store, and how long their polls take.

mod spectator;

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use serde::Serialize;
use tickwarden_api::MatchRequest;
use tickwarden_proto::SpectatorTicket;
use tickwarden_proto::limits::BATCH_INTERVAL;

use super::http::{self, Connection};
use super::metrics::StoreWork;
use super::testbed::{Testbed, whole_polls};
use super::{Conditions, Setting, game};
use crate::cluster::{REQUESTS_AT_ONCE, match_id};
use crate::{FRAME_RATE, Harness, joined, millis, percentile, rounded};
use spectator::{Broadcast, POLL_INTERVAL, Visit};

const DELAY_SECONDS: u32 = 2;
/// The match outlasts its three measurements by this much, for tickets to be issued in.
const SPARE_SECONDS: u32 = 600;
/// So many spectators join in each poll interval.
const JOINING_AT_ONCE: u32 = 500;

/// What [`run`] found.
#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    /// What surrounded the center.
    #[serde(flatten)]
    pub conditions: Conditions,
    /// How long each audience was measured.
    pub seconds: u32,
    /// While the match was played and nobody watched.
    pub unwatched_queries_per_second: f64,
    /// One spectator, and then all.
    pub audiences: [AudienceFigures; 2],
}

/// The figures with one number of spectators.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct AudienceFigures {
    /// That number.
    pub spectators: u32,
    /// For all that the center did.
    pub queries_per_second: f64,
    /// Those beyond the unwatched match's.
    pub added_queries_per_second: f64,
    /// The same.
    pub added_rows_read_per_second: f64,
    /// The polls that were answered with a feed, where two a second for each spectator is 1.
    pub answered: f64,
    /// From when a poll was due until its answer was read.
    pub poll_median_ms: f64,
    /// The same.
    pub poll_p99_ms: f64,
    /// At the end, how many of the frames that were old enough to be shown the last spectator lacked.
    pub frames_behind: u32,
    /// How many were opened. It is one for each spectator if the center kept them all.
    pub connections: u32,
    /// What the center's process used of a core.
    pub cores: f64,
    /// Its resident memory.
    pub mib: f64,
}

/// Plays one match, and measures it for `seconds` each with no spectator, with one and with all.
///
/// # Errors
/// A server would not start, or a spectator was shown a wrong frame or none.
pub fn run(
    harness: &Harness<'_>,
    spectators: u32,
    seconds: u32,
    setting: &Setting,
) -> Result<Figures> {
    let mut testbed = Testbed::start(harness, setting, 1, spectators)?;
    let length = whole_polls(Duration::from_secs(seconds.into()));
    let seconds = length.as_secs() as u32;
    let (id, match_seconds) = (match_id(0), 3 * seconds + SPARE_SECONDS);
    let request =
        |number| MatchRequest { spectator_delay_s: Some(DELAY_SECONDS), ..game::request(number) };
    let began = Instant::now();
    testbed.play(0..1, request, |_| match_seconds)?;

    (harness.tell)(&format!("The center issues {spectators} tickets"));
    let api = &testbed.cluster.api;
    let passes = harness.in_parallel(0..spectators, REQUESTS_AT_ONCE, |_| {
        Ok(hex::encode(api.add_spectator(&id)?.ticket.parse::<SpectatorTicket>()?.pass.0))
    })?;
    testbed
        .wait_for("the match to start", |it| Ok((stored_frames(it, began) > 0).then_some(())))?;

    (harness.tell)(&format!("The match is played for {seconds} s with no spectator"));
    let unwatched = testbed.idle_rate(length)?;
    let broadcast = Arc::new(Broadcast::new(id, match_seconds * FRAME_RATE)?);
    let mut watched = WatchedMatch { testbed, broadcast, began, length, unwatched };
    Ok(Figures {
        conditions: setting.conditions(),
        seconds,
        unwatched_queries_per_second: unwatched.queries,
        audiences: [watched.measure(&passes[..1])?, watched.measure(&passes)?],
    })
}

/// Of the only match, which was created after `began`.
fn stored_frames(testbed: &Testbed<'_>, began: Instant) -> u32 {
    let deliveries = testbed.fleet.deliveries(began..Instant::now());
    deliveries.iter().map(|delivery| delivery.chunks * FRAME_RATE).sum()
}

struct WatchedMatch<'a> {
    testbed: Testbed<'a>,
    broadcast: Arc<Broadcast>,
    began: Instant,
    /// Of each measurement.
    length: Duration,
    unwatched: StoreWork,
}

impl WatchedMatch<'_> {
    fn measure(&mut self, passes: &[String]) -> Result<AudienceFigures> {
        let (testbed, spectators) = (&mut self.testbed, passes.len() as u32);
        let (harness, address) = (testbed.harness, testbed.cluster.address);
        (harness.tell)(&format!("It is watched by {spectators} for {} s", self.length.as_secs()));
        // Joining evenly over whole intervals spreads the polls evenly too.
        let (now, joining) = (Instant::now(), POLL_INTERVAL * spectators.div_ceil(JOINING_AT_ONCE));
        let start = now + joining + BATCH_INTERVAL;
        let window = start..start + self.length;
        let tasks = (0..).zip(passes).map(|(number, pass)| {
            let (connection, due) =
                (Connection::new(address, pass), now + joining * number / spectators);
            spectator::watch(connection, Arc::clone(&self.broadcast), due, window.clone())
        });

        let (visits, rate, cpu, mib, stored) = thread::scope(|scope| -> Result<_> {
            let audience = scope.spawn(|| http::run_all(harness, tasks));
            testbed.sleep_until(window.start)?;
            let (meter, cpu) = (testbed.start_meter()?, testbed.cluster.center.cpu_time()?);
            testbed.sleep_until(window.end)?;
            let cpu = testbed.cluster.center.cpu_time()? - cpu;
            let (stored, mib) = (stored_frames(testbed, self.began), testbed.center_mib()?);
            let rate = meter.rate(harness, &testbed.cluster)?;
            Ok((joined(audience)?, rate, cpu, mib, stored))
        })?;

        let sum = |count: fn(&Visit) -> u32| visits.iter().map(count).sum::<u32>();
        let (answered, connections) =
            (sum(|it| it.times.len() as u32 - it.failures), sum(|it| it.connections));
        let due = f64::from(spectators) * self.length.div_duration_f64(POLL_INTERVAL);
        let mut times: Vec<_> = visits.iter().flat_map(|visit| &visit.times).copied().collect();
        let last = visits.into_iter().min_by_key(|visit| visit.last_frame).unwrap_or_default();
        if last.last_frame == 0 {
            let cause = last.last_failure.unwrap_or_else(|| anyhow!("every feed was empty"));
            return Err(cause.context("a spectator was shown no frame"));
        }
        let added = rate.beyond(self.unwatched);
        Ok(AudienceFigures {
            spectators,
            queries_per_second: rate.queries,
            added_queries_per_second: rounded(added.queries),
            added_rows_read_per_second: rounded(added.rows_read),
            answered: rounded(f64::from(answered) / due),
            poll_median_ms: millis(percentile(&mut times, 50)),
            poll_p99_ms: millis(percentile(&mut times, 99)),
            frames_behind: stored.saturating_sub(DELAY_SECONDS * FRAME_RATE + last.last_frame),
            connections,
            cores: rounded(cpu.div_duration_f64(self.length)),
            mib,
        })
    }
}
