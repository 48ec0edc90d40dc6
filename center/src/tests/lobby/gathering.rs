//! From signing in to a ticket.

use tickwarden_proto::Ticket;

use super::*;
use tickwarden_lobby::Identity;

on_every_store!(
    a_rated_match_is_streamed_unless_its_game_or_the_fleet_cannot_do_that,
    a_session_opens_its_own_account_and_a_tokens_runs_out,
    two_in_a_queue_get_one_match_and_each_only_its_own_ticket,
    centers_that_pair_at_once_give_no_player_two_matches,
    a_page_that_falls_silent_leaves_the_queue_and_is_told_so,
    a_party_queues_as_one_team_under_its_leader,
    a_private_match_has_the_partys_teams_and_loadouts_and_bots_in_the_rest,
    a_booking_outlasts_its_center_and_one_that_fails_frees_its_players,
    a_match_that_all_its_players_have_left_gives_back_its_room,
    whoever_waited_for_a_cancelled_match_is_told_why,
    guests_and_parties_that_nobody_comes_back_to_leave_nothing_behind,
);

#[test]
fn a_name_is_kept_as_text_or_refused_with_a_reason() {
    let desk = Desk::new(Kind::Memory);
    for name in ["<b>\"'&/\\", "👩‍👩‍👧", "❤️", "محمد", &"é".repeat(MAX_NAME_CHARS)]
    {
        assert_eq!(desk.admit(&format!(" {name}\r\n")).player.name, name);
    }
    for name in [
        "",
        " \u{200b} ",
        "\u{2800}\u{fe0f}",
        "a\nb",
        "a\0",
        "\u{202e}adA",
        &"a".repeat(MAX_NAME_CHARS + 1),
    ] {
        assert!(
            desk.lobby()
                .admit_guest(desk.now, name)
                .err()
                .unwrap()
                .to_string()
                .starts_with("name: ")
        );
    }
}

fn a_session_opens_its_own_account_and_a_tokens_runs_out(kind: Kind) {
    let desk = Desk::new(kind);
    let admit = |issuer: &str, name: &str| {
        let identity = Identity { issuer: issuer.into(), subject: "a/b".into(), name: name.into() };
        desk.lobby().admit(desk.now, &identity).unwrap()
    };
    let (guest, user, again) = (desk.admit("G"), admit("x", "Ada\n"), admit("x", "Another"));
    assert_eq!((&again.player, &user.player.name[..]), (&user.player, "Ada"));
    assert_ne!(admit("y", "").player.id, user.player.id);

    let holder = |after, session: &str| desk.lobby().holder(desk.now + after, session).ok();
    assert_eq!(holder(TOKEN_SESSION_LIFETIME / 2, &user.session), Some(user.player.id.clone()));
    assert_eq!(holder(TOKEN_SESSION_LIFETIME, &user.session), None);
    assert_eq!(holder(GUEST_LIFETIME, &guest.session), Some(guest.player.id.clone()));
    let borrowed = guest.session.replace(&guest.player.id, &user.player.id);
    let prolonged = user.session.replacen('.', ".9", 1);
    let cut = &guest.session[..guest.session.len() - 2];
    for forged in [&borrowed, &prolonged, cut, "", "..", "é.1.00"] {
        assert_eq!(holder(Duration::ZERO, forged), None, "{forged}");
    }
}

fn two_in_a_queue_get_one_match_and_each_only_its_own_ticket(kind: Kind) {
    let (mut desk, [a, b, c]) = Desk::with_guests(kind, ["A", "B", "C"]);
    desk.enter(&a, Mode::OneVsOne).and(desk.enter(&c, Mode::TwoVsTwo)).unwrap();
    desk.wait(Duration::from_secs(4));
    desk.serve_queues();
    desk.enter(&a, Mode::OneVsOne).unwrap();
    let me = desk.me(&a);
    assert_eq!((me.queue.map(|it| (it.waited_s, it.window)), me.party), (Some((4, 200)), None));

    let id = desk.queue_up(&[&b], Mode::OneVsOne);
    for seat in desk.seen_by(&c, &id).seats {
        let me = desk.me(&seat.player.unwrap());
        let ticket: Ticket = me.open_match.unwrap().ticket.unwrap().parse().unwrap();
        assert_eq!((&ticket.match_id, ticket.seat, me.queue), (&id, Seat(seat.seat), None));
    }
    assert_eq!(desk.me(&c).open_match, None);
    assert!(matches!(desk.enter(&a, Mode::OneVsOne), Err(Error::Conflict(_))));
    assert!(matches!(desk.start(&a, Mode::OneVsOne), Err(Error::Conflict(_))));
    desk.report_to(&id, &first_frame(), Default::default());
    desk.act(&a, Action::GiveUp).unwrap();
    assert_eq!([&a, &b].map(|id| desk.start(id, Mode::OneVsOne).is_ok()), [true, false]);
}

fn centers_that_pair_at_once_give_no_player_two_matches(kind: Kind) {
    let (desk, ids) = Desk::with_guests(kind, ["A"; 24]);
    ids.iter().for_each(|id| desk.enter(id, Mode::OneVsOne).unwrap());
    let (lobby, now, start) = (desk.lobby(), desk.now, Action::StartMatch(Mode::OneVsOne));
    std::thread::scope(|scope| {
        (0..3).for_each(|_| _ = scope.spawn(|| lobby.serve_queues(now).unwrap()));
        scope.spawn(|| ids.iter().step_by(5).for_each(|id| _ = lobby.act(now, id, &start)));
    });
    let mut booked = Vec::new();
    while let Some((_, request)) = desk.claim_booking() {
        booked.extend(request.seats.into_iter().filter(|seat| !seat.bot).map(|seat| seat.player));
    }
    for id in &ids {
        let places = booked.iter().filter(|it| *it == id).count();
        assert_eq!(places + usize::from(desk.me(id).queue.is_some()), 1);
    }
}

fn a_page_that_falls_silent_leaves_the_queue_and_is_told_so(kind: Kind) {
    let (mut desk, [gone, stays, comes]) = Desk::with_guests(kind, ["A", "B", "C"]);
    desk.enter(&gone, Mode::OneVsOne).and(desk.enter(&stays, Mode::TwoVsTwo)).unwrap();
    for _ in 0..2 {
        desk.wait(PRESENCE_TIMEOUT / 2);
        desk.me(&stays);
    }
    desk.enter(&comes, Mode::OneVsOne).unwrap();
    desk.serve_queues();
    assert_eq!([&gone, &stays, &comes].map(|id| desk.me(id).queue.is_some()), [false, true, true]);
    assert!(desk.me(&gone).notice.unwrap().contains("closed or cut off"));
    desk.enter(&gone, Mode::OneVsOne).unwrap();
    assert_eq!(desk.me(&gone).notice, None);
}

fn a_party_queues_as_one_team_under_its_leader(kind: Kind) {
    let (desk, [a, b, c, d]) = Desk::with_guests(kind, ["A", "B", "C", "D"]);
    let code = desk.gather(&[&a, &b]);
    assert!(matches!(desk.enter(&b, Mode::TwoVsTwo), Err(Error::Forbidden(_))));
    assert!(matches!(desk.act(&b, Action::RemoveMember(a.clone())), Err(Error::Forbidden(_))));
    assert!(matches!(desk.enter(&a, Mode::OneVsOne), Err(Error::Conflict(_))));
    assert!(matches!(desk.join(&c, "AAAAAAAA"), Err(Error::NotFound(_))));
    desk.enter(&a, Mode::TwoVsTwo).unwrap();
    assert!(matches!(desk.join(&c, &code), Err(Error::Conflict(_))));

    desk.act(&a, Action::RemoveMember(a.clone())).unwrap();
    assert_eq!((desk.me(&b).queue, &desk.me(&b).party.unwrap().leader), (None, &b));
    desk.join(&a, &format!(" {}-{}\n", code[..4].to_lowercase(), &code[4..])).unwrap();
    let id = desk.queue_up(&[&c, &b, &d], Mode::TwoVsTwo);
    let seats = desk.seen_by(&a, &id).seats;
    let team = |id| seats.iter().find(|seat| seat.player.as_ref() == Some(id)).unwrap().team;
    assert!(team(&a) == team(&b) && team(&c) == team(&d) && team(&a) != team(&c));
    assert_eq!((desk.me(&a).party.unwrap().members.len(), desk.me(&c).party), (2, None));
}

fn a_private_match_has_the_partys_teams_and_loadouts_and_bots_in_the_rest(kind: Kind) {
    let (mut desk, [a, b, c, d, e]) = Desk::with_guests(kind, ["A", "<B>", "C", "D", "E"]);
    let code = desk.gather(&[&a, &b, &c, &d]);
    assert!(desk.join(&e, &code).unwrap_err().to_string().contains("full"));
    desk.wait(PRESENCE_TIMEOUT);
    _ = [&b, &c].map(|id| desk.me(id));
    assert_eq!(desk.start(&a, Mode::TwoVsTwo).unwrap_err().to_string(), "D is not here");
    desk.act(&a, Action::RemoveMember(d.clone())).unwrap();
    assert!(matches!(desk.join(&d, &code), Err(Error::NotFound(_))), "the code has changed");
    assert!(desk.start(&a, Mode::OneVsOne).unwrap_err().to_string().contains("too large"));

    let choose = |loadout: &str| {
        let choices = Choices { loadout: Some(loadout.into()), team: Some(1), name: None };
        desk.act(&c, Action::Choose(choices))
    };
    assert!(matches!(choose(r#"{"hero": "god"}"#), Err(Error::Invalid(_))));
    choose("mage").and(desk.start(&a, Mode::TwoVsTwo)).unwrap();
    let (_, request) = desk.claim_booking().unwrap();
    let seats: Vec<_> = request.seats.iter().map(|it| (&it.player[..], it.team, it.bot)).collect();
    assert_eq!(seats, [(&a[..], 0, false), ("", 0, true), (&b, 1, false), (&c, 1, false)]);
    assert_eq!(request.seats[3].data, Some(json!({"hero": "mage"})));
    assert_eq!(request.metadata.unwrap()["lobby"]["names"], json!(["A", null, "<B>", "C"]));
}

fn a_booking_outlasts_its_center_and_one_that_fails_frees_its_players(kind: Kind) {
    let (mut desk, [a]) = Desk::with_guests(kind, ["A"]);
    desk.start(&a, Mode::OneVsOne).unwrap();
    let first = desk.claim_booking().unwrap();
    assert_eq!(desk.claim_booking(), None);
    desk.wait(HTTP_TIMEOUT);
    assert_eq!(desk.me(&a).open_match.map(|it| it.ticket), Some(None));
    assert_eq!(desk.claim_booking().as_ref(), Some(&first));

    desk.lobby().conclude(&first.0, Some(&Error::Unavailable("no room".into()))).unwrap();
    let me = desk.me(&a);
    assert_eq!(me.notice.as_deref(), Some("The match could not start: no room."));
    assert!(me.open_match.is_none() && !desk.lobby_rows().concat().contains(&first.0));
}

fn a_match_that_all_its_players_have_left_gives_back_its_room(kind: Kind) {
    let (desk, [a]) = Desk::with_guests(kind, ["A"]);
    let desert = |mode, leave: &dyn Fn(&str)| {
        desk.start(&a, mode).unwrap();
        let id = desk.place_booking();
        leave(&id);
        desk.take_news();
        let record = desk.loaded(&id).record;
        (record.state(), record.play().unwrap().orders.is_deserted)
    };
    let give_up = |_: &str| desk.act(&a, Action::GiveUp).unwrap();
    let surrender = |id: &str| {
        let report = wire::RoomReport { forfeited_seats: 1, ..Default::default() };
        desk.report_to(id, &first_frame(), report);
    };
    assert_eq!(desert(Mode::OneVsOne, &give_up), (MatchState::Cancelled, false));
    assert_eq!(desert(Mode::TwoVsTwo, &surrender), (MatchState::Running, true));
    assert_eq!(desert(Mode::OneVsOne, &surrender), (MatchState::Running, false));
    assert_eq!(desk.me(&a).notice, None);
}

fn whoever_waited_for_a_cancelled_match_is_told_why(kind: Kind) {
    let (desk, [a, b]) = Desk::with_guests(kind, ["Ada", "Bob"]);
    desk.gather(&[&a, &b]);
    desk.start(&a, Mode::OneVsOne).unwrap();
    let closing = wire::Closing { cause: wire::closing::Cause::NotLoaded.into(), missing_seats: 2 };
    let chunk = wire::Chunk { closing: Some(closing), ..Default::default() };
    desk.report_to(&desk.place_booking(), &chunk, Default::default());
    desk.take_news();
    assert_eq!(desk.me(&a).notice.unwrap(), "Your match was cancelled, because Bob did not load.");
}

fn guests_and_parties_that_nobody_comes_back_to_leave_nothing_behind(kind: Kind) {
    let (mut desk, [idle, plays, returns]) = Desk::with_guests(kind, ["A", "B", "C"]);
    let code = desk.gather(&[&idle, &returns]);
    desk.start(&plays, Mode::OneVsOne).unwrap();
    let id = desk.place_booking();
    desk.close(&id, &[]);
    desk.judge(&ending());
    desk.delete(&id).unwrap();
    desk.take_news();
    let pass = |desk: &mut Desk, time| {
        desk.now = desk.now + time;
        desk.lobby().expire(desk.now).unwrap();
        let exists = [&idle, &plays, &returns].map(|id| desk.lobby().player(id).is_ok());
        (exists, desk.rows().contains(&format!("lobby_parties/{code}")))
    };
    assert_eq!(pass(&mut desk, PARTY_LIFETIME / 2), ([true; 3], true));
    desk.me(&returns);
    assert_eq!(pass(&mut desk, PARTY_LIFETIME / 2), ([true; 3], true));
    assert_eq!(pass(&mut desk, NEW_GUEST_LIFETIME - PARTY_LIFETIME), ([false, true, true], false));
    assert_eq!(pass(&mut desk, GUEST_LIFETIME), ([false; 3], false));
    assert_eq!(desk.lobby_rows(), [""; 0]);
}

fn a_rated_match_is_streamed_unless_its_game_or_the_fleet_cannot_do_that(kind: Kind) {
    let (desk, [a, b, c]) = Desk::with_guests(kind, ["A", "B", "C"]);
    desk.start(&c, Mode::OneVsOne).unwrap();
    assert_eq!(desk.claim_booking().unwrap().1.netcode, None);
    [&a, &b].into_iter().for_each(|id| desk.enter(id, Mode::OneVsOne).unwrap());
    desk.serve_queues();
    let (id, request) = desk.claim_booking().unwrap();
    assert_eq!(request.netcode, Some(tickwarden_api::Netcode::Streamed));
    let refusal = tickwarden_api::Invalid::at("netcode", "cannot be streamed").into();
    desk.lobby().conclude(&id, Some(&refusal)).unwrap();
    assert_eq!(desk.claim_booking(), Some((id, MatchRequest { netcode: None, ..request })));
    assert_eq!(desk.me(&a).notice, None);
}
