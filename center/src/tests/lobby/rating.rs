//! From a result to the ratings.

use tickwarden_proto::ForfeitCause;

use super::*;
use crate::removal;

on_both_stores!(
    a_result_changes_each_rating_once_however_many_centers_hear_of_it,
    when_all_leave_and_the_report_is_retried_there_is_one_result_webhook_and_rating_change,
    a_revision_replaces_what_the_result_before_it_did,
    a_private_or_a_cancelled_match_changes_no_rating,
    a_seat_that_forfeits_loses_though_its_team_wins,
    others_learn_the_ending_no_sooner_than_spectators,
    a_deleted_match_leaves_every_history_and_the_ratings_stay,
);

fn verdict(places: [u8; 2]) -> wire::Verdict {
    let outcome = wire::Outcome { places: places.into(), summary: String::new() };
    wire::Verdict { stop: Some(Stop::Ending(outcome)), ..ending() }
}

impl Desk {
    /// Seat by seat: the rating, wins, losses and draws.
    fn standings(&self, id: &str) -> Vec<(i32, [u32; 3])> {
        let booking = self.store.read().booking(id).unwrap().unwrap();
        let account = |id| self.store.read().account(id).unwrap().unwrap();
        let all = booking.entrants().map(|(_, it)| account(&it.id).skills[booking.mode].standing);
        all.map(|it| (it.rating, [it.wins, it.losses, it.draws])).collect()
    }

    fn leaders(&self, mode: Mode) -> Vec<i32> {
        let best = self.store.read().best(mode, 9).unwrap();
        best.iter().map(|account| account.skills[mode].standing.rating).collect()
    }
}

fn rated_duel(kind: Kind) -> (Desk, String, String) {
    let (desk, [a, b, _]) = Desk::with_guests(kind, ["A", "B", "C"]);
    let id = desk.queue_up(&[&a, &b], Mode::OneVsOne);
    desk.close(&id, &[]);
    (desk, id, a)
}

fn a_result_changes_each_rating_once_however_many_centers_hear_of_it(kind: Kind) {
    let (mut desk, id, a) = rated_duel(kind);
    desk.work(&verdict([2, 1]));
    let shown = desk.seen_by(&a, &id);
    assert_eq!(
        (shown.state, shown.result),
        (MatchState::Checking, None),
        "not without its ratings"
    );
    std::thread::scope(|scope| {
        (0..6).for_each(|_| _ = scope.spawn(|| desk.take_news()));
    });
    assert_eq!(desk.standings(&id), [(1412, [0, 1, 0]), (1588, [1, 0, 0])]);
    let changes: Vec<_> = desk.seen_by(&a, &id).seats.iter().map(|it| it.rating_change).collect();
    assert_eq!(changes, [Some(-88), Some(88)]);
    assert_eq!(Mode::ALL.map(|mode| desk.leaders(mode)), [vec![1588, 1412], vec![]]);
    assert!(desk.listed(Bookings::Live).is_empty() && desk.me(&a).open_match.is_none());
}

fn when_all_leave_and_the_report_is_retried_there_is_one_result_webhook_and_rating_change(
    kind: Kind,
) {
    let (mut desk, [a, b]) = Desk::with_guests(kind, ["A", "B"]);
    let id = desk.queue_up(&[&a, &b], Mode::OneVsOne);
    let all_leave = [0, 1].map(|seat| Entry::Disconnected { seat: tickwarden_proto::Seat(seat) });
    (0..2).for_each(|_| desk.close(&id, &all_leave));
    desk.judge(&verdict([2, 1]));
    desk.close(&id, &all_leave);
    desk.take_news();
    assert_eq!(desk.take(), None);
    let store = desk.store.read();
    let revisions = store.find(&id).unwrap().unwrap().revisions.len();
    assert_eq!((revisions, store.webhooks_of(&id).unwrap().len()), (1, 1));
    assert_eq!(desk.standings(&id), [(1412, [0, 1, 0]), (1588, [1, 0, 0])]);
}

fn a_revision_replaces_what_the_result_before_it_did(kind: Kind) {
    let (mut desk, id, _) = rated_duel(kind);
    let obstacle =
        wire::Obstacle { kind: wire::obstacle::Kind::MissingBuild.into(), detail: String::new() };
    desk.judge(&wire::Verdict { stop: Some(Stop::Obstacle(obstacle)), ..Default::default() });
    assert_eq!(desk.standings(&id), [(1500, [0; 3]); 2]);
    let (winner, loser) = ((1588, [1, 0, 0]), (1412, [0, 1, 0]));
    for (places, standings) in [
        ([1, 2], [winner, loser]),
        ([1, 2], [winner, loser]),
        ([2, 1], [loser, winner]),
        ([1, 1], [(1500, [0, 0, 1]); 2]),
    ] {
        desk.act(|store, now| results::recheck(store, now, &id)).unwrap();
        desk.judge(&verdict(places));
        assert_eq!(desk.standings(&id), standings);
    }
    assert_eq!(desk.leaders(Mode::OneVsOne), [1500; 2]);
}

fn a_private_or_a_cancelled_match_changes_no_rating(kind: Kind) {
    let (mut desk, [a, b]) = Desk::with_guests(kind, ["A", "B"]);
    let cancelled = desk.queue_up(&[&a, &b], Mode::OneVsOne);
    desk.cancel(&cancelled).unwrap();
    desk.wait(Duration::from_secs(1));
    desk.gather(&[&a, &b]);
    desk.start(&a, Mode::OneVsOne).unwrap();
    let private = desk.place_booking();
    desk.close(&private, &[]);
    desk.judge(&verdict([1, 2]));
    assert_eq!(desk.standings(&private), [(1500, [0; 3]); 2]);
    let states = [&private, &cancelled].map(|id| desk.seen_by(&a, id).state);
    assert_eq!(states, [MatchState::Finished, MatchState::Cancelled]);
    assert_eq!(desk.listed(Bookings::OfPlayer(&b)), [private, cancelled]);
}

fn a_seat_that_forfeits_loses_though_its_team_wins(kind: Kind) {
    let (mut desk, ids) = Desk::with_guests(kind, ["A"; 4]);
    let id = desk.queue_up(&ids.each_ref().map(String::as_str), Mode::TwoVsTwo);
    desk.close(&id, &[Entry::Forfeited { seat: Seat(1), cause: ForfeitCause::Surrendered }]);
    desk.judge(&verdict([1, 2]));
    let loser = (1432, [0, 1, 0]);
    assert_eq!(desk.standings(&id), [(1568, [1, 0, 0]), loser, loser, loser]);
}

fn others_learn_the_ending_no_sooner_than_spectators(kind: Kind) {
    let (mut desk, id, a) = rated_duel(kind);
    desk.judge(&verdict([2, 1]));
    let knows = |desk: &Desk, viewer| {
        let shown = desk.seen_by(viewer, &id);
        (shown.state, shown.result.is_some(), shown.seats[0].rating_change.is_some())
    };
    assert_eq!(knows(&desk, &a), (MatchState::Finished, true, true));
    desk.now = desk.now + Duration::from_secs(119);
    assert_eq!(knows(&desk, "another"), (MatchState::Running, false, false));
    desk.now = desk.now + Duration::from_secs(1);
    assert_eq!(knows(&desk, "another"), (MatchState::Finished, true, true));
}

fn a_deleted_match_leaves_every_history_and_the_ratings_stay(kind: Kind) {
    let (mut desk, id, _) = rated_duel(kind);
    desk.judge(&verdict([2, 1]));
    desk.act(|store, now| removal::delete(store, now, &id)).unwrap();
    desk.take_news();
    assert!(!desk.lobby_keys().concat().contains(&id));
    assert_eq!(desk.leaders(Mode::OneVsOne), [1588, 1412]);
}
