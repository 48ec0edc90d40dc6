use tickwarden_proto::limits::{MAX_COMMAND_BYTES, MINUTE_BUDGET_BYTES};
use tickwarden_proto::wire::refused;
use tickwarden_proto::{EndCause, ForfeitCause};

use super::*;

fn forfeit(seat: u8) -> Entry<'static> {
    Entry::Forfeited { seat: Seat(seat), cause: ForfeitCause::Abandoned }
}

fn away(seat: u8) -> Entry<'static> {
    Entry::Disconnected { seat: Seat(seat) }
}

fn refusals(table: &Table, seat: u8) -> Vec<(refused::Reason, u32, u32)> {
    let refusals = table.notices(seat).filter_map(|notice| match notice {
        notice::Kind::Refused(refused) => Some((refused.reason(), refused.first, refused.last)),
        _ => None,
    });
    refusals.collect()
}

#[test]
fn an_hour_is_54_000_frames_whatever_the_seats_do() {
    let mut table = Table::started(&[0, 1]);
    table.wait_ms(3_599_999);
    assert_eq!(table.stored().last_frame.0, 53_999);
    table.wait_ms(1);
    table.assert_events(&[(54_000, Entry::End { cause: EndCause::TimeUp })]);
}

#[test]
fn a_late_command_lands_in_the_next_frame_even_if_the_timer_is_late_too() {
    let mut table = Table::started(&[0, 1]);
    table.now = Time(Duration::from_millis(66));
    table.send(0, 0, b"in time");
    table.now = Time(Duration::from_millis(67));
    table.send(1, 0, b"late");
    table.run_to(5);
    assert_eq!(table.commands(), [(1, 0, 0), (2, 1, 0)]);
}

#[test]
fn a_command_sent_again_after_a_reconnect_is_in_the_log_once() {
    let mut table = Table::started(&[0, 1]);
    table.send(0, 0, b"buy");
    table.run_to(1);
    table.join(0);
    let next = |n: &_| {
        if let notice::Kind::Welcome(welcome) = n { Some(welcome.next_command) } else { None }
    };
    assert_eq!(table.notices(0).filter_map(next).collect::<Vec<_>>(), [0, 1]);
    table.send(0, 0, b"buy");
    table.send(0, 1, b"sell");
    table.run_to(3);
    assert_eq!(table.commands(), [(1, 0, 0), (2, 0, 1)]);
}

#[test]
fn the_largest_command_and_a_burst_go_through_in_order() {
    let mut table = Table::started(&[0, 1]);
    (0..8).for_each(|number| table.send(0, number, &[0; MAX_COMMAND_BYTES]));
    table.send(1, 0, &[0; MAX_COMMAND_BYTES + 1]);
    table.run_to(10);
    assert_eq!(table.commands(), (0..8).map(|n| (n + 1, 0, n)).collect::<Vec<_>>());
    assert_eq!(refusals(&table, 1), [(refused::Reason::TooLarge, 0, 0)]);
    table.join(1);
    assert_eq!(refusals(&table, 1).len(), 2, "a new connection is told again");
}

#[test]
fn a_flood_is_refused_with_a_reason_and_no_harm_to_others() {
    let mut table = Table::started(&[0, 1]);
    for frame in 1..=900 {
        (0..50).for_each(|n| table.send(0, (frame - 1) * 50 + n, &[0; 92]));
        table.send(1, frame, &[0; 16]);
        table.run_to(frame);
    }
    let (flood, honest): (Vec<_>, Vec<_>) = table.commands().into_iter().partition(|c| c.1 == 0);
    assert_eq!(honest, (1..=900).map(|frame| (frame, 1, frame)).collect::<Vec<_>>());
    assert!(flood.len() * 100 <= 2 * MINUTE_BUDGET_BYTES);
    let refusals = refusals(&table, 0);
    assert!(refusals.len() <= 900 && refusals.iter().all(|r| r.0 == refused::Reason::OverBudget));
    let refused: u32 = refusals.iter().map(|(_, first, last)| last - first + 1).sum();
    assert_eq!(flood.len() as u32 + refused, 900 * 50, "each is either logged or refused");
    assert_eq!(table.dismissals(), []);
}

#[test]
fn a_backlog_longer_than_a_chunk_is_cut_at_whole_frames() {
    let mut table = Table::started(&[0; 32]);
    for seat in 0..32 {
        (0..8).for_each(|number| table.send(seat, number, &[seat; MAX_COMMAND_BYTES]));
    }
    table.run_to(8);
    table.room.close(table.now, Cause::Interrupted, &mut table.out);
    let (first, more) = table.room.take_report().unwrap();
    assert!(more && replay::read_chunk_record(&first.chunk).unwrap().closing.is_none());
    table.file.extend(first.chunk);
    assert_eq!((table.commands().len(), table.closed_by()), (32 * 8, Some(Cause::Interrupted)));
}

#[test]
fn a_seat_that_stays_away_forfeits_and_cannot_return() {
    let mut table = Table::started(&[0, 0, 1]);
    table.leave(0);
    table.run_to(1000);
    table.input(Input::Connected(Seat(0)));
    table.leave(2);
    table.run_to(1801);
    table.input(Input::Connected(Seat(0)));
    assert_eq!(
        table.dismissals(),
        [(0, Reason::Forfeited); 2],
        "connecting without loading is no return"
    );
    table.run_to(4000);
    let end = Entry::End { cause: EndCause::Forfeit };
    table.assert_events(&[
        (1, away(0)),
        (1001, away(2)),
        (1800, forfeit(0)),
        (2801, forfeit(2)),
        (2801, end),
    ]);
    assert_eq!((table.closed_by(), table.stored().last_frame.0), (Some(Cause::Ended), 2801));
}

#[test]
fn a_free_for_all_whose_last_two_players_drop_leaves_the_places_to_the_game() {
    // Seat 0 is out of the game and watches, which no server knows.
    let mut table = Table::started(&[0, 1, 2]);
    table.leave(1);
    table.run_to(30);
    table.leave(2);
    table.run_to(2000);
    let end = Entry::End { cause: EndCause::Forfeit };
    table.assert_events(&[
        (1, away(1)),
        (31, away(2)),
        (1800, forfeit(1)),
        (1831, forfeit(2)),
        (1831, end),
    ]);
}

#[test]
fn seats_that_fall_silent_together_forfeit_in_one_frame() {
    let mut table = Table::started(&[0, 1]);
    table.leave(0);
    table.run_to(7);
    table.leave(1);
    table.run_to(2000);
    let end = Entry::End { cause: EndCause::Forfeit };
    table.assert_events(&[
        (1, away(0)),
        (8, away(1)),
        (1800, forfeit(0)),
        (1800, forfeit(1)),
        (1800, end),
    ]);
}

#[test]
fn a_flapping_link_writes_one_event_a_second() {
    let mut table = Table::started(&[0, 1]);
    for frame in 1..=150 {
        if frame % 2 == 1 {
            table.leave(0)
        } else {
            table.join(0)
        }
        table.run_to(frame);
    }
    assert_eq!(table.stored().entries().count(), 10);
}

#[test]
fn a_command_is_logged_by_its_last_frame_or_refused_even_behind_a_backlog() {
    let mut table = Table::started(&[0, 1]);
    table.run_to(10);
    for (number, (len, last_frame)) in
        (0..).zip([(0, 10), (0, 9), (1000, 11), (1000, 0), (20, 12), (0, 12), (0, 11)])
    {
        let command = wire::Command { number, payload: vec![0; len], frames_held: 10, last_frame };
        table.input(Input::Command(Seat(0), (&command).into()));
    }
    table.run_to(15);
    assert_eq!(table.commands(), [(11, 0, 2), (12, 0, 3), (12, 0, 5)]);
    assert_eq!(
        refusals(&table, 0),
        [(0, 1), (4, 4), (6, 6)].map(|(a, b)| (refused::Reason::Expired, a, b))
    );
}

#[test]
fn chat_that_is_no_line_of_text_reaches_nobody() {
    let mut table = Table::started(&[0, 1]);
    for text in ["", " ", "a\nb", "\u{1b}[2J", &"x".repeat(257), "fine"] {
        table.report(
            0,
            report::Kind::Chat(wire::Chat { seat: 1, text: text.into(), is_for_team: false }),
        );
    }
    let heard = table.notices(1).filter(|notice| matches!(notice, notice::Kind::Chat(_)));
    let fine = wire::Chat { seat: 0, text: "fine".into(), is_for_team: false };
    assert!(heard.eq([&notice::Kind::Chat(fine)]), "and nobody speaks for another seat");
    let declined = notice::Kind::Declined(wire::Declined::ChatMalformed.into());
    assert_eq!(table.notices(0).filter(|&notice| *notice == declined).count(), 5);
}

#[test]
fn a_command_that_is_too_large_takes_no_other_with_it() {
    let mut table = Table::started(&[0, 1]);
    table.send(0, 0, &[0; 1001]);
    table.send(0, 1, b"small");
    table.run_to(1);
    assert_eq!(
        (table.commands(), refusals(&table, 0)),
        (vec![(1, 0, 1)], vec![(refused::Reason::TooLarge, 0, 0)])
    );
}

#[test]
fn a_pause_before_the_first_frame_of_a_long_running_server_costs_no_more_than_any() {
    let mut table = Table::new(&[0, 1], |rules, _| {
        (rules.start_without_missing, rules.load_timeout_s) = (true, 3600)
    });
    table.join(0);
    table.wait_ms(3_600_000);
    table.report(0, report::Kind::Request(wire::Request::Pause.into()));
    table.send(0, 0, &[0; 1001]);
    table.wait_ms(2500);
    let lags = table.notices(0).filter(|notice| matches!(notice, notice::Kind::Lagging(_)));
    assert_eq!(
        (lags.count(), refusals(&table, 0).len()),
        (3, 1),
        "and refusals do not wait for a frame"
    );
}

#[test]
fn evidence_is_never_stored_ahead_of_its_frames() {
    let mut table = Table::started(&[0, 1].repeat(16));
    (0..32 * 8).for_each(|n| table.send((n % 32) as u8, n / 32, &[7; 1000]));
    table.run_to(15);
    table.claim(0, 15, TRUE);
    let reports = std::iter::from_fn(|| table.room.take_report());
    let chunks: Vec<_> =
        reports.map(|(it, _)| replay::read_chunk_record(&it.chunk).unwrap()).collect();
    let with_claim = chunks.iter().find(|chunk| !chunk.claims.is_empty()).unwrap();
    assert!(chunks.len() > 2 && with_claim.last_frame == 15);
}

#[test]
fn a_room_that_hears_nothing_of_its_handover_plays_on_and_is_left_in_peace() {
    let mut table = Table::started(&[0, 1]);
    table.run_to(15);
    assert_eq!(table.room.begin_to_leave(table.now, &mut table.out).unwrap().last_frame, 15);
    table.send(0, 0, b"waits");
    table.wait_ms(2999);
    assert_eq!(table.stored().last_frame.0, 15);
    table.wait_ms(1001);
    assert_eq!((table.stored().last_frame.0, table.commands()), (30, vec![(16, 0, 0)]));
    assert_eq!(table.room.begin_to_leave(table.now, &mut table.out), None);
}
