//! From a request to a result.

use super::*;

on_both_stores!(
    a_match_goes_to_the_least_loaded_server_of_its_region_that_takes_it,
    a_match_that_no_server_takes_leaves_nothing_behind,
    a_request_that_was_abandoned_can_be_made_again,
    the_same_request_changes_nothing_and_another_is_a_conflict,
    a_retried_report_gives_one_log_and_one_result,
    a_match_of_later_judging_rules_is_left_for_a_later_center,
    only_the_next_chunk_from_the_right_server_is_appended,
    a_job_moves_on_when_its_lease_runs_out_and_is_given_up_in_the_end,
    a_lost_server_ends_its_matches_but_an_outage_of_the_center_does_not,
    a_job_that_is_given_back_goes_on_at_once_and_is_never_given_up,
    new_matches_are_refused_while_the_backlog_is_too_old,
    a_server_that_begins_to_drain_while_it_is_offered_a_room_leaves_that_to_another,
);

fn a_match_goes_to_the_least_loaded_server_of_its_region_that_takes_it(kind: Kind) {
    let mut desk = Desk::new(kind);
    for (id, region, rooms) in
        [("idle", "us", 0), ("full", "eu", 10), ("a", "eu", 1), ("b", "eu", 2), ("c", "eu", 3)]
    {
        desk.heartbeat(id, region, rooms, vec![]);
    }
    let created = desk.create("m", r#""region": "eu","#).unwrap();
    desk.vet(wire::Verdict::default());
    assert_eq!(desk.advance(&created), None);
    desk.answer("a", "");
    assert_eq!(desk.advance(&created), None);
    desk.wait(OFFER_TIMEOUT);
    assert_eq!(desk.advance(&created), None, "b did not answer");
    desk.answer("c", "host:1");
    assert_eq!(desk.advance(&created), Some(Stage::Loading));
    assert_eq!(desk.view().game, "test@2");
}

fn a_match_that_no_server_takes_leaves_nothing_behind(kind: Kind) {
    let mut desk = Desk::new(kind);
    let created = desk.create("m", "").unwrap();
    desk.wait(SERVER_LAPSED);
    assert_eq!(desk.advance(&created), Some(Stage::Rejected(Rejection::NoServer)));
    assert!(view::find_placed(&desk.store.read(), "m").is_err());
    assert!(desk.create("m", r#""seed": 1,"#).is_ok(), "the id is free again");
    desk.wait(2 * HTTP_TIMEOUT);
    assert!(desk.store.read().find("m").unwrap().is_none() && desk.take().is_none());
}

fn a_request_that_was_abandoned_can_be_made_again(kind: Kind) {
    let mut desk = Desk::new(kind);
    desk.create("m", "").unwrap();
    desk.wait(PLACEMENT_TIMEOUT);
    desk.heartbeat("a", "", 0, vec![]);
    let created = desk.create("m", "").unwrap();
    desk.vet(wire::Verdict::default());
    assert_eq!(desk.advance(&created), None);
    desk.answer("a", "host:1");
    assert_eq!(desk.advance(&created), Some(Stage::Loading));
}

fn the_same_request_changes_nothing_and_another_is_a_conflict(kind: Kind) {
    let desk = Desk::placed(kind);
    assert_eq!(desk.create("m", "").unwrap().stage, Stage::Loading);
    assert!(matches!(desk.create("m", r#""seed": 1,"#), Err(Error::Conflict(_))));
}

fn a_match_of_later_judging_rules_is_left_for_a_later_center(kind: Kind) {
    let mut desk = Desk::placed(kind);
    let mut offer = desk.store.read().offer("m").unwrap();
    offer.header.as_mut().unwrap().judging_version += 1;
    let saved = desk.store.write(|store| {
        store.save_offer("m", &offer);
        Ok::<_, Error>(())
    });
    saved.unwrap();
    desk.report("a", 0, 0, true);
    let lease = desk.take().unwrap();
    assert!(
        matches!(desk.finish(&lease, &ending()), Err(Error::Unavailable(why)) if why.contains("upgrade"))
    );
    assert_eq!((desk.view().state, desk.record().job.unwrap().attempts), (MatchState::Checking, 0));
}

fn a_retried_report_gives_one_log_and_one_result(kind: Kind) {
    let mut desk = Desk::placed(kind);
    for (index, last) in [(0, false), (0, false), (1, true), (1, true)] {
        assert_eq!(desk.report("a", index, 0, last), Receipt::Stored);
    }
    let lease = desk.take().unwrap();
    assert_eq!((desk.view().state, desk.take()), (MatchState::Checking, None));
    desk.finish(&lease, &ending()).unwrap();
    assert!(matches!(desk.finish(&lease, &Default::default()), Err(Error::Conflict(_))));
    assert_eq!(desk.report("a", 1, 0, true), Receipt::Stored);
    assert_eq!((desk.view().result.unwrap().winning_team, desk.take()), (Some(1), None));

    assert_eq!(desk.replays().iter().map(|replay| replay.last_frame.0).collect::<Vec<_>>(), [20]);
}

fn only_the_next_chunk_from_the_right_server_is_appended(kind: Kind) {
    let desk = Desk::placed(kind);
    assert_eq!(desk.report("b", 0, 0, false), Receipt::Disowned);
    assert_eq!(desk.view().state, MatchState::Loading);
    assert_eq!(desk.report("a", 1, 0, false), Receipt::Disowned);
    assert_eq!(
        desk.view().state,
        MatchState::Cancelled,
        "it does not wait for a room that is gone"
    );
}

fn a_job_moves_on_when_its_lease_runs_out_and_is_given_up_in_the_end(kind: Kind) {
    let mut desk = Desk::placed(kind);
    desk.report("a", 0, 0, true);
    let first = desk.take().unwrap();
    desk.wait(JOB_LEASE / 2);
    desk.store.write(|store| jobs::renew(store, desk.now, &first)).unwrap();
    desk.wait(JOB_LEASE / 2);
    assert_eq!(desk.take(), None);
    for _ in 1..MAX_JOB_ATTEMPTS {
        desk.wait(JOB_LEASE);
        assert!(desk.take().is_some());
    }
    assert!(matches!(desk.finish(&first, &ending()), Err(Error::Conflict(_))));
    desk.wait(JOB_LEASE);
    let result = desk.view().result.unwrap();
    assert_eq!(
        (result.outcome, result.reason),
        (Outcome::Inconclusive, Some(Reason::RefereeFailed))
    );
}

#[test]
fn a_result_waits_for_as_long_as_its_replay_cannot_be_written() {
    let mut desk = Desk::placed(Kind::Embedded);
    desk.report("a", 0, 0, true);
    let replays = desk.site.folder.path().join("replays");
    std::fs::remove_dir(&replays).unwrap();
    for _ in 0..2 * MAX_JOB_ATTEMPTS {
        let lease = desk.take().unwrap();
        assert!(matches!(desk.finish(&lease, &ending()), Err(Error::Store(_))));
        desk.wait(JOB_LEASE);
    }
    std::fs::create_dir(&replays).unwrap();
    let lease = desk.take().unwrap();
    desk.finish(&lease, &ending()).unwrap();
    assert_eq!(desk.view().result.unwrap().winning_team, Some(1));
}

fn a_lost_server_ends_its_matches_but_an_outage_of_the_center_does_not(kind: Kind) {
    let (mut loading, mut running) = (Desk::placed(kind), Desk::placed(kind));
    let lost_after = 4 * SERVER_LAPSED;
    (loading.timings.lost_after, running.timings.lost_after) = (lost_after, lost_after);
    loading.wait(lost_after);
    assert_eq!(loading.view().reason, Some(CancelReason::ServerLost));

    running.report("a", 0, 0, false);
    running.now = running.now + 10 * lost_after;
    running.wait(lost_after / 2);
    assert_eq!(running.view().state, MatchState::Running);
    running.wait(lost_after);
    assert_eq!(running.view().state, MatchState::Checking);
    assert_eq!(running.report("a", 1, 0, false), Receipt::Disowned);
}

fn a_job_that_is_given_back_goes_on_at_once_and_is_never_given_up(kind: Kind) {
    let mut desk = Desk::placed(kind);
    desk.report("a", 0, 0, true);
    for _ in 0..2 * MAX_JOB_ATTEMPTS {
        let lease = desk.take().unwrap();
        desk.store.write(|store| jobs::give_back(store, &lease)).unwrap();
    }
    desk.work(&ending());
    assert_eq!(desk.view().result.unwrap().winning_team, Some(1));
}

fn new_matches_are_refused_while_the_backlog_is_too_old(kind: Kind) {
    let mut desk = Desk::placed(kind);
    desk.timings.max_backlog_age = Duration::from_secs(10);
    desk.report("a", 0, 0, true);
    desk.wait(Duration::from_secs(10));
    assert!(
        matches!(desk.create("n", ""), Err(Error::Unavailable(why)) if why.contains("10 s behind"))
    );
    assert!(desk.create("m", "").is_ok(), "a retry is no new match");
    desk.work(&ending());
    assert!(desk.create("n", "").is_ok());
}

fn a_server_that_begins_to_drain_while_it_is_offered_a_room_leaves_that_to_another(kind: Kind) {
    let desk = Desk::new(kind);
    [("a", 0), ("b", 5)]
        .into_iter()
        .for_each(|(id, rooms)| _ = desk.heartbeat(id, "", rooms, vec![]));
    let created = desk.create("m", "").unwrap();
    desk.vet(wire::Verdict::default());
    desk.advance(&created);
    let draining = wire::Batch { server_id: "a".into(), capacity: 0, ..Default::default() };
    assert_eq!(rooms::take_batch(&desk.store, desk.clock(), draining).unwrap().spare_rooms, 5);
    desk.answer("a", "");
    desk.advance(&created);
    desk.answer("b", "host:2");
    assert_eq!(desk.advance(&created), Some(Stage::Loading));
}
