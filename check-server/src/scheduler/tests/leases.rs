use super::*;

#[test]
fn a_lease_is_renewed_through_a_long_run_and_a_slow_report() {
    let mut it = Fixture::running();
    for result in [Ok(()), Err(unreachable()), Ok(()), Ok(())] {
        it.expect_after(LEASE_MS / 3, renew(1));
        it.input(Input::Renewed { worker: 0, result });
    }
    let monitor = it.scheduler.monitor();
    assert_eq!(monitor.busy_workers.get(), 1);
    it.finish_run(900);
    it.expect([report(&[(1, Some(900))])]);
    assert_eq!((monitor.busy_workers.get(), monitor.frames.get()), (0, 900));

    it.expect_after(LEASE_MS / 3, renew(1));
    it.input(Input::Renewed { worker: 0, result: Ok(()) });
    it.input(Input::Reported { worker: 0, result: Ok(()) });
    it.wait(LEASE_MS);
    it.expect_back_to_polling();
}

#[test]
fn a_lost_lease_cancels_the_run_and_is_no_failure() {
    let mut it = Fixture::running();
    it.expect_after(LEASE_MS / 3, renew(1));
    it.input(Input::Renewed { worker: 0, result: Err(refused(409)) });
    it.wait(LEASE_MS);
    it.expect([Output::CancelRun { worker: 0 }]);
    it.input(Input::Ran { worker: 0, outcome: RunOutcome::Abandoned });
    it.expect([report(&[(1, None)])]);
    it.input(Input::Reported { worker: 0, result: Err(refused(409)) });
    it.expect_back_to_polling();
}

#[test]
fn a_late_answer_to_a_renewal_cannot_be_taken_for_the_next_jobs() {
    let mut it = Fixture::running();
    it.expect_after(LEASE_MS / 3, renew(1));
    it.finish_run(9);
    it.input(Input::Reported { worker: 0, result: Ok(()) });
    it.give(1, Vec::new());
    it.expect([report(&[(1, Some(9))])]);
    it.input(Input::Renewed { worker: 0, result: Err(refused(409)) });
    it.expect([poll(0, true, &[])]);
}

#[test]
fn the_lease_of_a_run_that_panicked_is_left_to_run_out() {
    let mut it = Fixture::running();
    it.input(Input::Ran { worker: 0, outcome: RunOutcome::Panicked });
    it.wait(LEASE_MS);
    it.expect_back_to_polling();
}
