//! Live jobs, claims, revisions and keys.

use tickwarden_judge::Basis;
use tickwarden_proto::replay::{Claim, HashReport};
use tickwarden_proto::{FrameNo, Seat, SeatSet, StateHash};

use super::*;

const TRUE: StateHash = StateHash([1; 16]);

fn running(last_frame: u32) -> wire::Verdict {
    let hashes = (0..=last_frame).map(|frame| wire::FrameHash { frame, hash: TRUE.0.into() });
    let snapshot = Some(wire::Snapshot { frame: last_frame, bytes: vec![9], ..Default::default() });
    wire::Verdict { last_frame, hashes: hashes.collect(), snapshot, ..Default::default() }
}

impl Desk {
    fn rulings(&self) -> Vec<wire::Ruling> {
        self.mail("a").rulings
    }

    fn hear(&self, number: u32) {
        let rulings_heard = vec![wire::Heard { match_id: "m".into(), number, is_missing: false }];
        self.poll("a", wire::OfferPoll { rulings_heard, ..Default::default() });
    }

    /// Closes the room with these seats' claims that team 0 has won, and has them counted.
    fn close_with_claims(&self, seats: &[u8]) {
        let outcome = wire::Outcome { places: vec![1, 2], summary: String::new() };
        let claim = |&seat| Claim {
            seat: Seat(seat),
            frame: FrameNo(10),
            hash: TRUE,
            outcome: outcome.clone(),
        };
        let claims = seats.iter().map(claim).map(Into::into).collect();
        let chunk = wire::Chunk { claims, ..chunk(0, true) };
        self.report_chunk("a", &chunk, Default::default());
        assert_eq!(self.view().state, MatchState::Checking);
        self.count_claims();
    }
}

on_every_store!(
    a_count_that_a_center_has_taken_and_not_finished_falls_due_again,
    a_question_gets_one_live_job_whose_ruling_waits_until_it_is_heard,
    questions_that_come_during_a_job_share_the_next_which_starts_from_its_snapshot,
    claims_finish_a_match_with_no_job_only_where_the_policy_and_the_claims_allow,
    a_recheck_adds_a_revision_under_the_new_key_and_keeps_the_old,
    a_recheck_that_no_referee_finishes_leaves_the_result_and_revisions_are_bounded,
    uploads_wait_for_the_final_job_and_then_give_way_to_its_explanations,
);

fn a_question_gets_one_live_job_whose_ruling_waits_until_it_is_heard(kind: Kind) {
    let desk = Desk::placed(kind);
    let wrong = HashReport { frame: FrameNo(7), hash: StateHash([2; 16]), seats: SeatSet(0b10) };
    let chunk = wire::Chunk { hashes: vec![wrong.into()], ..chunk(0, false) };
    desk.report_chunk("a", &chunk, wire::RoomReport { questions: 1, ..Default::default() });
    assert_eq!(desk.take_job(false), None, "this worker is kept for results");
    desk.work(&running(10));
    desk.report("a", 1, 1, false);
    assert_eq!(desk.take(), None);

    desk.hear(0);
    let [ruling] = &desk.rulings()[..] else { panic!() };
    assert_eq!(ruling.divergences, [wire::Divergence { seat: 1, frame: 7 }]);
    assert_eq!(
        (ruling.question, ruling.over_at, &ruling.snapshot),
        (1, None, &running(10).snapshot)
    );
    desk.hear(1);
    assert_eq!(desk.rulings(), []);
}

fn questions_that_come_during_a_job_share_the_next_which_starts_from_its_snapshot(kind: Kind) {
    let desk = Desk::placed(kind);
    desk.report("a", 0, 1, false);
    let lease = desk.take().unwrap();
    (1..4).for_each(|index| _ = desk.report("a", index, index + 1, false));
    assert_eq!(desk.take(), None, "one live job at a time");
    desk.finish(&lease, &running(10)).unwrap();

    let job = desk.take_job(true).unwrap();
    assert_eq!((job.until_frame, job.snapshot), (40, running(10).snapshot));
    desk.finish(&job.lease.unwrap(), &ending()).unwrap();
    assert_eq!(desk.rulings()[0].over_at, Some(10));
    desk.report("a", 4, 9, false);
    assert_eq!(desk.take(), None, "the match is over");

    desk.report("a", 5, 9, true);
    let job = desk.take_job(false).unwrap();
    assert_eq!((job.snapshot, desk.rulings(), desk.record().check_jobs), (None, vec![], 3));
}

fn claims_finish_a_match_with_no_job_only_where_the_policy_and_the_claims_allow(kind: Kind) {
    for (verify, seats, basis) in [
        ("disputes", &[0, 1][..], Some(Basis::Unanimous)),
        ("disputes", &[0], None),
        ("never", &[0], Some(Basis::None)),
        ("always", &[0, 1], None),
    ] {
        let desk = Desk::placed_with(kind, &format!(r#""verify": "{verify}","#));
        desk.close_with_claims(seats);
        assert_eq!(desk.view().result.map(|result| result.basis), basis, "{verify}");
        assert_eq!(desk.take().is_some(), basis.is_none(), "{verify}");
    }
}

fn a_recheck_adds_a_revision_under_the_new_key_and_keeps_the_old(kind: Kind) {
    let desk = Desk::placed_with(kind, r#""verify": "disputes","#);
    assert!(matches!(desk.recheck(), Err(Error::Conflict(_))), "it is not finished");
    desk.close_with_claims(&[0, 1]);
    keys::rotate(&desk.core, desk.now).unwrap();
    (0..2).for_each(|_| _ = desk.recheck().unwrap());
    assert!(desk.view().rechecking && desk.view().state == MatchState::Finished);
    desk.work(&ending());
    assert_eq!((desk.take(), desk.view().rechecking), (None, false));

    let revisions = view::revisions(&desk.record()).unwrap().revisions;
    let winners: Vec<_> =
        revisions.iter().map(|r| (r.proof.revision, r.result.winning_team)).collect();
    assert_eq!(winners, [(1, Some(0)), (2, Some(1))]);
    assert_eq!(revisions[0].proof.replay_sha256, revisions[1].proof.replay_sha256);
    let listed = keys::list(&desk.store().read()).unwrap().keys;
    assert_eq!(
        listed.iter().map(|key| key.retired_unix_ms).collect::<Vec<_>>(),
        [Some(desk.now.0), None]
    );
    for (replay, key) in desk.replays().into_iter().zip(listed) {
        let proof = replay.proof.unwrap();
        assert!(
            proof.holds_for(&replay.result.unwrap())
                && proof.public_key.to_string() == key.public_key
        );
    }
}

fn a_recheck_that_no_referee_finishes_leaves_the_result_and_revisions_are_bounded(kind: Kind) {
    let mut desk = Desk::placed(kind);
    desk.close_with_claims(&[]);
    desk.work(&ending());
    desk.recheck().unwrap();
    for _ in 0..MAX_JOB_ATTEMPTS {
        desk.take().unwrap();
        desk.wait(JOB_LEASE);
    }
    assert_eq!((desk.record().revisions().len(), desk.view().rechecking), (1, false));
    while desk.recheck().is_ok() {
        desk.work(&ending());
    }
    assert_eq!(desk.record().revisions().len(), MAX_REVISIONS);
}

#[test]
fn a_replay_that_was_changed_on_disk_is_never_signed_again() {
    let mut desk = Desk::placed(Kind::Embedded);
    desk.close_with_claims(&[]);
    desk.work(&ending());
    let path = desk
        .site
        .folder
        .path()
        .join(format!("replays/{}.twr", desk.record().revisions()[0].replay));
    std::fs::write(path, replay::opening(&wire::Header::sample(&[0, 1]))).unwrap();
    desk.recheck().unwrap();
    let lease = desk.take().unwrap();
    assert!(desk.finish(&lease, &ending()).unwrap_err().to_string().contains("was changed"));
    (1..MAX_JOB_ATTEMPTS).for_each(|_| {
        desk.wait(JOB_LEASE);
        desk.take().unwrap();
    });
    desk.wait(JOB_LEASE);
    assert_eq!((desk.record().revisions().len(), desk.view().rechecking), (1, false));

    desk.recheck().unwrap();
    let lease = desk.take().unwrap();
    assert!(matches!(leases::log(&desk.core, desk.now, &lease), Err(Error::Conflict(_))));
    assert!(desk.view().recheck.unwrap().error.unwrap().contains("was changed"));
}

fn uploads_wait_for_the_final_job_and_then_give_way_to_its_explanations(kind: Kind) {
    let desk = Desk::placed(kind);
    let state = Some(wire::Snapshot { frame: 7, bytes: vec![3], ..Default::default() });
    let upload = wire::Upload { seat: 1, repair: 1, state };
    let repairs = vec![wire::Repair { seat: 1, number: 1, diverged_at: 7, ..Default::default() }];
    let report = wire::RoomReport { upload: Some(upload.clone()), ..Default::default() };
    for _ in 0..2 {
        desk.report_chunk(
            "a",
            &wire::Chunk { repairs: repairs.clone(), ..chunk(0, false) },
            report.clone(),
        );
    }
    let divergence = |desk: &Desk| {
        crate::archive::report::of(&desk.core, "m").unwrap().seats[1].divergences[0].clone()
    };
    assert_eq!((divergence(&desk).frame, divergence(&desk).compared_at), (7, None));

    desk.report("a", 1, 0, true);
    let job = desk.take_job(false).unwrap();
    let query = wire::UploadQuery { lease: job.lease.clone(), index: 0 };
    assert_eq!(
        (job.upload_frames, leases::upload(&desk.store().read(), &query).unwrap()),
        (vec![7], upload)
    );
    let items = vec![wire::Explanation { seat: 1, repair: 1, frame: 7, ..Default::default() }];
    let verdict = wire::Verdict { explanations: Some(wire::Explanations { items }), ..ending() };
    desk.finish(&job.lease.unwrap(), &verdict).unwrap();
    assert_eq!(
        (divergence(&desk).compared_at, desk.rows().contains(&"uploads/m/0".into())),
        (Some(7), false)
    );
}

fn a_count_that_a_center_has_taken_and_not_finished_falls_due_again(kind: Kind) {
    let mut desk = Desk::placed_with(kind, r#""verify": "never","#);
    desk.report("a", 0, 0, true);
    let claim = crate::checks::counting::claim(desk.now, 1);
    assert_eq!(desk.store().claim::<crate::checks::Counting>(&claim).unwrap().len(), 1);
    desk.count_claims();
    assert_eq!((desk.view().state, desk.status().check_backlog.count), (MatchState::Checking, 1));
    desk.wait(JOB_LEASE);
    desk.count_claims();
    assert_eq!((desk.view().state, desk.status().check_backlog.count), (MatchState::Finished, 0));
}
