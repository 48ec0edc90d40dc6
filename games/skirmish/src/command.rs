//! What a client sends: one [`Command`], in postcard.

use serde::{Deserialize, Serialize};
use tickwarden_sim_core::{EntityId, Fx, Vec2};

use crate::Troop;

/// A seat's order. One that cannot be obeyed changes nothing.
///
/// It names units by their ids in the seat's view; see [`Skirmish::with_aliases`](crate::Skirmish::with_aliases).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Command {
    /// Walk there, ignoring enemies. Barracks pass this on to the troops that they train.
    Move(Selection, Point),
    /// Walk there, fighting on the way. Barracks pass this on too.
    AttackMove(Selection, Point),
    /// Chase and fight an enemy, for as long as the team can see it.
    Attack(Selection, EntityId),
    /// Drop all orders, and go for any enemy that comes into sight.
    Stop(Selection),
    /// Stand, and fight only what comes into range.
    Hold(Selection),
    /// Have the hero cast the ability in a slot, from 0 to 2, toward a point.
    Cast(u8, Point),
    /// Place barracks.
    Build(Point),
    /// Queue a troop in the barracks with the shortest queue.
    Train(Troop),
}

/// Which of a seat's units an order is for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Selection {
    /// Its hero.
    Hero,
    /// All its troops.
    Army,
    /// All its barracks.
    Barracks,
    /// These. Any that are dead or not the seat's own are passed over.
    Units(Vec<EntityId>),
}

/// A place in centimetres from the middle of the map. It takes half the bytes of a [`Vec2`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Point(pub i16, pub i16);

impl From<Point> for Vec2 {
    fn from(Point(x, y): Point) -> Self {
        Self::new(Fx::ratio(x.into(), 100), Fx::ratio(y.into(), 100))
    }
}

impl From<Vec2> for Point {
    fn from(point: Vec2) -> Self {
        let centimetres = |at: Fx| (at * 100).round().clamp(-32_767, 32_767) as i16;
        Self(centimetres(point.x), centimetres(point.y))
    }
}

impl Command {
    /// The bytes to send.
    pub fn encode(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("postcard encodes any command")
    }

    /// The command in `bytes`, if they hold one and nothing else.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        match postcard::take_from_bytes(bytes) {
            Ok((command, [])) => Some(command),
            _ => None,
        }
    }
}
