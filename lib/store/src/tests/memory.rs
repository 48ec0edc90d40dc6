//! The faults of the store in memory.

use super::*;

#[test]
fn each_fault_fails_a_write_in_its_own_way_and_writes_can_be_taken_back() {
    let fixture = Fixture::new(Kind::Memory);
    let Location::Memory(memory) = &fixture.site.location else { unreachable!() };
    for (fault, calls, is_answered, is_made) in [
        (Fault::Down, 1, false, false),
        (Fault::Full, 1, false, false),
        (Fault::LostAcknowledgement, 1, false, true),
        (Fault::Conflict, 2, true, true),
    ] {
        let id = format!("{fault:?}");
        memory.inject(fault, calls);
        let written = fixture.store.write(|tx| {
            tx.put(&player(&id, "red", 0));
            Result::Ok(())
        });
        assert!(written.as_ref().err().is_none_or(StoreError::is_temporary));
        let is_there = fixture.store.read().has::<Player>(&id).unwrap();
        assert_eq!((written.is_ok(), is_there), (is_answered, is_made), "{id}");
    }
    fixture.change(|tx| tx.delete::<Player>("LostAcknowledgement"));
    memory.take_back(2);
    assert_eq!(fixture.ids(|| Scan::by(&BY_SCORE, "red", 9)), "LostAcknowledgement");
}
