use crate::*;

/// A blue rider at the lower left of the middle clearing, and a red dummy a little off its way.
fn rider_and_dummy() -> (Table, EntityId, EntityId) {
    let mut table = Table::quiet(json!({}));
    let rider = table.add(BLUE, Kind::Rider, at(-2, -2));
    let dummy = table.add_dummy(RED, Kind::Rider, at(1, -2));
    (table, rider, dummy)
}

#[test]
fn a_move_ignores_enemies_and_an_attack_move_fights_them_first() {
    for (order, fights) in [(Command::Move as fn(_, _) -> _, false), (Command::AttackMove, true)] {
        let (mut table, rider, dummy) = rider_and_dummy();
        table.send(BLUE, order(Selection::Army, at(2, 2).into()));
        table.until(30, |table| table.position(rider) == at(2, 2));
        assert_eq!(table.is_alive(dummy), !fights);
        assert!(fights || table.wounds(dummy) == 0);
    }
}

#[test]
fn a_unit_that_holds_stays_and_one_that_stops_goes_for_what_it_sees() {
    let (mut table, rider, dummy) = rider_and_dummy();
    table.send(BLUE, Command::Hold(Selection::Army));
    table.wait(3);
    assert_eq!((table.position(rider), table.wounds(dummy)), (at(-2, -2), 0));
    table.send(BLUE, Command::Stop(Selection::Army));
    table.until(3, |table| table.wounds(dummy) > 0);
}

#[test]
fn an_attack_order_passes_nearer_enemies() {
    let (mut table, _, near) = rider_and_dummy();
    let far = table.add_dummy(RED, Kind::Archer, at(2, 2));
    table.send(BLUE, Command::Hold(Selection::Army));
    table.wait(1);
    table.send(BLUE, Command::Attack(Selection::Army, far));
    table.until(10, |table| !table.is_alive(far));
    assert_eq!(table.wounds(near), 0);
}

#[test]
fn an_arrow_takes_time_to_land_and_outlives_its_archer() {
    let mut table = Table::quiet(json!({}));
    let archer = table.add(BLUE, Kind::Archer, at(-2, -2));
    let dummy = table.add_dummy(RED, Kind::Rider, at(2, 2));
    table.until(1, |table| !table.game.projectiles.is_empty());
    table.game.units.health[archer] = 0;
    assert_eq!(table.until(1, |table| table.wounds(dummy) > 0), 5);
    assert!(!table.is_alive(archer));
}

#[test]
fn fog_hides_an_enemy_until_an_ally_comes_near_and_again_after() {
    let mut table = Table::quiet(json!({}));
    let hidden = table.add_dummy(RED, Kind::Rider, table.yard(RED));
    let attack = Command::Attack(Selection::Hero, hidden);
    assert!(table.game.sees(Team(1), hidden) && !table.game.sees(Team(0), hidden));
    table.assert_ignores(BLUE, attack.clone());

    let scout = table.add_dummy(BLUE, Kind::Rider, table.position(hidden));
    table.until(1, |table| table.game.sees(Team(0), hidden));
    table.send(BLUE, attack);
    assert_eq!(table.game.units.order[table.hero(BLUE)], Order::Attack(hidden));
    table.game.units.health[scout] = 0;
    table.until(1, |table| table.game.units.order[table.hero(BLUE)] == Order::Idle);
}

#[test]
fn a_tower_shoots_creeps_before_a_nearer_hero() {
    let mut table = Table::quiet(json!({"units": {"tower": {"damage": 70}}}));
    let tower = table.position(table.all(Kind::Tower, Team(1))[0]);
    let hero = table.place_hero(BLUE, tower + at(1, 0));
    let creep = table.add_dummy(BLUE, Kind::Soldier, tower + at(-2, 0));
    table.until(10, |table| !table.is_alive(creep));
    assert_eq!(table.wounds(hero), 0);
    table.until(3, |table| table.wounds(hero) > 0);
}

#[test]
fn in_every_style_unopposed_creeps_find_the_way_down_each_lane() {
    for (style, seed) in Style::ALL.into_iter().flat_map(|s| (0..10).map(move |seed| (s, seed))) {
        let waves = json!({"soldiers": 2, "period_ms": 3_600_000});
        let units = json!({"soldier": {"damage": 0}, "knight": {"damage": 0}});
        let config = quiet(json!({"map": {"style": style}, "waves": waves, "units": units}));
        let mut table = Table::new(&setup(seed, 1, config));
        table.wait(150);
        for team in TEAMS {
            let goal = -table.game.map.base(team).centre();
            let creeps = table.all(Kind::Soldier, team);
            let arrived =
                creeps.iter().filter(|&&id| table.position(id).is_within(Fx::int(9), goal));
            assert_eq!(arrived.count(), 6, "{style:?}, seed {seed}");
        }
    }
}

#[test]
fn a_creep_that_cannot_see_the_base_from_the_end_of_its_lane_goes_on_to_it() {
    let units = json!({"soldier": {"sight_cm": 450}, "knight": {"damage": 0}});
    let mut table = Table::quiet(json!({"map": {"size": 128}, "units": units}));
    let creep = table.add_dummy(BLUE, Kind::Soldier, at(0, 0));
    table.game.units.order[creep] = Order::March { lane: 1, waypoint: 8 };
    table.place_hero(RED, at(-50, 50));
    for tower in table.all(Kind::Tower, Team(1)) {
        table.game.units.health[tower] = 0;
    }
    table.until(60, |table| table.game.units.target[creep] == Some(table.game.bases[1]));
}

#[test]
fn a_camp_is_calm_until_it_is_hurt_and_pays_and_fills_again() {
    let mut table = Table::quiet(json!({"camps": {"beasts": 1}}));
    let (beast, camps) = (table.all(Kind::Beast, WILD)[0], table.game.camps.len());
    let hero = table.place_hero(BLUE, table.position(beast) + at(1, 0));
    table.wait(3);
    assert_eq!((table.wounds(hero), table.wounds(beast)), (0, 0));

    let (gold, rules) = (table.player(BLUE).gold, table.game.rules.clone());
    table.send(BLUE, Command::Attack(Selection::Hero, beast));
    table.until(15, |table| !table.is_alive(beast));
    assert!(table.wounds(hero) > 0);
    assert_eq!(table.player(BLUE).gold - gold, rules.units[Kind::Beast].bounty);
    let empty = table.until(90, |table| table.all(Kind::Beast, WILD).len() == camps);
    assert_eq!(empty, rules.camps.respawn_ms.0 / 1000 * RATE);
}

#[test]
fn creeps_grow_with_each_enemy_tower_that_falls() {
    let mut table = Table::quiet(json!({}));
    for tower in &table.all(Kind::Tower, Team(1))[..2] {
        table.game.units.health[*tower] = 0;
    }
    table.step(&[]);
    let creeps = [(BLUE, 0), (RED, 1)].map(|(seat, x)| table.add(seat, Kind::Soldier, at(x, 0)));
    assert_eq!(creeps.map(|id| table.game.units.health[id]), [352, 220]);
    table.until(1, |table| creeps.iter().all(|&id| table.wounds(id) > 0));
    assert_eq!(creeps.map(|id| table.wounds(id)), [16, 25]);
}

#[test]
fn a_creep_goes_for_the_base_and_a_troop_for_its_defender() {
    let mut table = Table::quiet(json!({"units": {"knight": {"damage": 0}}}));
    let base = table.game.bases[1];
    let defender = table.place_hero(RED, table.position(base) + at(-6, 0));
    let near = table.position(base) + at(-5, 1);
    let attackers = [Kind::Soldier, Kind::Rider].map(|kind| table.add(BLUE, kind, near));
    table.wait(1);
    assert_eq!(attackers.map(|id| table.game.units.target[id]), [Some(base), Some(defender)]);
}
