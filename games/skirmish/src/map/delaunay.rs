//! Which rooms to join. A map has a few dozen, so this tries every triangle, in exact arithmetic.

use std::cmp::Ordering;

use super::Cell;

/// Two points, by their places in a list, the lower first.
pub(super) type Edge = (usize, usize);

/// The edges of a Delaunay triangulation of distinct points, shortest first.
pub(super) fn edges(points: &[Cell]) -> Vec<Edge> {
    let mut edges = Vec::new();
    for c in 0..points.len() {
        for b in 0..c {
            for a in (0..b).filter(|&a| is_delaunay(points, [a, b, c])) {
                edges.extend([(a, b), (a, c), (b, c)]);
            }
        }
    }
    edges.sort_by_key(|&(a, b)| (points[a].distance_squared(points[b]), a, b));
    edges.dedup();
    edges
}

/// Splits edges that are sorted by length into a minimum spanning tree and the rest (Kruskal).
pub(super) fn spanning_tree(points: usize, edges: &[Edge]) -> (Vec<Edge>, Vec<Edge>) {
    let mut groups: Vec<usize> = (0..points).collect();
    edges.iter().partition(|&&(a, b)| {
        let (kept, merged) = (groups[a], groups[b]);
        groups.iter_mut().filter(|group| **group == merged).for_each(|group| *group = kept);
        kept != merged
    })
}

/// Whether no other point lies in the circle through these three. Where more points lie on one
/// circle, only the triangles that fan out from the first of them count, so that no edges cross.
fn is_delaunay(points: &[Cell], corners: [usize; 3]) -> bool {
    let [a, b, c] = corners.map(|corner| points[corner]);
    let winding = turn(a, b, c).signum();
    let mut others = points.iter().enumerate().filter(|(other, _)| !corners.contains(other));
    winding != 0
        && others.all(|(other, &d)| match (in_circle(a, b, c, d) * winding).cmp(&0) {
            Ordering::Less => true,
            Ordering::Equal => other > corners[0] && turn(b, c, d).signum() == winding,
            Ordering::Greater => false,
        })
}

/// Positive if `a`, `b`, `c` turn to the left.
fn turn(a: Cell, b: Cell, c: Cell) -> i64 {
    ((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)).into()
}

/// Positive if `d` is inside the circle through `a`, `b`, `c`, given that they turn to the left.
fn in_circle(a: Cell, b: Cell, c: Cell, d: Cell) -> i64 {
    let term = |p: Cell, q: Cell, r: Cell| i64::from(p.distance_squared(d)) * turn(d, q, r);
    term(a, b, c) + term(b, c, a) + term(c, a, b)
}

#[cfg(test)]
mod tests {
    use tickwarden_sim_core::Rng;

    use super::*;

    #[test]
    fn the_short_diagonal_of_a_kite_is_chosen() {
        let kite = [(-9, 0), (9, 0), (0, 2), (0, -2)].map(|(x, y)| Cell::new(x, y));
        assert_eq!(edges(&kite), [(2, 3), (0, 2), (0, 3), (1, 2), (1, 3)]);
        assert_eq!(spanning_tree(4, &edges(&kite)).0, [(2, 3), (0, 2), (1, 2)]);
    }

    #[test]
    fn a_lattice_full_of_shared_circles_is_triangulated_once() {
        let mut lattice: Vec<Cell> = Cell::new(0, 0).square(2).collect();
        for seed in 0..20 {
            Rng::new(seed).shuffle(&mut lattice);
            // Any triangulation has 3n − 3 − h edges, for h points on the hull.
            assert_eq!(edges(&lattice).len(), 3 * 25 - 3 - 16);
        }
    }

    #[test]
    fn the_tree_is_as_short_as_one_over_all_pairs() {
        let mut points: Vec<Cell> = Cell::new(0, 0).square(40).collect();
        for seed in 0..20 {
            Rng::new(seed).shuffle(&mut points);
            let points = &points[..25];
            let length = |&(a, b): &Edge| points[a].distance_squared(points[b]);
            let mut all: Vec<Edge> = (0..25).flat_map(|b| (0..b).map(move |a| (a, b))).collect();
            all.sort_by_key(length);
            let [ours, best] = [edges(points), all]
                .map(|edges| spanning_tree(25, &edges).0.iter().map(length).collect::<Vec<_>>());
            assert_eq!((ours.len(), ours), (24, best));
        }
    }
}
