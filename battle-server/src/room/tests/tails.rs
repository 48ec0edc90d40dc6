//! What a room that has moved makes of the frames that its clients hand in.

use tickwarden_proto::limits::{LEAST_TAIL_BYTES_PER_S, MAX_TAIL_BYTES, RESUME_WAIT};
use tickwarden_proto::{Epoch, FrameNo, LogDigest, log};

use super::*;

const STORED: u32 = 10;
type Tail = (wire::Tail, Vec<u8>);

/// A room that was lost after frame 30, with ten of them stored, and the whole of its log.
fn lost(act: impl FnOnce(&mut Fixture)) -> (Vec<u8>, Replay) {
    let mut old = Fixture::started(&[0, 1]);
    old.run_to(STORED);
    old.stored();
    let stored = old.file.clone();
    act(&mut old);
    old.run_to(30);
    (stored, old.stored())
}

fn with_commands(old: &mut Fixture) {
    (0..6).for_each(|number| old.send(0, number, &[number as u8; 900]));
}

/// The next room, which the center has confirmed. `earlier` are moves to servers that stored nothing.
fn moved(stored: &[u8], earlier: u32, old_client_seats: u32) -> Fixture {
    let mut new = Fixture::new(&[0, 1], |_, _| {});
    let moves = (1..=earlier + 1).map(|epoch| wire::Move { epoch, frame: STORED }).collect();
    let resumption = wire::Resumption { moves, old_client_seats, ..Default::default() };
    new.room.restore(new.now, &Replay::read(stored).unwrap(), &resumption);
    let route = Some(wire::Route { server: "new".into(), epoch: earlier + 1 });
    new.input(Input::Orders(wire::Orders { route, ..Default::default() }));
    new.file = stored.into();
    new
}

/// What a client hands in that has `whole` up to this frame, from a server of this epoch.
fn tail(whole: &Replay, epoch: u32, last: u32) -> Tail {
    let (mut digest, mut bytes) = (LogDigest::default(), Vec::new());
    for (number, frame) in whole.frames().take(last as usize) {
        let mut encoded = Vec::new();
        log::put_delimited(&mut encoded, frame);
        digest.add(&encoded);
        bytes.extend(encoded.iter().filter(|_| number.0 > STORED));
    }
    let tag = LogKey::from_slice(&[3; 32]).unwrap().tag(Epoch(epoch), FrameNo(last), &digest);
    (digest.tail(Epoch(epoch), tag), bytes)
}

impl Fixture {
    fn hand_in(&mut self, seat: u8, (claim, bytes): Tail) {
        self.input(Input::Connected(Seat(seat)));
        self.report(seat, report::Kind::Tail(claim));
        bytes.chunks(1000).for_each(|part| self.report(seat, report::Kind::TailPart(part.into())));
        self.wait_ms(0);
    }

    /// The frame after which this seat was told that the log goes on.
    fn goes_on_after(&self, seat: u8) -> Option<u32> {
        self.notices(seat).find_map(|notice| match notice {
            notice::Kind::Welcome(welcome) => Some(welcome.moves[0].frame),
            _ => None,
        })
    }
}

#[test]
fn the_withdrawal_of_a_match_s_first_offer_leaves_the_room_that_has_moved_here_alone() {
    let (stored, whole) = lost(with_commands);
    let mut new = moved(&stored, 0, 0);
    new.input(Input::Orders(wire::Orders { is_cancelled: true, ..Default::default() }));
    [0, 1].into_iter().for_each(|seat| new.hand_in(seat, tail(&whole, 0, 30)));
    assert_eq!((new.room.is_open(), new.goes_on_after(0)), (true, Some(30)));
}

#[test]
fn the_longest_true_tail_wins_whoever_comes_first_and_its_commands_are_not_taken_again() {
    let (stored, whole) = lost(with_commands);
    for lasts in [[30, 12], [12, 30]] {
        let mut new = moved(&stored, 0, 0);
        new.hand_in(0, tail(&whole, 0, lasts[0]));
        assert_eq!(new.goes_on_after(0), None, "the other seat may have more");
        new.hand_in(1, tail(&whole, 0, lasts[1]));
        assert_eq!([0, 1].map(|seat| new.goes_on_after(seat)), [Some(30); 2]);
        (0..2).for_each(|seat| new.join(seat));
        new.send(0, 5, b"again");
        new.wait_ms(200);
        assert!(new.stored().frames().take(30).eq(whole.frames()) && new.commands().len() == 6);
    }
}

#[test]
fn a_tail_that_is_forged_cut_huge_or_of_another_epoch_is_dropped_and_blames_nobody() {
    let (stored, whole) = lost(with_commands);
    let spoilt = |spoil: fn(&mut Tail)| {
        let mut tail = tail(&whole, 0, 30);
        spoil(&mut tail);
        tail
    };
    let at_once = [
        spoilt(|(claim, _)| claim.tag[0] ^= 1),
        spoilt(|(claim, _)| claim.last_frame += 1),
        spoilt(|(claim, _)| claim.log_bytes = u32::MAX),
        spoilt(|(claim, _)| claim.log_bytes += MAX_TAIL_BYTES as u32),
        spoilt(|(_, bytes)| bytes[20] ^= 1),
        spoilt(|(_, bytes)| bytes.insert(0, 0)),
        tail(&whole, 1, 30),
        tail(&whole, 7, 30),
    ];
    let cut = spoilt(|(_, bytes)| bytes.truncate(100));
    for (bad, wait) in
        at_once.map(|bad| (bad, 0)).into_iter().chain([(cut, RESUME_WAIT.as_millis() + 10)])
    {
        let mut new = moved(&stored, 0, 0);
        new.hand_in(0, bad.clone());
        new.hand_in(1, tail(&whole, 0, 20));
        new.wait_ms(wait as u64);
        assert_eq!([0, 1].map(|seat| new.goes_on_after(seat)), [Some(20); 2], "{:?}", bad.0);
        assert_eq!(new.dismissals(), []);
    }
}

#[test]
fn a_true_tail_is_waited_for_as_long_as_it_keeps_its_pace() {
    let (stored, whole) = lost(|old| (0..20).for_each(|number| old.send(0, number, &[7; 1000])));
    let (claim, bytes) = tail(&whole, 0, 30);
    let (first, rest) = bytes.split_at(LEAST_TAIL_BYTES_PER_S as usize);
    for (late_ms, frame) in [(900, 30), (1100, STORED)] {
        let mut new = moved(&stored, 0, 0);
        new.hand_in(0, (claim.clone(), first.into()));
        new.wait_ms(RESUME_WAIT.as_millis() as u64 + late_ms);
        new.report(0, report::Kind::TailPart(rest.into()));
        new.wait_ms(0);
        assert_eq!(new.goes_on_after(0), Some(frame));
    }
}

#[test]
fn after_two_losses_the_later_servers_tail_wins_over_a_longer_one_that_it_went_on_without() {
    let ((stored, first), (_, second)) = (lost(with_commands), lost(|_| {}));
    let mut new = moved(&stored, 1, 0);
    new.hand_in(0, tail(&first, 0, 30));
    new.hand_in(1, tail(&second, 1, 15));
    assert_eq!((new.goes_on_after(0), new.commands()), (Some(STORED), vec![]));
    assert_eq!(new.stored().last_frame.0, 15);
}

#[test]
fn a_surrender_in_the_lost_frames_stands_and_its_seat_is_not_waited_for() {
    let surrender = report::Kind::Request(wire::Request::Surrender.into());
    let (stored, whole) = lost(|old| old.report(1, surrender));
    let mut new = moved(&stored, 0, 0);
    new.hand_in(0, tail(&whole, 0, whole.last_frame.0));
    assert_eq!(new.goes_on_after(0), Some(STORED + 1));
    new.input(Input::Connected(Seat(1)));
    assert_eq!(new.dismissals(), [(1, Reason::Surrendered)]);
}

#[test]
fn old_clients_are_not_waited_for_since_they_have_no_tail() {
    let (stored, whole) = lost(with_commands);
    let mut all_old = moved(&stored, 0, 0b11);
    all_old.input(Input::Connected(Seat(0)));
    assert_eq!(all_old.goes_on_after(0), Some(STORED));

    let mut one_old = moved(&stored, 0, 0b01);
    one_old.input(Input::Connected(Seat(0)));
    one_old.hand_in(1, tail(&whole, 0, 30));
    assert_eq!([0, 1].map(|seat| one_old.goes_on_after(seat)), [Some(30); 2]);
}

#[test]
fn an_event_in_a_tail_is_not_logged_again_and_a_join_that_waits_comes_after_the_tail() {
    let orders =
        |events, joins| Input::Orders(wire::Orders { events, joins, ..Default::default() });
    let (stored, whole) = lost(|old| old.input(orders(vec![backend::event("a")], vec![])));
    let mut new = moved(&stored, 0, 0);
    new.input(orders(vec![backend::event("a"), backend::event("b")], vec![backend::join(1)]));
    [0, 1].into_iter().for_each(|seat| new.hand_in(seat, tail(&whole, 0, 30)));
    for seat in [0, 1] {
        let loaded =
            wire::Loaded { game: "test@1".into(), start_hash: TRUE.0.into(), ..Default::default() };
        new.report(seat, report::Kind::Loaded(loaded));
    }
    // That frame is its predecessor's.
    new.hash(1, 15, FALSE);
    new.wait_ms(200);
    new.room.close(new.now, Cause::Interrupted, &mut new.out);
    let replay = new.stored();
    let events: Vec<_> = replay.events.iter().map(|(_, it)| (&it.id[..], it.frame)).collect();
    assert_eq!((events, replay.joins[0].1.frame), (vec![("a", STORED + 1), ("b", 31)], 31));
    assert!(replay.hashes.iter().all(|report| report.hash != FALSE));
}
