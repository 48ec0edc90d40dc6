use tickwarden_sim_core::{Angle, Fx, Rng, Vec2};

/// The lattice repeats after this many points each way, which is more than any map shows.
const PERIOD: i32 = 32;

/// Perlin's gradient noise, in fixed point.
pub(super) struct Perlin {
    gradients: Vec<Vec2>,
}

impl Perlin {
    pub(super) fn new(rng: &mut Rng) -> Self {
        let gradient = |_| Angle(rng.next_u32() as u16).direction();
        Self { gradients: (0..PERIOD * PERIOD).map(gradient).collect() }
    }

    /// A height within ±0.71 that rises and falls about once in `wavelength`.
    pub(super) fn at(&self, point: Vec2, wavelength: i32) -> Fx {
        let point = point / Fx::int(wavelength);
        let (left, bottom) = (point.x.floor(), point.y.floor());
        let slope = |x: i32, y: i32| {
            let gradient =
                self.gradients[(y.rem_euclid(PERIOD) * PERIOD + x.rem_euclid(PERIOD)) as usize];
            gradient.dot(point - Vec2::int(x, y))
        };
        let inside = point - Vec2::int(left, bottom);
        let row = |y: i32| blend(slope(left, y), slope(left + 1, y), inside.x);
        blend(row(bottom), row(bottom + 1), inside.y)
    }
}

/// Goes from `from` to `to` as `t` goes from 0 to 1, along 6t⁵ − 15t⁴ + 10t³.
fn blend(from: Fx, to: Fx, t: Fx) -> Fx {
    from + (to - from) * t * t * t * (t * (t * 6 - Fx::int(15)) + Fx::int(10))
}
