//! Sessions, a guest who signs in, and the end of an account.

use tickwarden_api::lobby::{GuildChanges, GuildRole, PlayerQuery, SanctionKind};

use super::*;

on_every_store!(
    signing_out_revokes_one_session_and_revoking_all_the_rest,
    a_guest_who_signs_in_keeps_everything_even_in_the_middle_of_a_match,
    a_guest_adds_to_an_account_that_has_played_and_brings_its_ban_along,
    a_recheck_does_not_move_an_account_by_a_rating_that_it_never_got,
    signing_in_ends_no_mute_and_opens_no_guild_that_has_removed_the_guest,
    a_ban_voids_invitations_and_one_with_no_end_passes_the_guild_on,
    deleting_an_account_ends_no_wait_and_costs_the_opponent_no_rating,
    a_history_of_any_length_moves_to_the_account_and_is_exported_whole,
    a_deleted_account_gives_up_its_seat_and_leaves_its_name_nowhere_in_the_lobby,
    staff_find_players_by_the_beginning_of_the_name_that_they_have_now,
);

const RULES: &str = "progression.experience.min_played_s = 0";

impl Hall {
    /// Gives the result of a rated duel that has been placed.
    fn win(&self, id: &str, winner: &str) {
        self.close(id, &[]);
        self.judge(&verdict(if self.players_of(id)[0] == winner { [1, 2] } else { [2, 1] }));
    }
}

fn signing_out_revokes_one_session_and_revoking_all_the_rest(kind: Kind) {
    let (hall, []) = Hall::with_guests(kind, []);
    let sessions = [(); 3].map(|()| hall.session(&hall.sign_in("ada", None).unwrap()));
    let are_valid = || sessions.each_ref().map(|it| hall.lobby.me(hall.now, it, &[]).is_ok());
    hall.lobby.sign_out(hall.now, &sessions[1]).unwrap();
    assert_eq!(are_valid(), [true, false, true]);
    let act =
        hall.lobby.carry_out(hall.now, "center", &[(&sessions[1], &Deed::Act(Action::OpenParty))]);
    assert!(matches!(act.unwrap()[..], [Err(Error::Unauthorized(_))]));
    hall.lobby.revoke_sessions(hall.now, &sessions[0].player).unwrap();
    assert_eq!(are_valid(), [false; 3]);
    assert!(!hall.lobby.player_file(hall.now, &sessions[0].player).unwrap().is_here);
}

fn a_guest_who_signs_in_keeps_everything_even_in_the_middle_of_a_match(kind: Kind) {
    let (mut hall, [guest, rival]) = Hall::with_rules(kind, RULES, ["Ada", "Bob"]);
    let guild = hall.guild_of("Owls", &[&guest, &rival]);
    let first = hall.queue_up(&[&guest, &rival], "1v1");
    hall.win(&first, &guest);
    hall.act(
        &guest,
        Action::Choose(Choices { loadout: Some("mage".into()), ..Default::default() }),
    )
    .unwrap();
    hall.gather(&[&guest, &rival]);
    hall.wait(Duration::from_secs(1));
    hall.start(&guest, "1v1").unwrap();
    let second = hall.place_booking();
    let before = hall.me(&guest);

    let user = hall.sign_in("ada", Some(&guest)).unwrap();
    let after = hall.me(&user);
    assert_eq!(after.player, Player { id: user.clone(), is_guest: false, ..before.player });
    assert_eq!(
        (after.loadout, after.open_match, after.guild_role),
        (before.loadout, before.open_match, Some(GuildRole::Leader))
    );
    assert_eq!(
        after.party.map(|it| (it.code, it.leader)),
        before.party.map(|it| (it.code, user.clone()))
    );
    assert_eq!(hall.listed(Some(&user)), [second.clone(), first.clone()]);
    assert!(
        hall.lobby.me(hall.now, &hall.session(&guest), &[]).is_err()
            && hall.public(&guest).id == user
    );
    assert_eq!(hall.sign_in("ada", Some(&guest)).unwrap(), user, "the answer may have been lost");
    assert_eq!(refusal(hall.sign_in("eve", Some(&guest))), "guest: must be the session of a guest");

    hall.win(&second, &guest);
    results::recheck(&hall.core, hall.now, &first).unwrap();
    hall.judge(&verdict([1, 1]));
    hall.pass(Duration::from_secs(120));
    let public = hall.public(&user);
    assert_eq!((public.standings["1v1"].rating, public.progress.experience), (1500, 70 + 50));
    assert_eq!(hall.lobby.guild("", &guild).unwrap().members[0].experience, 120);
    assert_eq!(hall.lobby.leaderboard(hall.now, "", "1v1").unwrap().players.len(), 2);
}

fn a_guest_adds_to_an_account_that_has_played_and_brings_its_ban_along(kind: Kind) {
    let (mut hall, [guest]) = Hall::with_rules(kind, RULES, ["Guest"]);
    let user = hall.sign_in("ada", None).unwrap();
    let id = hall.queue_up(&[&guest, &user], "1v1");
    assert!(refusal(hall.sign_in("ada", Some(&guest))).contains("both in a match"));
    hall.win(&id, &guest);
    hall.impose(&guest, SanctionKind::Ban, Some(600));
    hall.sign_in("ada", Some(&guest)).unwrap();
    hall.pass(Duration::from_secs(120));
    let (me, public) = (hall.me(&user), hall.public(&user));
    let standing = public.standings["1v1"];
    assert_eq!(
        (standing.rating, standing.wins, standing.losses, public.progress.experience),
        (1412, 1, 1, 140)
    );
    assert_eq!((&public.name[..], me.ban.is_some(), &me.player), ("From the token", true, &public));
    let exported = hall.lobby.export(hall.now, &user, None).unwrap().matches;
    assert_eq!(exported.iter().map(|it| it.seat).collect::<Vec<_>>(), [0, 1]);
}

fn a_recheck_does_not_move_an_account_by_a_rating_that_it_never_got(kind: Kind) {
    let (hall, [guest, a, b]) = Hall::with_rules(kind, RULES, ["Guest", "A", "B"]);
    let user = hall.sign_in("ada", None).unwrap();
    hall.win(&hall.queue_up(&[&user, &a], "1v1"), &user);
    let id = hall.queue_up(&[&guest, &b], "1v1");
    hall.win(&id, &guest);
    hall.sign_in("ada", Some(&guest)).unwrap();
    results::recheck(&hall.core, hall.now, &id).unwrap();
    hall.judge(&verdict(if hall.players_of(&id)[0] == guest { [2, 1] } else { [1, 2] }));
    let standing = hall.me(&user).player.standings["1v1"];
    assert_eq!((standing.rating, standing.wins, standing.losses), (1588, 1, 1));
    assert_eq!(hall.public(&user).standings["1v1"].rating, 1500, "spectators have seen neither");
}

fn signing_in_ends_no_mute_and_opens_no_guild_that_has_removed_the_guest(kind: Kind) {
    let (hall, [ada, troll]) = Hall::with_guests(kind, ["Ada", "Troll"]);
    let guild = hall.guild_of("Owls", &[&ada, &troll]);
    let open = GuildChanges { description: None, is_open: Some(true) };
    for action in [
        Action::ChangeGuild(open),
        Action::RemoveGuildMember(troll.clone()),
        Action::Mute(troll.clone(), true),
    ] {
        hall.act(&ada, action).unwrap();
    }
    let user = hall.sign_in("troll", Some(&troll)).unwrap();
    assert!(refusal(hall.act(&user, Action::JoinGuild(guild))).contains("only by an invitation"));
    assert_eq!(hall.me(&ada).muted_players[0].id, user);
    hall.act(&ada, Action::Mute(user, false)).unwrap();
    assert!(hall.me(&ada).muted_players.is_empty());
}

fn a_ban_voids_invitations_and_one_with_no_end_passes_the_guild_on(kind: Kind) {
    let (hall, [leader, member, invited]) = Hall::with_guests(kind, ["A", "B", "C"]);
    hall.guild_of("Owls", &[&leader, &member]);
    hall.act(&leader, Action::InviteToGuild(invited.clone())).unwrap();
    let roles = || [&leader, &member].map(|id| hall.me(id).guild_role);
    hall.impose(&leader, SanctionKind::Ban, Some(600));
    let accept = Action::Accept(hall.me(&invited).invitations[0].id.clone());
    assert!(refusal(hall.act(&invited, accept)).contains("may not invite"));
    assert_eq!(roles(), [Some(GuildRole::Leader), Some(GuildRole::Member)]);
    hall.impose(&leader, SanctionKind::Ban, None);
    assert_eq!(roles(), [None, Some(GuildRole::Leader)]);
}

fn deleting_an_account_ends_no_wait_and_costs_the_opponent_no_rating(kind: Kind) {
    let (mut hall, [loser, rival]) = Hall::with_rules(kind, RULES, ["A", "B"]);
    let user = hall.sign_in("ada", None).unwrap();
    hall.win(&hall.queue_up(&[&user, &loser], "1v1"), &user);
    let id = hall.queue_up(&[&user, &rival], "1v1");
    hall.lobby.delete_account(hall.now, &user).unwrap();
    hall.win(&id, &rival);
    assert_eq!(hall.me(&rival).player.standings["1v1"].rating, 1597);

    let dodger = hall.sign_in("bob", None).unwrap();
    hall.fail_to_load(&hall.queue_up(&[&dodger, &loser], "1v1"), &[&dodger]);
    hall.lobby.delete_account(hall.now, &dodger).unwrap();
    assert_eq!(hall.me(&hall.sign_in("bob", None).unwrap()).cooldown_s, 30);
    hall.lobby.delete_account(hall.now, &dodger).unwrap();
    hall.pass(Duration::from_secs(24 * 3600));
    assert!(!hall.lobby_rows().concat().contains(&dodger));
}

fn a_history_of_any_length_moves_to_the_account_and_is_exported_whole(kind: Kind) {
    let (mut hall, [guest]) = Hall::with_guests(kind, ["Ada"]);
    // These never get a room, which is quicker.
    for _ in 0..150 {
        hall.start(&guest, "1v1").unwrap();
        hall.lobby.conclude(hall.now, &[(hall.claim_booking().unwrap().0, None)]).unwrap();
        hall.now = hall.now + Duration::from_millis(1);
    }
    let user = hall.sign_in("ada", Some(&guest)).unwrap();
    let exported = |hall: &Hall| hall.lobby.export(hall.now, &user, None).unwrap();
    assert!(exported(&hall).matches.len() < 150);
    hall.follow_reminders();
    assert_eq!((exported(&hall).matches.len(), exported(&hall).former_ids), (150, vec![guest]));
    hall.lobby.delete_account(hall.now, &user).unwrap();
    hall.follow_reminders();
    assert!(hall.lobby_rows().iter().all(|row| row.starts_with("lobby_bookings/")));
}

fn a_deleted_account_gives_up_its_seat_and_leaves_its_name_nowhere_in_the_lobby(kind: Kind) {
    let (mut hall, [a, b]) = Hall::with_rules(kind, RULES, ["Ada", "Bob"]);
    let first = hall.queue_up(&[&a, &b], "1v1");
    hall.win(&first, &a);
    hall.pass(Duration::from_secs(120));
    hall.gather(&[&a, &b]);
    hall.start(&a, "1v1").unwrap();
    let second = hall.place_booking();
    hall.lobby.delete_account(hall.now, &a).unwrap();
    hall.follow_reminders();
    assert!(hall.view_of(&second).seats[0].forfeited);
    assert!(!hall.lobby_rows().concat().contains(&a), "{:?}", hall.lobby_rows());
    let shown = json!([
        hall.me(&b),
        hall.seen_by(&b, &first),
        hall.lobby.leaderboard(hall.now, &b, "1v1").unwrap()
    ]);
    assert!(!shown.to_string().contains("Ada") && shown.to_string().contains("Deleted player"));
    results::recheck(&hall.core, hall.now, &first).unwrap();
    hall.judge(&verdict([1, 1]));
    assert_eq!(hall.me(&b).player.standings["1v1"].draws, 1);
}

fn staff_find_players_by_the_beginning_of_the_name_that_they_have_now(kind: Kind) {
    let (hall, [zoe, ..]) = Hall::with_guests(kind, ["Zoë", "zorro", "50%_off"]);
    (0..LOBBY_PAGE_SIZE + 5).for_each(|_| _ = hall.admit("Many"));
    let find = |name: &str| {
        let (mut query, mut count) = (PlayerQuery { name: name.into(), cursor: None }, 0);
        loop {
            let page = hall.lobby.search_players(&query).unwrap();
            (count, query.cursor) = (count + page.players.len(), page.next_cursor);
            if query.cursor.is_none() {
                return count;
            }
        }
    };
    assert_eq!(
        ["ZO", " zoe\u{308} ", "50%", "%", "m"].map(find),
        [2, 1, 1, 0, LOBBY_PAGE_SIZE + 5]
    );
    hall.lobby.rename_player(hall.now, &zoe, "Player").unwrap();
    assert_eq!(["zo", "player"].map(find), [1, 1]);
}
