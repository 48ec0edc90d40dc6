//! The generator and the entity store, whose behaviour every replay depends on.

use tickwarden_sim_core::{Entities, Rng, StateHash};

/// The first outputs of the PCG reference implementation for seed 42 on stream 54.
const PCG32: [u32; 6] = [0xa15c02b7, 0x7b47f409, 0xba1d3330, 0x83d2f293, 0xbfa4784b, 0xcbed606e];

#[test]
fn the_generator_is_pcg32_and_its_ranges_are_pinned() {
    let mut rng = Rng::with_stream(42, 54);
    assert_eq!(PCG32.map(|_| rng.next_u32()), PCG32);

    let mut rng = Rng::with_stream(42, 54);
    assert_eq!(rng.below(100), PCG32[0] % 100);
    assert_eq!(rng.range(-3..=3), (PCG32[1] % 7) as i32 - 3);
    assert_eq!(rng.fraction().to_bits(), 0xba1d);
    let mut items = ['a', 'b', 'c', 'd'];
    rng.shuffle(&mut items);
    assert_eq!(items, ['c', 'a', 'b', 'd']);
}

#[test]
fn empty_and_full_ranges_do_not_panic() {
    let mut rng = Rng::with_stream(42, 54);
    assert_eq!(rng.range(i32::MIN..=i32::MAX), i32::MIN.wrapping_add_unsigned(PCG32[0]));
    assert_eq!(rng.below(0), 0);
    assert_eq!(rng.range(std::ops::RangeInclusive::new(5, 1)), 5);
}

#[test]
fn a_generator_is_saved_and_hashed_as_its_state_and_its_increment() {
    let increment = 2 * 54 + 1_u64;
    let state = (42 + increment).wrapping_mul(6_364_136_223_846_793_005).wrapping_add(increment);
    let saved = postcard::to_stdvec(&Rng::with_stream(42, 54)).unwrap();
    assert_eq!(saved, postcard::to_stdvec(&(state, increment)).unwrap());
}

#[test]
fn the_hash_is_md5() {
    assert_eq!(StateHash::of(b"abc").to_string(), "900150983cd24fb0d6963f7d28e17f72");
}

#[test]
fn an_old_id_does_not_find_the_entity_that_took_its_slot() {
    let mut store = Entities::new();
    let [a, _] = ["a", "b"].map(|name| store.insert(name));
    assert_eq!(store.remove(a), Some("a"));
    let c = store.insert("c");
    assert_eq!(c.index(), a.index());
    assert_eq!((store.get(a).copied(), store.remove(a)), (None, None));
    assert_eq!(store.get_mut(a), None);
    assert_eq!(store.iter().map(|(_, name)| *name).collect::<Vec<_>>(), ["c", "b"]);
}

#[test]
fn a_loaded_store_hands_out_the_same_ids_as_the_one_that_was_saved() {
    let (mut store, mut rng) = (Entities::new(), Rng::new(1));
    for value in 0..500_u32 {
        let bytes = postcard::to_stdvec(&store).unwrap();
        let mut loaded: Entities<u32> = postcard::from_bytes(&bytes).unwrap();
        assert_eq!(store.insert(value), loaded.insert(value));
        store.retain(|_, _| !rng.chance(1, 30));
    }
}
