//! Which regions are near enough for whom.

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError};
use std::time::Duration;

use tickwarden_api::lobby::{LobbyRegion, LobbyRegions};
use tickwarden_api::{Invalid, RegionView, validate_id};
use tickwarden_proto::limits::{FIRST_REGION_SLACK_MS, MAX_REGIONS, REGION_SLACK_MS_PER_SECOND};
use tickwarden_service::Result;
use tickwarden_store::UnixMs;

use crate::lobby::Lobby;
use crate::records::Account;

/// Stands for a region that a player has left out of its report, and is the most that one counts for.
const OUT_OF_REACH_MS: u32 = 600;
/// The fleet is read again after this long.
const FRESH: Duration = Duration::from_secs(2);

/// In milliseconds, by region. With none, any region will do.
pub(crate) type RoundTrips = BTreeMap<String, u32>;

pub(crate) fn validate(round_trips_ms: &RoundTrips) -> std::result::Result<(), Invalid> {
    if round_trips_ms.len() > MAX_REGIONS {
        return Err(Invalid::at(
            "round_trips_ms",
            format!("must name at most {MAX_REGIONS} regions"),
        ));
    }
    round_trips_ms.keys().try_for_each(|region| validate_id("round_trips_ms", region))
}

fn to(round_trips_ms: &RoundTrips, region: &str) -> u32 {
    round_trips_ms.get(region).map_or(OUT_OF_REACH_MS, |&ms| ms.min(OUT_OF_REACH_MS))
}

/// Of those of these players who have reported any.
pub(super) fn longest_round_trips<'a>(
    players: impl IntoIterator<Item = &'a Account>,
) -> RoundTrips {
    let reports: Vec<_> =
        players.into_iter().map(|it| &it.round_trips_ms).filter(|it| !it.is_empty()).collect();
    let longest = |region: &String| reports.iter().map(|it| to(it, region)).max().unwrap_or(0);
    let regions = reports.iter().flat_map(|it| it.keys());
    regions.map(|region| (region.clone(), longest(region))).collect()
}

/// The regions that have a name and room for a match.
#[derive(Default)]
pub(super) struct OpenRegions(Vec<String>);

impl OpenRegions {
    /// As a set of places in this list.
    pub(super) fn near_enough(&self, round_trips_ms: &RoundTrips, waited: Duration) -> u64 {
        let Some(best) = self.0.iter().map(|it| to(round_trips_ms, it)).min() else {
            return u64::MAX;
        };
        let near = self
            .0
            .iter()
            .enumerate()
            .filter(|(_, it)| to(round_trips_ms, it) <= best + slack(waited));
        near.map(|(place, _)| 1 << place).sum()
    }

    /// Whether a match that is already in this `region` will do.
    pub(super) fn would_join(
        &self,
        round_trips_ms: &RoundTrips,
        waited: Duration,
        region: &str,
    ) -> bool {
        let best = self.0.iter().map(|it| to(round_trips_ms, it)).min();
        best.is_none_or(|best| to(round_trips_ms, region) <= best + slack(waited))
    }

    /// Those that have been reported, nearest first.
    pub(super) fn nearest(&self, round_trips_ms: &RoundTrips) -> Vec<String> {
        let mut regions = self.0.clone();
        regions.retain(|region| round_trips_ms.contains_key(region));
        regions.sort_by_key(|region| to(round_trips_ms, region));
        regions
    }
}

fn slack(waited: Duration) -> u32 {
    let seconds = waited.as_secs().min(OUT_OF_REACH_MS.into()) as u32;
    FIRST_REGION_SLACK_MS + seconds * REGION_SLACK_MS_PER_SECOND
}

impl Lobby {
    fn fleet(&self, now: UnixMs) -> Result<Arc<[RegionView]>> {
        let known = || self.regions.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, regions)) =
            known().clone().filter(|&(at, _)| (at..at + FRESH).contains(&now))
        {
            return Ok(regions);
        }
        let regions: Arc<[_]> = self.matches.regions(now)?.regions.into();
        *known() = Some((now, Arc::clone(&regions)));
        Ok(regions)
    }

    /// Those to which a player should measure its round trip.
    pub fn regions(&self, now: UnixMs) -> Result<LobbyRegions> {
        let named = |it: &RegionView| {
            Some(LobbyRegion { region: it.region.clone()?, address: it.address.clone() })
        };
        Ok(LobbyRegions {
            regions: self.fleet(now)?.iter().filter_map(named).take(MAX_REGIONS).collect(),
        })
    }

    pub(super) fn open_regions(&self, now: UnixMs) -> Result<OpenRegions> {
        let fleet = self.fleet(now)?;
        let open =
            fleet.iter().filter(|it| it.rooms < it.capacity).filter_map(|it| it.region.clone());
        Ok(OpenRegions(open.take(MAX_REGIONS).collect()))
    }
}

#[test]
fn a_farther_region_will_do_after_a_wait_and_any_will_do_for_a_player_who_has_not_measured() {
    let open = OpenRegions(["asia", "eu", "us"].map(String::from).into());
    let near = |report: &[(&str, u32)], seconds| {
        let report = report.iter().map(|&(region, ms)| (region.into(), ms)).collect();
        open.near_enough(&report, Duration::from_secs(seconds))
    };
    let european = [("eu", 20), ("us", 110), ("closed", 1)];
    assert_eq!(
        [0, 11, 12, 109, 110].map(|s| near(&european, s)),
        [0b010, 0b010, 0b110, 0b110, 0b111]
    );
    assert_eq!([near(&[], 0), near(&[("eu", u32::MAX)], u64::MAX)], [0b111; 2]);
}
