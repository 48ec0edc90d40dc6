//! Beasts come back to camps that have stood empty.

use crate::{Kind, Order, Skirmish, WILD};

pub(crate) fn run(game: &mut Skirmish) {
    for number in 0..game.camps.len() {
        let camp = &mut game.camps[number];
        if camp.beasts == 0 && camp.respawn_at <= game.clock.now() {
            camp.beasts = game.rules.camps.beasts;
            let site = camp.site.centre();
            for _ in 0..game.rules.camps.beasts {
                let beast = game.spawn(Kind::Beast, WILD, None, site);
                game.units.give(beast, Order::Guard(number as u8));
            }
        }
    }
}
