//! What the studio's backend posts, and the players that it seats.

use crate::*;

#[test]
fn an_event_gives_gold_to_its_seat_or_to_all_and_other_data_changes_nothing() {
    let gold = |seat, data: &str| {
        let mut table = Table::quiet(json!({"gold": {"starting": 0, "per_second": 0}}));
        table.step(&[Entry::Backend { seat, data: data.as_bytes() }]);
        [BLUE, RED].map(|seat| table.game.players[seat.index()].gold)
    };
    assert_eq!(gold(Some(RED), r#"{"gold":500}"#), [0, 500]);
    assert_eq!(gold(None, r#"{"gold":7}"#), [7, 7]);
    for data in ["", "[", "null", r#"{"gold":-1}"#, r#"{"gold":1.5}"#, r#"{"gold":3000000000}"#] {
        assert_eq!(gold(None, data), [0, 0], "{data}");
    }
}

#[test]
fn a_forfeited_seat_is_heeded_again_once_a_player_has_joined() {
    let (mut table, order) = (Table::quiet(json!({})), Command::Hold(Selection::Hero).encode());
    table.step(&[Entry::Forfeited { seat: BLUE, cause: ForfeitCause::Abandoned }]);
    assert!(!table.heeds(BLUE, &order));
    table.step(&[Entry::Joined { seat: BLUE, data: b"" }]);
    assert!(table.heeds(BLUE, &order));
}
