//! Fixed-point maths against wider references.

#![expect(clippy::disallowed_types, reason = "floats are the reference here")]

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tickwarden_sim_core::{Angle, Fx, Vec2};

fn fx() -> impl Strategy<Value = Fx> {
    (any::<i32>(), 0..32).prop_map(|(bits, shift)| Fx::from_bits(bits >> shift))
}

fn real(value: Fx) -> f64 {
    f64::from(value.to_bits()) / 65_536.0
}

fn clamped(bits: i128) -> i32 {
    bits.clamp((-i32::MAX).into(), i32::MAX.into()) as i32
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_length_is_the_exact_root_rounded_down(x in fx(), y in prop_oneof![fx(), (0..2).prop_map(Fx::from_bits)]) {
        let square = |it: Fx| i128::from(it.to_bits()).pow(2);
        let (vector, root) = (Vec2::new(x, y), clamped((square(x) + square(y)).isqrt()));
        prop_assert_eq!(vector.length().to_bits(), root);
        prop_assert_eq!(vector.distance_squared(Vec2::ZERO).root().to_bits(), root);
    }

    #[test]
    fn arithmetic_saturates_and_rounds_toward_zero(a in fx(), b in fx()) {
        let (x, y) = (i128::from(a.to_bits()), i128::from(b.to_bits()));
        prop_assert_eq!((a + b).to_bits(), clamped(x + y));
        prop_assert_eq!((a - b).to_bits(), clamped(x - y));
        prop_assert_eq!((a * b).to_bits(), clamped(x * y / 65_536));
        if y != 0 {
            prop_assert_eq!((a / b).to_bits(), clamped(x * 65_536 / y));
        }
        prop_assert_eq!(i128::from(a.abs().sqrt().to_bits()), (x.abs() * 65_536).isqrt());
    }

    #[test]
    fn mirrored_inputs_give_mirrored_results(a in fx(), b in fx(), c in fx()) {
        prop_assert_eq!(-a * b, -(a * b));
        prop_assert_eq!(-a / b, -(a / b));
        prop_assert_eq!((-a).round(), -a.round());
        prop_assert_eq!((-Vec2::new(a, b)).with_length(c), -Vec2::new(a, b).with_length(c));
    }

    #[test]
    fn a_vector_of_any_size_keeps_its_direction(x in fx(), y in fx()) {
        let vector = Vec2::new(x, y);
        prop_assume!(vector != Vec2::ZERO);
        prop_assert!((real(vector.with_length(Fx::int(5)).length()) - 5.0).abs() < 0.0001);
        let wanted = real(y).atan2(real(x)) / std::f64::consts::TAU * 65_536.0;
        let error = Angle::of(vector) - Angle(wanted.round() as i32 as u16);
        prop_assert!(error.0.cast_signed().abs() <= 2, "{error:?}");
    }

    #[test]
    fn json_holds_a_number_exactly(a in fx()) {
        let json = serde_json::to_string(&a).unwrap();
        prop_assert_eq!(serde_json::from_str::<Fx>(&json).unwrap(), a);
    }
}

#[test]
fn nothing_panics_at_the_edges() {
    assert_eq!(Fx::ONE / Fx::ZERO, Fx::MAX);
    assert_eq!(-Fx::ONE / 0, Fx::MIN);
    assert_eq!(Fx::ZERO / Fx::ZERO, Fx::ZERO);
    assert_eq!(-Fx::from_bits(i32::MIN), Fx::MAX);
    assert_eq!(Fx::int(-4).sqrt(), Fx::ZERO);
    assert_eq!(Vec2::ZERO.with_length(Fx::ONE), Vec2::ZERO);
    let far = Vec2::new(Fx::MAX, Fx::MAX);
    assert_eq!((far.length(), far.dot(far), far.dot(-far)), (Fx::MAX, Fx::MAX, Fx::MIN));
    assert!(far.distance_squared(-far) > far.distance_squared(far - Vec2::int(200, 0)));
}

#[test]
fn every_sine_and_cosine_is_within_two_bits() {
    for angle in (0..=u16::MAX).map(Angle) {
        let radians = f64::from(angle.0) / 65_536.0 * std::f64::consts::TAU;
        assert!((real(angle.sin()) - radians.sin()).abs() < 2.0 / 65_536.0, "{angle:?}");
        assert!((real(angle.cos()) - radians.cos()).abs() < 2.0 / 65_536.0, "{angle:?}");
        assert_eq!((angle + Angle::HALF_TURN).direction(), -angle.direction());
    }
    assert_eq!(Angle::degrees(-270).direction(), Vec2::int(0, 1));
}

#[test]
fn every_number_has_json_of_its_own() {
    for number in (-300_000..300_000).map(Fx::from_bits) {
        let text = serde_json::to_string(&number).unwrap();
        assert_eq!(serde_json::from_str::<Fx>(&text).unwrap().to_bits(), number.to_bits());
    }
}
