use super::*;

#[test]
fn setups_run_in_turn_on_the_logs_that_came_with_them_and_share_one_report() {
    let mut it = Fixture::with_jobs((1..=64).map(setup).collect());
    for token in 1..=64 {
        it.expect([run(token)]);
        it.wait(1);
        it.finish_run(token as u32);
    }
    let verdicts: Vec<_> = (1..=64).map(|token| (token, Some(token as u32))).collect();
    it.expect([report(&verdicts)]);
    it.input(Input::Reported { worker: 0, result: Ok(()) });
    it.expect_back_to_polling();
}

#[test]
fn setups_that_have_not_started_within_the_time_limit_are_given_back() {
    let mut it = Fixture::with_jobs((1..=4).map(setup).collect());
    it.wait(249);
    it.finish_run(0);
    it.wait(1);
    it.finish_run(0);
    it.expect([run(1), run(2), report(&[(1, Some(0)), (2, Some(0)), (3, None), (4, None)])]);
}

#[test]
fn only_the_first_lease_is_renewed_and_losing_it_cancels_no_other_job() {
    let mut it = Fixture::with_jobs(vec![setup(1), setup(2)]);
    it.finish_run(0);
    it.expect([run(1), run(2)]);
    it.expect_after(LEASE_MS / 3, renew(1));
    it.input(Input::Renewed { worker: 0, result: Err(refused(409)) });
    it.finish_run(0);
    it.expect([report(&[(1, Some(0)), (2, Some(0))])]);
}

#[test]
fn a_setup_that_is_no_longer_wanted_does_not_hold_up_the_others() {
    let mut it = Fixture::with_jobs(vec![job(1), setup(2)]);
    it.input(Input::LogFetched { worker: 0, result: Err(refused(409)) });
    it.finish_run(0);
    it.expect([fetch_log(1), run(2), report(&[(2, Some(0))])]);
}
