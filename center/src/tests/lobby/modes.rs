//! Modes from the rules, backfill, and regions.

use tickwarden_api::Netcode;

use super::*;

on_every_store!(
    each_mode_has_its_own_teams_game_netcode_and_config,
    a_free_for_all_is_rated_by_place_and_an_unrated_mode_is_not,
    a_match_starts_short_handed_and_the_queue_fills_its_open_and_its_forfeited_seats,
    a_player_who_was_to_join_a_match_that_has_ended_keeps_its_place,
    a_match_goes_to_the_region_that_is_nearest_to_all_and_to_the_next_if_that_is_full,
);

const MODES: &str = "
match.config = {gold = 5}
[modes.brawl]
teams = [1, 1, 1]
[modes.hunt]
teams = [1, 2]
rated = false
match = {game = 'other', netcode = 'streamed', frame_rate = 30}
[modes.co-op]
teams = [2]
bot_teams = [1]
backfill = true
start_after_s = 10
match.config = {gold = 9}
";

fn each_mode_has_its_own_teams_game_netcode_and_config(kind: Kind) {
    let (hall, [a, b, c, d, e]) = Hall::with_rules(kind, MODES, ["A"; 5]);
    assert_eq!(refusal(hall.enter(&a, "1v1")), "mode: must be `brawl` or `co-op` or `hunt`");
    let mage = Choices { loadout: Some("mage".into()), ..Default::default() };
    [&a, &d].into_iter().for_each(|id| hall.act(id, Action::Choose(mage.clone())).unwrap());
    hall.gather(&[&a, &b]);
    hall.enter(&a, "hunt").and(hall.enter(&c, "hunt")).unwrap();
    hall.serve_queues();
    let (_, hunt) = hall.claim_booking().unwrap();
    let seats: Vec<_> =
        hunt.seats.iter().map(|it| (&it.player, it.team, it.data.is_some())).collect();
    assert_eq!(
        seats,
        [(&c, 0, false), (&a, 1, false), (&b, 1, false)],
        "another game has no loadouts"
    );
    assert_eq!(
        (&hunt.game[..], hunt.netcode, hunt.frame_rate, hunt.config),
        ("other", Some(Netcode::Streamed), Some(30), None)
    );

    hall.gather(&[&d, &e]);
    hall.start(&d, "co-op").unwrap();
    let (_, co_op) = hall.claim_booking().unwrap();
    let seats: Vec<_> = co_op.seats.iter().map(|it| (it.team, it.bot, it.data.is_some())).collect();
    assert_eq!(seats, [(0, false, true), (0, false, false), (1, true, false)]);
    assert_eq!(
        (&co_op.game[..], co_op.netcode, co_op.config),
        ("test", None, Some(json!({"gold": 9})))
    );
}

fn a_free_for_all_is_rated_by_place_and_an_unrated_mode_is_not(kind: Kind) {
    let (hall, ids) = Hall::with_rules(kind, MODES, ["A"; 3]);
    let ids = ids.each_ref().map(String::as_str);
    let hunt = hall.queue_up(&ids, "hunt");
    hall.close(&hunt, &[]);
    hall.judge(&verdict([1, 2]));
    let brawl = hall.queue_up(&ids, "brawl");
    hall.close(&brawl, &[]);
    hall.judge(&verdict([2, 3, 1]));
    let standings =
        hall.players_of(&brawl).into_iter().map(|id| json!(hall.me(&id).player.standings));
    let of = |rating, wins| json!({"brawl": {"rating": rating, "wins": wins, "losses": 1 - wins, "draws": 0}});
    assert_eq!(standings.collect::<Vec<_>>(), [of(1500, 0), of(1412, 0), of(1588, 1)]);
}

fn short_handed(kind: Kind) -> (Hall, String, [String; 3]) {
    let (mut hall, ids) = Hall::with_rules(kind, MODES, ["A", "B", "C"]);
    hall.enter(&ids[0], "co-op").unwrap();
    hall.wait(Duration::from_secs(9));
    hall.serve_queues();
    assert_eq!(hall.claim_booking(), None);
    hall.wait(Duration::from_secs(1));
    let id = hall.queue_up(&[], "co-op");
    hall.report_to(&id, &first_frame(), Default::default());
    (hall, id, ids)
}

fn a_match_starts_short_handed_and_the_queue_fills_its_open_and_its_forfeited_seats(kind: Kind) {
    let (mut hall, id, [a, b, c]) = short_handed(kind);
    assert!(hall.view_of(&id).seats[1].open);
    hall.enter(&b, "co-op").unwrap();
    hall.serve_queues();
    assert_eq!(hall.me(&b).open_match.map(|it| (it.id, it.ticket)), Some((id.clone(), None)));
    hall.follow_reminders();
    assert!(hall.me(&b).open_match.unwrap().ticket.is_some());

    hall.give_up(&a);
    hall.wait(Duration::from_secs(30));
    hall.enter(&a, "co-op").and(hall.enter(&c, "co-op")).unwrap();
    hall.serve_queues();
    hall.follow_reminders();
    assert_eq!(
        hall.players_of(&id),
        [&c[..], &b, ""],
        "nobody goes back into a match that they left"
    );
    let shown = hall.seen_by(&a, &id);
    assert_eq!(
        [&shown.seats[0].name, &shown.earlier_players[0].name].map(|it| it.as_deref()),
        [Some("C"), Some("A")]
    );
    assert_eq!(hall.listed(Some(&c)), [&id[..]]);
    let join = tickwarden_api::JoinRequest { player: "x".into(), data: None };
    assert!(refusal(hall.order(&id, Order::Give(Seat(2), join))).contains("the lobby chooses"));
}

fn a_player_who_was_to_join_a_match_that_has_ended_keeps_its_place(kind: Kind) {
    let (mut hall, id, [_, b, _]) = short_handed(kind);
    hall.enter(&b, "co-op").unwrap();
    hall.wait(Duration::from_secs(3));
    hall.serve_queues();
    hall.order(&id, Order::End).unwrap();
    hall.follow_reminders();
    hall.serve_queues();
    let me = hall.me(&b);
    assert_eq!((me.open_match, me.queue.map(|it| it.waited_s)), (None, Some(3)));
    assert!(hall.listed(Some(&b)).is_empty());
}

fn a_match_goes_to_the_region_that_is_nearest_to_all_and_to_the_next_if_that_is_full(kind: Kind) {
    let (mut hall, [paris, boston, lyon, miami]) = Hall::with_guests(kind, ["A"; 4]);
    for (id, eu, us) in [(&paris, 10, 90), (&boston, 80, 15), (&lyon, 20, 100), (&miami, 120, 30)] {
        let round_trips_ms = Some([("eu".into(), eu), ("us".into(), us)].into());
        hall.act(id, Action::Choose(Choices { round_trips_ms, ..Default::default() })).unwrap();
    }
    let mut booked_after = |ids: &[&String], seconds| {
        ids.iter().for_each(|id| hall.enter(id, "1v1").unwrap());
        hall.wait(Duration::from_secs(seconds));
        _ = ["eu", "us"].map(|region| hall.heartbeat(region, region, 0, vec![]));
        hall.serve_queues();
        let (id, request) = hall.claim_booking()?;
        let mut players: Vec<_> = request.seats.into_iter().map(|seat| seat.player).collect();
        players.retain(|id| [&paris, &lyon].contains(&id));
        Some((id, request.region.unwrap(), players.len()))
    };
    assert_eq!(booked_after(&[&paris, &boston], 0), None);
    assert!(matches!(booked_after(&[&lyon], 3), Some((_, region, 2)) if region == "eu"));
    let (id, region, _) = booked_after(&[&miami], 3).unwrap();
    assert_eq!(region, "us");
    for next in [Some("eu"), None] {
        hall.lobby
            .conclude(hall.now, &[(id.clone(), Some(Error::Unavailable("full".into())))])
            .unwrap();
        assert_eq!(hall.claim_booking().unwrap().1.region.as_deref(), next);
    }
}
