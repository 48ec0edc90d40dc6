//! The center's operations on a real store and a fake clock.

mod judging;
mod watch;

use std::time::Duration;

use tickwarden_api::{CancelReason, MatchRequest, MatchState, MatchView};
use tickwarden_judge::{Outcome, Reason};
use tickwarden_proto::limits::*;
use tickwarden_proto::replay::{self, Replay};
use tickwarden_proto::wire::verdict::Stop;
use tickwarden_proto::wire::{self, Receipt};

use crate::error::{Error, Result};
use crate::record::{Match, Rejection, Stage, UnixMs};
use crate::store::Store;
use crate::view::{self, Tickets};
use crate::{Game, jobs, keys, placement, rooms, sweep};

const BUILD: [u8; 32] = [5; 32];

struct Desk {
    store: Store,
    now: UnixMs,
    sweeper: sweep::Sweeper,
    tokens: u64,
    _folder: tempfile::TempDir,
}

fn ending() -> wire::Verdict {
    let outcome = wire::Outcome { places: vec![2, 1], summary: String::new() };
    wire::Verdict { last_frame: 10, stop: Some(Stop::Ending(outcome)), ..Default::default() }
}

impl Desk {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path()).unwrap();
        store.write(|store| keys::make_first(store, UnixMs(0), [1; 32])).unwrap();
        Self {
            store,
            now: UnixMs(1_000_000),
            sweeper: sweep::Sweeper::new(UnixMs(1_000_000)),
            tokens: 0,
            _folder: folder,
        }
    }

    /// A desk with match "m" loading on server "a".
    fn placed() -> Self {
        Self::placed_with("")
    }

    fn placed_with(extra: &str) -> Self {
        let desk = Self::new();
        desk.heartbeat("a", "", 0, vec![]);
        let created = desk.create("m", extra).unwrap();
        desk.vet(wire::Verdict::default());
        desk.advance(&created);
        desk.answer("a", "host:1");
        desk
    }

    fn wait(&mut self, time: Duration) {
        let end = self.now + time;
        while self.now < end {
            self.now = end.min(self.now + sweep::INTERVAL);
            self.sweeper.run(&self.store, self.now).unwrap();
        }
    }

    fn heartbeat(
        &self,
        id: &str,
        region: &str,
        open_rooms: u32,
        reports: Vec<wire::RoomReport>,
    ) -> Vec<Receipt> {
        let batch = wire::Batch {
            server_id: id.into(),
            region: region.into(),
            open_rooms,
            capacity: 10,
            reports,
        };
        self.store
            .write(|store| rooms::take_batch(store, self.now, batch))
            .unwrap()
            .receipts()
            .collect()
    }

    fn create(&self, id: &str, extra: &str) -> Result<Match> {
        let seats = r#"[{"player": "a", "team": 0}, {"player": "b", "team": 1}]"#;
        let body = format!(r#"{{{extra} "game": "test", "seats": {seats}}}"#);
        let request = MatchRequest::from_json(body.as_bytes()).unwrap();
        let games =
            ["test@1", "test@2"].map(|id| Game { id: id.into(), build: &[], build_sha256: BUILD });
        self.store
            .write(|store| placement::create(store, self.now, id, &request, &games, || [1; 32]))
    }

    fn advance(&self, created: &Match) -> Option<Stage> {
        let done =
            self.store.write(|store| placement::advance(store, self.now, UnixMs(0), created));
        done.unwrap().map(|record| record.stage)
    }

    fn answer(&self, server_id: &str, address: &str) {
        let offers = placement::offers(&self.store.read(), server_id).unwrap();
        let [offer] = &offers[..] else { panic!("{server_id} has {} offers", offers.len()) };
        let match_id = offer.header.clone().unwrap().match_id;
        let answers = vec![wire::OfferAnswer {
            match_id,
            room_id: offer.room_id.clone(),
            address: address.into(),
        }];
        let poll = wire::OfferPoll { server_id: server_id.into(), answers, heard: vec![] };
        self.store.write(|store| placement::take_answers(store, &poll)).unwrap();
    }

    fn take_job(&self, takes_live: bool) -> Option<wire::Job> {
        let poll = wire::JobPoll { takes_live };
        self.store.write(|store| jobs::take(store, self.now, &poll, self.tokens)).unwrap()
    }

    fn take(&mut self) -> Option<wire::Lease> {
        self.tokens += 1;
        self.take_job(true)?.lease
    }

    fn finish(&self, lease: &wire::Lease, verdict: &wire::Verdict) -> Result<()> {
        jobs::finish(&self.store, self.now, lease, verdict)
    }

    fn vet(&self, verdict: wire::Verdict) {
        self.finish(&self.take_job(false).unwrap().lease.unwrap(), &verdict).unwrap();
    }

    /// Reports chunk `index` of match "m", with ten empty frames.
    fn report(&self, server: &str, index: u32, questions: u32, last: bool) -> Receipt {
        let chunk =
            wire::Chunk { index, closing: last.then(Default::default), ..Default::default() };
        self.report_chunk(server, chunk, wire::RoomReport { questions, ..Default::default() })
    }

    fn report_chunk(&self, server: &str, chunk: wire::Chunk, report: wire::RoomReport) -> Receipt {
        let chunk = wire::Chunk { last_frame: chunk.index * 10 + 10, frames: vec![0; 10], ..chunk };
        let chunk = replay::chunk_record(&chunk);
        let report =
            wire::RoomReport { match_id: "m".into(), room_id: vec![1; 16], chunk, ..report };
        self.heartbeat(server, "", 1, vec![report])[0]
    }

    fn record(&self) -> Match {
        self.store.read().find("m").unwrap().unwrap()
    }

    /// The sealed replay of each revision.
    fn replays(&self) -> Vec<Replay> {
        let read = |name| Replay::read(&std::fs::read(self.store.replays.path(name)).unwrap());
        self.record().revisions.iter().map(|revision| read(&revision.replay).unwrap()).collect()
    }

    fn view(&self) -> MatchView {
        let store = self.store.read();
        view::of(&store, &view::find_placed(&store, "m").unwrap(), Tickets::Hidden).unwrap()
    }
}

#[test]
fn a_match_goes_to_the_least_loaded_server_of_its_region_that_takes_it() {
    let mut desk = Desk::new();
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

#[test]
fn a_match_that_no_server_takes_leaves_nothing_behind() {
    let mut desk = Desk::new();
    let created = desk.create("m", "").unwrap();
    desk.wait(VETTING_TIMEOUT);
    assert_eq!(desk.advance(&created), Some(Stage::Rejected(Rejection::NoServer)));
    assert!(view::find_placed(&desk.store.read(), "m").is_err());
    assert!(desk.create("m", r#""seed": 1,"#).is_ok(), "the id is free again");
    desk.wait(2 * HTTP_TIMEOUT);
    assert!(desk.store.read().find("m").unwrap().is_none() && desk.take().is_none());
}

#[test]
fn a_request_that_was_abandoned_can_be_made_again() {
    let mut desk = Desk::new();
    desk.create("m", "").unwrap();
    desk.wait(PLACEMENT_TIMEOUT);
    desk.heartbeat("a", "", 0, vec![]);
    let created = desk.create("m", "").unwrap();
    desk.vet(wire::Verdict::default());
    assert_eq!(desk.advance(&created), None);
    desk.answer("a", "host:1");
    assert_eq!(desk.advance(&created), Some(Stage::Loading));
}

#[test]
fn the_same_request_changes_nothing_and_another_is_a_conflict() {
    let desk = Desk::placed();
    assert_eq!(desk.create("m", "").unwrap().stage, Stage::Loading);
    assert!(matches!(desk.create("m", r#""seed": 1,"#), Err(Error::Conflict(_))));
}

#[test]
fn a_retried_report_gives_one_log_and_one_result() {
    let mut desk = Desk::placed();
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

#[test]
fn only_the_next_chunk_from_the_right_server_is_appended() {
    let desk = Desk::placed();
    assert_eq!(desk.report("b", 0, 0, false), Receipt::Disowned);
    assert_eq!(desk.view().state, MatchState::Loading);
    assert_eq!(desk.report("a", 1, 0, false), Receipt::Disowned);
    assert_eq!(
        desk.view().state,
        MatchState::Cancelled,
        "it does not wait for a room that is gone"
    );
}

#[test]
fn a_job_moves_on_when_its_lease_runs_out_and_is_given_up_in_the_end() {
    let mut desk = Desk::placed();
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
    let mut desk = Desk::placed();
    desk.report("a", 0, 0, true);
    let replays = desk.store.replays.folder.clone();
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

#[test]
fn a_lost_server_ends_its_matches_but_an_outage_of_the_center_does_not() {
    let (mut loading, mut running) = (Desk::placed(), Desk::placed());
    loading.wait(SERVER_LOST);
    assert_eq!(loading.view().reason, Some(CancelReason::ServerLost));

    running.report("a", 0, 0, false);
    running.now = running.now + 10 * SERVER_LOST;
    running.wait(SERVER_LOST / 2);
    assert_eq!(running.view().state, MatchState::Running);
    running.wait(SERVER_LOST);
    assert_eq!(running.view().state, MatchState::Checking);
    assert_eq!(running.report("a", 1, 0, false), Receipt::Disowned);
}
