//! Dodging and leaving, bans, mutes and reports.

use tickwarden_api::lobby::{
    ReportQuery, ReportRequest, ReportTopic, SanctionKind, SanctionRequest,
};

use super::*;

on_every_store!(
    a_dodger_waits_longer_each_time_and_the_opponent_keeps_its_place,
    if_nobody_loads_nobody_pays,
    leaving_others_behind_costs_a_wait_and_giving_up_alone_or_together_does_not,
    a_ban_takes_a_player_out_of_its_party_and_its_match_and_ends_by_itself,
    a_ban_outlasts_the_deletion_of_its_account,
    a_mute_reaches_the_running_match_and_the_next,
    only_a_player_of_a_match_can_report_another_of_it_and_staff_close_that,
);

impl Hall {
    pub(super) fn fail_to_load(&self, id: &str, missing: &[&str]) {
        let seats = self
            .players_of(id)
            .into_iter()
            .enumerate()
            .filter(|(_, it)| missing.contains(&&it[..]));
        let missing_seats = seats.map(|(seat, _)| 1 << seat).sum();
        let closing =
            Some(wire::Closing { cause: wire::closing::Cause::NotLoaded.into(), missing_seats });
        self.report_to(id, &wire::Chunk { closing, ..Default::default() }, Default::default());
        self.take_news();
    }

    pub(super) fn impose(&self, id: &str, kind: SanctionKind, duration_s: Option<u32>) {
        let request = SanctionRequest { reason: "<b>Rude</b>\r\nagain".into(), duration_s };
        self.lobby.sanction(self.now, id, kind, Some(&request)).unwrap();
        self.follow_reminders();
    }
}

fn a_dodger_waits_longer_each_time_and_the_opponent_keeps_its_place(kind: Kind) {
    let (mut hall, [stays, dodger]) = Hall::with_guests(kind, ["Ada", "Bob"]);
    hall.enter(&stays, "1v1").unwrap();
    let mut waited = 0;
    for wait in [30, 120, 600, 1800, 1800] {
        hall.fail_to_load(&hall.queue_up(&[&dodger], "1v1"), &[&dodger]);
        assert_eq!(hall.me(&stays).queue.unwrap().waited_s, waited);
        assert_eq!([&stays, &dodger].map(|id| hall.me(id).cooldown_s), [0, wait]);
        hall.pass(Duration::from_secs((wait - 1).into()));
        assert_eq!(
            refusal(hall.enter(&dodger, "1v1")),
            "you left a match, and can queue again in 1 s"
        );
        hall.pass(Duration::from_secs(1));
        waited += wait;
    }
    hall.pass(Duration::from_secs(24 * 3600));
    hall.fail_to_load(&hall.queue_up(&[&dodger], "1v1"), &[&dodger]);
    assert_eq!(hall.me(&dodger).cooldown_s, 30);
    assert!(
        hall.me(&stays)
            .notice
            .unwrap()
            .ends_with("Bob did not load. You have your place in the queue back.")
    );
    hall.start(&dodger, "1v1").expect("it may still play a private match");
}

fn if_nobody_loads_nobody_pays(kind: Kind) {
    let (hall, [a, b]) = Hall::with_guests(kind, ["A", "B"]);
    hall.fail_to_load(&hall.queue_up(&[&a, &b], "1v1"), &[&a, &b]);
    assert_eq!(
        [&a, &b].map(|id| hall.me(id)).map(|me| (me.cooldown_s, me.queue)),
        [(0, None), (0, None)]
    );
}

fn leaving_others_behind_costs_a_wait_and_giving_up_alone_or_together_does_not(kind: Kind) {
    // Each step is the seats that have forfeited by then, and those of them that stayed away.
    for (mode, steps, waits) in [
        ("1v1", &[(0b01, 0)][..], &[0, 0][..]),
        ("1v1", &[(0b01, 0b01)], &[30, 0]),
        ("1v1", &[(0b11, 0b11)], &[0, 0]),
        ("2v2", &[(0b0001, 0)], &[30, 0, 0, 0]),
        ("2v2", &[(0b0001, 0), (0b0011, 0)], &[0; 4]),
        ("2v2", &[(0b0001, 0b0001), (0b0011, 0b0001)], &[30, 0, 0, 0]),
    ] {
        let (hall, ids) = Hall::with_guests(kind, ["A"; 4]);
        let id = hall.queue_up(&ids.each_ref().map(String::as_str)[..waits.len()], mode);
        for (index, &(forfeited_seats, abandoned_seats)) in (0..).zip(steps) {
            hall.report_to(
                &id,
                &chunk(index, false),
                wire::RoomReport { forfeited_seats, abandoned_seats, ..Default::default() },
            );
            hall.take_news();
        }
        let found: Vec<_> = hall.players_of(&id).iter().map(|id| hall.me(id).cooldown_s).collect();
        assert_eq!(found, waits, "{mode}: {steps:?}");
    }
}

fn a_ban_takes_a_player_out_of_its_party_and_its_match_and_ends_by_itself(kind: Kind) {
    let (mut hall, [a, b]) = Hall::with_guests(kind, ["A", "B"]);
    hall.gather(&[&a, &b]);
    hall.start(&a, "1v1").unwrap();
    hall.impose(&a, SanctionKind::Ban, Some(60));
    let id = hall.place_booking();
    let me = hall.me(&a);
    assert_eq!((me.party, me.open_match), (None, None));
    assert_eq!(
        me.ban.map(|it| (it.reason, it.until_unix_ms)),
        Some(("<b>Rude</b>\nagain".into(), Some(hall.now.0 + 60_000)))
    );
    hall.follow_reminders();
    assert!(hall.view_of(&id).seats[0].forfeited, "it was banned before its match had a room");
    let [orders] = hall.mail("a").orders.try_into().unwrap();
    assert_eq!((orders.kicked_seats, orders.surrendered_seats), (1, 0), "the log shows a kick");
    for action in
        [Action::EnterQueue("1v1".into()), Action::StartMatch("1v1".into()), Action::OpenParty]
    {
        assert_eq!(refusal(hall.act(&a, action)), "this account is banned");
    }
    let listed = |hall: &Hall| hall.lobby.list_sanctioned(hall.now, None).unwrap().players.len();
    assert_eq!(listed(&hall), 1);
    hall.pass(Duration::from_secs(60));
    hall.enter(&a, "1v1").unwrap();
    assert_eq!(
        (listed(&hall), hall.lobby.player_file(hall.now, &a).unwrap().past_sanctions.len()),
        (0, 1)
    );

    let impose = |id: &str, reason: &str| {
        let request = SanctionRequest { reason: reason.into(), duration_s: None };
        refusal(hall.lobby.sanction(hall.now, id, SanctionKind::Ban, Some(&request)))
    };
    for reason in [" ", "a\0", &"x".repeat(MAX_REASON_CHARS + 1)] {
        assert!(impose(&a, reason).starts_with("reason: "));
    }
    assert_eq!(impose("nobody", "x"), "there is no player nobody");
}

fn a_ban_outlasts_the_deletion_of_its_account(kind: Kind) {
    let (hall, []) = Hall::with_guests(kind, []);
    let id = hall.sign_in("ada", None).unwrap();
    hall.impose(&id, SanctionKind::Ban, None);
    hall.lobby.delete_account(hall.now, &id).unwrap();
    assert!(
        hall.lobby
            .player_file(hall.now, &id)
            .is_ok_and(|it| it.player.is_none() && it.ban.is_some())
    );
    assert_eq!(hall.sign_in("ada", None).unwrap(), id);
    assert_eq!(refusal(hall.enter(&id, "1v1")), "this account is banned");
    hall.lobby.sanction(hall.now, &id, SanctionKind::Ban, None).unwrap();
    hall.enter(&id, "1v1").unwrap();
}

fn a_mute_reaches_the_running_match_and_the_next(kind: Kind) {
    let (hall, [a]) = Hall::with_guests(kind, ["A"]);
    let is_muted =
        |id: &str| hall.mail("a").orders.iter().any(|it| it.match_id == id && it.muted_seats == 1);
    hall.start(&a, "1v1").unwrap();
    let first = hall.place_booking();
    hall.impose(&a, SanctionKind::Mute, None);
    assert!(is_muted(&first) && hall.me(&a).mute.is_some());
    let rename = Action::Choose(Choices { name: Some("Rude".into()), ..Default::default() });
    assert!(refusal(hall.act(&a, rename)).contains("muted"));

    hall.give_up(&a);
    hall.start(&a, "1v1").unwrap();
    let second = hall.place_booking();
    hall.follow_reminders();
    assert!(is_muted(&second));
    hall.lobby.sanction(hall.now, &a, SanctionKind::Mute, None).unwrap();
    hall.follow_reminders();
    assert!(!is_muted(&second));
}

fn only_a_player_of_a_match_can_report_another_of_it_and_staff_close_that(kind: Kind) {
    let (mut hall, [a, b, c]) = Hall::with_guests(kind, ["Ada", "Bob", "C"]);
    let id = hall.queue_up(&[&a, &b], "1v1");
    let report = |by: &str, player: &str, text: &str| {
        let (player, match_id, text) = (player.into(), id.clone(), Some(text.into()));
        hall.act(
            by,
            Action::Report(ReportRequest { player, match_id, topic: ReportTopic::Abuse, text }),
        )
    };
    assert!(refusal(report(&c, &b, "")).contains("no seat"));
    assert!([&a, &c].iter().all(|it| refusal(report(&a, it, "")).starts_with("player: ")));
    assert!(refusal(report(&a, &b, &"x".repeat(MAX_REASON_CHARS + 1))).starts_with("text: "));
    report(&a, &b, "first").and(report(&a, &b, "'); <i>second")).unwrap();
    let list = |hall: &Hall, closed| {
        hall.lobby.list_reports(&ReportQuery { closed, cursor: None }).unwrap().reports
    };
    let [open] = &list(&hall, None)[..] else { panic!("there is one") };
    assert_eq!(
        [&open.player.name, &open.reporter.name, &open.match_id, &open.text],
        ["Bob", "Ada", &id, "'); <i>second"]
    );

    hall.lobby.close_report(hall.now, &open.id, Some("Warned")).unwrap();
    report(&a, &b, "third").unwrap();
    assert_eq!((list(&hall, None).len(), &list(&hall, Some(true))[0].note[..]), (0, "Warned"));
    assert_eq!(hall.lobby.export(hall.now, &a, None).unwrap().reports[0].note, "");
    assert!(hall.lobby.export(hall.now, &b, None).unwrap().reports.is_empty());
    hall.lobby.delete_account(hall.now, &b).unwrap();
    assert_eq!(hall.lobby.player_file(hall.now, &b).unwrap().reports.len(), 1);
    hall.pass(REPORT_LIFETIME);
    assert!(list(&hall, Some(true)).is_empty());
}
