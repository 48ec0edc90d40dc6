use crate::*;

#[test]
fn a_seat_plays_the_hero_in_its_data_or_else_the_next_in_turn() {
    let mut setup = setup(1, 3, json!({}));
    setup.seats[3].data = br#"{"hero": "mage"}"#.into();
    let table = Table::new(&setup);
    let kinds =
        table.game.seats().map(|seat| *table.game.units.kind.get(table.hero(seat)).unwrap());
    let (knight, ranger, mage) = (Kind::Knight, Kind::Ranger, Kind::Mage);
    assert_eq!(kinds.collect::<Vec<_>>(), [knight, ranger, mage, mage, ranger, mage]);
}

#[test]
fn a_kill_gives_gold_and_a_level_and_the_victim_returns_at_its_base() {
    let mut table = Table::quiet(json!({}));
    let (victor, victim) = (table.place_hero(BLUE, at(0, 0)), table.place_hero(RED, at(1, 0)));
    let (rules, knight) = (table.game.rules.clone(), table.game.rules.units[Kind::Knight]);
    table.disarm(victim);
    table.game.units.health[victim] = 1;
    table.until(1, |table| !table.is_alive(victim));
    let Player { level, gold, tally, .. } = *table.player(BLUE);
    assert_eq!((level, gold), (2, rules.gold.starting + knight.bounty));
    assert_eq!(tally, Tally { kills: 1, deaths: 0, gold: knight.bounty, damage: knight.damage });
    let grown = knight.health * (100 + rules.heroes.growth_percent) / 100;
    assert_eq!(table.game.units.health[victor], grown);

    table.assert_ignores(RED, Command::Cast(1, at(0, 0).into()));
    let dead = table.until(30, |table| table.player(RED).body.is_some());
    assert_eq!(dead, rules.heroes.respawn_ms.0 / 1000 * RATE);
    let base = table.game.map.base(Team(1)).centre();
    assert!(table.position(table.hero(RED)).is_within(Fx::int(7), base));
    assert_eq!((table.wounds(table.hero(RED)), table.player(RED).tally.deaths), (0, 1));
}

#[test]
fn a_hero_recovers_faster_at_its_base() {
    let mut table = Table::quiet(json!({"heroes": {"mana_per_second": 5, "health_per_second": 4}}));
    table.place_hero(RED, at(0, 0));
    for seat in [BLUE, RED] {
        let hero = table.hero(seat);
        (table.game.units.health[hero], table.game.players[seat.index()].mana) = (100, 0);
    }
    table.wait(2);
    let state = |seat| (table.game.units.health[table.hero(seat)], table.player(seat).mana);
    assert_eq!([state(BLUE), state(RED)], [(260, 58), (108, 10)]);
}

#[test]
fn a_hero_walks_and_earns_as_fast_at_any_frame_rate() {
    for frame_rate in [1, 7, 15, 60, 120] {
        let mut setup = setup(1, 1, quiet(json!({"gold": {"per_second": 4, "starting": 0}})));
        setup.frame_rate = frame_rate;
        let mut table = Table::new(&setup);
        let hero = table.place_hero(BLUE, at(-2, 0));
        table.send(BLUE, Command::Move(Selection::Hero, at(3, 0).into()));
        (1..frame_rate).for_each(|_| table.step(&[]));
        let expected = Vec2::new(Fx::ratio(18, 10), Fx::ZERO);
        assert!(table.position(hero).is_within(Fx::ratio(1, 100), expected), "{frame_rate} Hz");
        assert_eq!((table.game.clock.now(), table.player(BLUE).gold), (Millis::SECOND, 4));
    }
}
