use crate::*;

fn on(style: Style, seed: u64) -> Table {
    let peaceful = json!({"damage": 0});
    let units = json!({"knight": peaceful, "spearman": peaceful});
    let config = json!({"map": {"style": style}, "gold": {"starting": 9000}, "units": units});
    Table::new(&setup(seed, 1, quiet(config)))
}

/// Plays until all of `units` have stopped. None may ever be in rock or a building.
#[track_caller]
fn walk(table: &mut Table, units: &[EntityId], seconds: u32) -> u32 {
    table.until(seconds, |table| {
        assert!(units.iter().all(|&id| table.game.map.is_open(Cell::of(table.position(id)))));
        units.iter().all(|&id| table.game.units.order[id] == Order::Idle)
    })
}

fn crowd(table: &mut Table, seat: Seat, count: usize) -> Vec<EntityId> {
    let yard = table.yard(seat);
    (0..count).map(|_| table.add(seat, Kind::Spearman, yard)).collect()
}

#[test]
fn a_hero_finds_the_way_to_anywhere_on_any_map() {
    for (style, seed) in Style::ALL.into_iter().flat_map(|s| (0..10).map(move |seed| (s, seed))) {
        let (mut table, mut rng) = (on(style, seed), Rng::new(seed));
        let (hero, map) = (table.hero(BLUE), table.game.map.clone());
        let open: Vec<Cell> = map.cells().filter(|&cell| map.is_open(cell)).collect();
        for _ in 0..10 {
            let goal = open[rng.below(open.len() as u32) as usize].centre();
            table.send(BLUE, Command::Move(Selection::Hero, goal.into()));
            walk(&mut table, &[hero], 120);
            assert!(table.position(hero).is_within(Fx::ONE, goal), "{style:?}, seed {seed}");
        }
    }
}

#[test]
fn an_order_into_rock_or_a_building_ends_beside_it() {
    let mut table = on(Style::Caves, 1);
    let (hero, base) = (table.hero(BLUE), table.position(table.game.bases[1]));
    for (goal, metres) in [(at(-48, -38), 4), (base, 5)] {
        table.send(BLUE, Command::Move(Selection::Hero, goal.into()));
        walk(&mut table, &[hero], 120);
        assert!(table.position(hero).is_within(Fx::int(metres), goal));
    }
}

#[test]
fn a_walker_goes_round_barracks_that_are_built_in_its_way_or_on_top_of_it() {
    for start in [at(-3, 0), at(-1, 0)] {
        let mut table = on(Style::Lanes, 1);
        let hero = table.place_hero(BLUE, start);
        table.send(BLUE, Command::Move(Selection::Hero, at(3, 0).into()));
        table.send(BLUE, Command::Build(at(0, 0).into()));
        assert!(!table.game.map.is_open(Cell::new(0, 0)));
        walk(&mut table, &[hero], 5);
        assert_eq!(table.position(hero), at(3, 0));
    }
}

#[test]
fn a_heap_spreads_out_and_comes_to_rest() {
    let mut table = on(Style::Lanes, 1);
    let units = crowd(&mut table, BLUE, 60);
    table.wait(10);
    let before: Vec<Vec2> = units.iter().map(|&id| table.position(id)).collect();
    table.wait(1);
    for (n, &id) in units.iter().enumerate() {
        assert!(table.position(id).is_within(Fx::ratio(1, 10), before[n]), "it jitters");
        assert!(!before[..n].iter().any(|other| other.is_within(Fx::ratio(6, 10), before[n])));
    }
}

/// The corridors of these maps are 3 m wide.
#[test]
fn two_crowds_of_200_pass_each_other_through_choke_points() {
    for seed in 0..4 {
        let mut table = on(Style::Rooms, seed);
        let crowds = [BLUE, RED].map(|seat| crowd(&mut table, seat, 200));
        let goals = [RED, BLUE].map(|seat| table.position(table.hero(seat)));
        table.wait(5);
        for (seat, goal) in [BLUE, RED].into_iter().zip(goals) {
            table.send(seat, Command::Move(Selection::Army, goal.into()));
        }
        walk(&mut table, &crowds.concat(), 240);
        for (crowd, goal) in crowds.iter().zip(goals) {
            let is_there = |&id: &EntityId| table.position(id).is_within(Fx::int(16), goal);
            assert!(crowd.iter().all(is_there), "seed {seed}");
        }
    }
}

#[test]
fn one_order_moves_the_largest_selection_and_fits_in_a_command() {
    const MAX_COMMAND_BYTES: usize = 1000;
    for (troops, by_id) in [(30, true), (600, false)] {
        let mut table = Table::quiet(json!({"barracks": {"max_troops": troops}}));
        let army: Vec<_> = (0..troops).map(|_| table.add(BLUE, Kind::Rider, at(0, 0))).collect();
        let selection = if by_id { Selection::Units(army.clone()) } else { Selection::Army };
        let order = Command::Move(selection, table.yard(BLUE).into());
        assert!(order.encode().len() <= MAX_COMMAND_BYTES);
        table.send(BLUE, order);
        assert!(army.iter().all(|&id| matches!(table.game.units.order[id], Order::Move(_))));
    }
}
