use super::*;

/// The chunks of a room that has reported once a second from its start.
fn one_per_second(seconds: u32) -> Vec<(u32, u32)> {
    (0..=seconds).map(|second| (second, second * 15)).collect()
}

#[test]
fn batches_are_spooled_in_an_outage_and_delivered_in_order_after_it() {
    let mut fixture = Fixture::new(2);
    fixture.run_to(1000);
    fixture.center = Center::Down;
    fixture.run_to(6000);
    let spooled = fixture.spooled();
    assert_eq!((spooled.batches, fixture.metrics.spool_bytes), (5, spooled.bytes));
    assert_eq!((fixture.sent.len(), fixture.metrics.is_center_up), (7, false), "one try a second");

    fixture.center = Center::Stores;
    fixture.run_to(7000);
    assert_eq!([fixture.chunks(0), fixture.chunks(1)], [one_per_second(7), one_per_second(7)]);
    assert_eq!((fixture.spooled(), fixture.metrics.is_center_up), (SpoolStatus::default(), true));
    assert!(fixture.sent[7..].iter().all(|(_, batch)| batch.uptime_ms == 7001));
}

#[test]
fn a_heartbeat_with_no_chunks_is_not_spooled() {
    let mut fixture = Fixture::new(0);
    fixture.center = Center::Down;
    fixture.run_to(3000);
    assert_eq!((fixture.sent.len(), fixture.spooled().batches), (4, 0));
}

#[test]
fn a_backlog_is_spooled_for_two_seconds_at_most_before_the_center_is_tried_again() {
    let mut fixture = Fixture::new(0);
    (fixture.center, fixture.has_endless_backlog) = (Center::Down, true);
    fixture.run_to(5000);
    assert_eq!(fixture.send_times(), [10, 2020, 4030]);
}

#[test]
fn the_spool_empties_even_if_each_call_takes_longer_than_a_heartbeat() {
    let mut fixture = Fixture::new(1);
    fixture.center = Center::Down;
    fixture.run_to(4000);
    (fixture.center, fixture.latency) = (Center::Stores, Duration::from_secs(2));
    let left = [5000, 9000, 13_000, 17_000, 21_000].map(|ms| {
        fixture.run_to(ms);
        fixture.spooled().batches
    });
    assert_eq!(left, [4, 3, 2, 1, 0], "two are sent for each that is added");
    assert!(fixture.chunks(0).iter().map(|&(index, _)| index).eq(0..10));
}

#[test]
fn a_batch_whose_reply_is_lost_is_sent_again_unchanged() {
    for spool in [None, Some(MemorySpool::new(u64::MAX))] {
        let mut fixture = Fixture::with_spool("first", spool, 1);
        fixture.run_to(0);
        fixture.center = Center::LosesReplies;
        fixture.run_to(1000);
        fixture.center = Center::Stores;
        fixture.run_to(3000);
        assert_eq!(fixture.sent[1].1.reports, fixture.sent[2].1.reports);
        assert_eq!(fixture.chunks(0)[..3], [(0, 0), (1, 15), (1, 15)]);
        assert_eq!((fixture.chunks(0)[3].0, fixture.last_stored_frame(0)), (2, 45));
    }
}

#[test]
fn a_reply_without_one_receipt_per_report_counts_as_a_failure() {
    let mut fixture = Fixture::new(1);
    fixture.center = Center::OmitsReceipts;
    fixture.run_to(1000);
    assert_eq!((fixture.spooled().batches, fixture.metrics.is_center_up), (2, false));
}

#[test]
fn a_batch_that_the_center_rejects_is_tried_again_then_set_aside_and_then_cut_anew() {
    let mut fixture = Fixture::new(1);
    fixture.center = Center::RejectsChunk(1);
    fixture.run_to(1000);
    assert_eq!((fixture.spooled().batches, fixture.spooled().lost), (1, 0));
    fixture.run_to(2000);
    assert_eq!((fixture.spooled().batches, fixture.spooled().lost), (0, 1));
    assert_eq!(fixture.chunks(0), [(0, 0), (2, 30)]);
    fixture.center = Center::Stores;
    fixture.run_to(4000);
    assert_eq!(fixture.chunks(0)[..3], [(0, 0), (1, 15), (2, 30)]);
    assert_eq!(fixture.last_stored_frame(0), 60);
}

#[test]
fn a_closing_that_was_in_a_lost_batch_is_reported_again() {
    let mut fixture = Fixture::new(0);
    // Nobody loads, so it closes after a minute.
    fixture.open(0, &[0]);
    fixture.center = Center::RejectsChunk(0);
    fixture.run_to(61_000);
    assert_eq!((fixture.spooled().lost, fixture.stored.len()), (1, 0));
    fixture.center = Center::Stores;
    fixture.run_to(65_000);
    assert!(matches!(&fixture.stored[&0][..], [chunk] if chunk.closing.is_some()));
}

#[test]
fn with_a_full_spool_logs_wait_in_their_rooms_and_nothing_is_lost() {
    let mut fixture = Fixture::new(1);
    fixture.center = Center::Down;
    fixture.run_to(1000);
    fixture.spool.as_mut().unwrap().most_bytes = fixture.spooled().bytes;
    fixture.run_to(9000);
    assert_eq!((fixture.spooled().batches, fixture.metrics.is_spool_failing), (2, true));

    fixture.center = Center::Stores;
    fixture.run_to(11_000);
    assert_eq!(fixture.chunks(0), [(0, 0), (1, 15), (2, 30), (3, 165)]);
}

#[test]
fn a_spool_that_has_space_again_is_used_again() {
    let mut fixture = Fixture::with_spool("first", Some(MemorySpool::new(0)), 1);
    fixture.center = Center::Down;
    fixture.run_to(3000);
    fixture.spool.as_mut().unwrap().most_bytes = u64::MAX;
    fixture.run_to(5000);
    assert_eq!((fixture.spooled().batches, fixture.metrics.is_spool_failing), (2, false));
}
