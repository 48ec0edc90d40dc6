//! Records that cannot be read.

use super::*;

on_every_store!(
    a_damaged_record_is_passed_over_set_aside_and_can_be_deleted,
    a_damaged_item_holds_up_no_queue_and_returns_to_it_when_mended,
);

impl Fixture {
    /// Returns the records that have changed, and those that are then listed.
    fn review(&self) -> [Vec<String>; 2] {
        let mut changed = Vec::new();
        let note = |_: &mut Transaction<'_>, damage: &Damage| {
            changed.push(damage.id());
            Result::Ok(())
        };
        self.store.review_damage(UnixMs(50), note).unwrap();
        let listed = self.store.read().scan(&Scan::<Damage>::all(9)).unwrap();
        [changed, listed.iter().map(Record::id).collect()]
    }
}

fn a_damaged_record_is_passed_over_set_aside_and_can_be_deleted(kind: Kind) {
    let fixture = Fixture::new(kind);
    fixture.put(&[player("a", "red", 2), player("b", "red", 1)]);
    testing::damage_row(&fixture.store, "players", "a").unwrap();
    let first = || fixture.store.read().page(&Scan::<Player>::by(&BY_SCORE, "red", 1)).unwrap();
    assert_eq!((first().records, first().unreadable), (vec![], vec!["a".into()]));
    assert_eq!(fixture.ids(|| Scan::by(&BY_SCORE, "red", 1)), "b");
    let error = fixture.store.read().get::<Player>("a").unwrap_err().to_string();
    assert!(error.starts_with("the record a in the table players cannot be read"), "{error}");

    assert_eq!(fixture.review(), [["players/a"], ["players/a"]]);
    assert_eq!(first().records, [player("b", "red", 1)]);
    assert_eq!(fixture.review(), [vec![], vec!["players/a"]]);
    let delete = |id| fixture.store.write(|tx| tx.delete_damaged("players", id)).unwrap();
    assert_eq!([delete("b"), delete("a")], [false, true]);
    assert_eq!(fixture.review(), [vec!["players/a"], vec![]]);
    assert_eq!(fixture.rows(), ["players/b"]);
}

fn a_damaged_item_holds_up_no_queue_and_returns_to_it_when_mended(kind: Kind) {
    let fixture = Fixture::new(kind);
    [(0, "a"), (1, "b")].into_iter().for_each(|(at, id)| fixture.queue("q", at, id));
    let record = testing::damage_row(&fixture.store, "tasks", "a").unwrap();
    assert_eq!(claimed(&fixture.store, &claim("q", 1, 9)), ["b"]);
    assert_eq!(fixture.review()[1], ["tasks/a"]);
    assert_eq!(claimed(&fixture.store, &claim("q", 900, 9)), ["b"]);
    assert_eq!(fixture.review()[0], [""; 0]);

    testing::overwrite_row(&fixture.store, "tasks", "a", record).unwrap();
    assert_eq!(fixture.review(), [vec!["tasks/a"], vec![]]);
    assert_eq!(claimed(&fixture.store, &claim("q", 901, 9)), ["a"]);
}
