//! The spatial grid against looking at every item.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tickwarden_sim_core::{Fx, Grid, Vec2};

/// Lengths at every scale, from a heap on one spot to the ends of the range.
fn length() -> impl Strategy<Value = Fx> {
    (any::<i32>(), 0..32).prop_map(|(bits, shift)| Fx::from_bits(bits >> shift))
}

fn point() -> impl Strategy<Value = Vec2> {
    prop_oneof![
        (length(), length()).prop_map(|(x, y)| Vec2::new(x, y)),
        (-4..4, -4..4).prop_map(|(x, y)| Vec2::int(x, y)),
    ]
}

fn grid_of(points: &[Vec2]) -> Grid<usize> {
    let mut grid = Grid::new();
    grid.fill(points.iter().copied().zip(0..));
    grid
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn it_finds_exactly_what_is_in_reach_whatever_it_held_before(
        before in prop::collection::vec(point(), 0..40),
        points in prop::collection::vec(point(), 0..60),
        centre in point(),
        reach in prop_oneof![length().prop_map(Fx::abs), (0..6).prop_map(Fx::int)],
    ) {
        let (mut fresh, mut used) = (Grid::new(), Grid::new());
        used.fill(before.into_iter().zip(0..));
        for grid in [&mut fresh, &mut used] {
            grid.fill(points.iter().copied().zip(0_usize..));
        }
        let mut found: Vec<_> = fresh.within(reach, centre).collect();
        prop_assert_eq!(&found, &used.within(reach, centre).collect::<Vec<_>>());
        found.sort_by_key(|&(_, number)| number);
        let near = points.iter().copied().zip(0..).filter(|&(at, _)| centre.is_within(reach, at));
        prop_assert_eq!(found, near.collect::<Vec<_>>());
    }

    #[test]
    fn a_search_sees_all_the_nearest_that_will_do_and_nothing_out_of_reach(
        points in prop::collection::vec(point(), 0..60),
        centre in point(),
        reach in prop_oneof![length(), (0..6).prop_map(Fx::int)],
    ) {
        let (grid, will_do) = (grid_of(&points), |number: usize| number.is_multiple_of(3));
        let nearest = |mut items: Vec<(Vec2, usize)>| {
            items.retain(|&(_, number)| will_do(number));
            let least = items.iter().map(|&(at, _)| centre.distance_squared(at)).min();
            items.retain(|&(at, _)| Some(centre.distance_squared(at)) == least);
            items.sort_by_key(|&(_, number)| number);
            items
        };
        let mut seen = Vec::new();
        grid.search(reach, centre, |at, number| {
            seen.push((at, number));
            will_do(number)
        });
        prop_assert!(seen.iter().all(|&(at, _)| centre.is_within(reach, at)));
        prop_assert_eq!(nearest(seen), nearest(grid.within(reach, centre).collect()));
    }

    #[test]
    fn each_pair_in_reach_comes_once(
        points in prop::collection::vec(point(), 0..60),
        reach in prop_oneof![length(), (0..6).prop_map(Fx::int)],
    ) {
        let grid = grid_of(&points);
        let numbers = |[(_, a), (_, b)]: [(Vec2, usize); 2]| (a.min(b), a.max(b));
        let mut found: Vec<_> = grid.pairs(reach, usize::MAX).map(numbers).collect();
        found.sort_unstable();
        let all = (0..points.len()).flat_map(|a| (a + 1..points.len()).map(move |b| (a, b)));
        let near = all.filter(|&(a, b)| points[a].is_within(reach, points[b]));
        prop_assert_eq!(found, near.collect::<Vec<_>>());
    }
}

#[test]
fn a_heap_has_few_pairs_and_leaves_nobody_out() {
    let pairs: Vec<_> = grid_of(&[Vec2::ZERO; 1000]).pairs(Fx::ONE, 8).collect();
    assert_eq!(pairs.len(), 1000 * 8 - (1..=8).sum::<usize>());
    assert!((0..1000).all(|number| pairs.iter().flatten().any(|it| it.1 == number)));
}
