//! The stores themselves: racing writers, formats, rebuilding and copying.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, thread};

use super::*;
use crate::{StoreError, copy, rebuild};

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| {
            if path.is_dir() {
                contents(&path)
            } else {
                [(path.clone(), fs::read(path).unwrap())].into()
            }
        })
        .collect()
}

fn error_of(location: &Location) -> String {
    Store::open(location).err().unwrap().to_string()
}

/// A finished match with two revisions under two keys.
fn rechecked() -> Desk {
    let mut desk = Desk::placed(Kind::Embedded);
    desk.play_out();
    desk.store.write(|store| keys::rotate(store, desk.now, [2; 32])).unwrap();
    desk.store.write(|store| results::recheck(store, desk.now, "m")).unwrap();
    desk.work(&ending());
    desk
}

fn view_in(store: &Store) -> MatchView {
    view::of(&store.read(), &view::find_placed(&store.read(), "m").unwrap(), Tickets::Hidden)
        .unwrap()
}

on_both_stores!(
    racing_writers_lose_no_change_and_only_one_gets_a_job,
    of_two_who_create_one_id_at_once_the_later_finds_the_earlier,
    an_id_that_no_table_could_hold_is_only_not_found,
);

fn racing_writers_lose_no_change_and_only_one_gets_a_job(kind: Kind) {
    let desk = Desk::placed(kind);
    desk.report("a", 0, 0, true);
    // A folder has only one center.
    let second = matches!(kind, Kind::Shared).then(|| Store::open(&desk.site.location).unwrap());
    let race = |store: &Store, token| {
        let job = store.write(|store| jobs::take(store, desk.now, &Default::default(), token));
        for _ in 0..25 {
            let count = |store: &mut crate::store::Transaction<'_>| {
                let record = store.find("m")?.unwrap();
                store.save(&Match { check_jobs: record.check_jobs + 1, ..record })
            };
            while let Err(error) = store.write(count) {
                assert!(matches!(error, StoreError::Contended));
            }
        }
        usize::from(job.unwrap().is_some())
    };
    let stores = [&desk.store, second.as_ref().unwrap_or(&desk.store)].into_iter().cycle();
    let winners: usize = thread::scope(|scope| {
        let racers: Vec<_> = stores
            .zip(0..8)
            .map(|(store, token)| scope.spawn(move || race(store, token)))
            .collect();
        racers.into_iter().map(|racer| racer.join().unwrap()).sum()
    });
    assert_eq!((winners, desk.record().check_jobs), (1, 1 + 8 * 25));
}

fn of_two_who_create_one_id_at_once_the_later_finds_the_earlier(kind: Kind) {
    let (desk, mut attempts) = (Desk::new(kind), 0);
    let found = desk.store.write(|store| -> Result<_> {
        attempts += 1;
        let found = store.find("m")?;
        if found.is_none() {
            desk.create("m", "")?;
            store.save(&Match::new("m", desk.now, || [9; 32]))?;
        }
        Ok(found)
    });
    assert_eq!((attempts, found.unwrap().unwrap().room_id), (2, "01".repeat(16)));
}

fn an_id_that_no_table_could_hold_is_only_not_found(kind: Kind) {
    let desk = Desk::placed(kind);
    let reports = ["", "\0", "😀", "m/", "'; --", &"m".repeat(100_000)]
        .map(|id| wire::RoomReport { match_id: id.into(), ..Default::default() });
    assert_eq!(desk.heartbeat("a", "", 0, reports.into()), [Receipt::Disowned; 6]);
}

#[test]
fn a_folder_from_a_newer_release_is_refused_and_left_untouched() {
    let Desk { store, site, .. } = rechecked();
    drop(store);
    fs::write(site.folder.path().join("format"), "2\n").unwrap();
    let before = contents(site.folder.path());
    assert!(error_of(&site.location).contains("format 2"));
    assert!(contents(site.folder.path()) == before);
}

#[test]
#[ignore = "needs .ci/with-services"]
fn a_newer_format_is_refused_and_left_untouched_on_postgres_and_s3() {
    let desk = Desk::placed(Kind::Shared);
    let Location::Shared { database_url, .. } = &desk.site.location else { unreachable!() };
    psql(database_url, "INSERT INTO tickwarden_migrations VALUES (2)");
    let dump = || psql(database_url, "TABLE tickwarden_records; TABLE tickwarden_migrations");
    let before = dump();
    assert!(error_of(&desk.site.location).contains("format 2"));
    assert!(desk.cancel("m").unwrap_err().to_string().contains("upgrade this center"));
    assert_eq!(dump(), before);
}

#[test]
#[ignore = "needs .ci/with-services"]
fn a_table_that_is_still_small_is_read_by_its_index_on_postgres_and_s3() {
    let desk = Desk::placed(Kind::Shared);
    let Location::Shared { database_url, .. } = &desk.site.location else { unreachable!() };
    psql(database_url, "ANALYZE tickwarden_records");
    desk.cancel("m").unwrap();
    // A connection hands in its counts as it ends.
    let end_all = "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity
        WHERE datname = current_database() AND application_name = 'tickwarden'";
    psql(database_url, end_all);
    let counts = "SELECT format('by index: %s, in full: %s.', idx_scan > 0, seq_tup_read)
        FROM pg_stat_user_tables WHERE relname = 'tickwarden_records'";
    let counts = psql(database_url, counts);
    assert!(counts.contains("by index: t, in full: 0."), "{counts}");
}

#[test]
fn a_lost_index_is_rebuilt_from_the_replays_and_a_damaged_one_is_left_out() {
    let desk = rechecked();
    let (view, signers) = (desk.view(), keys::list(&desk.store.read()).unwrap().keys);
    let Desk { store, site, .. } = desk;
    drop(store);
    fs::remove_dir_all(site.folder.path().join("index")).unwrap();
    fs::write(site.folder.path().join(format!("replays/{}.twr", "0".repeat(64))), "rubbish")
        .unwrap();

    let store = Store::open(&site.location).unwrap();
    rebuild::if_lost(&store, &[]).unwrap();
    store.write(|store| keys::make_if_none(store, UnixMs(0), [3; 32])).unwrap();
    assert_eq!(view_in(&store), view);
    let keys = keys::list(&store.read()).unwrap().keys;
    assert!(signers.iter().all(|old| keys.iter().any(|key| key.public_key == old.public_key)));
    assert_eq!(
        keys.iter().map(|key| key.retired_unix_ms.is_some()).collect::<Vec<_>>(),
        [true, true, false]
    );
    let desk = Desk::on(store, site);
    assert_eq!(desk.create("m", "").unwrap().stage, Stage::Finished);
    assert!(matches!(desk.create("m", r#""frame_rate": 9,"#), Err(Error::Conflict(_))));
    let store = desk.store;
    let query = tickwarden_api::MatchQuery::from_url("player=b&state=finished").unwrap();
    assert_eq!(crate::list::page(&store.read(), &query).unwrap().matches, [view]);
}

#[test]
#[ignore = "needs .ci/with-services"]
fn a_copy_is_whole_can_be_run_again_if_cut_short_and_overwrites_nothing_on_postgres_and_s3() {
    let (desk, to) = (rechecked(), Site::new(Kind::Shared));
    let (view, keys) = (desk.view(), desk.store.all_keys());
    let Desk { store, site, .. } = desk;
    drop(store);
    let Location::Shared { database_url, .. } = to.location.clone() else { unreachable!() };
    let nowhere = Location::Shared { database_url, replay_store: "s3://no-such-bucket".into() };
    assert!(
        copy(site.folder.path(), &nowhere, |_| {})
            .unwrap_err()
            .to_string()
            .contains("NoSuchBucket")
    );
    assert!(error_of(&to.location).contains("cut short"));

    let copied = copy(site.folder.path(), &to.location, |_| {}).unwrap();
    let store = Store::open(&to.location).unwrap();
    assert_eq!(
        (copied.matches, copied.replays, view_in(&store), store.all_keys()),
        (1, 2, view, keys)
    );
    assert!(results::log(&store, &store.read().find("m").unwrap().unwrap()).is_ok());
    assert!(
        copy(site.folder.path(), &to.location, |_| {})
            .unwrap_err()
            .to_string()
            .contains("used already")
    );
}

#[test]
#[ignore = "needs .ci/with-services"]
fn a_database_is_refused_with_another_replay_store_on_postgres_and_s3() {
    let Location::Shared { database_url, replay_store } = Desk::new(Kind::Shared).site.location
    else {
        unreachable!()
    };
    let mistyped = Location::Shared { database_url, replay_store: replay_store + "x" };
    assert!(error_of(&mistyped).contains("not this database's"));
}

#[test]
fn an_index_that_has_lost_its_last_writes_is_refused() {
    let Desk { store, site, .. } = rechecked();
    drop(store);
    let log = fs::File::options().write(true).open(site.folder.path().join("index/db"));
    log.unwrap().set_len(3000).unwrap();
    assert!(error_of(&site.location).contains("Move `index` away"));
    fs::remove_file(site.folder.path().join("index/commits")).unwrap();
    assert!(Store::open(&site.location).is_ok());
}
