//! An offer poller with real shards, on a fake clock.

use std::collections::VecDeque;

use tickwarden_proto::replay;

use super::opening::{CONCURRENT_MOVES, FETCHING_TIME};
use super::*;
use crate::shard::Shard;

struct Fixture {
    poller: OfferPoller,
    /// `None` for one that has died.
    shards: Vec<Option<Shard>>,
    now: Time,
    /// How long the poller waits for each log, and the match whose log the center lacks.
    fetch_time: Duration,
    missing_log: Option<&'static str>,
    /// How many rooms each `Open` message had.
    opened_together: Vec<usize>,
    most_fetches: usize,
}

fn room_id(room: u16) -> Vec<u8> {
    u128::from(room).to_le_bytes().into()
}

fn header(match_id: String) -> wire::Header {
    wire::Header { match_id, ..wire::Header::sample(&[0]) }
}

fn offer(room: u16) -> wire::Offer {
    let (header, secrets) = (Some(header(format!("m{room}"))), vec![vec![1; 32]]);
    wire::Offer { room_id: room_id(room), header, secrets, ..Default::default() }
}

fn moving(room: u16) -> wire::Offer {
    let moves = vec![wire::Move { epoch: 1, frame: 0 }];
    wire::Offer {
        resumption: Some(wire::Resumption { moves, ..Default::default() }),
        ..offer(room)
    }
}

fn cancel(room: u16) -> wire::Orders {
    let (match_id, room_id) = (format!("m{room}"), room_id(room));
    wire::Orders { match_id, room_id, serial: 7, is_cancelled: true, ..Default::default() }
}

fn offers(offers: impl IntoIterator<Item = wire::Offer>) -> wire::Offers {
    wire::Offers { offers: offers.into_iter().collect(), ..Default::default() }
}

/// The address that each offer was answered with, in the order of the rooms.
fn addresses(poll: &wire::OfferPoll) -> Vec<&str> {
    let mut answers: Vec<_> = poll.answers.iter().collect();
    answers.sort_by_key(|answer| (answer.room_id[1], answer.room_id[0]));
    answers.iter().map(|answer| &answer.address[..]).collect()
}

impl Fixture {
    /// Two shards, for even and odd rooms. Its first poll is outstanding.
    fn new(rooms_per_shard: u32) -> Self {
        let mut poller = OfferPoller::new("server".into(), vec!["even:1".into(), "odd:2".into()]);
        poller.advance(Time::ZERO, &mut Vec::new());
        Self {
            poller,
            shards: (0..2).map(|_| Some(Shard::new([9; 32], 1.0, rooms_per_shard))).collect(),
            now: Time::ZERO,
            fetch_time: Duration::ZERO,
            missing_log: None,
            opened_together: Vec::new(),
            most_fetches: 0,
        }
    }

    /// Answers the outstanding poll, and returns the next.
    fn reply(&mut self, reply: Result<wire::Offers, CallError>) -> wire::OfferPoll {
        let (mut out, mut queue) = (Vec::new(), VecDeque::new());
        self.poller.handle(self.now, Input::Offers(reply), &mut out);
        loop {
            if let Some(due) = self.poller.next_deadline() {
                self.now = self.now.max(due);
                self.poller.advance(self.now, &mut out);
            }
            queue.extend(out.drain(..));
            let fetches = queue.iter().filter(|it| matches!(it, Output::FetchLog(_))).count();
            self.most_fetches = self.most_fetches.max(fetches);
            let answer = match queue.pop_front().unwrap() {
                Output::Poll(poll) => {
                    assert!(queue.is_empty());
                    return poll;
                }
                Output::FetchLog(query) => self.fetch(query),
                Output::Tell(shard, command) => {
                    self.shards[shard].as_mut().unwrap().execute(
                        self.now,
                        command,
                        &mut Vec::new(),
                    );
                    continue;
                }
                Output::Ask(index, query) => {
                    if let ShardQuery::Open(offers) = &query {
                        self.opened_together.push(offers.len());
                    }
                    let shard = self.shards[index].as_mut();
                    Input::Shard(index, shard.map(|it| it.answer(self.now, query, &mut Vec::new())))
                }
            };
            self.poller.handle(self.now, answer, &mut out);
        }
    }

    fn fetch(&mut self, query: wire::LogQuery) -> Input {
        self.now = self.now + self.fetch_time;
        let log = if self.missing_log == Some(&query.match_id) {
            Err(CallError { status: Some(404), message: "no such match".into() })
        } else {
            Ok(replay::opening(&header(query.match_id.clone())))
        };
        Input::Log(query, log)
    }
}

#[test]
fn hundreds_of_rooms_open_in_a_few_messages_that_are_all_sent_at_once() {
    let mut fixture = Fixture::new(1000);
    let poll = fixture.reply(Ok(offers((0..256).map(offer))));
    assert_eq!(addresses(&poll), ["even:1", "odd:2"].repeat(128));
    assert_eq!(fixture.opened_together, [50, 50, 50, 50, 28, 28]);

    let mut out = Vec::new();
    fixture.poller.handle(fixture.now, Input::Offers(Ok(offers((256..512).map(offer)))), &mut out);
    assert_eq!(out.len(), 6, "no message waits for the answer to another");
}

#[test]
fn a_full_or_dead_shard_refuses_its_rooms() {
    let mut fixture = Fixture::new(1);
    fixture.shards[1] = None;
    assert_eq!(addresses(&fixture.reply(Ok(offers((0..4).map(offer))))), ["even:1", "", "", ""]);
}

#[test]
fn a_cancelled_loading_room_makes_space_even_for_an_offer_in_the_same_reply() {
    let mut fixture = Fixture::new(1);
    fixture.reply(Ok(offers([offer(0)])));
    assert_eq!(addresses(&fixture.reply(Ok(offers([offer(2)])))), [""]);
    let poll = fixture.reply(Ok(wire::Offers { orders: vec![cancel(0)], ..offers([offer(2)]) }));
    assert_eq!(addresses(&poll), ["even:1"]);
    assert_eq!(
        poll.orders_heard,
        [wire::Heard { match_id: "m0".into(), number: 7, is_missing: true }]
    );
}

#[test]
fn a_room_that_is_offered_and_cancelled_in_one_reply_takes_no_space_and_reports_nothing() {
    let mut fixture = Fixture::new(1);
    fixture.reply(Ok(wire::Offers { orders: vec![cancel(0)], ..offers([offer(0)]) }));
    let report = fixture.shards[0].as_mut().unwrap().take_report(usize::MAX);
    assert_eq!((report.open_rooms, report.reports.len()), (0, 0));
}

#[test]
fn a_poll_that_fails_is_sent_again_after_a_pause_with_the_same_answers() {
    let mut fixture = Fixture::new(1);
    let ruling = wire::Ruling {
        match_id: "m0".into(),
        room_id: room_id(0),
        question: 3,
        ..Default::default()
    };
    let poll = fixture.reply(Ok(wire::Offers { rulings: vec![ruling], ..offers([offer(0)]) }));
    assert_eq!((poll.answers.len(), poll.rulings_heard[0].number, fixture.now), (1, 3, Time::ZERO));
    assert_eq!(fixture.reply(Err(CallError::unanswered("timed out"))), poll);
    assert_eq!(fixture.now, Time(RETRY));
    let next = fixture.reply(Ok(offers([])));
    assert_eq!(next, wire::OfferPoll { server_id: "server".into(), ..Default::default() });
}

#[test]
fn moving_rooms_fetch_their_logs_a_few_at_a_time_and_one_with_no_log_is_refused() {
    let mut fixture = Fixture::new(1000);
    fixture.missing_log = Some("m3");
    let poll = fixture.reply(Ok(offers((0..20).map(moving))));
    let mut expected = ["even:1", "odd:2"].repeat(10);
    expected[3] = "";
    assert_eq!((addresses(&poll), fixture.most_fetches), (expected, CONCURRENT_MOVES));
    assert!(poll.answers.iter().all(|answer| answer.epoch == 1));
}

#[test]
fn slow_logs_leave_other_moves_for_the_next_poll_and_hold_up_no_new_room() {
    let mut fixture = Fixture::new(1000);
    fixture.fetch_time = FETCHING_TIME;
    let poll = fixture.reply(Ok(offers((0..20).map(moving).chain([offer(20)]))));
    assert_eq!((poll.answers.len(), &poll.answers[0].match_id[..]), (CONCURRENT_MOVES + 1, "m20"));
}
