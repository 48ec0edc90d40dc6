use super::*;

#[test]
fn a_heartbeat_goes_out_every_second() {
    let mut it = Fixture::new(3);
    it.wait(2_500);
    let uptimes: Vec<_> = it.heartbeats.iter().map(|beat| beat.uptime_ms).collect();
    assert_eq!(uptimes, [0, 1_000, 2_000]);
    let last = &it.heartbeats[2];
    assert_eq!((&*last.server_id, &*last.host, last.workers), ("s1", "h1", 3));
    assert!(!last.has_stopped);
}

#[test]
fn a_server_is_ready_only_while_its_heartbeats_are_accepted() {
    let (mut scheduler, mut now) = (scheduler(1), Duration::ZERO);
    assert!(scheduler.monitor().why_not_ready().is_some());
    for result in [Ok(()), Err(unreachable()), Ok(())] {
        assert!(matches!(scheduler.handle(Input::Tick, now)[0], Output::Heartbeat { .. }));
        now += Duration::from_secs(5);
        assert_eq!(scheduler.handle(Input::Tick, now), [], "the last one is unanswered");
        let is_accepted = result.is_ok();
        assert_eq!(scheduler.handle(Input::HeartbeatSent { result }, now), []);
        assert_eq!(scheduler.monitor().why_not_ready().is_none(), is_accepted);
        now += Duration::from_secs(1);
    }
}
