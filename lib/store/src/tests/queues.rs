//! Queues with leases.

use std::thread;

use super::*;

on_every_store!(
    items_are_claimed_in_order_when_ready_and_again_when_their_lease_ends,
    an_item_that_is_held_with_no_end_waits_to_be_released,
    racing_claimers_each_get_other_items,
    a_claim_fails_a_transaction_that_has_read_the_item,
);

fn items_are_claimed_in_order_when_ready_and_again_when_their_lease_ends(kind: Kind) {
    let fixture = Fixture::new(kind);
    let mut news = fixture.other().subscribe();
    news.follow("tasks");
    for (queue, at, id) in [("q", 30, "a"), ("q", 10, "c"), ("q", 20, "b"), ("q2", 5, "d")] {
        fixture.queue(queue, at, id);
    }
    assert!(news.has_news());
    let front = |queue: &str, id: &str, at| Front {
        queue: queue.into(),
        id: id.into(),
        ready_at: UnixMs(at),
    };
    let fronts = fixture.store.read().fronts::<Task>().unwrap();
    assert_eq!(fronts, [front("q", "c", 10), front("q2", "d", 5)]);

    let take = |now, most| claimed(&fixture.store, &claim("q", now, most)).concat();
    assert_eq!([take(9, 9), take(25, 9), take(30, 9), take(124, 9)], ["", "cb", "a", ""]);
    let again = fixture.store.claim::<Task>(&claim("q", 125, 1)).unwrap().remove(0);
    let wanted = Schedule {
        queue: "q".into(),
        queued_at: UnixMs(20),
        ready_at: Some(UnixMs(225)),
        leased_at: Some(UnixMs(125)),
        token: Some(u64::MAX - 125),
        attempts: 2,
    };
    assert_eq!(again.schedule, wanted);
    assert_eq!(fixture.store.read().get::<Queued<Task>>("b").unwrap().unwrap().schedule, wanted);
}

fn an_item_that_is_held_with_no_end_waits_to_be_released(kind: Kind) {
    let fixture = Fixture::new(kind);
    fixture.queue("q", 0, "a");
    let mut held = fixture.store.claim::<Task>(&Claim { until: None, ..claim("q", 1, 1) }).unwrap();
    let leased = || fixture.store.read().count(&Scan::<Queued<Task>>::by(&LEASED, "", 9)).unwrap();
    assert_eq!((claimed(&fixture.store, &claim("q", 1 << 40, 1)).len(), leased()), (0, 1));
    held[0].schedule.release(UnixMs(7));
    fixture.change(|tx| tx.put(&held[0]));
    assert_eq!((leased(), claimed(&fixture.store, &claim("q", 7, 1))), (0, vec!["a".into()]));
}

fn racing_claimers_each_get_other_items(kind: Kind) {
    let fixture = Fixture::new(kind);
    let ids: Vec<_> = (0..300).map(|number| format!("{number:03}")).collect();
    let task = |id: &String| Queued::new("q", UnixMs(0), Task { id: id.clone() });
    fixture.change(|tx| ids.iter().for_each(|id| tx.put(&task(id))));
    let drain = |store| {
        let claims = std::iter::repeat_with(|| claimed(store, &claim("q", 1, 3)));
        claims.take_while(|ids| !ids.is_empty()).flatten().collect::<Vec<_>>()
    };
    let mut taken: Vec<_> = thread::scope(|scope| {
        let stores = [&fixture.store, fixture.other()].into_iter().cycle().take(6);
        let claimers: Vec<_> = stores.map(|store| scope.spawn(move || drain(store))).collect();
        claimers.into_iter().flat_map(|claimer| claimer.join().unwrap()).collect()
    });
    taken.sort();
    assert_eq!(taken, ids);
}

fn a_claim_fails_a_transaction_that_has_read_the_item(kind: Kind) {
    let fixture = Fixture::new(kind);
    fixture.queue("q", 0, "a");
    let attempts = fixture.store.write(|tx| {
        let task = tx.get::<Queued<Task>>("a")?.unwrap();
        claimed(fixture.other(), &claim("q", 1, 1));
        tx.put(&task);
        Result::Ok(task.schedule.attempts)
    });
    assert_eq!(attempts.unwrap(), 1, "the claim was not overwritten");
}
