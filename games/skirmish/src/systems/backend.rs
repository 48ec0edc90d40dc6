//! Carries out the events that the studio's backend posts. Any other data is passed over.

use serde_json::Value;
use tickwarden_sim_core::Seat;

use crate::Skirmish;

/// `{"gold": 500}` gives that much to the event's seat, or else to every seat. It does not count as earned.
pub(super) fn obey(game: &mut Skirmish, seat: Option<Seat>, data: &[u8]) {
    let event: Value = serde_json::from_slice(data).unwrap_or_default();
    let Some(gold) = event["gold"].as_u64().and_then(|gold| i32::try_from(gold).ok()) else {
        return;
    };
    for given in game.seats().filter(|&given| seat.is_none_or(|seat| seat == given)) {
        let player = &mut game.players[given.index()];
        player.gold = player.gold.saturating_add(gold);
    }
}
