//! A team's view has the same bytes whatever is done to what the team cannot see.

use tickwarden_skirmish::rules::Effect;

use crate::*;

const TROOPS: [Kind; 3] = [Kind::Spearman, Kind::Archer, Kind::Rider];

fn view(game: &Skirmish, seat: Seat) -> Vec<u8> {
    postcard::to_stdvec(&game.view(seat).unwrap()).unwrap()
}

/// Changes one secret from `team`, and says which.
fn meddle(game: &mut Skirmish, team: Team, rng: &mut Rng) -> Option<&'static str> {
    let pick = |rng: &mut Rng, all: Vec<EntityId>| {
        (!all.is_empty()).then(|| all[rng.below(all.len() as u32) as usize])
    };
    let others = || game.units.iter().filter(|&(id, _)| game.units.team[id] != team);
    let hidden = pick(rng, others().map(|it| it.0).filter(|&id| !game.sees(team, id)).collect());
    let foes = others().map(|it| it.0).filter(|&id| game.units.team[id] != WILD);
    let any = pick(rng, foes.collect())?;
    let fog = game.map.nearest_open(at(rng.range(-45..=45), rng.range(-45..=45)));
    let fog = Some(fog).filter(|&point| !game.sees_point(team, point));
    let seat = game.seats().find(|seat| game.players[seat.index()].team != team)?;
    let (enemy, number) = (game.players[seat.index()].team, 1 + rng.below(100_000));
    Some(match rng.below(8) {
        0 => {
            game.units.position[hidden?] = fog?;
            "move"
        }
        1 => {
            game.spawn(TROOPS[number as usize % 3], enemy, Some(seat), fog?);
            "add"
        }
        2 => {
            game.units.kind.remove(hidden?);
            "remove"
        }
        3 => {
            (game.units.health[hidden?], game.units.stunned_until[hidden?]) = (1, Millis(number));
            "hurt"
        }
        4 => {
            let to = Destination { to: fog?, spread: Fx::ZERO };
            (game.units.order[any], game.units.target[any]) = (Order::Move(to), hidden);
            (game.units.ready_at[any], game.units.last_hurt_by[any]) = (Millis(number), Some(seat));
            "order"
        }
        5 => {
            let player = &mut game.players[seat.index()];
            [player.gold, player.mana, player.experience, player.tally.gold, player.tally.damage] =
                [number as i32; _];
            (player.ready_at, player.respawn_at) = ([Millis(number); 3], Millis(number));
            player.barracks.iter_mut().for_each(|barracks| barracks.queue.push(Troop::Rider));
            "gold"
        }
        6 => {
            let flight = Flight::Missile { shooter: Kind::Archer, target: any, damage: 9 };
            game.projectiles
                .insert(0, Projectile { team: enemy, owner: None, position: fog?, flight });
            "shoot"
        }
        _ => {
            // The random state and the enemy's sight are private, so they are reached through serde.
            let mut fields = json!(game);
            fields["rng"] = json!(Rng::new(number.into()));
            fields["sight"][enemy.index()] = fields["sight"][team.index()].clone();
            *game = serde_json::from_value(fields).unwrap();
            "dice and sight"
        }
    })
}

#[test]
fn at_any_frame_of_real_matches_no_secret_changes_a_view() {
    let mut tried = std::collections::BTreeMap::<_, u32>::new();
    for seed in 0..6 {
        let config = json!({"map": {"style": Style::ALL[seed as usize % 3]}});
        let mut table = Table::new(&with_bots(setup(seed, 1 + seed as usize % 2, config)));
        let mut rng = Rng::new(seed);
        while table.outcome.is_none() && table.frame < 5 * 60 * RATE {
            let seat = Seat(rng.below(table.game.players.len() as u32) as u8);
            let (mut game, before) = (table.game.clone(), view(&table.game, seat));
            for _ in 0..3 {
                let Some(what) = meddle(&mut game, table.player(seat).team, &mut rng) else {
                    continue;
                };
                game.update_aliases();
                assert!(
                    view(&game, seat) == before,
                    "{what}, frame {} of seed {seed}",
                    table.frame
                );
                *tried.entry(what).or_default() += 1;
            }
            (0..=rng.below(30)).for_each(|_| table.step(&[]));
        }
    }
    assert!(tried.len() == 8 && tried.values().all(|&count| count > 100), "{tried:?}");
}

#[test]
fn what_a_team_can_see_does_change_its_view() {
    let mut table = Table::quiet(json!({}));
    let near = table.position(table.hero(BLUE)) + at(2, 0);
    let enemy = table.add_dummy(RED, Kind::Archer, near);
    table.step(&[]);
    let before = view(&table.game, BLUE);
    table.game.units.health[enemy] -= 1;
    assert!(view(&table.game, BLUE) != before);
}

#[test]
fn an_enemy_s_shot_shows_its_heading_and_not_how_far_it_has_come() {
    let mut table = Table::quiet(json!({}));
    table.step(&[]);
    let position = table.position(table.hero(BLUE)) + at(2, 0);
    let is_shot =
        |it: &Ability| matches!(table.game.rules.abilities[*it].effect, Effect::Shot { .. });
    let ability =
        table.game.players[RED.index()].hero.abilities().into_iter().find(is_shot).unwrap();
    let mut seen = |ahead: Vec2, cast_at: u32| {
        let (to, cast_at) = (position + ahead, Millis(cast_at));
        let flight = Flight::Spell { ability, power_percent: 100, to, cast_at };
        table.game.projectiles =
            vec![Projectile { team: TEAMS[1], owner: Some(RED), position, flight }];
        view(&table.game, BLUE)
    };
    let [near, far, turned] = [seen(at(4, 0), 10), seen(at(1, 0), 50), seen(at(0, 4), 10)];
    assert!(near == far && near != turned);
}

/// In one match Red builds barracks and trains troops in the fog, which takes ids, and in the other it idles.
#[test]
fn an_enemy_that_builds_an_army_in_the_fog_looks_like_one_that_does_nothing() {
    let config = json!({"gold": {"starting": 5000}, "barracks": {"build_ms": 100}});
    let mut tables = [(); 2].map(|()| Table::quiet(config.clone()));
    let mut both = |orders: [Option<(Seat, Command)>; 2], frames: u32| {
        for (table, order) in tables.iter_mut().zip(orders) {
            match order {
                Some((seat, command)) => table.send(seat, command),
                None => table.step(&[]),
            }
        }
        for _ in 0..frames {
            tables.iter_mut().for_each(|table| table.step(&[]));
            assert!(view(&tables[0].game, BLUE) == view(&tables[1].game, BLUE));
        }
    };
    let yards = [BLUE, RED].map(|seat| Table::quiet(config.clone()).yard(seat));
    for (seat, yard) in [(RED, yards[1]), (BLUE, yards[0])] {
        for command in [Command::Build(yard.into()), Command::Train(Troop::Archer)] {
            let order = Some((seat, command));
            both([order.clone(), order.filter(|_| seat == BLUE)], 20 * RATE);
        }
    }
    let [busy, idle] = tables.each_ref().map(|table| table.all(Kind::Archer, TEAMS[0]));
    assert!(busy.len() == 1 && busy != idle, "the true ids do count the enemy's units");
}
