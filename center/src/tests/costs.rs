//! What work costs the store, in round trips and in rows.

use super::*;
use crate::checks::Dispatcher;

on_every_store!(
    a_crowd_of_new_matches_shares_its_round_trips_and_is_spread_over_the_fleet,
    a_second_of_play_costs_two_round_trips_and_three_rows_for_any_number_of_rooms,
    idle_workers_share_one_look_and_news_wakes_only_whom_it_concerns,
);

impl Desk {
    /// The round trips that `work` makes, and the rows that it writes.
    pub(super) fn cost_of(&self, work: impl FnOnce()) -> [u64; 2] {
        let meters = &self.store().meters;
        let counts = || [meters.queries.get(), meters.rows_written.get()];
        let before = counts();
        work();
        [0, 1].map(|at| counts()[at] - before[at])
    }

    /// Creates matches at once, with one worker to try their setups. Returns the round trips.
    fn create_crowd(&self, ids: &[String], servers: &[String]) -> u64 {
        let cost = self.cost_of(|| {
            let callers: Vec<_> = ids.iter().map(|id| self.ask(Self::request(id, ""))).collect();
            assert!(self.outcome(0).is_none());
            let poll = wire::JobPoll { more_setups: 1000, ..Default::default() };
            while let wire::Jobs { job: Some(job), more } = self.jobs(poll.clone()) {
                let report = |job: wire::Job, more| wire::JobReport {
                    lease: job.lease,
                    verdict: Some(Default::default()),
                    more,
                };
                let more = more.into_iter().map(|job| report(job, Vec::new())).collect();
                verdicts::take_report(&self.core, self.now, &report(job, more)).unwrap();
            }
            assert!(self.outcome(0).is_none());
            for server in servers {
                while let offers @ [_, ..] = &self.offers(server)[..] {
                    self.answer_to(offers, server, server);
                }
            }
            assert!(callers.into_iter().all(|caller| self.outcome(caller).unwrap().is_ok()));
        });
        cost[0]
    }

    fn open_server(&self, id: &str) {
        let batch = wire::Batch { server_id: id.into(), capacity: 1000, ..Default::default() };
        batches::take(&self.core, self.now, batch).unwrap();
    }
}

fn names(prefix: &str, count: usize) -> Vec<String> {
    (0..count).map(|number| format!("{prefix}{number:03}")).collect()
}

fn a_crowd_of_new_matches_shares_its_round_trips_and_is_spread_over_the_fleet(kind: Kind) {
    let (desk, servers) = (Desk::new(kind), names("server", 3));
    servers.iter().for_each(|id| desk.open_server(id));
    let ids = names("m", 300);
    let round_trips = desk.create_crowd(&ids, &servers);
    assert!(round_trips <= 60, "{round_trips}");
    let hosts: Vec<_> =
        ids.iter().map(|id| desk.loaded(id).record.play().unwrap().address.clone()).collect();
    assert!(
        servers.iter().all(|server| hosts.iter().filter(|host| *host == server).count() == 100)
    );
}

fn a_second_of_play_costs_two_round_trips_and_three_rows_for_any_number_of_rooms(kind: Kind) {
    let (desk, ids) = (Desk::new(kind), names("m", 100));
    desk.open_server("a");
    desk.create_crowd(&ids, &["a".into()]);
    let second = |index| {
        let reports =
            ids.iter().map(|id| desk.room_report(id, &chunk(index, false), Default::default()));
        let reports: Vec<_> = reports.collect();
        desk.cost_of(|| assert_eq!(desk.heartbeat("a", "", 100, reports), [Receipt::Stored; 100]))
    };
    assert_eq!(second(0)[0], 3, "the first frames change the matches");
    assert_eq!([second(1), second(2)], [[2, 3]; 2]);
    assert_eq!(desk.cost_of(|| _ = desk.heartbeat("a", "", 100, vec![])), [1, 1]);
    let sweep = || sweep::Sweep::default().run(&desk.core, desk.now).unwrap();
    assert_eq!(desk.cost_of(sweep), [2, 0]);
}

fn idle_workers_share_one_look_and_news_wakes_only_whom_it_concerns(kind: Kind) {
    let desk = Desk::new(kind);
    let mut dispatcher = Dispatcher::new(&desk.core);
    let idle = desk.cost_of(|| {
        for caller in 0..50 {
            dispatcher.add(caller, wire::JobPoll::default(), desk.now);
            assert!(dispatcher.step(&desk.core, desk.now).answers.is_empty());
        }
    });
    // A database's listener tells everybody to look once, when it connects.
    assert!(idle[0] <= 2, "{idle:?}");

    ["a", "b"].into_iter().for_each(|id| desk.open_server(id));
    desk.create("m", "").unwrap();
    let [(_, jobs)] = dispatcher.step(&desk.core, desk.now).answers.try_into().unwrap();
    let polls = ["a", "b"].map(|server| {
        let mut news = desk.store().subscribe();
        news.follow(&mail::topic(server));
        news
    });
    desk.finish(&jobs.unwrap().job.unwrap().lease.unwrap(), &Default::default()).unwrap();
    desk.outcome(0);
    assert_eq!(polls.map(|news| news.has_news()), ["a", "b"].map(|it| !desk.offers(it).is_empty()));
    assert_eq!(dispatcher.step(&desk.core, desk.now + LONG_POLL).answers.len(), 49);
}
