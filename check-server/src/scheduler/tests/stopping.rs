use super::*;

#[test]
fn stopping_cancels_the_run_and_gives_back_all_that_has_no_verdict() {
    let mut it = Fixture::with_jobs((1..=3).map(setup).collect());
    it.finish_run(0);
    it.input(Input::Stop);
    it.input(Input::Stop);
    it.expect([run(1), run(2), Output::CancelRun { worker: 0 }]);
    it.input(Input::Ran { worker: 0, outcome: RunOutcome::Abandoned });
    it.expect([report(&[(1, Some(0)), (2, None), (3, None)])]);
    it.give(1, Vec::new());
    assert!(!it.scheduler.has_stopped());

    it.input(Input::Reported { worker: 0, result: Err(unreachable()) });
    it.expect([]);
    assert!(it.scheduler.has_stopped());
    assert_eq!(it.scheduler.next_deadline(), None);
    let beats: Vec<_> = it.heartbeats.iter().map(|beat| beat.has_stopped).collect();
    assert_eq!(beats, [false, true]);
}

#[test]
fn stopping_waits_for_an_open_poll_and_gives_its_job_back() {
    let mut it = Fixture::new(1);
    it.take();
    it.input(Input::Stop);
    assert!(!it.scheduler.has_stopped());
    it.give(0, vec![job(1)]);
    it.expect([report(&[(1, None)])]);
    it.input(Input::Reported { worker: 0, result: Ok(()) });
    assert!(it.scheduler.has_stopped());
}

#[test]
fn stopping_does_not_wait_out_an_outage() {
    let mut it = Fixture::with_jobs(vec![job(1)]);
    it.input(Input::LogFetched { worker: 0, result: Err(unreachable()) });
    it.input(Input::Stop);
    it.expect([fetch_log(1), report(&[(1, None)])]);
}
