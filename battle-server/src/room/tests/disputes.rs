use tickwarden_proto::limits::{MAX_REPAIRS, MAX_UPLOAD_BYTES};
use tickwarden_proto::wire::Policy;
use tickwarden_proto::wire::repair::{Finder, Remedy};

use super::*;

impl Fixture {
    fn under(policy: Policy, teams: &[u32]) -> Self {
        Self::new(teams, |rules, _| rules.set_verify(policy)).with_all_joined()
    }

    /// Plays these frames. Each of `seats` reports a hash: the true one for `.`, and none for a
    /// space.
    fn play(&mut self, frames: std::ops::RangeInclusive<u32>, seats: &str) {
        for frame in frames {
            self.run_to(frame);
            for (seat, sign) in (0..).zip(seats.chars()).filter(|&(_, sign)| sign != ' ') {
                self.hash(seat, frame, if sign == '.' { TRUE } else { FALSE });
            }
        }
        self.stored();
    }

    fn rule(&mut self, seat: u32, frame: u32) {
        let snapshot = Some(wire::Snapshot { frame, bytes: vec![1], ..Default::default() });
        let divergences = vec![wire::Divergence { seat, frame }];
        let ruling =
            wire::Ruling { question: self.questions, divergences, snapshot, ..Default::default() };
        self.input(Input::Ruling(ruling));
    }

    fn orders(&self, seat: u8) -> Vec<wire::RepairOrder> {
        let order =
            |notice: &_| if let &notice::Kind::Repair(order) = notice { Some(order) } else { None };
        self.notices(seat).filter_map(order).collect()
    }

    fn upload(&mut self, seat: u8, bytes: usize) {
        let part = wire::StatePart {
            frame: 7,
            offset: 0,
            bytes: vec![0; bytes],
            is_last: true,
            ..Default::default()
        };
        self.report(seat, report::Kind::State(part));
    }
}

#[test]
fn a_split_asks_the_referee_once_and_the_seat_that_it_names_is_repaired() {
    let mut fixture = Fixture::started(&[0, 1]);
    fixture.play(1..=6, "..");
    assert_eq!(fixture.questions, 0);
    fixture.play(7..=40, "x.");
    assert_eq!((fixture.questions, fixture.closed_by()), (1, None));

    (0..2).for_each(|_| fixture.rule(0, 7));
    let order =
        wire::RepairOrder { number: 1, diverged_at: 7, has_snapshot: true, wants_state: true };
    assert_eq!((fixture.orders(0), fixture.orders(1)), (vec![order], vec![]));
    fixture.play(41..=60, "x.");
    (0..2).for_each(|_| fixture.upload(0, 9));
    fixture.upload(1, 9);
    fixture.report(0, report::Kind::Repaired(1));
    fixture.play(61..=90, "..");

    let replay = fixture.stored();
    let repairs =
        replay.repairs.iter().map(|r| (r.diverged_at, r.named_at, r.repaired_at, r.stale_through));
    assert_eq!(repairs.collect::<Vec<_>>(), [(7, 40, 60, 40)]);
    assert!(replay.hashes.iter().all(|report| report.hash == TRUE || report.frame.0 <= 40));
    assert_eq!((fixture.questions, fixture.uploads.len()), (1, 1));
}

#[test]
fn the_order_and_the_snapshot_come_again_on_a_new_connection_until_it_is_done() {
    let mut fixture = Fixture::started(&[0, 1]);
    fixture.play(1..=20, "x.");
    fixture.leave(0);
    fixture.rule(0, 1);
    let snapshots = |fixture: &Fixture| {
        fixture.out.iter().filter(|o| matches!(o, Output::StreamSnapshot(..))).count()
    };
    for expected in [1, 2] {
        fixture.join(0);
        assert_eq!((fixture.orders(0).len(), snapshots(&fixture)), (expected, expected));
    }
    fixture.report(0, report::Kind::Repaired(1));
    fixture.join(0);
    assert_eq!((fixture.orders(0).len(), snapshots(&fixture)), (3, 2), "it still owes its state");
    fixture.upload(0, 9);
    fixture.join(0);
    assert_eq!(fixture.orders(0).len(), 3);
}

#[test]
fn a_seat_that_lies_on_every_frame_costs_a_bounded_number_of_questions() {
    let mut fixture = Fixture::started(&[0, 1]);
    for second in 0..100 {
        fixture.play(second * 15 + 1..=second * 15 + 15, "x.");
        fixture.rule(0, second * 15 + 1);
        fixture.report(0, report::Kind::Repaired(fixture.orders(0).len() as u32));
    }
    assert_eq!((fixture.questions, fixture.orders(0).len() as u32), (MAX_REPAIRS + 1, MAX_REPAIRS));
}

#[test]
fn a_split_in_which_the_referee_names_nobody_is_not_asked_about_again() {
    let mut fixture = Fixture::started(&[0, 1]);
    for second in 0..10 {
        fixture.play(second * 15 + 1..=second * 15 + 15, "x.");
        fixture.input(Input::Ruling(wire::Ruling { question: 1, ..Default::default() }));
    }
    assert_eq!(fixture.questions, 1);
}

#[test]
fn what_a_seat_says_of_frames_before_its_repair_starts_no_split() {
    let mut fixture = Fixture::started(&[0, 1]);
    fixture.play(1..=20, "x ");
    fixture.run_to(40);
    fixture.claim(0, 40, FALSE);
    fixture.rule(0, 1);
    fixture.report(0, report::Kind::Repaired(1));
    fixture.hash(0, 35, FALSE);
    (1..=40).for_each(|frame| fixture.hash(1, frame, TRUE));
    fixture.play(41..=45, " .");
    assert_eq!(fixture.questions, 0);
}

#[test]
fn an_oversized_upload_is_a_breach() {
    let mut fixture = Fixture::started(&[0, 1]);
    fixture.play(1..=20, "x.");
    fixture.rule(0, 1);
    fixture.upload(0, MAX_UPLOAD_BYTES + 1);
    assert_eq!(fixture.dismissals(), [(0, Reason::Malformed)]);
}

#[test]
fn under_disputes_a_majority_has_the_outvoted_seat_run_the_log_again_and_closes_the_room() {
    let mut fixture = Fixture::under(Policy::Disputes, &[0, 0, 1, 1]);
    fixture.play(1..=100, "x...");
    let repair = fixture.stored().repairs[0];
    assert_eq!(
        (repair.found_by(), repair.remedy(), repair.diverged_at),
        (Finder::Majority, Remedy::Rerun, 1)
    );
    (1..4).for_each(|seat| fixture.claim(seat, 100, TRUE));
    fixture.wait_ms(2000);
    assert_eq!((fixture.closed_by(), fixture.questions), (Some(Cause::Agreed), 0));
}

#[test]
fn under_disputes_the_referee_is_asked_once_no_majority_can_be_hoped_for() {
    for (teams, seats, early, late) in [
        (&[0, 1][..], "x.", 1, 1),
        (&[0, 0, 1, 1], "x. .", 0, 1),
        (&[0, 0, 1, 1], "xx..", 0, 1),
        (&[0, 1, 2], "x..", 1, 1),
    ] {
        let mut fixture = Fixture::under(Policy::Disputes, teams);
        fixture.play(1..=20, seats);
        assert_eq!(fixture.questions, early, "{seats}");
        fixture.play(21..=40, seats);
        assert_eq!((fixture.questions, fixture.stored().repairs.len()), (late, 0), "{seats}");
    }
}

#[test]
fn under_never_nobody_is_asked_and_the_room_closes_once_all_have_claimed() {
    let mut fixture = Fixture::under(Policy::Never, &[0, 1]);
    fixture.play(1..=20, "x.");
    fixture.claim(0, 20, FALSE);
    fixture.play(21..=100, " .");
    assert_eq!(fixture.closed_by(), None);
    fixture.claim(1, 100, TRUE);
    assert_eq!((fixture.closed_by(), fixture.questions), (Some(Cause::Claimed), 0));
}
