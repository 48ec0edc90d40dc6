use std::collections::BTreeSet;

use crate::*;

/// Holds the state that a match starts in, buildings and all, to what players rely on.
fn assert_fair(style: Style, size: i32, seed: u64) -> Map {
    let name = format!("{style:?}, size {size}, seed {seed}");
    let game = Table::new(&setup(seed, 1, json!({"map": {"style": style, "size": size}}))).game;
    let map = &game.map;

    let ground = |cell| (map.is_ground(cell), map.is_open(cell));
    assert!(map.cells().all(|cell| ground(cell) == ground(cell.mirrored())), "{name}");
    let side = |team: Team, flip: i32| {
        let own = game.units.iter().filter(|&(id, _)| game.units.team[id] == team);
        own.map(|(id, kind)| (kind, game.units.position[id] * Fx::int(flip))).collect::<Vec<_>>()
    };
    assert_eq!(side(Team(0), 1), side(Team(1), -1), "{name}");
    let camps: BTreeSet<Cell> = game.camps.iter().map(|camp| camp.site).collect();
    assert!(camps.iter().all(|&c| map.is_open(c) && camps.contains(&c.mirrored())), "{name}");
    let towers = side(Team(0), 1).iter().filter(|(kind, _)| *kind == Kind::Tower).count();
    assert_eq!((towers, camps.len() as i32), (6, size / 32 * 2), "{name}");

    let number = |cell: Cell| ((cell.y + size / 2) * size + cell.x + size / 2) as usize;
    let mut reached = vec![false; (size * size) as usize];
    let mut edge = vec![Cell::of(game.units.position[game.players[0].body.unwrap()])];
    while let Some(cell) = edge.pop() {
        if map.is_open(cell) && !std::mem::replace(&mut reached[number(cell)], true) {
            edge.extend(cell.beside());
        }
    }
    assert!(map.cells().all(|cell| reached[number(cell)] == map.is_open(cell)), "{name}");
    for lane in 0..3 {
        let waypoints: Vec<_> = (0..).map_while(|n| map.waypoint(Team(0), lane, n)).collect();
        assert!(waypoints.len() > 4 && waypoints.iter().all(|&at| map.is_ground(at)), "{name}");
    }
    game.map
}

fn assert_style_is_fair(style: Style) {
    let fingerprint =
        |seed| StateHash::of(&postcard::to_stdvec(&assert_fair(style, 96, seed)).unwrap()).0;
    assert_eq!((0..1000).map(fingerprint).collect::<BTreeSet<_>>().len(), 1000, "all differ");
    for size in (64..=192).step_by(8) {
        (0..6).for_each(|seed| drop(assert_fair(style, size, u64::MAX - seed)));
    }
}

#[test]
fn a_thousand_lane_maps_are_connected_and_symmetric() {
    assert_style_is_fair(Style::Lanes);
}

#[test]
fn a_thousand_cave_maps_are_connected_and_symmetric() {
    assert_style_is_fair(Style::Caves);
}

#[test]
fn a_thousand_room_maps_are_connected_and_symmetric() {
    assert_style_is_fair(Style::Rooms);
}
