use super::*;

#[test]
fn a_stop_delivers_every_frame_at_once_and_says_that_the_silence_is_no_loss() {
    let mut fixture = Fixture::new(2);
    fixture.run_to(1500);
    fixture.input(Input::Stop);
    fixture.run_to(1500);
    assert_eq!((fixture.uplink.has_stopped(), fixture.uplink.next_deadline()), (true, None));
    assert_eq!([0, 1].map(|room| fixture.last_stored_frame(room)), [22, 22]);
    let (_, last) = fixture.sent.last().unwrap();
    assert_eq!((last.has_stopped, last.capacity, fixture.spooled().batches), (true, 0, 0));
}

#[test]
fn a_stop_in_an_outage_leaves_the_logs_for_the_next_process_to_deliver() {
    let mut first = Fixture::new(1);
    first.center = Center::Down;
    first.run_to(1500);
    first.input(Input::Stop);
    first.run_to(1500);
    assert_eq!((first.uplink.has_stopped(), first.spooled().batches), (true, 3));

    let mut second = Fixture::with_spool("second", first.spool, 0);
    second.run_to(0);
    assert_eq!(second.chunks(0), [(0, 0), (1, 15), (2, 22)]);
    let loads: Vec<_> =
        second.sent.iter().map(|(_, it)| (&it.server_id[..], it.capacity, it.uptime_ms)).collect();
    assert_eq!(loads, [("first", 0, 0), ("first", 0, 0), ("first", 0, 0), ("second", 200, 1)]);
}

#[test]
fn a_stop_gives_a_slow_center_ten_seconds_and_keeps_the_rest_in_the_spool() {
    let mut fixture = Fixture::new(1);
    fixture.center = Center::Down;
    fixture.run_to(29_500);
    (fixture.center, fixture.latency) = (Center::Stores, Duration::from_secs(1));
    fixture.input(Input::Stop);
    fixture.run_to(29_500);
    assert_eq!((fixture.uplink.has_stopped(), fixture.now), (true, at(39_500)));
    assert_eq!((fixture.chunks(0).len(), fixture.spooled().batches), (10, 21));
}

#[test]
fn a_server_that_has_lost_a_shard_stops_and_lets_its_silence_count_as_a_loss() {
    let mut fixture = Fixture::new(1);
    fixture.run_to(1500);
    fixture.input(Input::ShardDied);
    fixture.run_to(2000);
    assert_eq!((fixture.uplink.has_stopped(), fixture.last_stored_frame(0)), (true, 30));
    assert!(fixture.sent.iter().all(|(_, batch)| !batch.has_stopped));
}
