use super::*;

fn take_polls(it: &mut Fixture) -> Vec<Output> {
    it.take().into_iter().filter(|output| matches!(output, Output::Poll { .. })).collect()
}

#[test]
fn the_spare_takes_no_job_of_the_games_in_hand() {
    let mut it = Fixture::new(1);
    it.expect([poll(0, true, &[])]);
    it.give(0, vec![setup(1)]);
    it.expect([run(1), poll(1, true, &["a"])]);

    it.finish_run(0);
    it.input(Input::Reported { worker: 0, result: Ok(()) });
    assert_eq!(take_polls(&mut it), [], "two polls at once could both bring the same game");
    it.give(1, vec![wire::Job { game: "b".into(), ..job(2) }]);
    assert_eq!(take_polls(&mut it), [poll(0, true, &["b"])]);
}

#[test]
fn only_the_spare_waits_between_polls_that_bring_nothing() {
    let mut it = Fixture::new(1);
    it.give(0, Vec::new());
    it.expect([poll(0, true, &[]), poll(0, true, &[])]);
    it.give(0, vec![job(1)]);
    it.take();
    it.give(1, Vec::new());
    it.expect_after(250, poll(1, true, &["a"]));
}

#[test]
fn only_a_live_job_takes_up_a_slot_for_live_jobs() {
    for is_live in [false, true] {
        let mut it = Fixture::new(2);
        it.expect([poll(0, true, &[]), poll(1, false, &[])]);
        it.give(0, vec![wire::Job { is_live, ..job(1) }]);
        it.give(1, Vec::new());
        assert_eq!(take_polls(&mut it), [poll(1, !is_live, &[])]);
    }
}
