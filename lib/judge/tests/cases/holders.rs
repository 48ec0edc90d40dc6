//! Seats that are open, or change hands.

use super::*;

/// Seat 0 passes from p0 to "new" in frame 20.
fn handed_over() -> Case {
    let mut case = Case::new(&[0, 1, 0])
        .event(10, forfeit(0))
        .event(20, Entry::Joined { seat: Seat(0), data: b"" });
    case.chunk.joins.push(wire::Join { player: "new".into(), frame: 20, ..Default::default() });
    case.hash(30, TRUE, 0b110)
}

#[test]
fn each_player_of_a_seat_answers_only_for_its_own_frames() {
    let result = handed_over().hash(7, FALSE, 0b001).hash(30, TRUE, 0b001).judge(ending(&[1, 2]));
    let expected = json!({"seat": 0, "player": "new", "team": 0, "place": 1, "sync": "ok", "holders": [
        {"player": "p0", "from_frame": 1, "to_frame": 10, "forfeited": true, "sync": "diverged", "diverged_at": 7},
        {"player": "new", "from_frame": 20, "to_frame": 30, "forfeited": false, "sync": "ok"},
    ]});
    assert_eq!(result["seats"][0], expected);

    let result = handed_over().hash(25, FALSE, 0b001).judge(ending(&[1, 2]));
    let [old, new] = [0, 1].map(|at| &result["seats"][0]["holders"][at]["sync"]);
    assert_eq!([old, new, &result["seats"][0]["sync"]], ["unknown", "diverged", "diverged"]);
}

#[test]
fn a_player_who_joined_after_the_ending_is_not_in_the_result() {
    let case = Case::new(&[0, 1])
        .event(35, forfeit(0))
        .event(40, Entry::Joined { seat: Seat(0), data: b"" });
    let result = case.hash(30, TRUE, 0b11).hash(45, FALSE, 0b01).judge(ending(&[1, 2]));
    assert_eq!(
        result["seats"][0],
        json!({"seat": 0, "player": "p0", "team": 0, "place": 1, "sync": "ok"})
    );
}

#[test]
fn an_open_seat_keeps_no_result_from_being_unanimous() {
    for policy in [wire::Policy::Disputes, wire::Policy::Never] {
        let mut case = Case::new(&[0, 1, 0, 1]);
        case.header.rules.iter_mut().for_each(|rules| rules.set_verify(policy));
        let seats = case.header.setup.iter_mut().flat_map(|setup| &mut setup.seats);
        seats.skip(2).for_each(|seat| seat.open = true);
        let result = case.claim(0, 30, TRUE, &[2, 1]).claim(1, 30, TRUE, &[2, 1]).judge(None);
        assert_eq!((&result["basis"], &result["winning_team"]), (&json!("unanimous"), &json!(1)));
    }
}

#[test]
fn a_later_join_does_not_undo_a_vote() {
    let mut case = Case::new(&[0, 0, 1, 1]).event(20, Entry::Joined { seat: Seat(3), data: b"" });
    case.header.rules.iter_mut().for_each(|rules| rules.set_verify(wire::Policy::Never));
    case.header.setup.iter_mut().for_each(|setup| setup.seats[3].bot = true);
    let case = case.hash(7, TRUE, 0b101).hash(7, FALSE, 0b010);
    let case = [0, 2, 3].into_iter().fold(case, |case, seat| case.claim(seat, 30, TRUE, &[1, 2]));
    assert_eq!(column(&case.judge(None), "sync"), json!(["ok", "diverged", "ok", "ok"]));
}
