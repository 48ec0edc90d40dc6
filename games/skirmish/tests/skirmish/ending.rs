use crate::*;

const TIME_UP: Entry<'static> = Entry::End { cause: EndCause::TimeUp };

fn places(table: &Table) -> Option<&[u8]> {
    table.outcome.as_ref().map(|outcome| &outcome.places[..])
}

#[test]
fn the_team_whose_base_falls_loses_and_every_seat_gets_a_summary() {
    let mut table = Table::playing("mage", json!({"units": {"base": {"health": 60}}}));
    let base = table.position(table.game.bases[1]);
    table.place_hero(BLUE, base + at(4, 0));
    table.place_hero(RED, at(0, 0));
    table.until(5, |table| table.outcome.is_some());
    assert_eq!(places(&table), Some(&[1, 2][..]));
    let summary: Value = serde_json::from_str(&table.outcome.unwrap().summary).unwrap();
    let seat = |hero, damage| json!({"hero": hero, "level": 1, "kills": 0, "deaths": 0, "gold": 0, "damage": damage});
    assert_eq!(summary, json!({"seats": [seat("mage", 76), seat("knight", 0)]}));
}

#[test]
fn both_bases_falling_on_one_frame_is_a_draw() {
    let mut table = Table::quiet(json!({"siege": {"sudden_death_ms": 0, "decay_per_second": 900}}));
    table.until(30, |table| table.outcome.is_some());
    assert_eq!(places(&table), Some(&[1, 1][..]));
}

#[test]
fn at_time_up_the_sounder_defences_win_unless_their_team_has_forfeited() {
    let forfeit = Entry::Forfeited { seat: RED, cause: ForfeitCause::Surrendered };
    let cases = [
        (0, vec![TIME_UP], [1, 1]),
        (1, vec![TIME_UP], [2, 1]),
        (1, vec![forfeit, TIME_UP], [1, 2]),
    ];
    for (damage, events, expected) in cases {
        let mut table = Table::quiet(json!({}));
        let tower = table.all(Kind::Tower, Team(0))[0];
        table.game.units.health[tower] -= damage;
        table.step(&events);
        assert_eq!(places(&table), Some(&expected[..]));
    }
}

#[test]
fn a_match_in_which_nobody_does_anything_ends_too() {
    let mut table = Table::new(&setup(1, 1, json!({})));
    table.until(18 * 60, |table| table.outcome.is_some());
}
