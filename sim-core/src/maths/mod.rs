//! Numbers, vectors and angles that give the same bits on every machine and in every build.

mod angle;
mod fx;
mod vec2;

pub use angle::Angle;
pub use fx::Fx;
pub use vec2::{Squared, Vec2};
