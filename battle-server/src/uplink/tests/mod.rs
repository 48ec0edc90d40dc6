//! An uplink with real shards and a spool in memory, on a fake clock, against a scripted center.

mod drain;
mod outages;
mod stop;

use std::collections::{BTreeMap, VecDeque};

use tickwarden_proto::wire::Receipt;
use tickwarden_proto::{RoomId, replay};

use super::*;
use crate::shard::{Shard, shard_index};
use crate::spool::{MemorySpool, Spool};

const SHARDS: usize = 2;
const ROOMS_PER_SHARD: u32 = 100;

/// What the center does with each batch.
#[derive(Clone, Copy)]
enum Center {
    Stores,
    Down,
    /// It stores the batch, and the reply is lost.
    LosesReplies,
    /// It answers 400 to a batch with a chunk of this index, and stores any other.
    RejectsChunk(u32),
    /// It gives this receipt for every report.
    Answers(Receipt),
    OmitsReceipts,
}

struct Fixture {
    uplink: Uplink,
    shards: Vec<Shard>,
    spool: Option<MemorySpool>,
    now: Time,
    center: Center,
    /// How long each call for a batch takes.
    latency: Duration,
    spare_rooms: u32,
    /// Makes every shard say that it has more to report, as it does while a log is read from disk.
    has_endless_backlog: bool,
    /// The server to which the center moves rooms. Without one, that call fails.
    destination: Option<&'static str>,
    /// Every batch that was sent, with the millisecond at which it was.
    sent: Vec<(u64, wire::Batch)>,
    /// The chunks that the center has stored, by room and in order of arrival, repeats included.
    stored: BTreeMap<u8, Vec<wire::Chunk>>,
    handovers: Vec<(u64, wire::Handover)>,
    metrics: Metrics,
}

fn at(ms: u64) -> Time {
    Time(Duration::from_millis(ms))
}

fn room_id(room: u8) -> RoomId {
    RoomId(u128::from(room).to_le_bytes())
}

impl Fixture {
    /// So many rooms are running, and its spool has no limit.
    fn new(rooms: u8) -> Self {
        Self::with_spool("first", Some(MemorySpool::new(u64::MAX)), rooms)
    }

    fn with_spool(server_id: &str, spool: Option<MemorySpool>, rooms: u8) -> Self {
        let heartbeat = wire::Batch { server_id: server_id.into(), ..Default::default() };
        let mut fixture = Self {
            uplink: Uplink::new(Time::ZERO, heartbeat, SHARDS, spool.as_ref().map(Spool::status)),
            shards: (0..SHARDS).map(|_| Shard::new([9; 32], 1.0, ROOMS_PER_SHARD)).collect(),
            spool,
            now: Time::ZERO,
            center: Center::Stores,
            latency: Duration::ZERO,
            spare_rooms: 0,
            has_endless_backlog: false,
            destination: Some("elsewhere:1"),
            sent: Vec::new(),
            stored: BTreeMap::new(),
            handovers: Vec::new(),
            metrics: Metrics::default(),
        };
        for room in 0..rooms {
            fixture.open(room, &[0]).load_first_seat(Time::ZERO, room_id(room));
        }
        fixture
    }

    fn open(&mut self, room: u8, teams: &[u32]) -> &mut Shard {
        let offer = wire::Offer {
            room_id: room_id(room).0.into(),
            header: Some(wire::Header::sample(teams)),
            secrets: vec![vec![1; 32]; teams.len()],
            ..Default::default()
        };
        let shard = &mut self.shards[shard_index(&offer.room_id, SHARDS)];
        shard.open(self.now, offer, &mut Vec::new()).unwrap();
        shard
    }

    fn input(&mut self, input: Input) {
        self.uplink.handle(self.now, input, &mut Vec::new());
    }

    /// Runs all that begins by this millisecond.
    fn run_to(&mut self, ms: u64) {
        while let Some(due) = self.uplink.next_deadline().filter(|&due| due.max(self.now) <= at(ms))
        {
            self.set_time(due);
            let (mut out, mut queue) = (Vec::new(), VecDeque::new());
            self.uplink.advance(self.now, &mut out);
            queue.extend(out.drain(..));
            while let Some(output) = queue.pop_front() {
                if let Some(answer) = self.carry_out(output) {
                    assert!(queue.is_empty(), "only the last output may need an answer");
                    assert_eq!(self.uplink.next_deadline(), None);
                    self.uplink.handle(self.now, answer, &mut out);
                    queue.extend(out.drain(..));
                }
            }
        }
        self.set_time(at(ms));
    }

    fn set_time(&mut self, time: Time) {
        self.now = self.now.max(time);
        self.shards.iter_mut().for_each(|shard| shard.advance(self.now, &mut Vec::new()));
    }

    fn carry_out(&mut self, output: Output) -> Option<Input> {
        let (now, ms, network) = (self.now, self.now.0.as_millis() as u64, &mut Vec::new());
        match output {
            Output::Tell(shard, command) => self.shards[shard].execute(now, command, network),
            Output::Metrics(metrics) => self.metrics = *metrics,
            Output::Ask(shard, query) => {
                let mut reply = self.shards[shard].answer(now, query, network);
                if let ShardReply::Report(report) = &mut reply {
                    report.more |= self.has_endless_backlog;
                }
                return Some(Input::Shard(Some(reply)));
            }
            Output::Spool(request) => {
                return Some(Input::Spool(self.spool.as_mut().unwrap().answer(request)));
            }
            Output::SendBatch(batch) => {
                self.sent.push((ms, wire::Batch::clone(&batch)));
                self.set_time(now + self.latency);
                return Some(Input::BatchReply(self.take_batch(&batch)));
            }
            Output::HandOver(handover) => {
                let reply = self.destination.map(|server| wire::HandoverReply {
                    routes: vec![
                        wire::Route { server: server.into(), epoch: 1 };
                        handover.rooms.len()
                    ],
                });
                self.handovers.push((ms, handover));
                return Some(Input::HandoverReply(reply.ok_or(CallError::unanswered("timed out"))));
            }
        }
        None
    }

    fn take_batch(&mut self, batch: &wire::Batch) -> Result<wire::BatchReply, CallError> {
        let read =
            |it: &wire::RoomReport| (it.room_id[0], replay::read_chunk_record(&it.chunk).unwrap());
        let chunks: Vec<_> =
            batch.reports.iter().filter(|it| it.recall.is_none()).map(read).collect();
        let spare_rooms = self.spare_rooms;
        let reply = |receipt: Receipt, count| {
            Ok(wire::BatchReply {
                receipts: vec![receipt.into(); count],
                spare_rooms,
                ..Default::default()
            })
        };
        let reply = match self.center {
            Center::Stores | Center::RejectsChunk(_) if chunks.len() < batch.reports.len() => {
                return Ok(self.take_recalls(batch));
            }
            Center::Down => return Err(CallError::unanswered("connection refused")),
            Center::RejectsChunk(index) if chunks.iter().any(|(_, it)| it.index == index) => {
                return Err(CallError { status: Some(400), message: "malformed".into() });
            }
            Center::Answers(receipt) => return reply(receipt, chunks.len()),
            Center::OmitsReceipts => return reply(Receipt::Stored, 0),
            Center::LosesReplies => Err(CallError::unanswered("timed out")),
            Center::Stores | Center::RejectsChunk(_) => reply(Receipt::Stored, chunks.len()),
        };
        chunks
            .into_iter()
            .for_each(|(room, chunk)| self.stored.entry(room).or_default().push(chunk));
        reply
    }

    /// Each room is asked for all from the first chunk that is missing.
    fn take_recalls(&mut self, batch: &wire::Batch) -> wire::BatchReply {
        let keep_whole_start = |report: &wire::RoomReport| {
            let stored = self.stored.entry(report.room_id[0]).or_default();
            let whole = stored.iter().zip(0..).take_while(|(it, index)| it.index == *index).count();
            stored.truncate(whole);
            whole as u32
        };
        let stored_chunks: Vec<_> = batch.reports.iter().map(keep_whole_start).collect();
        let receipts = vec![Receipt::Resend.into(); stored_chunks.len()];
        wire::BatchReply { receipts, stored_chunks, ..Default::default() }
    }

    /// Each stored chunk of this room, as its index and last frame.
    fn chunks(&self, room: u8) -> Vec<(u32, u32)> {
        self.stored[&room].iter().map(|chunk| (chunk.index, chunk.last_frame)).collect()
    }

    fn last_stored_frame(&self, room: u8) -> u32 {
        self.stored[&room].last().unwrap().last_frame
    }

    fn send_times(&self) -> Vec<u64> {
        self.sent.iter().map(|&(ms, _)| ms).collect()
    }

    fn spooled(&self) -> SpoolStatus {
        self.spool.as_ref().unwrap().status()
    }
}

#[test]
fn a_batch_goes_each_second_with_every_rooms_chunk_and_the_servers_load() {
    let mut fixture = Fixture::new(150);
    fixture.latency = Duration::from_millis(300);
    fixture.run_to(2000);
    assert_eq!(fixture.send_times(), [0, 1000, 2000], "the time of a call is part of the second");
    let (_, last) = &fixture.sent[2];
    assert_eq!(
        (last.reports.len(), last.open_rooms, last.capacity, last.uptime_ms),
        (150, 150, 200, 2001)
    );
    assert!((0..150).all(|room| fixture.last_stored_frame(room) == 30));
    assert!(fixture.metrics.is_center_up);
}

#[test]
fn the_shards_take_turns_to_go_first_and_each_run_gives_the_same_batches() {
    let [first, second] = [0; 2].map(|_| {
        let mut fixture = Fixture::new(20);
        fixture.run_to(3000);
        fixture.sent
    });
    let first_shards = first[1..].iter().map(|(_, it)| shard_index(&it.reports[0].room_id, SHARDS));
    assert_eq!(first_shards.collect::<Vec<_>>(), [0, 1, 0]);
    assert_eq!(first, second);
}

#[test]
fn a_backlog_is_sent_without_waiting_for_the_next_second_and_a_slow_disk_is_not_spun_on() {
    let mut fixture = Fixture::new(0);
    fixture.has_endless_backlog = true;
    fixture.run_to(30);
    assert_eq!(fixture.send_times(), [10, 20, 30]);
}

#[test]
fn a_room_whose_chunk_the_center_refuses_closes() {
    for receipt in [Receipt::Disowned, Receipt::Moved, Receipt::Cancelled] {
        let mut fixture = Fixture::new(2);
        fixture.run_to(1000);
        fixture.center = Center::Answers(receipt);
        fixture.run_to(3000);
        let (_, last) = fixture.sent.last().unwrap();
        assert_eq!((last.open_rooms, last.reports.len(), fixture.spooled().batches), (0, 0, 0));
    }
}

#[test]
fn a_disowned_chunk_is_worth_a_warning_only_if_its_room_has_started() {
    let mut fixture = Fixture::new(1);
    fixture.open(1, &[0, 1]).load_first_seat(Time::ZERO, room_id(1));
    fixture.set_time(at(1000));
    let [running, loading] = [0, 1].map(|shard| {
        let report = fixture.shards[shard].take_report(usize::MAX).reports.remove(0);
        receipts::deserves_warning(&report, Receipt::Disowned)
    });
    assert_eq!((running, loading), (true, false));
}
