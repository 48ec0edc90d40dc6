//! What only a database has.

use std::process::Command;
use std::thread;

use super::*;

fn put_one(store: &Store) -> Result<()> {
    store.write(|tx| {
        tx.put(&player("late", "red", 0));
        Ok(())
    })
}

impl Fixture {
    fn sessions(&self, condition: &str) -> String {
        let from = "pg_stat_activity WHERE datname = current_database()";
        self.site.psql(&format!("SELECT count(*) FROM {from} AND {condition}")).unwrap()
    }

    /// Runs `work` while another session holds the locks that `sql` takes.
    fn while_holding(&self, sql: &str, work: impl FnOnce()) {
        let sql = format!("BEGIN; {sql}; SELECT pg_sleep(120)");
        let holder = Command::new("psql").args([self.site.database_url(), "-qc", &sql]).spawn();
        eventually(|| self.sessions("wait_event = 'PgSleep'") == "1");
        work();
        self.sessions("CASE wait_event WHEN 'PgSleep' THEN pg_cancel_backend(pid) END");
        holder.unwrap().wait().unwrap();
    }

    /// A connection hands in its counts as it ends.
    fn statistics(&self, of: &str) -> String {
        self.sessions(
            "CASE application_name WHEN 'tickwarden' THEN pg_terminate_backend(pid, 10000) END",
        );
        let from = "pg_stat_user_tables WHERE relname = 'tickwarden_players'";
        self.site.psql(&format!("SELECT {of} FROM {from}")).unwrap()
    }
}

#[test]
#[ignore = "needs .ci/with-services"]
fn statements_that_were_given_up_are_ended_and_hold_no_connection_on_postgres_and_s3() {
    let fixture = Fixture::new(Kind::Shared);
    // Reads pass this lock, and commits wait for it.
    fixture.while_holding("LOCK tickwarden_players IN EXCLUSIVE MODE", || {
        thread::scope(|scope| {
            (0..20).for_each(|_| _ = scope.spawn(|| assert!(put_one(&fixture.store).is_err())));
        });
        eventually(|| {
            fixture.sessions("application_name = 'tickwarden' AND state = 'active'") == "0"
        });
    });
    assert_eq!(fixture.rows(), [""; 0], "a commit that was given up has been made");
    put_one(&fixture.store).unwrap();
}

#[test]
#[ignore = "needs .ci/with-services"]
fn a_claim_passes_over_an_item_that_is_locked_on_postgres_and_s3() {
    let fixture = Fixture::new(Kind::Shared);
    [(0, "a"), (1, "b")].into_iter().for_each(|(at, id)| fixture.queue("q", at, id));
    fixture.while_holding("SELECT FROM tickwarden_tasks WHERE id = 'a' FOR UPDATE", || {
        assert_eq!(claimed(&fixture.store, &claim("q", 1, 1)), ["b"]);
    });
}

#[test]
#[ignore = "needs .ci/with-services"]
fn a_newer_format_is_refused_and_left_untouched_on_postgres_and_s3() {
    let fixture = Fixture::new(Kind::Shared);
    fixture.queue("q", 0, "a");
    fixture.site.psql("INSERT INTO tickwarden_migrations VALUES (3)").unwrap();
    let tables = "TABLE tickwarden_players; TABLE tickwarden_tasks; TABLE tickwarden_migrations";
    let before = fixture.site.psql(tables).unwrap();
    assert!(error_of(&fixture.site.location).contains("format 3"));
    assert!(put_one(&fixture.store).unwrap_err().to_string().contains("upgrade this center"));
    let refusal = fixture.store.claim::<Task>(&claim("q", 1, 1)).unwrap_err();
    assert!(refusal.to_string().contains("upgrade this center"));
    assert_eq!(fixture.site.psql(tables).unwrap(), before);
}

#[test]
#[ignore = "needs .ci/with-services"]
fn a_table_that_has_grown_since_it_was_analysed_is_read_by_its_indexes_on_postgres_and_s3() {
    let fixture = Fixture::new(Kind::Shared);
    let work = || {
        let written = fixture.store.write(|tx| {
            tx.get::<Player>("7")?;
            tx.scan(&Scan::<Player>::by(&BY_SCORE, "team7", 5))?;
            tx.put(&player("7", "red", 1));
            Result::Ok(())
        });
        written.unwrap();
    };
    let setup =
        "ALTER TABLE tickwarden_players SET (autovacuum_enabled = off); ANALYZE tickwarden_players";
    fixture.site.psql(setup).unwrap();
    (0..10).for_each(|_| work());
    let many: Vec<_> =
        (0..20_000).map(|it| player(&it.to_string(), &format!("team{it}"), 0)).collect();
    fixture.put(&many);
    (0..10).for_each(|_| work());
    let written = [&fixture.store, fixture.other()].map(|it| it.meters.rows_written.get());
    let counts = fixture.statistics("seq_tup_read < 1000, n_tup_ins + n_tup_upd + n_tup_del");
    // Each store has also written the marker of its replay store, or found it.
    assert_eq!(counts, format!("t|{}", written[0] + written[1] - 1));
}

#[test]
#[ignore = "needs .ci/with-services"]
fn a_database_in_another_encoding_holds_any_text_on_postgres_and_s3() {
    let site = Site::with_options(Kind::Shared, "TEMPLATE template0 ENCODING LATIN1 LOCALE 'C'");
    let site = site.unwrap();
    let fixture =
        Fixture { store: Store::open(&site.location, &SCHEMA).unwrap(), second: None, site };
    fixture.put(&[player("a", "😀 محمد", 0)]);
    let found = fixture.store.read().scan(&Scan::<Player>::by(&BY_SCORE, "😀 محمد", 1)).unwrap();
    assert_eq!(found, [player("a", "😀 محمد", 0)]);
}

#[test]
#[ignore = "needs .ci/with-services"]
fn a_database_is_refused_with_another_replay_store_on_postgres_and_s3() {
    let Location::Shared { database_url, replay_store } = Fixture::new(Kind::Shared).site.location
    else {
        unreachable!()
    };
    let mistyped = Location::Shared { database_url, replay_store: replay_store + "x" };
    assert!(error_of(&mistyped).contains("not this database's"));
}

#[test]
#[ignore = "needs .ci/with-services"]
fn a_copy_is_whole_can_be_run_again_if_cut_short_and_overwrites_nothing_on_postgres_and_s3() {
    let (from, to) = (Fixture::new(Kind::Embedded), Site::new(Kind::Shared).unwrap());
    from.put(&[Player { picture: "me".into(), ..player("a", "red", 1) }, player("b", "red", 2)]);
    from.queue("q", 5, "task");
    from.store.replays.add(b"a replay").unwrap();
    let reds = |store: &Store| store.read().scan(&Scan::<Player>::by(&BY_SCORE, "red", 9)).unwrap();
    let (players, rows, Fixture { store, site, .. }) = (reds(&from.store), from.rows(), from);
    drop(store);
    let copy_to = |to: &Location| copy::<Player>((site.folder.path(), to), (&SCHEMA, &[]), |_| {});
    let (database_url, replay_store) = (to.database_url().into(), "s3://no-such-bucket".into());
    let error = copy_to(&Location::Shared { database_url, replay_store }).unwrap_err();
    assert!(error.to_string().contains("NoSuchBucket"), "{error}");
    assert!(error_of(&to.location).contains("cut short"));

    let copied = copy_to(&to.location).unwrap();
    let store = Store::open(&to.location, &SCHEMA).unwrap();
    assert_eq!((copied.matches, copied.replays), (2, 1));
    assert_eq!((reds(&store), testing::all_rows(&store).unwrap()), (players, rows));
    assert_eq!(claimed(&store, &claim("q", 5, 1)), ["task"]);
    assert!(copy_to(&to.location).unwrap_err().to_string().contains("used already"));
}
