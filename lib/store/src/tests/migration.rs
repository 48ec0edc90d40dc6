//! The migration from format 1, with a kind of entry of these tests' own.

use std::cell::Cell;
use std::fs;

use super::*;

const ENTRIES: i64 = 50;

thread_local! {
    /// How many more pages this thread converts before it fails.
    static PAGES_LEFT: Cell<u32> = const { Cell::new(u32::MAX) };
}

/// Each entry adds to a total as well, so one that is converted twice shows.
const KINDS: [Format1Kind; 1] = [Format1Kind {
    prefix: "player/",
    page_size: 7,
    convert: |tx, old, page| {
        let left = PAGES_LEFT.get().checked_sub(1);
        PAGES_LEFT.set(left.ok_or_else(|| StoreError::Unavailable("cut short".into()))?);
        assert_eq!(old.get(["other".into(), "absent".into()])?.len(), 1);
        let total = tx.get::<Player>("total")?.map_or(0, |it| it.score);
        tx.put(&player("total", "", total + page.len() as i64));
        page.iter().for_each(|(id, _)| tx.put(&player(id, "red", 0)));
        Ok(())
    },
}];

fn in_format_1(kind: Kind) -> Site {
    let site = Site::new(kind).unwrap();
    if kind == Kind::Embedded {
        fs::write(site.folder.path().join("format"), "1\n").unwrap();
        let config = sled::Config::new().path(site.folder.path().join("index"));
        let sled = config.flush_every_ms(None).open().unwrap();
        let keys = (1..=ENTRIES).map(|number| format!("player/{number}")).chain(["other".into()]);
        keys.for_each(|key| _ = sled.insert(key, "").unwrap());
        sled.flush().unwrap();
    } else {
        let made = site.psql(&format!(
            r#"CREATE TABLE tickwarden_migrations (version integer PRIMARY KEY);
            CREATE TABLE tickwarden_records (key text COLLATE "C" PRIMARY KEY, value bytea);
            INSERT INTO tickwarden_migrations VALUES (1);
            INSERT INTO tickwarden_records SELECT 'player/' || n, '' FROM generate_series(1, {ENTRIES}) n;
            INSERT INTO tickwarden_records VALUES ('other', '')"#
        ));
        made.unwrap();
    }
    site
}

fn assert_migrated(store: &Store) {
    let reds = store.read().count(&Scan::<Player>::by(&BY_SCORE, "red", 999)).unwrap();
    let total = store.read().get::<Player>("total").unwrap().unwrap().score;
    assert_eq!([reds as i64, total], [ENTRIES; 2]);
    assert!(store.backend.format_1().unwrap().is_none());
}

fn cut_short_after_every_page(kind: Kind) {
    let site = in_format_1(kind);
    let open = || Store::open(&site.location, &SCHEMA).unwrap();
    let fails = |_: &u32| {
        PAGES_LEFT.set(1);
        open().migrate(&KINDS).is_err()
    };
    assert_eq!((0..99).take_while(fails).count(), 7);
    assert_migrated(&open());
    if kind == Kind::Embedded {
        assert_eq!(fs::read_to_string(site.folder.path().join("format")).unwrap(), "2\n");
    }
}

#[test]
fn a_folders_migration_can_be_cut_short_and_run_again() {
    cut_short_after_every_page(Kind::Embedded);
}

#[test]
#[ignore = "needs .ci/with-services"]
fn a_migration_can_be_cut_short_and_run_again_on_postgres_and_s3() {
    cut_short_after_every_page(Kind::Shared);
}

#[test]
#[ignore = "needs .ci/with-services"]
fn centers_that_migrate_at_once_convert_each_entry_once_on_postgres_and_s3() {
    let site = in_format_1(Kind::Shared);
    let start = || {
        let store = Store::open(&site.location, &SCHEMA).unwrap();
        store.migrate(&KINDS).unwrap();
        assert_migrated(&store);
    };
    std::thread::scope(|scope| (0..3).for_each(|_| _ = scope.spawn(start)));
}

#[test]
#[ignore = "needs .ci/with-services"]
fn a_center_with_the_wrong_replay_store_migrates_nothing_on_postgres_and_s3() {
    let site = in_format_1(Kind::Shared);
    site.psql("INSERT INTO tickwarden_records VALUES ('id', 'elsewhere.store')").unwrap();
    assert!(error_of(&site.location).contains("not this database's"));
    assert_eq!(site.psql("SELECT max(version) FROM tickwarden_migrations").unwrap(), "1");
}
