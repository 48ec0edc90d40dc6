//! One damaged record holds up nothing else.

use super::*;
use crate::damage;

on_every_store!(
    a_damaged_match_holds_up_no_other_on_its_server_or_in_a_queue_and_can_be_deleted,
    a_match_goes_on_once_its_record_is_mended_or_its_damaged_job_is_deleted,
    a_damaged_row_of_a_servers_logs_loses_no_frame,
    a_mended_match_whose_room_was_turned_away_or_whose_server_is_damaged_and_gone_is_ended,
    a_row_from_a_backup_that_is_older_than_the_result_keeps_that_result,
    a_damaged_key_is_replaced_and_a_damaged_version_is_never_played_as_an_older_one,
);

impl Desk {
    fn damage(&self, table: &str, id: &str) {
        testing::damage_row(self.store(), table, id).unwrap();
    }

    fn reports(&self, ids: &[&str], index: u32, is_last: bool) -> Vec<wire::RoomReport> {
        ids.iter()
            .map(|id| self.room_report(id, &chunk(index, is_last), Default::default()))
            .collect()
    }

    fn damaged(&mut self) -> Vec<String> {
        self.wait(sweep::INTERVAL);
        self.status().damaged_records.iter().map(|it| format!("{}/{}", it.table, it.id)).collect()
    }
}

fn a_damaged_match_holds_up_no_other_on_its_server_or_in_a_queue_and_can_be_deleted(kind: Kind) {
    for table in ["matches", "setups"] {
        let mut desk = Desk::new(kind);
        desk.heartbeat("a", "", 0, vec![]);
        let rows = desk.rows();
        ["done", "queued", "playing", "m"].into_iter().for_each(|id| desk.place(id, ""));
        desk.heartbeat("a", "", 0, desk.reports(&["done"], 0, true));
        desk.work(&ending());
        desk.heartbeat("a", "", 0, desk.reports(&["queued"], 0, true));
        desk.wait(Duration::from_secs(1));
        desk.heartbeat("a", "", 0, desk.reports(&["playing", "m"], 0, false));
        let last = desk.reports(&["playing", "m"], 1, true);
        ["done", "queued", "playing"].into_iter().for_each(|id| desk.damage(table, id));

        assert_eq!(desk.heartbeat("a", "", 0, last), [Receipt::Disowned, Receipt::Stored]);
        desk.work(&ending());
        assert_eq!(
            (desk.view().state, desk.list("limit=1"), desk.list("player=a")),
            (MatchState::Finished, "m".into(), "m".into())
        );
        assert_eq!(desk.damaged(), ["done", "playing", "queued"].map(|id| format!("{table}/{id}")));
        let named = format!("the record queued in the table {table} cannot be read");
        assert!(desk.status().problems.iter().any(|problem| problem.starts_with(&named)));
        assert!(desk.cancel("queued").unwrap_err().for_strangers().starts_with(&named));
        assert_eq!(desk.status().check_backlog.count, 0);

        assert!(matches!(
            damage::delete(&desk.core, desk.now, table, "m"),
            Err(Error::NotFound(_))
        ));
        damage::delete(&desk.core, desk.now, table, "done").unwrap();
        ["queued", "playing", "m"].into_iter().for_each(|id| _ = desk.delete(id).unwrap());
        desk.wait(crate::archive::replay_files::LATEST_WRITE);
        let left: Vec<_> = desk.rows().into_iter().filter(|row| row != "log_writers/a").collect();
        assert_eq!((left, desk.store().replays.list().unwrap()), (rows, vec![]));
    }
}

fn a_match_goes_on_once_its_record_is_mended_or_its_damaged_job_is_deleted(kind: Kind) {
    let mut desk = Desk::placed(kind);
    desk.report("a", 0, 0, true);
    let record = desk.record();
    desk.damage("matches", "m");
    assert_eq!((desk.take(), desk.damaged()), (None, vec!["matches/m".into()]));
    desk.write(|tx| tx.put(&record));
    assert_eq!((desk.damaged(), desk.list("")), (vec![], "m".into()));

    desk.damage("jobs", "m");
    assert_eq!(desk.take(), None);
    desk.wait(2 * sweep::INTERVAL);
    desk.work(&ending());
    assert_eq!((desk.view().state, desk.damaged()), (MatchState::Finished, vec![]));
}

fn a_damaged_row_of_a_servers_logs_loses_no_frame(kind: Kind) {
    let mut desk = Desk::placed(kind);
    (0..3).for_each(|index| _ = desk.report("a", index, 0, false));
    desk.damage("log_writers", "a");
    desk.wait(BATCH_INTERVAL);
    assert_eq!([2, 3, 4].map(|index| desk.report("a", index, 0, index == 4)), [Receipt::Stored; 3]);
    desk.work(&ending());
    assert_eq!(desk.replays()[0].last_frame.0, 50);
}

fn a_damaged_key_is_replaced_and_a_damaged_version_is_never_played_as_an_older_one(kind: Kind) {
    let mut desk = Desk::placed(kind);
    desk.damage("signing_keys", "000000");
    desk.play_out();
    let [key] = keys::list(&desk.store().read()).unwrap().keys.try_into().unwrap();
    assert_eq!(desk.view().proof.unwrap().public_key, key.public_key);

    crate::games::publish(&desk.core, desk.now, |_, _| Ok(()), ("test", "3"), b"\0asm", &|| true)
        .unwrap();
    desk.damage("games", "test/3");
    assert!(desk.create("n", "").unwrap_err().is_unreadable());
    desk.create("n", r#""game": "test@2","#).unwrap();
    assert_eq!(desk.damaged(), ["games/test/3", "signing_keys/000000"]);
    damage::delete(&desk.core, desk.now, "tickwarden_games", "test/3").unwrap();
    desk.create("o", "").unwrap();
}

fn a_mended_match_whose_room_was_turned_away_or_whose_server_is_damaged_and_gone_is_ended(
    kind: Kind,
) {
    let mut desk = Desk::placed(kind);
    let (record, first) = (desk.record(), desk.reports(&["m"], 0, false));
    desk.damage("matches", "m");
    assert_eq!(desk.heartbeat("a", "", 0, first), [Receipt::Disowned]);
    assert_eq!(desk.damaged(), ["matches/m"]);
    desk.write(|tx| tx.put(&record));
    assert_eq!((desk.damaged(), desk.view().state), (vec![], MatchState::Cancelled));

    let mut desk = Desk::placed(kind);
    desk.report("a", 0, 0, false);
    desk.damage("servers", "a");
    let lost_after = desk.core.timings.lost_after;
    desk.wait(lost_after + 3 * sweep::INTERVAL);
    assert_eq!((desk.damaged(), desk.view().state), (vec![], MatchState::Checking));
}

fn a_row_from_a_backup_that_is_older_than_the_result_keeps_that_result(kind: Kind) {
    let mut desk = Desk::placed(kind);
    let loading = desk.record();
    desk.report("a", 0, 0, true);
    let checking = desk.record();
    desk.work(&ending());
    let proof = desk.view().proof;
    assert_eq!(desk.acknowledge().len(), 1);
    for backup in [loading, checking] {
        desk.damage("matches", "m");
        assert_eq!((desk.list(""), desk.damaged()), (String::new(), vec!["matches/m".into()]));
        desk.write(|tx| tx.put(&backup));
        desk.wait(crate::archive::replay_files::LATEST_WRITE + sweep::INTERVAL);
        assert_eq!((&desk.view().proof, desk.take(), desk.acknowledge().len()), (&proof, None, 0));
        assert_eq!(desk.replays().len(), 1);
    }
}
