//! Slow checks, and how games share the check servers.

use tickwarden_api::{Backlog, LongCheck, RecheckState};

use super::*;

on_every_store!(
    a_long_run_is_shown_and_is_no_backlog,
    one_games_backlog_refuses_no_other_games_matches,
    the_game_with_the_fewest_runs_goes_first_and_the_spare_takes_only_other_games,
    one_games_disputes_hold_up_no_other_games,
    an_outage_of_the_center_costs_a_long_run_no_attempt,
    a_recheck_that_waits_runs_or_fails_is_shown,
);

const OTHER: &str = r#""game": "other","#;

impl Desk {
    /// Reports the first chunk of a match, which either closes its room or asks for the referee.
    fn report_first(&mut self, id: &str, is_over: bool) {
        self.now = self.now + Duration::from_millis(1);
        let report = self.room_report(
            id,
            &chunk(0, is_over),
            wire::RoomReport { questions: 1, ..Default::default() },
        );
        self.heartbeat("a", "", 0, vec![report]);
    }

    /// Passes the time with a check server at work under `lease`.
    fn run_for(&mut self, lease: &wire::Lease, time: Duration) {
        for _ in 0..time.as_secs() / 10 {
            self.wait(Duration::from_secs(10));
            self.renew(lease);
        }
    }

    fn take_as(&self, takes_live: bool, busy_games: &[&str]) -> Option<String> {
        let busy_games = busy_games.iter().map(|&game| game.into()).collect();
        let poll = wire::JobPoll { takes_live, busy_games, ..Default::default() };
        Some(self.jobs(poll).job?.lease?.match_id)
    }
}

fn a_long_run_is_shown_and_is_no_backlog(kind: Kind) {
    let mut desk = Desk::placed(kind);
    desk.timings().max_backlog_age = Duration::from_secs(20);
    desk.report_first("m", true);
    let lease = desk.take().unwrap();
    assert_eq!(desk.status().long_checks, []);
    desk.run_for(&lease, Duration::from_secs(60));
    desk.place("n", "");
    let status = desk.status();
    let long = LongCheck { match_id: "m".into(), game: "test@2".into(), running_ms: 60_000 };
    assert_eq!((status.check_backlog, status.long_checks), (Backlog::default(), vec![long]));
    assert!(
        status.problems.contains(&"the referee has been running match m of test@2 for 60 s".into())
    );

    // Its check server is restarted, and then none comes.
    desk.give_back(&lease);
    desk.wait(Duration::from_secs(5));
    assert_eq!(desk.status().check_backlog, Backlog { count: 1, oldest_ms: 5000 });
    desk.create("o", "").unwrap();
    desk.wait(Duration::from_secs(15));
    assert!(matches!(desk.create("p", ""), Err(Error::Unavailable(_))));
}

fn one_games_backlog_refuses_no_other_games_matches(kind: Kind) {
    let mut desk = Desk::placed(kind);
    desk.timings().max_backlog_age = Duration::from_secs(10);
    desk.report_first("m", true);
    desk.wait(Duration::from_secs(10));
    let refusal = desk.create("n", r#""game": "test@1","#).unwrap_err().to_string();
    assert_eq!(refusal, "the check servers are 10 s behind with test");
    desk.create("n", OTHER).unwrap();
}

fn the_game_with_the_fewest_runs_goes_first_and_the_spare_takes_only_other_games(kind: Kind) {
    let mut desk = Desk::new(kind);
    let matches = [("t1", ""), ("t2", ""), ("t3", ""), ("o1", OTHER), ("o2", OTHER)];
    matches.into_iter().for_each(|(id, extra)| desk.place(id, extra));
    matches.into_iter().for_each(|(id, _)| desk.report_first(id, true));
    assert_eq!([(); 2].map(|()| desk.take_as(true, &[]).unwrap()), ["t1", "o1"]);
    assert_eq!(desk.take_as(true, &["test"]).unwrap(), "o2");
    assert_eq!(desk.take_as(true, &["test"]), None);
    desk.create("new", "").unwrap();
    assert_eq!(desk.take_as(true, &["test"]).unwrap(), "new", "trying a setup is quick");
}

fn one_games_disputes_hold_up_no_other_games(kind: Kind) {
    let mut desk = Desk::new(kind);
    let matches = [("t1", ""), ("t2", ""), ("o1", OTHER)];
    matches.into_iter().for_each(|(id, extra)| desk.place(id, extra));
    matches.into_iter().for_each(|(id, _)| desk.report_first(id, false));
    assert_eq!(desk.take_as(true, &[]).unwrap(), "t1");
    assert_eq!([(); 2].map(|()| desk.take_as(false, &[])), [Some("o1".into()), None]);
}

fn an_outage_of_the_center_costs_a_long_run_no_attempt(kind: Kind) {
    let mut desk = Desk::placed(kind);
    desk.report_first("m", true);
    let lease = desk.take().unwrap();
    for _ in 0..=MAX_JOB_ATTEMPTS {
        desk.now = desk.now + 4 * JOB_LEASE;
        desk.wait(JOB_LEASE / 3);
        assert_eq!(desk.take(), None);
        desk.renew(&lease);
    }
    desk.finish(&lease, &ending()).unwrap();
    assert_eq!(desk.view().result.unwrap().outcome, Outcome::Win);
}

fn a_recheck_that_waits_runs_or_fails_is_shown(kind: Kind) {
    let mut desk = Desk::placed(kind);
    desk.play_out();
    let ask = |desk: &Desk| desk.recheck().unwrap();
    let state = |desk: &Desk| desk.view().recheck.map(|recheck| recheck.state);
    ask(&desk);
    desk.wait(Duration::from_secs(4));
    let waiting = Backlog { count: 1, oldest_ms: 4000 };
    assert_eq!((state(&desk), desk.status().check_backlog), (Some(RecheckState::Waiting), waiting));
    desk.take().unwrap();
    assert_eq!((state(&desk), desk.status().check_backlog.count), (Some(RecheckState::Running), 0));
    desk.wait(JOB_LEASE);
    assert_eq!((state(&desk), desk.status().check_backlog), (Some(RecheckState::Waiting), waiting));

    let kind = wire::obstacle::Kind::MissingBuild.into();
    let stop = Some(Stop::Obstacle(wire::Obstacle { kind, detail: "no build".into() }));
    desk.work(&wire::Verdict { stop, ..Default::default() });
    let recheck = desk.view().recheck.unwrap();
    assert_eq!((recheck.state, recheck.error.unwrap()), (RecheckState::Failed, "no build".into()));
    assert!(desk.status().problems.contains(&"the recheck of match m failed: no build".into()));
    let later = desk.now + LOST_SHOWN_FOR + sweep::INTERVAL;
    let status = crate::fleet::status::of(&desk.core, &desk.store().read(), later).unwrap();
    assert_eq!(status.failed_rechecks, []);

    ask(&desk);
    desk.work(&ending());
    assert_eq!((state(&desk), desk.status().failed_rechecks), (None, vec![]));
}
