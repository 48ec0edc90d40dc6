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
}
