use tickwarden_proto::limits::ROOMS_PER_HANDOVER;

use super::*;

/// A server that is told at 1,500 ms to drain.
fn draining(rooms: u8, spare_rooms: u32) -> Fixture {
    let mut fixture = Fixture::new(rooms);
    fixture.spare_rooms = spare_rooms;
    fixture.run_to(1500);
    fixture.input(Input::Drain);
    fixture
}

fn handover_sizes(fixture: &Fixture) -> Vec<u32> {
    fixture.handovers.iter().map(|(_, handover)| handover.rooms.len() as u32).collect()
}

#[test]
fn rooms_move_a_few_at_a_time_with_all_their_frames_and_then_the_server_stops() {
    let mut fixture = draining(2 * ROOMS_PER_HANDOVER as u8 + 3, 1000);
    fixture.latency = Duration::from_millis(100);
    fixture.run_to(3000);
    assert_eq!(handover_sizes(&fixture), [ROOMS_PER_HANDOVER, ROOMS_PER_HANDOVER, 3]);
    let times: Vec<_> = fixture.handovers.iter().map(|&(ms, _)| ms).collect();
    assert_eq!(times, [1700, 1900, 2100], "each follows a heartbeat and a flush, with no pause");
    for room in fixture.handovers.iter().flat_map(|(_, handover)| &handover.rooms) {
        assert_eq!(room.last_frame, fixture.last_stored_frame(room.room_id[0]));
    }
    assert!(fixture.sent[2..].iter().all(|(_, batch)| batch.capacity == 0));
    assert!(fixture.uplink.has_stopped() && fixture.sent.last().unwrap().1.has_stopped);
}

#[test]
fn no_more_rooms_stop_their_clocks_than_other_servers_have_space_for() {
    let mut fixture = draining(5, 0);
    fixture.run_to(4500);
    assert_eq!((fixture.handovers.len(), fixture.last_stored_frame(0)), (0, 67));
    fixture.spare_rooms = 2;
    fixture.run_to(5500);
    assert_eq!(handover_sizes(&fixture), [2, 2, 1]);
}

#[test]
fn no_room_stops_its_clock_while_the_center_is_down() {
    let mut fixture = draining(1, 10);
    fixture.center = Center::Down;
    fixture.run_to(5000);
    fixture.center = Center::Stores;
    fixture.run_to(5500);
    let [(5500, handover)] = &fixture.handovers[..] else { panic!("{:?}", fixture.handovers) };
    assert_eq!(handover.rooms[0].last_frame, 82);
}

#[test]
fn a_room_plays_on_if_the_handover_fails_or_finds_no_server() {
    for destination in [None, Some("")] {
        let mut fixture = draining(1, 10);
        fixture.destination = destination;
        fixture.run_to(2500);
        assert_eq!(fixture.handovers[0].0, 1500);
        assert_eq!((fixture.last_stored_frame(0), fixture.metrics.open_rooms), (37, 1));
        assert!(!fixture.uplink.has_stopped());
    }
}
