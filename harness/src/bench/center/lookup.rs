//! Whether a center finds a match as quickly in a store that has grown tenfold.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde::Serialize;
use tickwarden_api::MatchQuery;
use tickwarden_sim_core::Rng;

use super::{StandIn, beside};
use crate::bench::cluster::{Cluster, REQUESTS_AT_ONCE, match_id, opaque_match, player_id};
use crate::bench::{MIB, Rig, SharedStore, micros_each, percentile, rounded};

/// Of each kind, each for a match drawn from all that are stored.
const LOOKUPS: usize = 2000;
/// So many matches are made, and have their results before the next are.
const WAVE: u32 = 2000;
/// The time between the batches that end the matches.
const CLOSING_INTERVAL: Duration = Duration::from_millis(200);

/// What [`run`] found.
#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    /// With a tenth of the matches, and with all.
    pub stores: [StoreFigures; 2],
    /// The most that a kind of lookup was slowed, where no slowing is 1.
    pub slowdown: f64,
}

/// The figures at one size.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct StoreFigures {
    /// How many finished matches it held.
    pub matches: u32,
    /// How many were placed, ended, judged and sealed in a second on the way there.
    pub matches_per_second: f64,
    /// The median time of `GET /v1/matches/{id}`.
    pub by_id_us: f64,
    /// That of `GET /v1/matches?player=`.
    pub by_player_us: f64,
    /// The center's resident memory.
    pub mib: f64,
}

/// Fills a store with `matches`, each of one second, through the API.
///
/// # Errors
/// The center would not start, refused a match, or lost one.
pub fn run(rig: &Rig<'_>, matches: u32, store: Option<&SharedStore>) -> Result<Figures> {
    let mut cluster = Cluster::start(rig, store)?;
    let server = [StandIn::new(cluster.member()?, 0)?];
    let end_all = |_, is_done: &AtomicBool| {
        while !is_done.load(Ordering::Relaxed) {
            server[0].send_batch(|_| true)?;
            rig.sleep_until(Instant::now() + CLOSING_INTERVAL)?;
        }
        Ok(())
    };
    let ([small, large], _) = beside(&server, end_all, || {
        let small = grow(rig, &mut cluster, 0, matches / 10)?;
        Ok([small, grow(rig, &mut cluster, small.matches, matches)?])
    })?;
    let slowdown = (large.by_id_us / small.by_id_us).max(large.by_player_us / small.by_player_us);
    Ok(Figures { stores: [small, large], slowdown: rounded(slowdown) })
}

fn grow(rig: &Rig<'_>, cluster: &mut Cluster, from: u32, matches: u32) -> Result<StoreFigures> {
    (rig.tell)(&format!("The store is filled to {matches} matches"));
    let (api, began) = (&cluster.api, Instant::now());
    for first in (from..matches).step_by(WAVE as usize) {
        rig.in_parallel(first..matches.min(first + WAVE), REQUESTS_AT_ONCE, |number| {
            Ok(api.put_match(&match_id(number), &opaque_match(number)).map(drop)?)
        })?;
        cluster.settle(rig)?;
    }
    let matches_per_second = (f64::from(matches - from) / began.elapsed().as_secs_f64()).round();

    let mut rng = Rng::new(1);
    let mut median = |has_result: &dyn Fn(u32) -> Result<bool>| -> Result<f64> {
        let time = |_| {
            let (number, began) = (rng.below(matches), Instant::now());
            ensure!(has_result(number)?, "match {} has no result", match_id(number));
            rig.go_on().map(|()| began.elapsed())
        };
        let mut times = (0..LOOKUPS).map(time).collect::<Result<Vec<_>>>()?;
        Ok(micros_each(percentile(&mut times, 50), 1))
    };
    let by_id_us = median(&|number| Ok(api.get_match(&match_id(number))?.result.is_some()))?;
    let by_player_us = median(&|number| {
        let query = MatchQuery { player: Some(player_id(number, 0)), ..Default::default() };
        Ok(api.list_matches(&query)?.matches.pop().is_some_and(|found| found.result.is_some()))
    })?;
    let mib = rounded(cluster.center.resident_bytes()? as f64 / MIB);
    Ok(StoreFigures { matches, matches_per_second, by_id_us, by_player_us, mib })
}
