//! Listing, deleting and retention.

use tickwarden_api::MatchQuery;

use super::*;
use crate::archive::replay_files::LATEST_WRITE;
use crate::matches::list;

impl Desk {
    /// Writes a replay for `loaded`, as a center would that died before it could commit.
    pub(super) fn draft(&self, loaded: &Loaded) -> Result<()> {
        let judge = |replay: &Replay| Some(tickwarden_judge::decide(replay, &Default::default()));
        sealing::seal(&self.core, self.now, loaded, judge, |_| Ok(())).map(drop)
    }
}

on_every_store!(
    matches_are_listed_newest_first_by_player_state_and_time_whatever_the_page_size,
    a_deleted_match_leaves_no_row_and_no_file,
    retention_is_off_by_default_takes_replays_and_then_matches_and_spares_an_untold_result,
);

fn matches_are_listed_newest_first_by_player_state_and_time_whatever_the_page_size(kind: Kind) {
    let mut desk = Desk::new(kind);
    let odd = r#""seats": [{"player": "a/b 😀 '\"<", "team": 0}, {"player": "b", "team": 1}],"#;
    for (id, ms, extra) in
        [("1", 0, ""), ("2", 10, odd), ("3", 0, ""), ("4", 10, odd), ("5", 10, "")]
    {
        desk.now.0 += ms;
        desk.place(id, extra);
    }
    desk.create("unplaced", "").unwrap();
    ["1", "4"].into_iter().for_each(|id| _ = desk.cancel(id).unwrap());
    for (query, ids) in [
        ("", "54231"),
        ("player=a", "531"),
        ("player=a%2Fb+%F0%9F%98%80+%27%22%3C", "42"),
        ("player=%00", ""),
        ("state=cancelled", "41"),
        ("player=b&state=loading", "523"),
        ("from_unix_ms=1000010&before_unix_ms=1000030", "423"),
        ("before_unix_ms=1000010", "1"),
        ("before_unix_ms=0", ""),
    ] {
        [1, 2, 200].into_iter().for_each(|limit| {
            assert_eq!(desk.list(&format!("{query}&limit={limit}")), ids, "{query}")
        });
    }
    let bad = MatchQuery { cursor: Some("0.\0".into()), ..Default::default() };
    assert!(matches!(list::page(&desk.store().read(), &bad), Err(Error::Invalid(_))));
}

fn a_deleted_match_leaves_no_row_and_no_file(kind: Kind) {
    let mut desk = Desk::new(kind);
    desk.heartbeat("a", "", 0, vec![]);
    let mut before = desk.rows();
    before.insert(0, "log_writers/a".into());
    for is_cancelled in [false, true] {
        desk.place("m", "");
        let upload = Some(wire::Upload::default());
        desk.report_chunk("a", &chunk(0, false), wire::RoomReport { upload, ..Default::default() });
        assert!(matches!(desk.delete("m"), Err(Error::Conflict(_))));
        if is_cancelled {
            desk.cancel("m").unwrap();
            // Its server must still be told, and has no use for the secrets.
            assert!(desk.mail("a").orders[0].secrets.is_empty());
            let orders_heard =
                vec![wire::Heard { match_id: "m".into(), number: 1, is_missing: false }];
            desk.poll("a", wire::OfferPoll { orders_heard, ..Default::default() });
        } else {
            desk.report("a", 1, 0, true);
            desk.draft(&desk.loaded("m")).unwrap();
            desk.work(&ending());
            // Where a draft can be found again, it is taken for the result.
            let files = if desk.store().pointers.is_some() { 1 } else { 2 };
            assert_eq!(desk.store().replays.list().unwrap().len(), files);
        }
        desk.delete("m").unwrap();
        desk.wait(LATEST_WRITE);
        assert_eq!((&desk.rows(), desk.store().replays.list().unwrap()), (&before, vec![]));
    }
}

fn retention_is_off_by_default_takes_replays_and_then_matches_and_spares_an_untold_result(
    kind: Kind,
) {
    let mut desk = Desk::placed(kind);
    desk.play_out();
    let day = Duration::from_secs(86_400);
    let after = |desk: &mut Desk, days: u32| {
        desk.now = desk.now + days * day;
        desk.wait(sweep::INTERVAL);
        (desk.list(""), desk.store().replays.list().unwrap().len())
    };
    *desk.timings() =
        Timings { keep_replays: Some(day), keep_matches: Some(day), ..Timings::default() };
    assert_eq!(after(&mut desk, 2), ("m".into(), 1));
    desk.acknowledge();
    *desk.timings() = Timings::default();
    assert_eq!(after(&mut desk, 2), ("m".into(), 1));
    *desk.timings() =
        Timings { keep_replays: Some(6 * day), keep_matches: Some(8 * day), ..Timings::default() };
    assert_eq!([after(&mut desk, 1).1, after(&mut desk, 1).1], [1, 0]);
    assert!(matches!(results::download(&desk.core, "m", None), Err(Error::Gone(_))));
    assert_eq!(desk.view().result.unwrap().winning_team, Some(1));
    assert_eq!(after(&mut desk, 2), (String::new(), 0));
}

#[test]
fn matches_that_are_spared_hold_up_the_expiry_of_no_other() {
    let mut desk = Desk::new(Kind::Memory);
    for number in 0..=300 {
        (desk.now.0, desk.core_mut().has_webhook) = (desk.now.0 + 1, number < 300);
        desk.place(&number.to_string(), "");
        desk.cancel(&number.to_string()).unwrap();
    }
    desk.timings().keep_matches = Some(Duration::from_secs(1));
    desk.wait(2 * sweep::INTERVAL);
    assert_eq!(
        ["299", "300"].map(|id| desk.store().read().has::<Match>(id).unwrap()),
        [true, false]
    );
}

#[test]
fn a_replay_that_lost_a_race_is_removed_so_that_no_rebuild_takes_it_for_the_result() {
    let mut desk = Desk::placed(Kind::Embedded);
    desk.report("a", 0, 0, true);
    let stale = desk.loaded("m");
    desk.draft(&stale).unwrap();
    desk.work(&ending());
    assert!(matches!(desk.draft(&stale), Err(Error::Conflict(_))));
    desk.wait(LATEST_WRITE);
    let [(_, left)] = desk.store().replays.list().unwrap().try_into().unwrap();
    assert_eq!(left, desk.record().revisions()[0].replay);
}
