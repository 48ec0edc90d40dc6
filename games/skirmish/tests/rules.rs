//! The rules, played without a network.

use tickwarden_sim_core::*;
use tickwarden_skirmish::{Kind, Order, Skirmish};

fn start(seed: u64, seat: fn(Team) -> SeatSetup, teams: &[u8]) -> Skirmish {
    let seats = teams.iter().map(|&team| seat(Team(team))).collect();
    Skirmish::start(&Setup::new(seed, 15, seats)).expect("two teams")
}

fn duel() -> Skirmish {
    start(1, SeatSetup::human, &[0, 1])
}

fn step(game: &mut Skirmish, entries: &[Entry<'_>]) -> Option<Outcome> {
    let mut frame = FrameBuf::new(game.frame.next());
    entries.iter().for_each(|&entry| frame.push(entry));
    game.step(frame.as_frame())
}

fn command(game: &mut Skirmish, seat: u8, bytes: &[u8]) {
    step(game, &[Entry::Command { seat: Seat(seat), bytes }]);
}

fn bytes(game: &Skirmish) -> Vec<u8> {
    postcard::to_stdvec(game).expect("plain data")
}

#[test]
fn bots_end_their_matches_by_taking_a_base_and_both_sides_win() {
    let mut wins = [0, 0];
    for seed in 0..40 {
        let teams: &[u8] = if seed % 2 == 0 { &[0, 1] } else { &[0, 0, 1, 1] };
        let mut game = start(seed, SeatSetup::bot, teams);
        let outcome = (0..15 * 60 * 10).find_map(|_| step(&mut game, &[]));
        let outcome = outcome.unwrap_or_else(|| panic!("seed {seed} ran for ten minutes"));
        assert_eq!(outcome.validate(2), Ok(()));
        wins[usize::from(outcome.places[0] != 1)] += 1;
    }
    assert!(wins.iter().all(|&count| count >= 10), "{wins:?}");
}

#[test]
fn a_match_in_which_nothing_reaches_a_base_still_ends() {
    let mut game = duel();
    let outcome = (0..15 * 490).find_map(|_| {
        game.units.retain(|_, unit| !matches!(unit.kind, Kind::Soldier | Kind::Archer));
        step(&mut game, &[])
    });
    assert!(outcome.is_some() && game.frame > FrameNo(15 * 240));
}

#[test]
fn a_hero_walks_where_it_is_sent_and_stops() {
    let (mut game, goal) = (duel(), Vec2::int(-40, 12));
    command(&mut game, 0, &Order::Move(goal).encode());
    assert_eq!((0..60).find_map(|_| step(&mut game, &[])), None);
    let hero = game.hero(Seat(0)).unwrap();
    assert_eq!((hero.position, hero.order), (goal, Order::Stop));
}

#[test]
fn a_hero_that_attacks_a_base_alone_dies_and_returns() {
    let mut game = duel();
    let (base, _) = game.units.iter().find(|(_, u)| u.kind == Kind::Base && u.team.0 == 1).unwrap();
    command(&mut game, 0, &Order::Attack(base).encode());
    assert_eq!((0..15 * 60).find_map(|_| step(&mut game, &[])), None);
    assert_eq!(game.players[0].deaths, 1);
    assert!(game.hero(Seat(0)).is_some());
}

#[test]
fn an_illegal_command_changes_nothing() {
    let mut untouched = duel();
    let friend = untouched.players[0].hero.unwrap();
    step(&mut untouched, &[]);
    let commands = [
        (0, Order::Attack(friend).encode()),
        (0, vec![3, 99, 7]),
        (0, vec![]),
        (0, [Order::Move(Vec2::ZERO).encode(), vec![0]].concat()),
        (200, Order::Move(Vec2::ZERO).encode()),
    ];
    for (seat, illegal) in commands {
        let mut game = duel();
        command(&mut game, seat, &illegal);
        assert_eq!(bytes(&game), bytes(&untouched), "{illegal:?}");
    }
}

#[test]
fn random_commands_keep_every_unit_in_the_arena() {
    let (mut game, mut rng) = (duel(), Rng::new(5));
    for _ in 0..3000 {
        let noise: Vec<u8> = (0..rng.below(8)).map(|_| rng.below(5) as u8).collect();
        let far = Fx::from_bits(rng.next_u32().cast_signed());
        let sent =
            if rng.chance(1, 50) { Order::Move(Vec2::new(far, far)).encode() } else { noise };
        command(&mut game, rng.below(2) as u8, &sent);
        assert!(game.units.iter().all(|(_, unit)| unit.position.length() < Fx::int(60)));
    }
}

#[test]
fn both_bases_falling_on_one_frame_is_a_draw() {
    let mut game = duel();
    game.units.iter_mut().filter(|(_, u)| u.kind == Kind::Base).for_each(|(_, u)| u.health = 0);
    assert_eq!(step(&mut game, &[]).unwrap().places, [1, 1]);
}

#[test]
fn when_the_server_ends_a_match_forfeits_count_before_health() {
    let mut game = duel();
    game.units.iter_mut().filter(|(_, u)| u.team == Team(1)).for_each(|(_, u)| u.health -= 1);
    let end = Entry::End { cause: EndCause::TimeUp };
    let [first, second] =
        [0, 1].map(|seat| Entry::Forfeited { seat: Seat(seat), cause: ForfeitCause::Abandoned });
    assert_eq!(step(&mut game.clone(), &[end]).unwrap().places, [1, 2]);
    assert_eq!(step(&mut game.clone(), &[first, end]).unwrap().places, [2, 1]);
    assert_eq!(step(&mut game, &[first, second, end]).unwrap().places, [1, 1]);
}

#[test]
fn a_setup_that_cannot_be_played_is_refused() {
    let seats = |teams: &[u8]| teams.iter().map(|&team| SeatSetup::human(Team(team))).collect();
    let refusal = |setup| Skirmish::start(&setup).unwrap_err().to_string();
    assert!(refusal(Setup::new(1, 15, seats(&[0, 1, 2]))).contains("two teams"));
    assert!(refusal(Setup::new(1, 0, seats(&[0, 1]))).contains("frame rate"));
}
