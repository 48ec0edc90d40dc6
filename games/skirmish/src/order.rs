use serde::{Deserialize, Serialize};
use tickwarden_sim_core::{EntityId, Vec2};

/// What a unit has been told to do. A seat's command is one order for its hero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Order {
    /// Stand, and fight whatever comes in range.
    Stop,
    /// Walk there, ignoring enemies.
    Move(Vec2),
    /// Walk there, fighting every enemy seen on the way.
    AttackMove(Vec2),
    /// Chase and fight this enemy.
    Attack(EntityId),
}

impl Order {
    /// The order as command bytes.
    pub fn encode(self) -> Vec<u8> {
        postcard::to_stdvec(&self).expect("an order is plain data")
    }

    /// The order in these command bytes, if they hold one and nothing else.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let (order, rest) = postcard::take_from_bytes(bytes).ok()?;
        rest.is_empty().then_some(order)
    }
}
