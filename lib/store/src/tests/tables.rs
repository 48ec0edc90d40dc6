//! Records, indexes and transactions.

use std::cell::Cell;
use std::sync::Barrier;
use std::thread;

use super::*;

on_every_store!(
    an_attachment_of_any_length_replaces_the_one_before_it_whole,
    any_text_and_any_bytes_come_back_as_they_were,
    an_index_lists_in_order_at_any_page_size_and_follows_every_change,
    a_prefix_is_scanned_and_deleted_without_its_neighbours,
    a_transaction_sees_its_own_writes_and_one_that_fails_changes_nothing,
    a_change_to_anything_that_was_read_has_the_work_run_again,
    what_was_only_prefetched_or_read_as_a_hint_is_not_checked,
    write_skew_is_impossible_on_rows_on_absence_and_on_scans,
    racing_writers_lose_no_change,
    reads_of_several_round_trips_hold_together,
    a_prefetch_is_one_round_trip_and_rows_are_counted,
    news_reaches_only_those_who_follow_its_topic_and_only_after_a_commit,
);

fn any_text_and_any_bytes_come_back_as_they_were(kind: Kind) {
    let fixture = Fixture::new(kind);
    let texts =
        ["'; --", "\0", r"\u0000", "\\\0", "\u{ffff}0", "\u{ffff}\0\u{ffff}", "😀\"{,}", "NULL"];
    for (number, text) in texts.into_iter().enumerate() {
        let picture = (0..=255).cycle().take(number * 40_000).collect::<Vec<u8>>().into();
        let put = Player { picture, ..player("a'\"\\{,}$1", text, i64::MIN) };
        fixture.put(&[player("0", "", 0), put.clone()]);
        assert_eq!(fixture.store.read().get(&put.id).unwrap().as_ref(), Some(&put));
        assert_eq!(
            fixture.store.read().scan(&Scan::<Player>::by(&BY_SCORE, text, 9)).unwrap(),
            [put]
        );
    }
    for id in ["", "\0", "😀", "a b", &"a".repeat(100_000)] {
        assert_eq!(fixture.store.read().get::<Player>(id).unwrap(), None);
    }
}

fn an_index_lists_in_order_at_any_page_size_and_follows_every_change(kind: Kind) {
    let fixture = Fixture::new(kind);
    let seen = |id, ms| Player { seen_at: Some(UnixMs(ms)), team: None, ..player(id, "", 0) };
    fixture.put(&[player("a", "red", -1), player("c", "red", 7), player("B", "red", 7)]);
    fixture.put(&[player("d", "red", 0), player("e", "re", 9), player("f", "reds", 9)]);
    fixture.put(&[seen("x", 1_798_000_000_001), seen("y", 1_798_000_000_000), seen("z", u64::MAX)]);
    for size in [1, 2, 9] {
        assert_eq!(fixture.ids(|| Scan::by(&BY_SCORE, "red", size)), "B c d a");
        assert_eq!(fixture.ids(|| Scan::by(&BY_TIME, "", size)), "y x z");
    }
    let count = |most| fixture.store.read().count(&Scan::<Player>::by(&BY_SCORE, "red", most));
    assert_eq!([2, 9].map(|most| count(most).unwrap()), [2, 4]);

    fixture.put(&[player("a", "red", 8), player("c", "blue", 7), seen("d", 5)]);
    fixture.change(|tx| tx.delete::<Player>("y"));
    assert_eq!(fixture.ids(|| Scan::by(&BY_SCORE, "red", 9)), "a B");
    assert_eq!(fixture.ids(|| Scan::by(&BY_TIME, "", 9)), "d x z");
}

fn a_prefix_is_scanned_and_deleted_without_its_neighbours(kind: Kind) {
    let fixture = Fixture::new(kind);
    fixture.put(&["m", "m-/1", "m/1", "m/2", "m/~", "m0/1"].map(|id| player(id, "red", 0)));
    assert_eq!(fixture.ids(|| Scan::prefixed("m/", 2)), "m/1 m/2 m/~");
    fixture.change(|tx| {
        tx.put(&player("m/3", "red", 0));
        tx.delete_prefixed::<Player>("m/");
        assert_eq!(tx.get::<Player>("m/1").unwrap(), None);
        tx.put(&player("m/2", "red", 1));
    });
    assert_eq!(fixture.ids(|| Scan::by(&BY_SCORE, "red", 9)), "m/2 m m-/1 m0/1");
}

fn a_transaction_sees_its_own_writes_and_one_that_fails_changes_nothing(kind: Kind) {
    let fixture = Fixture::new(kind);
    fixture.put(&[player("a", "red", 1)]);
    let failed = fixture.store.write(|tx| -> Result<()> {
        tx.put(&player("b", "red", 2));
        tx.delete::<Player>("a");
        assert_eq!([tx.has::<Player>("a")?, tx.has::<Player>("b")?], [false, true]);
        tx.after_commit(|| panic!("it was not committed"));
        Err(StoreError::damaged("no"))
    });
    assert!(failed.is_err());
    assert_eq!(fixture.rows(), ["players/a"]);
}

impl Fixture {
    /// How often a transaction is run, if it does `read` and then somebody else does `change`.
    fn attempts(
        &self,
        read: impl Fn(&Transaction<'_>),
        change: impl Fn(&mut Transaction<'_>),
    ) -> u32 {
        self.change(|tx| tx.delete_prefixed::<Player>(""));
        self.put(&[player("a", "red", 1), player("b", "red", 2)]);
        let mut attempts = 0;
        let written = self.store.write(|tx| {
            attempts += 1;
            read(tx);
            if attempts == 1 {
                self.change(&change);
            }
            tx.put(&player("written", "blue", 0));
            Result::Ok(())
        });
        written.map(|()| attempts).unwrap()
    }
}

fn a_change_to_anything_that_was_read_has_the_work_run_again(kind: Kind) {
    let fixture = Fixture::new(kind);
    let get = |id: &'static str| move |tx: &Transaction<'_>| _ = tx.get::<Player>(id).unwrap();
    let reds =
        |tx: &Transaction<'_>| _ = tx.scan(&Scan::<Player>::by(&BY_SCORE, "red", 9)).unwrap();
    let put = |id, team| move |tx: &mut Transaction<'_>| tx.put(&player(id, team, 5));
    let delete = |tx: &mut Transaction<'_>| tx.delete::<Player>("a");
    assert_eq!(fixture.attempts(get("a"), put("a", "red")), 2);
    assert_eq!(fixture.attempts(get("a"), delete), 2);
    assert_eq!(fixture.attempts(get("absent"), put("absent", "red")), 2);
    assert_eq!(fixture.attempts(reds, put("new", "red")), 2);
    assert_eq!(fixture.attempts(reds, put("a", "blue")), 2);
    assert_eq!(fixture.attempts(reds, delete), 2);
    assert_eq!(fixture.attempts(get("a"), put("b", "red")), 1);
    assert_eq!(fixture.attempts(reds, put("new", "green")), 1);
}

fn what_was_only_prefetched_or_read_as_a_hint_is_not_checked(kind: Kind) {
    let read = |tx: &Transaction<'_>| {
        tx.prefetch([Query::ids::<Player>(["a"])]).unwrap();
        assert_eq!(tx.unchecked(|tx| tx.scan(&Scan::<Player>::all(9))).unwrap().len(), 2);
    };
    assert_eq!(Fixture::new(kind).attempts(read, |tx| tx.delete::<Player>("a")), 1);
}

/// Each of two adds itself to a team only if the other is not in it. Both read before either
/// commits, and the two commits race.
fn write_skew_is_impossible_on_rows_on_absence_and_on_scans(kind: Kind) {
    let (fixture, barrier) = (Fixture::new(kind), Barrier::new(2));
    for round in 0..90 {
        let (team, ids) = (format!("team{round}"), [0, 1].map(|it| format!("{round}-{it}")));
        if round % 3 == 0 {
            fixture.put(&ids.each_ref().map(|id| player(id, "", 0)));
        }
        let members = || Scan::<Player>::by(&BY_SCORE, &team, 9);
        let join = |store: &Store, own: usize| {
            let is_first = Cell::new(true);
            store.write(|tx| -> Result<()> {
                let is_taken = match round % 3 {
                    2 => !tx.scan(&members())?.is_empty(),
                    _ => tx.get::<Player>(&ids[1 - own])?.is_some_and(|it| it.score == 1),
                };
                if is_first.replace(false) {
                    barrier.wait();
                }
                if !is_taken {
                    tx.put(&player(&ids[own], &team, 1));
                }
                Ok(())
            })
        };
        thread::scope(|scope| {
            scope.spawn(|| join(&fixture.store, 0).unwrap());
            join(fixture.other(), 1).unwrap();
        });
        assert_eq!(fixture.store.read().count(&members()).unwrap(), 1, "round {round}");
    }
}

fn racing_writers_lose_no_change(kind: Kind) {
    let fixture = Fixture::new(kind);
    let count = |tx: &mut Transaction<'_>| {
        let score = tx.get::<Player>("a")?.map_or(0, |it| it.score);
        tx.put(&player("a", "red", score + 1));
        Result::Ok(())
    };
    let race = |store: &Store| {
        for _ in 0..25 {
            while let Err(error) = store.write(count) {
                assert!(matches!(error, StoreError::Contended), "{error}");
            }
        }
    };
    thread::scope(|scope| {
        let stores = [&fixture.store, fixture.other()].into_iter().cycle().take(8);
        stores.for_each(|store| _ = scope.spawn(move || race(store)));
    });
    assert_eq!(fixture.store.read().get::<Player>("a").unwrap().unwrap().score, 8 * 25);
}

fn reads_of_several_round_trips_hold_together(kind: Kind) {
    let fixture = Fixture::new(kind);
    for fails in [false, true] {
        fixture.put(&[player("a", "", 10), player("b", "", 0)]);
        let total = fixture.store.write(|tx| {
            let first = tx.get::<Player>("a")?.unwrap().score;
            if first == 10 {
                fixture.put(&[player("a", "", 0), player("b", "", 10)]);
            }
            let total = first + tx.get::<Player>("b")?.unwrap().score;
            if fails && total != 10 { Err(StoreError::damaged("torn")) } else { Ok(total) }
        });
        assert_eq!(total.unwrap(), 10);
    }
}

fn a_prefetch_is_one_round_trip_and_rows_are_counted(kind: Kind) {
    let fixture = Fixture::new(kind);
    fixture.put(&[player("a", "red", 1), player("b", "red", 2)]);
    let Meters { queries, rows_read, rows_written } = &fixture.store.meters;
    let counts = || [queries, rows_read, rows_written].map(|counter| counter.get());
    let (before, reds) = (counts(), Scan::<Player>::by(&BY_SCORE, "red", 9));
    let written = fixture.store.write(|tx| {
        let ids = Query::ids::<Player>(["a", "c"]);
        tx.prefetch([ids, reds.query(), reds.count_query(), Query::fronts::<Task>()])?;
        assert_eq!((tx.scan(&reds)?.len(), tx.count(&reds)?, tx.fronts::<Task>()?), (2, 2, vec![]));
        assert_eq!(["a", "b", "c"].map(|id| tx.has::<Player>(id).unwrap()), [true, true, false]);
        tx.put(&player("c", "red", 3));
        ["a", "absent"].into_iter().for_each(|id| tx.delete::<Player>(id));
        Result::Ok(())
    });
    written.unwrap();
    assert_eq!([0, 1, 2].map(|at| counts()[at] - before[at]), [2, 3, 2]);
}

fn news_reaches_only_those_who_follow_its_topic_and_only_after_a_commit(kind: Kind) {
    let fixture = Fixture::new(kind);
    let [mut concerned, mut other] = [(); 2].map(|()| fixture.store.subscribe());
    let tell = |topics: &[String]| {
        fixture.change(|tx| {
            tx.put(&player("a", "", 0));
            topics.iter().for_each(|topic| tx.announce(topic));
        });
    };
    // A database's listener tells everybody to look when it connects.
    concerned.follow("first");
    eventually(|| {
        tell(&["first".into()]);
        concerned.has_news()
    });
    concerned.unfollow("first");

    let topics: Vec<_> = (0..1000).map(|number| format!("match/{number:060}")).collect();
    concerned.follow(&topics[999]);
    other.follow("match/other");
    let _ = fixture.other().write(|tx| {
        tx.announce("match/other");
        Err::<(), _>(StoreError::damaged("no"))
    });
    tell(&topics);
    eventually(|| concerned.has_news());
    assert!(concerned.take().iter().eq(&topics[999..]));
    assert!(!concerned.has_news() && !other.has_news());
}

fn an_attachment_of_any_length_replaces_the_one_before_it_whole(kind: Kind) {
    let fixture = Fixture::new(kind);
    for length in [100_000, 8192, 8193, 0, 20_000] {
        let picture = (0..length).map(|at: u32| (at % 251) as u8).collect();
        let player = Player { id: "a".into(), picture, ..Player::default() };
        fixture.change(|tx| tx.put(&player));
        assert_eq!(fixture.store.read().get("a").unwrap(), Some(player));
    }
}

#[test]
fn a_writer_that_has_lost_does_not_wait_for_one_that_does_other_work() {
    let fixture = Fixture::new(Kind::Memory);
    let Location::Memory(memory) = &fixture.site.location else { unreachable!() };
    let player = |id: &str| Player { id: id.into(), ..Player::default() };
    let mut attempts = 0;
    memory.inject(Fault::Conflict, 1);
    let written = fixture.store.write(|tx| {
        attempts += 1;
        if attempts == 2 {
            // This one has its turn now.
            memory.inject(Fault::Conflict, 1);
            fixture.change(|tx| tx.put(&player("b")));
        }
        tx.put(&player("a"));
        Result::Ok(())
    });
    assert_eq!(
        (written.is_ok(), fixture.rows()),
        (true, vec!["players/a".into(), "players/b".into()])
    );
}
