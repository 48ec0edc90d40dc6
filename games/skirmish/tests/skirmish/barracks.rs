use crate::*;

fn with_barracks(config: Value) -> Table {
    let mut table = Table::quiet(config);
    table.send(BLUE, Command::Build(table.yard(BLUE).into()));
    assert_eq!(table.player(BLUE).barracks.len(), 1);
    table
}

#[test]
fn barracks_train_what_was_paid_for_in_order_and_send_it_to_their_rally_point() {
    let mut table = with_barracks(json!({"gold": {"starting": 400}}));
    table.send(BLUE, Command::Train(Troop::Rider));
    table.send(BLUE, Command::Train(Troop::Archer));
    table.send(BLUE, Command::Move(Selection::Barracks, at(0, 0).into()));
    let rules = table.game.rules.clone();
    let [rider, archer] = [Troop::Rider, Troop::Archer].map(|troop| rules.troops[troop]);
    assert_eq!(table.player(BLUE).gold, 400 - rules.barracks.cost - rider.cost - archer.cost);

    table.until(30, |table| table.game.units.army(BLUE).count() == 1);
    assert_eq!(table.game.clock.now(), rules.barracks.build_ms + rider.train_ms);
    assert_eq!(table.all(Kind::Rider, Team(0)).len(), 1);
    table.wait(40);
    let army: Vec<_> = table.game.units.army(BLUE).collect();
    assert_eq!(army.len(), 2);
    assert!(army.iter().all(|&unit| table.position(unit).is_within(Fx::int(2), at(0, 0))));
}

#[test]
fn barracks_need_gold_room_and_something_friendly_nearby() {
    let mut table = Table::quiet(json!({}));
    let map = &table.game.map;
    let rock = map.cells().find(|&cell| !map.is_ground(cell)).unwrap().centre();
    for site in [rock, map.base(Team(0)).centre(), table.yard(RED), at(300, 0)] {
        table.assert_ignores(BLUE, Command::Build(site.into()));
    }
    table.place_hero(BLUE, table.yard(RED));
    let build = Command::Build(table.yard(RED).into());
    assert!(table.heeds(BLUE, &build.encode()));
    table.game.players[0].gold = table.game.rules.barracks.cost - 1;
    table.assert_ignores(BLUE, build);
}

#[test]
fn training_stops_at_each_limit_and_takes_no_gold_then() {
    Table::quiet(json!({})).assert_ignores(BLUE, Command::Train(Troop::Archer));
    let limits = [
        json!({"gold": {"starting": 320}}),
        json!({"gold": {"starting": 9000}, "barracks": {"max_queue": 2}}),
        json!({"gold": {"starting": 9000}, "barracks": {"max_troops": 2}}),
    ];
    for config in limits {
        let mut table = with_barracks(config);
        (0..2).for_each(|_| table.send(BLUE, Command::Train(Troop::Archer)));
        assert_eq!(table.player(BLUE).barracks[0].queue.len(), 2);
        table.assert_ignores(BLUE, Command::Train(Troop::Archer));
    }
}

#[test]
fn fallen_barracks_train_nobody_and_free_their_ground_and_their_place() {
    let config = json!({"gold": {"starting": 9000}, "barracks": {"max_per_seat": 1}});
    let mut table = with_barracks(config);
    table.send(BLUE, Command::Train(Troop::Archer));
    table.assert_ignores(BLUE, Command::Build(table.yard(BLUE).into()));
    let building = table.player(BLUE).barracks[0].unit;
    let site = table.position(building);
    table.game.units.health[building] = 0;
    table.wait(30);
    assert_eq!(table.game.units.army(BLUE).count(), 0);
    assert!(table.heeds(BLUE, &Command::Build(site.into()).encode()));
}

#[test]
fn each_troop_beats_the_one_that_it_counters_for_the_same_gold() {
    for (loser, side) in Troop::ALL.into_iter().flat_map(|troop| [(troop, 0), (troop, 1)]) {
        let mut table = Table::quiet(json!({}));
        let mut troops = [loser; 2];
        troops[side] = loser.countered_by();
        for (seat, troop, from) in [(BLUE, troops[0], at(-5, -5)), (RED, troops[1], at(5, 5))] {
            for _ in 0..600 / table.game.rules.troops[troop].cost {
                table.add(seat, troop.kind(), from);
            }
            table.send(seat, Command::AttackMove(Selection::Army, (-from).into()));
        }
        let left = |table: &Table| [BLUE, RED].map(|seat| table.game.units.army(seat).count());
        table.until(60, |table| left(table).contains(&0));
        assert!(left(&table)[side] >= 4, "{troops:?} left {:?}", left(&table));
    }
}
