//! Rooms whose seats use all of their budgets.

use std::ops::Range;
use std::sync::Arc;

use tickwarden_proto::limits::{MAX_SHARD_LOG_BYTES, ROOM_LOG_MEMORY_BYTES};
use tickwarden_proto::replay;
use tickwarden_proto::wire::closing::Cause;

use super::*;
use crate::room_log::{DiskOverflow, LogId, Overflow, PendingPage};

/// A disk that has lost all that it was given. It takes pages if it holds true.
struct BrokenDisk(bool);

impl Overflow for BrokenDisk {
    fn has_room(&self) -> bool {
        self.0
    }

    fn write(&self, _: LogId, _: u32, _: Vec<u8>) {}

    fn read(&self, _: LogId, _: Range<u32>) -> PendingPage {
        Arc::new(None.into())
    }

    fn remove(&self, _: LogId) {}
}

impl Bench {
    fn with_overflow(overflow: impl Overflow + 'static, most_bytes: usize) -> Self {
        let shard = Shard::with_pool([9; 32], 1.0, 9, Pool::new(overflow, most_bytes));
        Self { shard, ..Self::new(0) }
    }

    /// Opens a room whose one seat is played with no link.
    fn open_and_start(&mut self, room: u16) {
        self.open(room).unwrap();
        self.shard.load_first_seat(self.now, room_id(room));
    }

    fn input(&mut self, room: u16, input: Input<'_>) {
        let now = self.now;
        self.shard.with_endpoint(now, room_id(room), &mut self.sent, |endpoint| {
            endpoint.handle(now, input)
        });
    }

    /// Each of these rooms logs 8 KB a second.
    fn flood(&mut self, rooms: Range<u16>, seconds: u32) {
        for _ in 0..seconds * 8 {
            let number = self.now.0.as_millis() as u32;
            let command = wire::Command { number, payload: vec![7; 1000], ..Default::default() };
            rooms
                .clone()
                .for_each(|room| self.input(room, Input::Command(Seat(0), (&command).into())));
            self.now = self.now + Duration::from_millis(125);
            self.shard.advance(self.now, &mut self.sent);
        }
    }

    fn log_bytes(&self, room: u16) -> usize {
        self.shard.endpoints[&room_id(room)].0.room.log().end() as usize
    }

    /// All that the only room has for the center, as a replay.
    fn take_replay(&mut self) -> Replay {
        let (mut file, mut more) = (replay::opening(&wire::Header::sample(&[0])), true);
        while more {
            let collected = self.shard.take_report(usize::MAX);
            collected.reports.into_iter().for_each(|report| file.extend(report.chunk));
            more = collected.more;
        }
        Replay::read(&file).unwrap()
    }
}

#[test]
fn a_log_that_no_center_takes_waits_on_disk_and_is_delivered_whole() {
    let folder = tempfile::tempdir().unwrap();
    let disk = DiskOverflow::start(folder.path().into()).unwrap();
    let mut bench = Bench::with_overflow(disk, MAX_SHARD_LOG_BYTES);
    bench.open_and_start(1);
    bench.flood(1..2, 600);
    let replay = bench.take_replay();
    assert_eq!((replay.entries().count(), replay.log().len()), (4800, bench.log_bytes(1)));
}

#[test]
fn a_rooms_memory_does_not_grow_with_its_log() {
    let mut bench = Bench::with_overflow(BrokenDisk(true), MAX_SHARD_LOG_BYTES);
    bench.open_and_start(1);
    let held = allocation_counter::measure(|| bench.flood(1..2, 3000)).bytes_max as usize;
    assert!(bench.log_bytes(1) > 24_000_000 && held < ROOM_LOG_MEMORY_BYTES + 200_000, "{held}");
}

#[test]
fn when_the_disk_takes_nothing_a_shard_refuses_commands_at_its_limit_of_memory() {
    let mut bench = Bench::with_overflow(BrokenDisk(false), 2_000_000);
    bench.open_and_start(1);
    bench.flood(1..2, 600);
    let replay = bench.take_replay();
    let refused: u32 = replay.samples.iter().map(|sample| sample.refused_over_budget).sum();
    assert!((1_990_000..2_020_000).contains(&bench.log_bytes(1)));
    assert_eq!((replay.last_frame.0, replay.entries().count() as u32 + refused), (9000, 4800));
}

#[test]
fn a_log_that_cannot_be_read_back_cuts_the_match_and_blames_nobody() {
    for is_rejoining in [false, true] {
        let mut bench = Bench::with_overflow(BrokenDisk(true), MAX_SHARD_LOG_BYTES);
        bench.open_and_start(1);
        bench.flood(1..2, 100);
        if is_rejoining {
            let mut player = bench.join(1, 1);
            bench.run(100, &mut [&mut player]);
            assert_eq!(bench.shard.open_rooms(), 0);
        }
        assert_eq!(bench.take_replay().closing.unwrap().cause(), Cause::Interrupted);
        let stored = wire::Receipt::Stored;
        bench.shard.take_receipt(bench.now, room_id(1), Epoch(0), stored, &mut bench.sent);
        bench.shard.advance(bench.now + ROOM_LINGER, &mut bench.sent);
        assert!(bench.shard.endpoints.is_empty());
    }
}

#[test]
fn busy_rooms_cannot_keep_another_rooms_log_from_the_center() {
    let mut bench = Bench::new(9);
    (0..9).for_each(|room| bench.open_and_start(room));
    let mut reported = Vec::new();
    for _ in 0..9 {
        bench.flood(0..9, 1);
        reported.extend(bench.shard.take_report(1).reports.iter().map(|report| report.room_id[0]));
    }
    reported.sort_unstable();
    assert_eq!(reported, [0, 1, 2, 3, 4, 5, 6, 7, 8]);
}
