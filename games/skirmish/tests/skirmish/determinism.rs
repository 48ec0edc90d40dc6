//! Ways in which lockstep games have diverged. The golden replays cover other machines.

use tickwarden_sim_core::check::{self, Script};

use crate::*;

#[test]
fn the_near_target_is_chosen_over_one_in_the_far_corner_of_the_largest_map() {
    let units = json!({"archer": {"sight_cm": 3000, "range_cm": 3000}, "knight": {"damage": 0}});
    let mut table = Table::quiet(json!({"map": {"size": 192}, "units": units}));
    let (far, corner) = (table.add_dummy(RED, Kind::Rider, at(95, 95)), at(-96, -96));
    let archer = table.add(BLUE, Kind::Archer, corner);
    let middling = table.add_dummy(RED, Kind::Rider, at(-80, -80));
    let near = table.add_dummy(RED, Kind::Rider, table.position(archer) + at(1, 1));
    // The square of this distance is past what the coordinates themselves can hold.
    assert!((table.position(far) - table.position(archer)).length() > Fx::int(250));
    table.until(2, |table| table.wounds(near) > 0);
    assert_eq!([table.wounds(middling), table.wounds(far)], [0, 0]);

    // Were the square to wrap, the far base would seem in range.
    let (base, from) = (table.game.bases[1], table.position(archer));
    assert!((table.position(base) - from).length() > Fx::int(182));
    table.send(BLUE, Command::Attack(Selection::Army, base));
    table.wait(3);
    assert!(!table.position(archer).is_within(Fx::ONE, from) && table.game.projectiles.is_empty());
}

#[test]
fn of_targets_that_are_as_near_the_one_in_the_lowest_slot_is_chosen() {
    let mut places = [at(2, 0), at(0, 2), at(-2, 0), at(0, -2)];
    for _ in 0..places.len() {
        let mut table = Table::quiet(json!({}));
        let archer = table.add(BLUE, Kind::Archer, at(0, 0));
        let targets = places.map(|place| table.add_dummy(RED, Kind::Rider, place));
        table.wait(1);
        assert_eq!(table.game.units.target[archer], Some(targets[0]));
        places.rotate_left(1);
    }
}

#[test]
fn two_who_strike_each_other_dead_on_one_frame_both_die() {
    let mut table = Table::quiet(json!({}));
    let heroes = [table.place_hero(BLUE, at(0, 0)), table.place_hero(RED, at(1, 0))];
    for (hero, other) in heroes.into_iter().zip(heroes.into_iter().rev()) {
        (table.game.units.health[hero], table.game.units.target[hero]) = (1, Some(other));
    }
    table.step(&[]);
    let tallies = [BLUE, RED].map(|seat| table.player(seat).tally);
    assert_eq!(tallies.map(|tally| (tally.kills, tally.deaths)), [(1, 1); 2]);
}

#[test]
fn saving_and_loading_while_obstacles_change_gives_the_hashes_of_the_unbroken_run() {
    for style in Style::ALL {
        let config = json!({
            "map": {"style": style, "size": 64},
            "gold": {"per_second": 100},
            "barracks": {"max_per_seat": 6, "build_ms": 0},
            "units": {"barracks": {"health": 20}, "tower": {"health": 40}, "base": {"health": 99_000}},
        });
        let setup = with_bots(setup(4, 2, config));
        let mut warm = Table::new(&setup);
        let mut cold = Native::<Skirmish>::new();
        cold.start(&setup).unwrap();
        let buildings =
            |table: &Table| table.game.units.iter().filter(|u| u.1.is_building()).count();
        let (mut built, mut razed) = (0, 0);
        for number in 1..=2000 {
            let before = buildings(&warm);
            warm.step(&[]);
            cold.step(FrameBuf::new(FrameNo(number)).as_frame()).unwrap();
            assert_eq!(cold.hash().unwrap(), warm.hash(), "{style:?}, frame {number}");
            built += buildings(&warm).saturating_sub(before);
            razed += before.saturating_sub(buildings(&warm));
            if number % 3 == 0 {
                let snapshot = cold.save().unwrap();
                cold = Native::new();
                cold.load(&snapshot).unwrap();
            }
        }
        assert!(built >= 6 && razed >= 3, "{style:?}: {built} built, {razed} razed");
    }
}

#[test]
fn a_client_with_a_bot_and_a_view_has_the_hashes_of_a_headless_one() {
    let mut setup = setup(5, 2, json!({}));
    setup.seats[1].bot = true;
    let (mut client, mut headless) = (Table::new(&setup), Table::new(&setup));
    let (mut own_rng, mut sparks) = (Rng::new(99), 0);
    for _ in 0..1500 {
        let visible = client.game.units.iter().filter(|&(id, _)| client.game.sees(Team(0), id));
        sparks += visible.filter(|&(id, _)| client.wounds(id) > 0 && own_rng.chance(1, 4)).count();
        let bytes = bot::decide(&client.game, BLUE, &mut own_rng).map(|command| command.encode());
        let entry = bytes.as_deref().map(|bytes| Entry::Command { seat: BLUE, bytes });
        client.step(entry.as_slice());
        headless.step(entry.as_slice());
        assert_eq!(client.hash(), headless.hash());
    }
    assert!(sparks > 0 && client.player(BLUE).tally.damage > 0);
}

#[test]
fn an_illegal_order_changes_nothing() {
    let mut table = Table::quiet(json!({}));
    let [reused, dead] = [at(0, 0), at(1, 0)].map(|at| table.add(BLUE, Kind::Rider, at));
    (table.game.units.health[reused], table.game.units.health[dead]) = (0, 0);
    table.step(&[]);
    let heir = table.add(BLUE, Kind::Rider, at(0, 0));
    let enemy = table.add_dummy(RED, Kind::Rider, at(2, 2));
    table.game.units.health[table.game.bases[0]] -= 1;
    assert_eq!(heir.index(), reused.index());
    table.wait(1);
    let unborn: EntityId =
        serde_json::from_value(json!({"index": u32::MAX, "generation": 0})).unwrap();

    let (there, one) = (Point(-200, 0), |id| Selection::Units(vec![id]));
    assert!(table.obeys(BLUE, Command::Move(one(heir), there)));
    for id in [reused, dead, enemy, unborn, table.game.bases[0]] {
        table.assert_ignores(BLUE, Command::Move(one(id), there));
        table.assert_ignores(BLUE, Command::AttackMove(one(id), there));
        table.assert_ignores(BLUE, Command::Attack(one(id), enemy));
        table.assert_ignores(BLUE, Command::Stop(one(id)));
        table.assert_ignores(BLUE, Command::Hold(one(id)));
    }
    for id in [reused, dead, heir, unborn, table.game.bases[0]] {
        table.assert_ignores(BLUE, Command::Attack(Selection::Hero, id));
    }
    (3..=u8::MAX).for_each(|slot| table.assert_ignores(BLUE, Command::Cast(slot, there)));
    table.assert_ignores(BLUE, Command::Move(Selection::Hero, Point(i16::MIN, i16::MAX)));
    table.assert_ignores(Seat(9), Command::Hold(Selection::Hero));

    assert_eq!(Command::Move(Selection::Hero, Point(1, -1)).encode(), [0, 0, 2, 1]);
    let legal = Command::Hold(Selection::Hero).encode();
    assert!(table.heeds(BLUE, &legal) && !table.heeds(BLUE, &[&legal[..], &[0]].concat()));
    assert!(!table.heeds(BLUE, &legal[..1]) && !table.heeds(BLUE, &[]));
    table.step(&[Entry::Forfeited { seat: BLUE, cause: ForfeitCause::Surrendered }]);
    table.assert_ignores(BLUE, Command::Build(table.yard(BLUE).into()));
}

#[test]
fn random_bytes_and_events_pass_the_check_in_every_style() {
    for (seed, style) in (0..).zip(Style::ALL) {
        let setup = setup(seed, 2, json!({"map": {"style": style}}));
        let script = Script::random(setup, 600, &[]);
        let passed = check::run(|| Ok(Native::<Skirmish>::new()), &script).unwrap();
        assert!(passed.commands_mattered && passed.reloads > 0 && passed.outcome.is_some());
    }
}
