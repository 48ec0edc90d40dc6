use super::*;

impl Fixture {
    /// After a failed call: a wait, a renewal, and then `call` again.
    #[track_caller]
    fn expect_retry(&mut self, call: Output) {
        self.expect_after(250, renew(1));
        self.input(Input::Renewed { worker: 0, result: Err(unreachable()) });
        self.expect([call]);
    }

    /// Fails every fetch of job 1's log for as long as a lease lasts.
    fn without_log(error: fn() -> ClientError) -> Self {
        let mut it = Self::with_jobs(vec![job(1)]);
        it.expect([fetch_log(1)]);
        for _ in 0..LEASE_MS / 250 {
            it.input(Input::LogFetched { worker: 0, result: Err(error()) });
            it.expect_retry(fetch_log(1));
        }
        it.input(Input::LogFetched { worker: 0, result: Err(error()) });
        it
    }
}

#[test]
fn a_failed_poll_is_repeated_after_a_wait() {
    let mut it = Fixture::new(1);
    it.expect([poll(0, true, &[])]);
    it.input(Input::Polled { worker: 0, result: Err(unreachable()) });
    it.expect([poll(1, true, &[])]);
    it.input(Input::Polled { worker: 1, result: Err(unreachable()) });
    it.expect_after(250, poll(0, true, &[]));
}

#[test]
fn each_call_of_a_job_outlasts_a_short_outage() {
    let mut it = Fixture::with_jobs(vec![job(1)]);
    it.expect([fetch_log(1)]);
    it.input(Input::LogFetched { worker: 0, result: Err(unreachable()) });
    it.expect_retry(fetch_log(1));
    it.input(Input::LogFetched { worker: 0, result: Ok(log(1)) });
    it.expect([run(1)]);

    let outcome = RunOutcome::DownloadFailed { error: refused(503), log: log(1) };
    it.input(Input::Ran { worker: 0, outcome });
    it.expect_retry(run(1));
    it.finish_run(9);
    it.expect([report(&[(1, Some(9))])]);

    it.input(Input::Reported { worker: 0, result: Err(unreachable()) });
    it.expect_retry(report(&[(1, Some(9))]));
    it.input(Input::Reported { worker: 0, result: Ok(()) });
    it.expect_back_to_polling();
}

#[test]
fn a_job_is_given_back_after_an_outage_as_long_as_its_lease() {
    Fixture::without_log(unreachable).expect([report(&[(1, None)])]);
    Fixture::without_log(|| refused(503)).expect([report(&[(1, None)])]);
}

#[test]
fn a_job_on_which_the_center_keeps_failing_is_not_given_back() {
    let mut it = Fixture::without_log(|| refused(500));
    it.give(1, Vec::new());
    it.expect_after(250, poll(0, true, &[]));
}

#[test]
fn a_report_is_given_up_after_an_outage_as_long_as_its_lease() {
    let mut it = Fixture::running();
    it.finish_run(9);
    it.expect([report(&[(1, Some(9))])]);
    for _ in 0..LEASE_MS / 250 {
        it.input(Input::Reported { worker: 0, result: Err(unreachable()) });
        it.expect_retry(report(&[(1, Some(9))]));
    }
    it.input(Input::Reported { worker: 0, result: Err(unreachable()) });
    it.give(1, Vec::new());
    it.expect_after(250, poll(0, true, &[]));
}
