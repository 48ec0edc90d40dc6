//! From a request to a result.

use super::*;

on_every_store!(
    a_room_that_is_opened_too_late_is_closed_again_and_the_refusal_gives_the_true_reason,
    two_who_ask_for_one_id_at_once_get_one_match_and_a_bad_request_spoils_no_other,
    a_request_that_has_waited_too_long_is_refused_as_overload_and_stores_nothing,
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
    assert!(desk.outcome(created).is_none());
    desk.answer("a", "");
    assert!(desk.outcome(created).is_none());
    desk.wait(OFFER_TIMEOUT);
    assert!(desk.outcome(created).is_none(), "b did not answer");
    desk.answer("c", "host:1");
    assert_eq!(desk.outcome(created).unwrap().unwrap().state, MatchState::Loading);
    assert_eq!(desk.view().game, "test@2");
}

fn a_match_that_no_server_takes_leaves_nothing_behind(kind: Kind) {
    let mut desk = Desk::new(kind);
    let created = desk.create("m", "").unwrap();
    desk.wait(SERVER_LAPSED);
    assert_eq!(
        desk.outcome(created).unwrap().unwrap_err().to_string(),
        "no battle server has room"
    );
    assert!(Loaded::find_placed(&desk.store().read(), "m").is_err());
    assert!(desk.create("m", r#""seed": 1,"#).is_ok(), "the id is free again");
    desk.wait(2 * HTTP_TIMEOUT);
    assert_eq!(desk.rows(), ["signing_keys/000000"]);
}

fn a_request_that_was_abandoned_can_be_made_again(kind: Kind) {
    let mut desk = Desk::new(kind);
    desk.hang_up(desk.create("m", "").unwrap());
    desk.wait(PLACEMENT_TIMEOUT);
    desk.heartbeat("a", "", 0, vec![]);
    let created = desk.create("m", "").unwrap();
    desk.vet(wire::Verdict::default());
    assert!(desk.outcome(created).is_none());
    desk.answer("a", "host:1");
    assert_eq!(desk.outcome(created).unwrap().unwrap().state, MatchState::Loading);
}

fn the_same_request_changes_nothing_and_another_is_a_conflict(kind: Kind) {
    let desk = Desk::placed(kind);
    let again = || desk.outcome(desk.ask(Desk::request("m", ""))).unwrap().unwrap();
    assert!(again() == again() && again().seats[0].ticket.is_some());
    assert!(matches!(desk.create("m", r#""seed": 1,"#), Err(Error::Conflict(_))));
}

fn a_match_of_later_judging_rules_is_left_for_a_later_center(kind: Kind) {
    let desk = Desk::placed(kind);
    let mut loaded = desk.loaded("m");
    loaded.setup.header.as_mut().unwrap().judging_version += 1;
    desk.write(|tx| loaded.save_setup(tx));
    desk.report("a", 0, 0, true);
    let lease = desk.take().unwrap();
    assert!(
        matches!(desk.finish(&lease, &ending()), Err(Error::Unavailable(why)) if why.contains("upgrade"))
    );
    assert_eq!(
        (desk.view().state, desk.job().unwrap().schedule.attempts),
        (MatchState::Checking, 0)
    );
}

fn a_retried_report_gives_one_log_and_one_result(kind: Kind) {
    let desk = Desk::placed(kind);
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
    desk.renew(&first);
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
    (loading.timings().lost_after, running.timings().lost_after) = (lost_after, lost_after);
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
    let desk = Desk::placed(kind);
    desk.report("a", 0, 0, true);
    for _ in 0..2 * MAX_JOB_ATTEMPTS {
        let lease = desk.take().unwrap();
        desk.give_back(&lease);
    }
    desk.work(&ending());
    assert_eq!(desk.view().result.unwrap().winning_team, Some(1));
}

fn new_matches_are_refused_while_the_backlog_is_too_old(kind: Kind) {
    let mut desk = Desk::placed(kind);
    desk.timings().max_backlog_age = Duration::from_secs(10);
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
    desk.outcome(created);
    let draining = wire::Batch { server_id: "a".into(), capacity: 0, ..Default::default() };
    assert_eq!(batches::take(&desk.core, desk.now, draining).unwrap().spare_rooms, 5);
    desk.answer("a", "");
    desk.outcome(created);
    desk.answer("b", "host:2");
    assert_eq!(desk.outcome(created).unwrap().unwrap().state, MatchState::Loading);
}

fn a_room_that_is_opened_too_late_is_closed_again_and_the_refusal_gives_the_true_reason(
    kind: Kind,
) {
    let mut desk = Desk::new(kind);
    desk.wait(SERVER_LAPSED);
    desk.heartbeat("a", "", 0, vec![]);
    let created = desk.create("m", "").unwrap();
    desk.vet(wire::Verdict::default());
    desk.outcome(created);
    let offers = desk.offers("a");
    desk.wait(OFFER_TIMEOUT);
    let refusal = desk.outcome(created).unwrap().unwrap_err();
    assert_eq!(refusal.to_string(), "the battle servers that have room did not answer in time");

    desk.answer_to(&offers, "a", "host:1");
    let [orders] = desk.mail("a").orders.try_into().unwrap();
    assert!(orders.is_cancelled && orders.room_id == offers[0].room_id);

    // An answer that is only repeated closes nothing.
    let created = desk.create("n", "").unwrap();
    desk.vet(wire::Verdict::default());
    desk.outcome(created);
    desk.answer_to(&[desk.answer("a", "host:1")], "a", "host:1");
    assert_eq!(desk.mail("a").orders.len(), 1);
}

fn two_who_ask_for_one_id_at_once_get_one_match_and_a_bad_request_spoils_no_other(kind: Kind) {
    let desk = Desk::new(kind);
    desk.heartbeat("a", "", 0, vec![]);
    let requests = [("m", ""), ("n", r#""game": "none","#), ("m", r#""seed": 1,"#), ("m", "")];
    let [first, unknown, other, same] =
        requests.map(|(id, extra)| desk.ask(Desk::request(id, extra)));
    assert!(matches!(desk.outcome(unknown), Some(Err(Error::Invalid(_)))));
    assert!(matches!(desk.outcome(other), Some(Err(Error::Conflict(_)))));
    desk.vet(wire::Verdict::default());
    desk.outcome(first);
    desk.answer("a", "host:1");
    assert_eq!(desk.outcome(first).unwrap().unwrap(), desk.outcome(same).unwrap().unwrap());
}

fn a_request_that_has_waited_too_long_is_refused_as_overload_and_stores_nothing(kind: Kind) {
    let mut desk = Desk::new(kind);
    let (rows, asked) = (desk.rows(), desk.ask(Desk::request("m", "")));
    desk.now = desk.now + QUEUE_TIMEOUT;
    let refusal = desk.outcome(asked).unwrap().unwrap_err().to_string();
    assert_eq!((&refusal[..], desk.rows()), ("the center is overloaded with new matches", rows));
}

#[test]
fn a_lost_acknowledgement_or_a_conflict_at_any_commit_gives_one_log_and_one_result() {
    use tickwarden_store::Fault;

    for fault in [Fault::LostAcknowledgement, Fault::Conflict, Fault::Full] {
        let mut desk = Desk::placed(Kind::Memory);
        let crate::Location::Memory(memory) = desk.site.location.clone() else { unreachable!() };
        for index in 0..3 {
            let reports =
                vec![desk.room_report("m", &chunk(index, index == 2), Default::default())];
            let batch =
                wire::Batch { server_id: "a".into(), capacity: 1, reports, ..Default::default() };
            memory.inject(fault, 1);
            let send = || batches::take(&desk.core, desk.now, batch.clone());
            assert!(send().or_else(|_| send()).unwrap().receipts().eq([Receipt::Stored]));
        }
        let lease = desk.take().unwrap();
        memory.inject(fault, 1);
        let _ = desk.finish(&lease, &ending()).or_else(|_| desk.finish(&lease, &ending()));
        desk.wait(crate::archive::replay_files::LATEST_WRITE);
        let frames: Vec<_> = desk.replays().iter().map(|replay| replay.last_frame.0).collect();
        assert_eq!(
            (frames, desk.acknowledge().len(), desk.take()),
            (vec![30], 1, None),
            "{fault:?}"
        );
    }
}

#[test]
fn new_matches_whose_commit_keeps_losing_are_tried_again_and_not_refused() {
    let desk = Desk::new(Kind::Memory);
    let crate::Location::Memory(memory) = desk.site.location.clone() else { unreachable!() };
    desk.heartbeat("a", "", 0, vec![]);
    let callers = ["m", "n"].map(|id| desk.ask(Desk::request(id, "")));
    memory.inject(tickwarden_store::Fault::Conflict, 30);
    assert!(callers.iter().all(|&caller| desk.outcome(caller).is_none()));
    callers.iter().for_each(|_| desk.vet(wire::Verdict::default()));
    desk.outcome(callers[0]);
    desk.answer_to(&desk.offers("a"), "a", "host:1");
    assert_eq!(callers.map(|caller| desk.outcome(caller).unwrap().unwrap().id), ["m", "n"]);
}
