//! Wraps the physics engine, which somebody else wrote. Its whole world is part of the state.

use rapier2d::prelude::*;
use serde::{Deserialize, Serialize, Serializer};

/// From the middle, in metres. Team 0 defends the end at `-HALF_LENGTH`.
pub(crate) const HALF_LENGTH: f32 = 12.0;
pub(crate) const HALF_WIDTH: f32 = 7.0;
const HALF_GOAL: f32 = 2.5;
const WALL: f32 = 2.0;

#[derive(Deserialize)]
#[serde(transparent)]
pub(crate) struct Rink(PhysicsWorld);

/// A body, as a person or a drawing script wants to see it.
#[derive(Serialize)]
pub(crate) struct Disc {
    pub(crate) at: [f32; 2],
    velocity: [f32; 2],
}

/// Hashes and snapshots need all of the engine, with its contacts and its trees. JSON is for people,
/// and gets only the bodies.
impl Serialize for Rink {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_seq(self.0.bodies.iter().map(|(handle, _)| self.disc(handle)))
        } else {
            self.0.serialize(serializer)
        }
    }
}

impl Rink {
    pub(crate) fn new(frame_rate: u32) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = Vector::ZERO;
        // The frame is the only clock.
        world.integration_parameters.dt = 1.0 / frame_rate as f32;
        let mut wall = |x, y, half_x, half_y| {
            let wall = ColliderBuilder::cuboid(half_x, half_y).translation(Vector::new(x, y));
            world.insert_collider(wall.restitution(0.9), None);
        };
        for side in [-1.0, 1.0] {
            wall(0.0, side * (HALF_WIDTH + WALL), HALF_LENGTH + 2.0 * WALL, WALL);
            // The back of the goal, and its two posts.
            wall(side * (HALF_LENGTH + 1.5 + WALL), 0.0, WALL, HALF_WIDTH);
            for post in [-1.0, 1.0] {
                wall(
                    side * (HALF_LENGTH + WALL),
                    post * (HALF_GOAL + HALF_WIDTH),
                    WALL,
                    HALF_WIDTH,
                );
            }
        }
        Self(world)
    }

    pub(crate) fn add(&mut self, [x, y]: [f32; 2], radius: f32, drag: f32) -> RigidBodyHandle {
        let body = RigidBodyBuilder::dynamic().translation(Vector::new(x, y)).can_sleep(false);
        let body = body.linear_damping(drag).lock_rotations();
        self.0.insert(body, ColliderBuilder::ball(radius).restitution(0.9).friction(0.0)).0
    }

    pub(crate) fn has(&self, body: RigidBodyHandle) -> bool {
        self.0.bodies.contains(body)
    }

    pub(crate) fn disc(&self, body: RigidBodyHandle) -> Disc {
        let body = &self.0.bodies[body];
        Disc { at: body.translation().into(), velocity: body.linvel().into() }
    }

    /// Accelerates a body for one frame, in metres per second per second.
    pub(crate) fn push(&mut self, body: RigidBodyHandle, [x, y]: [f32; 2]) {
        let change = Vector::new(x, y) * self.0.integration_parameters.dt;
        let body = &mut self.0.bodies[body];
        body.set_linvel(body.linvel() + change, true);
    }

    pub(crate) fn place(&mut self, body: RigidBodyHandle, [x, y]: [f32; 2]) {
        self.0.bodies[body].set_translation(Vector::new(x, y), true);
        self.0.bodies[body].set_linvel(Vector::ZERO, true);
    }

    pub(crate) fn step(&mut self) {
        self.0.step();
    }
}
