//! The live log.

use std::sync::atomic::{AtomicU32, Ordering};

use tickwarden_proto::sha256;

use super::*;

on_every_store!(
    a_batch_costs_the_same_rows_for_any_number_of_logs_and_each_reads_back_whole,
    only_the_next_entry_from_the_logs_own_writer_and_epoch_is_appended,
    short_logs_are_read_together_from_segments_and_batches_of_any_writer,
    a_fence_that_comes_during_an_append_keeps_it_out,
    a_log_that_has_moved_is_read_from_both_writers_and_a_cursor_reads_only_what_is_new,
    a_removed_log_leaves_no_row_once_its_generation_is_compacted,
    a_reader_and_a_compactor_that_race_an_appender_lose_no_entry,
    a_damaged_row_of_a_log_or_a_compaction_loses_no_entry_and_is_written_anew,
    a_segment_whose_bytes_are_damaged_is_named_and_cuts_only_its_own_log,
);

fn log(number: u32) -> LogId {
    std::array::from_fn(|at| sha256(&number.to_le_bytes())[at])
}

fn entry(log: &LogId, index: u32) -> Bytes {
    [&log[..], &sha256(&index.to_le_bytes())].concat().repeat(10).into()
}

fn second(seconds: u32) -> UnixMs {
    UnixMs(1_000_000 + 1000 * u64::from(seconds))
}

fn append(tx: &mut Transaction<'_>, writer: &str, log: &LogId, epoch: u32, index: u32) -> Appended {
    let end = LogPosition { epoch, entries: index + 1, marks: [index; 5] };
    tx.append_to_log((writer, log), (entry(log, index), end), second(index)).unwrap()
}

impl Fixture {
    fn open_logs(&self, writer: &str, logs: &[LogId], epoch: u32, entries: u32) {
        let position = LogPosition { epoch, entries, ..LogPosition::default() };
        self.change(|tx| {
            tx.prefetch([Query::logs(logs)]).unwrap();
            logs.iter().for_each(|log| tx.open_log(writer, log, position).unwrap());
        });
    }

    fn append(&self, writer: &str, log: &LogId, epoch: u32, index: u32) -> Appended {
        self.store.write(|tx| Result::Ok(append(tx, writer, log, epoch, index))).unwrap()
    }

    fn compact(&self, now: UnixMs) {
        while self.store.compact_logs(now).unwrap() == Some(now) {}
    }

    #[track_caller]
    fn assert_reads(&self, log: &LogId, cursor: &mut LogCursor, wanted: std::ops::Range<u32>) {
        let entries = self.store.read().read_log(log, cursor).unwrap();
        assert_eq!(entries.len(), wanted.len());
        assert!(entries.into_iter().eq(wanted.map(|index| entry(log, index))));
    }

    fn rows_of(&self, table: &str) -> usize {
        self.rows().iter().filter(|row| row.starts_with(&format!("{table}/"))).count()
    }
}

fn a_batch_costs_the_same_rows_for_any_number_of_logs_and_each_reads_back_whole(kind: Kind) {
    let (fixture, logs): (_, Vec<_>) = (Fixture::new(kind), (0..100).map(log).collect());
    fixture.open_logs("a", &logs, 0, 0);
    let written = || fixture.store.meters.rows_written.get();
    for index in 0..50 {
        let before = written();
        let appended = fixture.store.write(|tx| {
            Result::Ok(logs.iter().all(|log| append(tx, "a", log, 0, index) == Appended::Stored))
        });
        assert!(appended.unwrap());
        assert_eq!(written() - before, if index % 40 == 0 { 3 } else { 2 });
        fixture.compact(second(index));
    }
    assert_eq!(["log_batches", "log_segments"].map(|it| fixture.rows_of(it)), [10, 100]);
    for (log, from) in logs.iter().zip([0, 1, 39, 40, 49, 50]) {
        fixture.assert_reads(log, &mut LogCursor::at(from), from..50);
    }
    // Its server has gone, and the last generation was never closed.
    fixture.compact(second(90));
    assert_eq!(["log_batches", "log_segments"].map(|it| fixture.rows_of(it)), [0, 200]);
    fixture.assert_reads(&logs[7], &mut LogCursor::default(), 0..50);
}

fn only_the_next_entry_from_the_logs_own_writer_and_epoch_is_appended(kind: Kind) {
    let (fixture, log) = (Fixture::new(kind), log(0));
    fixture.open_logs("a", &[log], 3, 0);
    let tries = [("a", 3, 0), ("a", 3, 0), ("a", 3, 2), ("a", 2, 1), ("b", 3, 1), ("a", 3, 1)];
    let outcomes = tries.map(|(writer, epoch, index)| fixture.append(writer, &log, epoch, index));
    use Appended::*;
    assert_eq!(outcomes, [Stored, Repeated, Gap, Fenced, Fenced, Stored]);
    let end = fixture.store.read().log_position("a", &log).unwrap();
    assert_eq!(end, Some(LogPosition { epoch: 3, entries: 2, marks: [1; 5] }));
    fixture.assert_reads(&log, &mut LogCursor::default(), 0..2);
}

fn short_logs_are_read_together_from_segments_and_batches_of_any_writer(kind: Kind) {
    let (fixture, logs) = (Fixture::new(kind), [0, 1, 2, 3].map(log));
    fixture.open_logs("a", &logs[..2], 0, 0);
    fixture.open_logs("b", &logs[2..], 0, 0);
    let lengths = [45, 3, 41, 0];
    for index in 0..45 {
        for ((log, writer), length) in logs.iter().zip(["a", "a", "b", "b"]).zip(lengths) {
            if index < length {
                assert_eq!(fixture.append(writer, log, 0, index), Appended::Stored);
            }
        }
        fixture.compact(second(index));
    }
    assert!(fixture.rows_of("log_segments") > 0 && fixture.rows_of("log_batches") > 0);
    let read = fixture.store.read().read_short_logs(&logs).unwrap().unwrap();
    let whole = |(log, length)| (0..length).map(|index| entry(log, index)).collect::<Vec<_>>();
    assert_eq!(read, logs.iter().zip(lengths).map(whole).collect::<Vec<_>>());
}

fn a_fence_that_comes_during_an_append_keeps_it_out(kind: Kind) {
    let (fixture, log) = (Fixture::new(kind), log(0));
    fixture.open_logs("a", &[log], 0, 0);
    let appended = fixture.store.write(|tx| {
        let appended = append(tx, "a", &log, 0, 0);
        fixture.change(|tx| _ = tx.fence_log("a", &log).unwrap());
        Result::Ok(appended)
    });
    assert_eq!(appended.unwrap(), Appended::Fenced);
    fixture.assert_reads(&log, &mut LogCursor::default(), 0..0);
}

fn a_log_that_has_moved_is_read_from_both_writers_and_a_cursor_reads_only_what_is_new(kind: Kind) {
    let (fixture, log, mut cursor) = (Fixture::new(kind), log(0), LogCursor::default());
    for (epoch, writer) in (0..).zip(["a", "b", "a"]) {
        fixture.open_logs(writer, &[log], epoch, epoch * 5);
        (epoch * 5..epoch * 5 + 5).for_each(|index| _ = fixture.append(writer, &log, epoch, index));
        fixture.change(|tx| _ = tx.fence_log(writer, &log).unwrap());
        fixture.assert_reads(&log, &mut cursor, epoch * 5..epoch * 5 + 5);
    }
    let before = fixture.store.meters.rows_read.get();
    fixture.assert_reads(&log, &mut cursor, 15..15);
    assert_eq!(fixture.store.meters.rows_read.get() - before, 1);
    for seconds in [0, 42, 100] {
        fixture.compact(second(seconds));
        fixture.assert_reads(&log, &mut LogCursor::default(), 0..15);
    }
}

fn a_removed_log_leaves_no_row_once_its_generation_is_compacted(kind: Kind) {
    let (fixture, log) = (Fixture::new(kind), log(0));
    fixture.open_logs("a", &[log], 0, 0);
    // So many in one moment that the first generation fills up.
    for index in 0..260 {
        let end = LogPosition { entries: index + 1, ..LogPosition::default() };
        let entry = || (entry(&log, index), end);
        fixture.change(|tx| _ = tx.append_to_log(("a", &log), entry(), second(0)).unwrap());
    }
    fixture.compact(second(0));
    assert_eq!(["log_batches", "log_segments"].map(|it| fixture.rows_of(it)), [4, 1]);
    fixture.assert_reads(&log, &mut LogCursor::default(), 0..260);
    fixture.change(|tx| {
        tx.remove_log(&log);
        tx.remove_log_writer("a");
    });
    fixture.assert_reads(&log, &mut LogCursor::default(), 0..0);
    fixture.compact(second(100));
    assert_eq!(fixture.rows(), [""; 0]);
}

/// Every generation is due as soon as it is opened, so each compaction meets appends and reads.
fn a_reader_and_a_compactor_that_race_an_appender_lose_no_entry(kind: Kind) {
    const ENTRIES: u32 = 150;
    let (fixture, log, stored) = (Fixture::new(kind), log(0), AtomicU32::new(0));
    fixture.open_logs("a", &[log], 0, 0);
    std::thread::scope(|scope| {
        let appender = scope.spawn(|| {
            for index in 0..ENTRIES {
                assert_eq!(fixture.append("a", &log, 0, index), Appended::Stored);
                stored.store(index + 1, Ordering::SeqCst);
            }
        });
        let reader = scope.spawn(|| {
            for _ in 0..ENTRIES {
                let least = stored.load(Ordering::SeqCst) as usize;
                let read = fixture.store.read().read_log(&log, &mut LogCursor::default()).unwrap();
                assert!(read.len() >= least, "{} of {least}", read.len());
            }
        });
        for minute in (10..).take_while(|_| !(appender.is_finished() && reader.is_finished())) {
            let compacted = fixture.store.compact_logs(UnixMs(second(0).0 + minute * 60_000));
            assert!(matches!(compacted, Ok(_) | Err(StoreError::Contended)));
        }
    });
    fixture.assert_reads(&log, &mut LogCursor::default(), 0..ENTRIES);
}

impl Fixture {
    fn damage_after_review(&self) -> Vec<String> {
        self.store.review_damage(second(50), |_, _| Result::Ok(())).unwrap();
        self.store.read().scan(&Scan::<Damage>::all(9)).unwrap().iter().map(Record::id).collect()
    }
}

fn a_damaged_row_of_a_log_or_a_compaction_loses_no_entry_and_is_written_anew(kind: Kind) {
    let (fixture, log) = (Fixture::new(kind), log(0));
    fixture.open_logs("a", &[log], 0, 0);
    (0..45).for_each(|index| _ = fixture.append("a", &log, 0, index));
    fixture.compact(second(45));
    fixture.change(|tx| tx.remove_log_writer("a"));
    let generation = format!("a/{:016x}", second(40).0);
    testing::damage_row(&fixture.store, "logs", &hex::encode(log)).unwrap();
    testing::damage_row(&fixture.store, "log_compactions", &generation).unwrap();
    fixture.assert_reads(&log, &mut LogCursor::default(), 0..45);
    fixture.compact(second(100));
    assert_eq!(fixture.damage_after_review(), [""; 0]);
    fixture.assert_reads(&log, &mut LogCursor::default(), 0..45);
    fixture.compact(second(100));
    assert_eq!(["log_batches", "log_segments"].map(|it| fixture.rows_of(it)), [0, 2]);
    fixture.assert_reads(&log, &mut LogCursor::default(), 0..45);
}

fn a_segment_whose_bytes_are_damaged_is_named_and_cuts_only_its_own_log(kind: Kind) {
    let (fixture, logs) = (Fixture::new(kind), [log(0), log(1)]);
    for log in &logs {
        fixture.change(|tx| tx.import_log(log, (0..5).map(|index| (index, entry(log, index)))));
        fixture.change(|tx| tx.import_log(log, (5..9).map(|index| (index, entry(log, index)))));
    }
    let id = format!("{}/0000000008", hex::encode(logs[0]));
    let table =
        fixture.store.schema.iter().find(|it| it.table.name == "log_segments").unwrap().table;
    fixture.change(|tx| {
        let row = tx.row(table, &id).unwrap().unwrap();
        tx.put_row(table, crate::backend::Row { attachment: Some("rubbish".into()), ..row });
    });
    fixture.assert_reads(&logs[0], &mut LogCursor::default(), 0..5);
    fixture.assert_reads(&logs[1], &mut LogCursor::default(), 0..9);
    assert_eq!(fixture.damage_after_review(), [format!("log_segments/{id}")]);
}
