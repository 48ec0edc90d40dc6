//! A battle server whose center is down.

use super::*;

on_both_stores!(
    a_match_plays_on_through_a_killed_center,
    a_match_that_ends_with_the_center_down_outlasts_its_killed_battle_server,
    when_the_spool_cannot_be_written_play_goes_on_and_the_operator_is_told,
);

fn spooled(fleet: &Fleet) -> Vec<std::path::PathBuf> {
    let files =
        fs::read_dir(fleet.folder.path().join("a/spool")).unwrap().map(|file| file.unwrap().path());
    files.filter(|path| path.extension() == Some("batch".as_ref())).collect()
}

fn a_match_plays_on_through_a_killed_center(fleet: Fleet) {
    let (center, _check) = (fleet.center(""), fleet.check());
    let mut battle = fleet.battle("a", "--speed 5 --metrics-listen 127.0.0.1:0");
    let metrics = battle.said("Metrics are at ").unwrap();
    let players = fleet.play(1, 900);
    drop(center);
    wait_until("logs are spooled", || spooled(&fleet).len() >= 3);
    assert!(Fleet::metric(&metrics, "battle_spool_bytes") > 0.0);
    assert_eq!(get(&metrics.replace("metrics", "readyz")).0, 503);
    let _center = fleet.center("");
    players.assert_proven(&fleet);
    wait_until("the spool is empty", || spooled(&fleet).is_empty());
    assert_eq!(
        Fleet::metric(&metrics, r#"battle_frame_lateness_seconds_bucket{le="+Inf"}"#),
        900.0
    );
    assert_eq!(get(&metrics.replace("metrics", "readyz")).0, 200);
}

fn a_match_that_ends_with_the_center_down_outlasts_its_killed_battle_server(fleet: Fleet) {
    let (center, _check, battle) =
        (fleet.center(""), fleet.check(), fleet.battle("a", "--speed 10"));
    let players = fleet.play(1, 900);
    drop(center);
    players.wait_until_gone();
    drop(battle);

    let _servers = [fleet.center(""), fleet.battle("a", "--region new")];
    players.assert_proven(&fleet);
    fleet.wait_for_servers(1);
}

fn when_the_spool_cannot_be_written_play_goes_on_and_the_operator_is_told(fleet: Fleet) {
    let (center, _servers) = (fleet.center(""), [fleet.check(), fleet.battle("a", "--speed 5")]);
    // Permissions would not stop root.
    fs::create_dir(fleet.folder.path().join("a/spool/unfinished")).unwrap();
    let players = fleet.play(1, 600);
    drop(center);
    wait_until("it is logged", || fleet.log("a").contains("the spool cannot be written"));
    let _center = fleet.center("");
    players.assert_proven(&fleet);
}

#[test]
fn a_battle_server_that_is_stopped_with_the_center_down_leaves_its_logs_for_the_next() {
    let fleet = Fleet::embedded();
    let (center, _check, mut battle) = (fleet.center(""), fleet.check(), fleet.battle("a", ""));
    let players = fleet.play(1, 150);
    drop(center);
    wait_until("logs are spooled", || spooled(&fleet).len() >= 2);
    assert_eq!(stop(&mut battle.0, "INT"), Some(0));
    let _servers = [fleet.battle("a", ""), fleet.center("")];
    assert_eq!(players.assert_proven(&fleet).frames_lost, 0);
}

#[test]
fn a_room_sends_again_what_was_in_damaged_spooled_batches() {
    let fleet = Fleet::embedded();
    let (center, _servers) = (fleet.center(""), [fleet.check(), fleet.battle("a", "--speed 10")]);
    let players = fleet.play(1, 900);
    drop(center);
    players.wait_until_gone();
    spooled(&fleet).into_iter().for_each(|path| fs::write(path, [0xff; 9]).unwrap());
    let _center = fleet.center("");
    players.assert_proven(&fleet);
    assert!(fleet.log("a").contains(".damaged"));
}
