//! Whether a center's lookups and its memory stay level while its store grows tenfold.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde::Serialize;
use tickwarden_api::MatchQuery;
use tickwarden_proto::limits::LONG_POLL;
use tickwarden_sim_core::Rng;

use super::metrics::StoreWork;
use super::testbed::Testbed;
use super::{Conditions, Setting, game};
use crate::cluster::{match_id, player_id};
use crate::{Harness, micros_each, percentile, rounded};

/// Of each kind, each for a match drawn from all that are stored. A small store gets fewer.
const MAX_LOOKUPS: u32 = 2000;
const LOOKUPS_PER_MATCH: u32 = 2;
/// So many matches are made, and have their results before the next are.
const WAVE: u32 = 1000;

/// What [`run`] found.
#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    /// What surrounded the center.
    #[serde(flatten)]
    pub conditions: Conditions,
    /// With a tenth of the matches, and with all.
    pub stores: [StoreFigures; 2],
    /// The most that a kind of lookup was slowed, where no slowing is 1.
    pub slowdown: f64,
    /// After each quarter of the matches.
    pub memory: Vec<MemorySample>,
    /// The last of those over the first, so that level memory is 1.
    pub memory_growth: f64,
}

/// The figures at one size.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct StoreFigures {
    /// How many finished matches it held.
    pub matches: u32,
    /// How many were placed, ended, verified and sealed in a second on the way there.
    pub matches_per_second: f64,
    /// For all those steps of one match, beyond an idle center's.
    pub queries_per_match: f64,
    /// The same.
    pub rows_written_per_match: f64,
    /// The median time of `GET /v1/matches/{id}`.
    pub by_id_us: f64,
    /// That of `GET /v1/matches?player=`.
    pub by_player_us: f64,
    /// The average of both kinds, beyond an idle center's.
    pub queries_per_lookup: f64,
    /// The same.
    pub rows_read_per_lookup: f64,
    /// The center's resident memory.
    pub mib: f64,
}

/// The center's memory at a time when every match had its result.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct MemorySample {
    /// How many there were.
    pub matches: u32,
    /// Resident.
    pub mib: f64,
}

/// Fills a store with `matches`, each of one second and verified, through the API.
///
/// # Errors
/// A server would not start, or the center refused a match, lost one or did not have it verified.
pub fn run(harness: &Harness<'_>, matches: u32, setting: &Setting) -> Result<Figures> {
    ensure!(matches >= 10, "a store cannot grow tenfold to {matches} matches");
    let mut testbed = Testbed::start(harness, setting, WAVE, 0)?;
    let idle_rate = testbed.idle_rate(LONG_POLL)?;
    let lookups = MAX_LOOKUPS.min(matches * LOOKUPS_PER_MATCH);
    let mut store = GrowingStore { testbed, idle_rate, lookups, matches: 0, memory: Vec::new() };
    let small = store.measure(&[matches / 10])?;
    store.memory.clear();
    let large = store.measure(&[1, 2, 3, 4].map(|quarters| matches * quarters / 4))?;
    store.testbed.cluster.require_verified(matches)?;

    let slowdown = (large.by_id_us / small.by_id_us).max(large.by_player_us / small.by_player_us);
    Ok(Figures {
        conditions: setting.conditions(),
        stores: [small, large],
        slowdown: rounded(slowdown),
        memory_growth: rounded(store.memory[3].mib / store.memory[0].mib),
        memory: store.memory,
    })
}

struct GrowingStore<'a> {
    testbed: Testbed<'a>,
    idle_rate: StoreWork,
    lookups: u32,
    matches: u32,
    memory: Vec<MemorySample>,
}

impl GrowingStore<'_> {
    /// Grows through `sizes`, with a sample of memory at each, and then times lookups.
    fn measure(&mut self, sizes: &[u32]) -> Result<StoreFigures> {
        let (harness, before) = (self.testbed.harness, self.matches);
        let meter = self.testbed.start_meter()?;
        for &matches in sizes {
            self.grow_to(matches)?;
            self.memory.push(MemorySample { matches, mib: self.testbed.center_mib()? });
        }
        let (cluster, added) = (&self.testbed.cluster, self.matches - before);
        let matches_per_second = rounded(f64::from(added) / meter.started.elapsed().as_secs_f64());
        let per_match = meter.total_beyond(harness, cluster, self.idle_rate)?.per(added);

        let (meter, mut rng) = (self.testbed.start_meter()?, Rng::new(1));
        let by_id = self.median_time(&mut rng, |number| {
            Ok(cluster.api.get_match(&match_id(number))?.result.is_some())
        })?;
        let by_player = self.median_time(&mut rng, |number| {
            let query = MatchQuery { player: Some(player_id(number, 0)), ..Default::default() };
            let found = cluster.api.list_matches(&query)?.matches.pop();
            Ok(found.is_some_and(|found| found.result.is_some()))
        })?;
        let per_lookup =
            meter.total_beyond(harness, cluster, self.idle_rate)?.per(2 * self.lookups);
        Ok(StoreFigures {
            matches: self.matches,
            matches_per_second,
            queries_per_match: per_match.queries,
            rows_written_per_match: per_match.rows_written,
            by_id_us: micros_each(by_id, 1),
            by_player_us: micros_each(by_player, 1),
            queries_per_lookup: per_lookup.queries,
            rows_read_per_lookup: per_lookup.rows_read,
            mib: self.testbed.center_mib()?,
        })
    }

    fn grow_to(&mut self, matches: u32) -> Result<()> {
        let testbed = &mut self.testbed;
        (testbed.harness.tell)(&format!("The store is filled to {matches} matches"));
        while self.matches < matches {
            let wave = self.matches..matches.min(self.matches + WAVE);
            let mut ended = Vec::new();
            self.matches = wave.end;
            testbed.play(wave.clone(), game::request, |_| 1)?;
            testbed.wait_for("the rooms to close", |testbed| {
                ended.extend(testbed.fleet.take_ended());
                Ok((ended.len() == wave.len()).then_some(()))
            })?;
            // Waiting on the last to end costs the store less than listing those that are left.
            ended.last().map_or(Ok(()), |last| testbed.require_verified(last))?;
            testbed.cluster.settle(testbed.harness)?;
        }
        Ok(())
    }

    fn median_time(
        &self,
        rng: &mut Rng,
        has_result: impl Fn(u32) -> Result<bool>,
    ) -> Result<Duration> {
        let time = |_| {
            let (number, began) = (rng.below(self.matches), Instant::now());
            ensure!(has_result(number)?, "match {} has no result", match_id(number));
            self.testbed.harness.require_running().map(|()| began.elapsed())
        };
        let mut times = (0..self.lookups).map(time).collect::<Result<Vec<_>>>()?;
        Ok(percentile(&mut times, 50))
    }
}
