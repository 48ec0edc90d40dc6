use super::{Cell, CellSet, HalfLanes, home, terrain};

/// Where towers stand, in percent of the way from a base to the middle of a lane.
const TOWERS_AT: [usize; 2] = [35, 70];
const TOWER_GAP: i32 = 6;
/// The ground is cleared this far round a tower, so that it does not plug a corridor.
const TOWER_CLEARING: i32 = 2;
/// Opposing towers stand out of each other's range.
const NO_MANS_LAND: i32 = 15;
/// A team has one camp for every this many metres of the map's side.
const METRES_PER_CAMP: i32 = 32;
/// Camps keep this far from the bases, and so out of the way of barracks.
const CAMP_TO_BASE: i32 = 17;

/// Where things stand when a match begins, for team 0. Team 1 has each site mirrored.
#[derive(Clone, Debug)]
pub struct Sites {
    /// Two for each lane.
    pub towers: Vec<Cell>,
    /// As far from the lanes and from each other as the map allows.
    pub camps: Vec<Cell>,
}

impl Sites {
    /// Chooses the sites, and clears the ground for the towers.
    pub(super) fn clear(ground: &mut CellSet, halves: &HalfLanes) -> Self {
        let towers = towers(ground, halves);
        terrain::dig(ground, towers.iter().flat_map(|site| site.disc(TOWER_CLEARING)));
        let busy = halves.iter().flatten().step_by(2).chain(&towers).copied().collect();
        Self { camps: camps(ground, busy), towers }
    }
}

fn is_apart(a: Cell, b: Cell, gap: i32) -> bool {
    a.distance_squared(b) >= gap * gap
}

fn towers(ground: &CellSet, halves: &HalfLanes) -> Vec<Cell> {
    let base = home(ground.size());
    let mut towers: Vec<Cell> = Vec::new();
    for percent in TOWERS_AT {
        for half in halves {
            let suits = |&site: &Cell| {
                ground.contains(site)
                    && site.square(1).all(|cell| terrain::is_inside(ground.size(), cell))
                    && site.distance_squared(base) < site.distance_squared(base.mirrored())
                    && is_apart(site, site.mirrored(), NO_MANS_LAND)
                    && towers.iter().chain([&base]).all(|&other| {
                        is_apart(site, other, TOWER_GAP)
                            && is_apart(site, other.mirrored(), NO_MANS_LAND)
                    })
            };
            // On the lane, further back if need be. Only where it is full, anywhere near.
            let ideal = half.len() * percent / 100;
            let on_lane = half[..=ideal].iter().rev().flat_map(|cell| cell.outward(1));
            let site = on_lane.chain(half[ideal].outward(ground.size())).find(suits);
            towers.extend(site);
        }
    }
    towers
}

fn camps(ground: &CellSet, mut busy: Vec<Cell>) -> Vec<Cell> {
    let has_room = |site: Cell, reach| site.square(reach).all(|cell| ground.contains(cell));
    let is_ours = |cell: &Cell| cell.x + cell.y < 0 && cell.x % 2 == 0 && cell.y % 2 == 0;
    let sites = ground.iter().filter(is_ours).filter(|&site| has_room(site, 1));
    let sites = sites.filter(|&site| is_apart(site, home(ground.size()), CAMP_TO_BASE));
    // Each site with the squared distance to the nearest thing that it should keep away from.
    let mut sites: Vec<_> = sites.map(|s| (s, s.distance_squared(s.mirrored()))).collect();
    let mut camps = Vec::new();
    for _ in 0..ground.size() / METRES_PER_CAMP {
        for other in busy.drain(..).flat_map(|cell| [cell, cell.mirrored()]) {
            for (site, nearest) in &mut sites {
                *nearest = site.distance_squared(other).min(*nearest);
            }
        }
        // A corridor will do only if it is far more out of the way than any room.
        let merit = |&&(site, nearest): &&(Cell, i32)| match has_room(site, 2) {
            true => nearest * 6,
            false => nearest,
        };
        let best = sites.iter().max_by_key(merit).map(|&(site, _)| site);
        camps.extend(best);
        busy.extend(best);
    }
    camps
}
