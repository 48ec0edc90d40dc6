//! Replays that are changed or lose their index, and copying a whole center.

use std::fs;

use super::*;
use crate::archive::{rebuild, report};

on_every_store!(
    an_id_that_no_table_could_hold_is_only_not_found,
    a_replay_that_was_replaced_is_refused_by_its_hash,
);

/// A finished match with two revisions under two keys.
fn rechecked() -> Desk {
    let desk = Desk::placed(Kind::Embedded);
    desk.play_out();
    keys::rotate(&desk.core, desk.now).unwrap();
    desk.recheck().unwrap();
    desk.work(&ending());
    desk
}

fn an_id_that_no_table_could_hold_is_only_not_found(kind: Kind) {
    let desk = Desk::placed(kind);
    let ids = ["", "\0", "😀", "m/", "'; --", &"m".repeat(100_000)];
    let report = |id: &str| wire::RoomReport {
        match_id: id.into(),
        room_id: vec![0; 16],
        ..Default::default()
    };
    assert_eq!(desk.heartbeat("a", "", 0, ids.map(report).into()), [Receipt::Disowned; 6]);
    let answer = |id: &str| wire::OfferAnswer {
        match_id: id.into(),
        address: "host:1".into(),
        ..Default::default()
    };
    desk.poll("a", wire::OfferPoll { answers: ids.map(answer).into(), ..Default::default() });
    assert_eq!(desk.mail("a"), wire::Offers::default());
}

fn a_replay_that_was_replaced_is_refused_by_its_hash(kind: Kind) {
    let desk = Desk::placed(kind);
    desk.play_out();
    let (core, name) = (&desk.core, desk.record().revisions()[0].replay.clone());
    let mut forged = core.store.replays.read(&name).unwrap();
    *forged.last_mut().unwrap() ^= 1;
    testing::replace_file(&core.store.replays, &name, &forged).unwrap();
    for error in [
        results::download(core, "m", None).err(),
        results::download(core, "m", Some("1")).err(),
        results::log(core, &desk.loaded("m")).err(),
        report::of(core, "m").err(),
    ] {
        assert!(error.unwrap().to_string().contains(&format!("replays/{name}.twr was changed")));
    }
}

#[test]
fn a_lost_index_is_rebuilt_from_the_replays_and_a_damaged_one_is_left_out() {
    let desk = rechecked();
    let (view, signers) = (desk.view(), keys::list(&desk.store().read()).unwrap().keys);
    let site = desk.into_site();
    fs::remove_dir_all(site.folder.path().join("index")).unwrap();
    fs::write(site.folder.path().join(format!("replays/{}.twr", "0".repeat(64))), "rubbish")
        .unwrap();

    let desk = Desk::without_key(site);
    rebuild::if_lost(&desk.core).unwrap();
    keys::current(&desk.core, &desk.store().read(), desk.now).unwrap();
    // A file tells only when it was written.
    assert_eq!(MatchView { ended_unix_ms: view.ended_unix_ms, ..desk.view() }, view);
    let keys = keys::list(&desk.store().read()).unwrap().keys;
    assert!(signers.iter().all(|old| keys.iter().any(|key| key.public_key == old.public_key)));
    assert_eq!(
        keys.iter().map(|key| key.retired_unix_ms.is_some()).collect::<Vec<_>>(),
        [true, true, false]
    );
    let again = desk.outcome(desk.ask(Desk::request("m", "")));
    assert_eq!(again.unwrap().unwrap().state, MatchState::Finished);
    assert!(matches!(desk.create("m", r#""frame_rate": 9,"#), Err(Error::Conflict(_))));
    assert_eq!(desk.list("player=b&state=finished"), "m");
    assert_eq!(desk.delete("m").unwrap().len(), 2);
}

#[test]
#[ignore = "needs .ci/with-services"]
fn a_copy_has_every_row_and_a_match_goes_on_in_it_on_postgres_and_s3() {
    let (desk, to) = (rechecked(), Site::new(Kind::Shared).unwrap());
    desk.place("live", "");
    let report = |desk: &Desk, index| {
        let report = desk.room_report("live", &chunk(index, index == 1), Default::default());
        assert_eq!(desk.heartbeat("a", "", 1, vec![report]), [Receipt::Stored]);
    };
    report(&desk, 0);
    let (view, rows, site) = (desk.view(), desk.rows(), desk.into_site());
    let copied = crate::copy(site.folder.path(), &to.location, |_| {}).unwrap();
    let desk = Desk::at(to);
    assert_eq!((copied.matches, copied.replays, desk.view(), desk.rows()), (2, 2, view, rows));
    assert!(results::log(&desk.core, &desk.loaded("m")).is_ok());
    report(&desk, 1);
    desk.work(&ending());
    assert_eq!(report::of(&desk.core, "live").unwrap().logged_frames, 20);
}
