use crate::*;

/// A hero at the lower left of the middle clearing, who casts and does not attack.
fn caster(hero: &str) -> Table {
    let mut table = Table::playing(hero, json!({}));
    let body = table.place_hero(BLUE, at(-2, -2));
    table.disarm(body);
    table
}

fn cast(slot: u8, aim: Vec2) -> Command {
    Command::Cast(slot, aim.into())
}

#[test]
fn a_cast_costs_mana_and_must_cool_down() {
    let mut table = caster("mage");
    let fireball = table.game.rules.abilities[Ability::Fireball];
    table.send(BLUE, cast(0, at(2, 2)));
    assert_eq!(table.player(BLUE).mana, table.game.rules.heroes.mana - fireball.mana);
    table.wait(fireball.cooldown_ms.0 / 1000 - 1);
    table.assert_ignores(BLUE, cast(0, at(2, 2)));
    table.wait(1);
    assert!(table.heeds(BLUE, &cast(0, at(2, 2)).encode()));
    table.game.players[0].mana = fireball.mana - 1;
    table.assert_ignores(BLUE, cast(0, at(2, 2)));
}

#[test]
fn a_skill_shot_passes_allies_and_stops_at_the_first_enemy_in_its_line() {
    let mut table = caster("ranger");
    let units = [(BLUE, at(-1, -1)), (RED, at(1, -1)), (RED, at(1, 1)), (RED, at(2, 2))];
    let units = units.map(|(seat, at)| table.add_dummy(seat, Kind::Spearman, at));
    table.send(BLUE, cast(0, at(0, 0)));
    table.wait(1);
    assert_eq!(units.map(|unit| table.wounds(unit)), [0, 0, 160, 0]);
    assert!(table.game.projectiles.is_empty());
}

#[test]
fn a_blast_hits_every_enemy_that_has_not_left_by_the_time_it_lands() {
    let mut table = caster("ranger");
    let units = [(RED, at(0, 0)), (RED, at(1, -1)), (BLUE, at(-1, 0)), (RED, at(2, 2))];
    let units = units.map(|(seat, at)| table.add_dummy(seat, Kind::Rider, at));
    table.send(BLUE, cast(1, at(0, 0)));
    table.send(RED, Command::Move(Selection::Units(vec![units[3]]), at(5, 5).into()));
    assert_eq!(units.map(|unit| table.wounds(unit)), [0; 4]);
    table.wait(1);
    assert_eq!(units.map(|unit| table.wounds(unit)), [90, 90, 0, 0]);
}

#[test]
fn a_stunned_hero_neither_walks_nor_casts_until_it_wears_off() {
    let mut table = caster("knight");
    let victim = table.place_hero(RED, at(1, 1));
    table.send(BLUE, cast(0, at(1, 1)));
    table.until(1, |table| table.wounds(victim) > 0);
    table.assert_ignores(RED, cast(1, at(0, 0)));
    table.send(RED, Command::Move(Selection::Hero, at(3, 3).into()));
    assert_eq!(table.until(3, |table| table.position(victim) != at(1, 1)), 22, "1.5 s");
}

#[test]
fn a_heal_mends_allies_up_to_their_full_health() {
    let mut table = caster("mage");
    let units = [(BLUE, at(0, 0), 200), (BLUE, at(1, 0), 50), (RED, at(0, 1), 200)];
    let units = units.map(|(seat, at, wounds)| {
        let unit = table.add_dummy(seat, Kind::Rider, at);
        table.game.units.health[unit] -= wounds;
        unit
    });
    table.send(BLUE, cast(2, at(0, 0)));
    assert_eq!(units.map(|unit| table.wounds(unit)), [90, 0, 200]);
}

#[test]
fn a_guard_softens_blows_for_a_time() {
    let mut table = caster("knight");
    let guarded = table.hero(BLUE);
    table.send(BLUE, cast(2, at(0, 0)));
    table.place_hero(RED, at(-2, -1));
    let mut blows = Vec::new();
    for _ in 0..7 * RATE {
        let before = table.wounds(guarded);
        table.step(&[]);
        blows.extend(Some(table.wounds(guarded) - before).filter(|&blow| blow > 0));
    }
    assert_eq!(blows, [29, 29, 29, 29, 29, 48, 48]);
}

#[test]
fn haste_shortens_a_walk() {
    let walk = |is_hasty: bool| {
        let mut table = caster("ranger");
        if is_hasty {
            table.send(BLUE, cast(2, at(0, 0)));
        }
        table.send(BLUE, Command::Move(Selection::Hero, at(2, 2).into()));
        1 + table.until(5, |table| table.position(table.hero(BLUE)) == at(2, 2))
    };
    assert_eq!([walk(false), walk(true)], [23, 16]);
}
