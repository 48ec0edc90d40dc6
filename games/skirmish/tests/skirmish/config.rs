use crate::*;

fn refusal(setup: &Setup) -> String {
    Skirmish::start(setup).map(drop).unwrap_err().to_string()
}

/// The path of every number in `rules.json`.
fn numbers(value: &Value, path: Vec<String>, found: &mut Vec<Vec<String>>) {
    match value {
        Value::Object(fields) => {
            fields.iter().for_each(|(k, v)| {
                numbers(v, [&path[..], std::slice::from_ref(k)].concat(), found)
            });
        }
        Value::Number(_) => found.push(path),
        _ => {}
    }
}

fn defaults() -> (Value, Vec<Vec<String>>) {
    let (rules, mut paths) =
        (serde_json::from_str(include_str!("../../rules.json")).unwrap(), vec![]);
    numbers(&rules, vec![], &mut paths);
    (rules, paths)
}

fn nested(path: &[String], value: Value) -> Value {
    path.iter().rev().fold(value, |value, key| json!({ key: value }))
}

#[test]
fn a_config_changes_what_it_names_and_nothing_else() {
    let (mut expected, _) = defaults();
    let config = json!({"units": {"archer": {"health": 7}}, "map": {"style": "caves"}});
    (expected["units"]["archer"]["health"], expected["map"]["style"]) = (json!(7), json!("caves"));
    let table = Table::new(&setup(1, 1, config));
    assert_eq!(json!(table.game.rules), expected);
    assert_eq!(table.game.units.health[table.all(Kind::Archer, Team(1))[0]], 7);
}

#[test]
fn a_bad_config_is_refused_naming_the_field() {
    let cases = [
        (
            json!({"units": {"archer": {"helth": 1}}}),
            "config.units.archer.helth: unknown (the nearest is `health`); expected",
        ),
        (
            json!({"units": {"archer": {"health": 0}}}),
            "config.units.archer.health: expected a whole number from 1 to",
        ),
        (
            json!({"units": {"archer": {"missile_speed_cm": 5}}}),
            "config.units.archer.missile_speed_cm: expected 0, or a whole number from 800",
        ),
        (json!({"units": {"archer": 5}}), "config.units.archer: expected an object"),
        (json!({"map": {"style": "swamp"}}), "config.map.style: expected lanes, caves or rooms"),
        (json!({"map": {"size": 100}}), "config.map.size: expected a multiple of 8"),
        (json!({"\u{1b}[2J": 1}), r"config.\u{1b}[2J: unknown"),
        (json!([]), "config: expected an object"),
    ];
    for (config, start) in cases {
        let reason = refusal(&setup(1, 1, config));
        assert!(reason.starts_with(start), "{reason}");
    }
    for path in defaults().1 {
        for bad in [json!(-1), json!(1.5), json!("1"), json!(null), json!(1_u64 << 32)] {
            let reason = refusal(&setup(1, 1, nested(&path, bad)));
            assert!(
                reason.starts_with(&format!("config.{}: expected", path.join("."))),
                "{reason}"
            );
        }
    }
}

#[test]
fn bad_seats_are_refused_with_the_cause() {
    let cases = [
        (r#"{"hero": "bard"}"#, "seats[1].data.hero: expected knight, ranger or mage"),
        (r#"{"heor": "mage"}"#, "seats[1].data.heor: unknown; expected hero"),
        (r#""mage""#, "seats[1].data: expected an object"),
    ];
    for (data, start) in cases {
        let mut setup = setup(1, 1, json!({}));
        setup.seats[1].data = data.into();
        assert!(refusal(&setup).starts_with(start), "{}", refusal(&setup));
    }
    for teams in [&[0][..], &[1, 1], &[0, 1, 2], &[0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0]] {
        let seats = teams.iter().map(|&team| SeatSetup::human(Team(team)));
        assert!(refusal(&Setup::new(1, RATE, seats.collect())).contains("two teams and up to 10"));
    }
}

/// Tests check for overflow, so this shows that the limits leave none.
#[test]
fn matches_with_numbers_at_their_limits_play_without_a_panic() {
    let (rules, paths) = defaults();
    let limits = |path: &[String]| {
        let reason = refusal(&setup(1, 1, nested(path, json!(-1))));
        let words: Vec<i32> = reason.split(' ').filter_map(|word| word.parse().ok()).collect();
        [words[words.len() - 2], words[words.len() - 1]]
    };
    let limits: Vec<_> = paths.iter().map(|path| (path, limits(path))).collect();
    for seed in 0..40 {
        let (mut rng, mut config) = (Rng::new(seed), rules.clone());
        for (path, ends) in &limits {
            let end = match seed {
                0 | 1 => Some(ends[seed as usize]),
                _ => rng.chance(1, 3).then(|| ends[rng.below(2) as usize]),
            };
            let field = path.iter().fold(&mut config, |value, key| &mut value[key]);
            end.into_iter().for_each(|end| *field = json!(end));
        }
        let mut table = Table::new(&with_bots(setup(seed, 1, config)));
        while table.outcome.is_none() && table.frame < 400 {
            table.step(&[]);
        }
        table.step(&[Entry::End { cause: EndCause::TimeUp }]);
        assert_eq!(table.outcome.unwrap().validate(2), Ok(()));
    }
}
