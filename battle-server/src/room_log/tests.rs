use std::time::{Duration, Instant};

use tickwarden_proto::limits::MAX_UNWRITTEN_LOG_BYTES;

use super::*;

/// Appends frames of many sizes, and returns the same log in one piece with each frame's end.
fn fill(log: &mut RoomLog, bytes: usize) -> (Vec<u8>, Vec<u32>) {
    let (mut plain, mut ends) = (vec![], vec![0]);
    while plain.len() < bytes {
        let (start, frame) = (plain.len(), ends.len());
        let len = if frame % 100 == 0 { 65_536 } else { frame * frame % 5000 };
        log::put_delimited(&mut plain, &vec![frame as u8; len]);
        log.append(&plain[start..]);
        ends.push(plain.len() as u32);
    }
    (plain, ends)
}

fn when_loaded<T>(mut attempt: impl FnMut() -> Result<T, ReadError>) -> T {
    let began = Instant::now();
    loop {
        match attempt() {
            Err(ReadError::Loading) => assert!(began.elapsed() < Duration::from_secs(60)),
            done => return done.unwrap(),
        }
        std::thread::yield_now();
    }
}

fn read_whole(log: &RoomLog) -> Vec<u8> {
    let (mut reader, mut copy) = (LogReader::default(), vec![]);
    while copy.len() < log.end() as usize {
        let range = copy.len() as u32..log.end().min(copy.len() as u32 + 50_001);
        when_loaded(|| reader.load(log, range.clone()));
        reader.append_to(log, &mut copy, range);
    }
    copy
}

#[test]
fn a_long_log_keeps_little_in_memory_and_reads_back_whole_from_any_frame() {
    let folder = tempfile::tempdir().unwrap();
    let on_disk = Pool::new(DiskOverflow::start(folder.path().into()).unwrap(), usize::MAX);
    for pool in [Pool::default(), on_disk] {
        let mut log = RoomLog::new(pool.clone());
        let (plain, ends) = fill(&mut log, 5_000_000);
        assert!(pool.0.held.get() * BLOCK_BYTES <= ROOM_LOG_MEMORY_BYTES + 2 * BLOCK_BYTES);
        assert!(read_whole(&log) == plain);
        let mut reader = LogReader::default();
        for (frame, &end) in ends.iter().enumerate().rev() {
            assert_eq!(when_loaded(|| reader.offset_after(&log, FrameNo(frame as u32))), end);
        }

        drop(log);
        let free = pool.0.free.borrow().len();
        assert_eq!(pool.0.held.get(), 0);
        RoomLog::new(pool.clone()).append(&[0]);
        assert!(free > 0 && pool.0.free.borrow().len() == free, "the blocks are used again");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_disk_that_takes_nothing_loses_nothing_and_memory_has_a_limit_until_it_recovers() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("missing");
    let pool = Pool::new(DiskOverflow::start(folder.clone()).unwrap(), 2_000_000);
    let (mut long, mut short) = (RoomLog::new(pool.clone()), RoomLog::new(pool.clone()));
    fill(&mut short, 100_000);
    let (mut plain, _) = fill(&mut long, MAX_UNWRITTEN_LOG_BYTES + 3_000_000);
    assert!(long.is_out_of_memory() && !short.is_out_of_memory());
    assert!(read_whole(&long) == plain);

    std::fs::create_dir(folder).unwrap();
    when_loaded(|| {
        if pool.0.overflow.has_room() {
            long.append(&[0]);
            plain.push(0);
        }
        if long.is_out_of_memory() { Err(ReadError::Loading) } else { Ok(()) }
    });
    assert!(read_whole(&long) == plain);
}
