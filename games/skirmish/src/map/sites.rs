use tickwarden_sim_core::Team;

use super::{Cell, HalfLanes, Map};

/// Where towers stand, in percent of the way from a base to the middle of a lane.
const TOWERS_AT: [usize; 2] = [35, 70];
const TOWER_GAP: i32 = 5;
/// Opposing towers stand out of each other's range.
const NO_MANS_LAND: i32 = 15;
/// A team has one camp for every this many metres of the map's side.
const METRES_PER_CAMP: i32 = 32;

/// Where things stand when a match begins, for team 0. Team 1 has each site mirrored.
#[derive(Clone, Debug)]
pub struct Sites {
    /// Two for each lane.
    pub towers: Vec<Cell>,
    /// As far from the lanes and from each other as the map allows.
    pub camps: Vec<Cell>,
}

impl Sites {
    pub(super) fn choose(map: &Map, halves: &HalfLanes) -> Self {
        let towers = towers(map, halves);
        let busy = halves.iter().flatten().step_by(2).chain(&towers).copied().collect();
        Self { camps: camps(map, busy), towers }
    }
}

fn towers(map: &Map, halves: &HalfLanes) -> Vec<Cell> {
    let is_apart = |a: Cell, b: Cell, gap: i32| a.distance_squared(b) >= gap * gap;
    let base = map.base(Team(0));
    let mut towers: Vec<Cell> = Vec::new();
    for percent in TOWERS_AT {
        for half in halves {
            let suits = |&site: &Cell| {
                // More room than a tower needs, so that it does not plug a corridor.
                map.has_room(site, 1)
                    && site.distance_squared(base) < site.distance_squared(base.mirrored())
                    && is_apart(site, site.mirrored(), NO_MANS_LAND)
                    && towers.iter().chain([&base]).all(|&other| {
                        is_apart(site, other, TOWER_GAP)
                            && is_apart(site, other.mirrored(), NO_MANS_LAND)
                    })
            };
            let site = half[half.len() * percent / 100].outward(map.size()).find(suits);
            towers.extend(site);
        }
    }
    towers
}

fn camps(map: &Map, mut busy: Vec<Cell>) -> Vec<Cell> {
    let is_ours = |cell: &Cell| cell.x + cell.y < 0 && cell.x % 2 == 0 && cell.y % 2 == 0;
    let sites = map.cells().filter(is_ours).filter(|&site| map.has_room(site, 0));
    // Each site with the squared distance to the nearest thing that it should keep away from.
    let mut sites: Vec<_> = sites.map(|s| (s, s.distance_squared(s.mirrored()))).collect();
    let mut camps = Vec::new();
    for _ in 0..map.size() / METRES_PER_CAMP {
        for other in busy.drain(..).flat_map(|cell| [cell, cell.mirrored()]) {
            for (site, nearest) in &mut sites {
                *nearest = site.distance_squared(other).min(*nearest);
            }
        }
        let best = sites.iter().max_by_key(|(_, nearest)| nearest).map(|&(site, _)| site);
        camps.extend(best);
        busy.extend(best);
    }
    camps
}
