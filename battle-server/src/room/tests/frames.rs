use tickwarden_proto::EndCause;

use super::*;

#[test]
fn an_hour_is_54_000_frames_whatever_the_seats_do() {
    let mut fixture = Fixture::started(&[0, 1]);
    fixture.wait_ms(3_599_999);
    assert_eq!(fixture.stored().last_frame.0, 53_999);
    fixture.wait_ms(1);
    fixture.assert_events(&[(54_000, Entry::End { cause: EndCause::TimeUp })]);
}

#[test]
fn a_late_command_lands_in_the_next_frame_even_if_the_timer_is_late_too() {
    let mut fixture = Fixture::started(&[0, 1]);
    fixture.now = Time(Duration::from_millis(66));
    fixture.send(0, 0, b"in time");
    fixture.now = Time(Duration::from_millis(67));
    fixture.send(1, 0, b"late");
    fixture.run_to(5);
    assert_eq!(fixture.commands(), [(1, 0, 0), (2, 1, 0)]);
}

#[test]
fn a_command_sent_again_after_a_reconnect_is_in_the_log_once() {
    let mut fixture = Fixture::started(&[0, 1]);
    fixture.send(0, 0, b"buy");
    fixture.run_to(1);
    fixture.join(0);
    let next = |n: &_| {
        if let notice::Kind::Welcome(welcome) = n { Some(welcome.next_command) } else { None }
    };
    assert_eq!(fixture.notices(0).filter_map(next).collect::<Vec<_>>(), [0, 1]);
    fixture.send(0, 0, b"buy");
    fixture.send(0, 1, b"sell");
    fixture.run_to(3);
    assert_eq!(fixture.commands(), [(1, 0, 0), (2, 0, 1)]);
}

#[test]
fn the_largest_command_and_a_burst_go_through_in_order() {
    let mut fixture = Fixture::started(&[0, 1]);
    (0..8).for_each(|number| fixture.send(0, number, &[0; 1000]));
    fixture.send(1, 0, &[0; 1001]);
    fixture.run_to(10);
    assert_eq!(fixture.commands(), (0..8).map(|n| (n + 1, 0, n)).collect::<Vec<_>>());
    assert_eq!(refusals(&fixture, 1), [(refused::Reason::TooLarge, 0, 0)]);
    fixture.join(1);
    assert_eq!(refusals(&fixture, 1).len(), 2, "a new connection is told again");
}

#[test]
fn a_flood_is_refused_with_a_reason_and_no_harm_to_others() {
    let mut fixture = Fixture::started(&[0, 1]);
    for frame in 1..=900 {
        (0..50).for_each(|n| fixture.send(0, (frame - 1) * 50 + n, &[0; 92]));
        fixture.send(1, frame, &[0; 16]);
        fixture.run_to(frame);
    }
    let (flood, honest): (Vec<_>, Vec<_>) = fixture.commands().into_iter().partition(|c| c.1 == 0);
    assert_eq!(honest, (1..=900).map(|frame| (frame, 1, frame)).collect::<Vec<_>>());
    assert!(flood.len() * 100 <= 256 * 1024 + 60 * 8192);
    fixture.run_to(1200);
    let flood: Vec<_> = fixture.commands().into_iter().filter(|c| c.1 == 0).collect();
    let refusals = refusals(&fixture, 0);
    assert!(refusals.len() <= 900 && refusals.iter().all(|r| r.0 == refused::Reason::OverBudget));
    let refused: u32 = refusals.iter().map(|(_, first, last)| last - first + 1).sum();
    assert_eq!(flood.len() as u32 + refused, 900 * 50, "each is either logged or refused");
    assert_eq!(fixture.dismissals(), []);
}

#[test]
fn a_backlog_longer_than_a_chunk_is_cut_at_whole_frames() {
    let mut fixture = Fixture::started(&[0; 32]);
    for seat in 0..32 {
        (0..8).for_each(|number| fixture.send(seat, number, &[seat; 1000]));
    }
    fixture.run_to(8);
    fixture.room.close(fixture.now, Cause::Interrupted, &mut fixture.out);
    let (first, more) = fixture.room.take_report().unwrap();
    assert!(more && replay::read_chunk_record(&first.chunk).unwrap().closing.is_none());
    fixture.file.extend(first.chunk);
    assert_eq!((fixture.commands().len(), fixture.closed_by()), (32 * 8, Some(Cause::Interrupted)));
}

#[test]
fn a_command_is_logged_by_its_last_frame_or_refused_even_behind_a_backlog() {
    let mut fixture = Fixture::started(&[0, 1]);
    fixture.run_to(10);
    for (number, (len, last_frame)) in
        (0..).zip([(0, 10), (0, 9), (1000, 11), (1000, 0), (20, 12), (0, 12), (0, 11)])
    {
        let command = wire::Command {
            number,
            payload: vec![0; len],
            frames_held: 10,
            last_frame,
            ..Default::default()
        };
        fixture.input(Input::Command(Seat(0), (&command).into()));
    }
    fixture.run_to(15);
    assert_eq!(fixture.commands(), [(11, 0, 2), (12, 0, 3), (12, 0, 5)]);
    assert_eq!(
        refusals(&fixture, 0),
        [(0, 1), (4, 4), (6, 6)].map(|(a, b)| (refused::Reason::Expired, a, b))
    );
}

#[test]
fn a_command_that_is_too_large_takes_no_other_with_it() {
    let mut fixture = Fixture::started(&[0, 1]);
    fixture.send(0, 0, &[0; 1001]);
    fixture.send(0, 1, b"small");
    fixture.run_to(1);
    assert_eq!(
        (fixture.commands(), refusals(&fixture, 0)),
        (vec![(1, 0, 1)], vec![(refused::Reason::TooLarge, 0, 0)])
    );
}

#[test]
fn a_pause_before_the_first_frame_of_a_long_running_server_costs_no_more_than_any() {
    let mut fixture = Fixture::new(&[0, 1], |rules, _| {
        (rules.start_without_missing, rules.load_timeout_s) = (true, 3600)
    });
    fixture.join(0);
    fixture.wait_ms(3_600_000);
    fixture.report(0, report::Kind::Request(wire::Request::Pause.into()));
    fixture.send(0, 0, &[0; 1001]);
    fixture.wait_ms(2500);
    let lags = fixture.notices(0).filter(|notice| matches!(notice, notice::Kind::Lagging(_)));
    assert_eq!(
        (lags.count(), refusals(&fixture, 0).len()),
        (3, 1),
        "and refusals do not wait for a frame"
    );
}

#[test]
fn evidence_is_never_stored_ahead_of_its_frames() {
    let mut fixture = Fixture::started(&[0, 1].repeat(16));
    (0..32 * 8).for_each(|n| fixture.send((n % 32) as u8, n / 32, &[7; 1000]));
    fixture.run_to(15);
    fixture.claim(0, 15, TRUE);
    let reports = std::iter::from_fn(|| fixture.room.take_report());
    let chunks: Vec<_> =
        reports.map(|(it, _)| replay::read_chunk_record(&it.chunk).unwrap()).collect();
    let with_claim = chunks.iter().find(|chunk| !chunk.claims.is_empty()).unwrap();
    assert!(chunks.len() > 2 && with_claim.last_frame == 15);
}

#[test]
fn a_room_that_hears_nothing_of_its_handover_plays_on_and_is_left_in_peace() {
    let mut fixture = Fixture::started(&[0, 1]);
    fixture.run_to(15);
    assert_eq!(fixture.room.begin_handover(fixture.now, &mut fixture.out).unwrap().last_frame, 15);
    fixture.send(0, 0, b"waits");
    fixture.wait_ms(2999);
    assert_eq!(fixture.stored().last_frame.0, 15);
    fixture.wait_ms(1001);
    assert_eq!((fixture.stored().last_frame.0, fixture.commands()), (30, vec![(16, 0, 0)]));
    assert_eq!(fixture.room.begin_handover(fixture.now, &mut fixture.out), None);
}
