//! Whose replays pass: those of the centers that this user has run or downloaded from.

use std::fs;

use serde_json::json;
use tickwarden_host::{Build, referee};
use tickwarden_proto::replay::{self, Replay};
use tickwarden_proto::{SigningKey, sha256, wire};

use crate::replay::{sealed, signer};
use crate::server::Server;
use crate::*;

/// The log and the result of a match of a tiny game, which compiles at once.
fn played_by(players: [&str; 2]) -> (Vec<u8>, Value) {
    let (mut header, wasm) = (wire::Header::sample(&[0, 1]), game::build(&[]));
    (header.build_sha256, header.players) =
        (sha256(&wasm).into(), players.map(String::from).into());
    let chunk = wire::Chunk { last_frame: 50, frames: vec![0; 50], ..Default::default() };
    let log = [replay::opening(&header), replay::chunk_record(&chunk)].concat();
    let (replay, build) = (Replay::read(&log).unwrap(), Build::compile(&wasm).unwrap());
    (log, json!(tickwarden_judge::decide(&replay, &referee(Some(&build), &replay))))
}

/// A folder whose user trusts the signer of `genuine.twr`, and the result that `forged.twr` claims.
/// In that the players are swapped, and the forger has signed it. `stripped.twr` is the same with no
/// signature, and `a.wasm` is their game.
fn with_forgeries() -> (tempfile::TempDir, Value) {
    let [(file, result), (log, claimed)] = [["a", "b"], ["b", "a"]].map(played_by);
    let (mut forged, header) = (log.clone(), Replay::read(&log).unwrap().header);
    let forger = SigningKey::from_seed(&[66; 32]);
    replay::seal(&mut forged, &header, 1, claimed.to_string().as_bytes(), &forger);
    // The signature's record has 110 bytes.
    let stripped = [&log, &forged[log.len() + 110..]].concat();

    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in [
        ("genuine.twr", sealed(&file, &result)),
        ("a.wasm", game::build(&[])),
        ("forged.twr", forged),
        ("stripped.twr", stripped),
        (KNOWN_KEYS, format!("{} our center", signer()).into()),
    ] {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    (folder, claimed)
}

#[test]
fn a_replay_that_a_forger_signed_again_never_passes() {
    let (folder, _) = with_forgeries();
    let verify = |args| run(folder.path(), &format!("replay verify {args} --game a.wasm"));
    verify("genuine.twr").assert_fails(0, &format!("signed by {} (our center)", signer()));
    for (file, cause) in
        [("forged.twr", "none of the known keys"), ("stripped.twr", "no signature")]
    {
        let refused = verify(file);
        refused.assert_fails(1, cause);
        assert_eq!(refused.stdout, "");
    }
    let rows = verify(". --json").json(1);
    let shown = rows
        .as_array()
        .unwrap()
        .iter()
        .map(|row| json!([row["status"], row["result"] != json!(null)]));
    assert_eq!(
        shown.collect::<Value>(),
        json!([["failed", false], ["verified", true], ["failed", false]])
    );

    fs::remove_file(folder.path().join(KNOWN_KEYS)).unwrap();
    verify("genuine.twr").assert_fails(1, "--frames-only");
}

#[test]
fn a_check_of_the_frames_alone_does_not_look_like_a_pass() {
    let (folder, claimed) = with_forgeries();
    let verify = |args: &str| {
        run(folder.path(), &format!("replay verify --frames-only {args} --game a.wasm"))
    };
    for file in ["forged.twr", "stripped.twr"] {
        let answer = verify(&format!("{file} --json")).json(0);
        let parts =
            ["status", "result", "outcome", "unauthenticated_result"].map(|key| &answer[key]);
        assert_eq!(json!(parts), json!(["frames_only", null, null, claimed]));
    }
    for (files, words) in [("genuine.twr", "NOT AUTHENTICATED"), (".", "frames only: 3")] {
        let Run { code, stdout, stderr } = verify(files);
        assert!(code == 0 && stdout.contains(words), "{stdout}{stderr}");
        assert!(!(stdout + &stderr).to_lowercase().contains("verified"));
    }
    verify(&format!("forged.twr --key {}", signer())).assert_fails(2, "cannot be used with");

    let (file, mut result) = played_by(["a", "b"]);
    result["frames"] = json!(19);
    fs::write(folder.path().join("wrong.twr"), sealed(&file, &result)).unwrap();
    verify("wrong.twr").assert_fails(1, "not what the frames give");
}

#[test]
fn no_other_command_shows_a_forged_replay_as_genuine() {
    let (folder, _) = with_forgeries();
    let run = |args: String| run(folder.path(), &format!("replay {args}"));
    for (name, signature) in
        [("genuine", "trusted"), ("forged", "unknown_signer"), ("stripped", "missing")]
    {
        let is_forged = name != "genuine";
        assert_eq!(run(format!("info {name}.twr --json")).json(0)["signature"], signature);
        assert_eq!(run(format!("info {name}.twr")).stdout.contains("NOT AUTHENTICATED"), is_forged);
        let lines = run(format!("export {name}.twr --json")).json(0);
        assert_eq!(lines.as_array().unwrap().last().unwrap()["signature"], signature);
    }
    for command in ["export", "state --game a.wasm", "diff --game a.wasm --game a.wasm"] {
        run(format!("{command} forged.twr")).assert_fails(0, "forged.twr may not be genuine");
    }
    assert_eq!(run("export genuine.twr".into()).stderr, "");
}

#[test]
fn a_mistyped_file_of_keys_is_named_with_its_cause() {
    let (folder, _) = with_forgeries();
    let key_file = json!({"keys": [{"PublicKey": signer().to_string(), "created_unix_ms": 1}]});
    fs::write(folder.path().join("k.json"), key_file.to_string()).unwrap();
    run(folder.path(), "replay verify genuine.twr --key-file k.json")
        .assert_fails(2, "`PublicKey` must be written `public_key`");
    fs::write(folder.path().join(KNOWN_KEYS), format!("{0}\nrevoke {0}", signer())).unwrap();
    run(folder.path(), "replay verify genuine.twr").assert_fails(2, "known-keys: line 2 is not");
}

/// Plays the match `m`, and saves its replay as `m.twr` without the command line.
fn play(server: &Server<'_>) {
    let seats = json!([{"player": "a", "team": 0}, {"bot": true, "team": 1}]);
    let body = json!({"game": "skirmish", "max_frames": 15, "seats": seats});
    fs::write(server.folder.join("m.json"), body.to_string()).unwrap();
    let created = server.run("match create m.json --id m --json").json(0);
    let ticket = created["seats"][0]["ticket"].as_str().unwrap();
    assert_eq!(run(server.folder, &format!("bot --ticket {ticket}")).code, 0);
    server.run("match result m --json").json(0);
    fs::write(server.folder.join("m.twr"), server.api().get_replay("m").unwrap()).unwrap();
}

#[test]
fn a_center_s_keys_are_remembered_through_a_rotation_until_one_is_revoked() {
    let ((elsewhere, _), folder) = (with_forgeries(), tempfile::tempdir().unwrap());
    let server = Server::with(folder.path(), "--data data --speed 10");
    play(&server);
    assert!(run(server.folder, "replay info m.twr").stdout.contains("(serve in "));

    // Another user, who knows another center.
    let user = |args: &str| {
        let mut command = command(elsewhere.path(), args);
        command.env("TICKWARDEN_API_KEY", &server.key).env("TICKWARDEN_CENTER", &server.url);
        Run::from(command.output().unwrap())
    };
    fs::copy(server.folder.join("m.twr"), elsewhere.path().join("old.twr")).unwrap();
    user("replay verify old.twr").assert_fails(1, "none of the known keys");
    user("match replay m --out old.twr").assert_fails(0, "Added the key");
    let keys = server.run("key rotate --json").json(0);
    server.run("match recheck m --json").json(0);
    user("match replay m --out new.twr").assert_fails(0, "Added the key");
    assert_eq!(user("replay verify genuine.twr old.twr new.twr --game a.wasm").code, 0);
    let new = elsewhere.path().join("new.twr");
    let info = run(server.folder, &format!("replay info {} --json", new.display()));
    assert_eq!(info.json(0)["signature"], "trusted");

    let (file, old) =
        (elsewhere.path().join(KNOWN_KEYS), keys["keys"][0]["public_key"].as_str().unwrap());
    let revoked = fs::read_to_string(&file).unwrap().replace(old, &format!("revoked {old}"));
    fs::write(file, revoked).unwrap();
    assert_eq!(user("match replay m --out new.twr").stderr, "");
    for flags in [String::new(), format!(" --center {}", server.url)] {
        user(&format!("replay verify old.twr{flags}")).assert_fails(1, "revokes");
    }
}

#[cfg(unix)]
#[test]
fn keys_are_kept_in_the_home_folder_and_one_that_cannot_be_written_fails_nothing() {
    let folder = tempfile::tempdir().unwrap();
    // Permissions would not stop root, so folders stand where the files should be.
    for file in [KNOWN_KEYS, "blocked/.tickwarden/known-keys"] {
        fs::create_dir_all(folder.path().join(file)).unwrap();
    }
    let server = Server::with(folder.path(), "--data data");
    let at_home = |home: &str, args: &str| {
        let mut command = command(server.folder, args);
        command.env_remove("TICKWARDEN_KNOWN_KEYS").env("HOME", server.folder.join(home));
        command.env("TICKWARDEN_API_KEY", &server.key).env("TICKWARDEN_CENTER", &server.url);
        Run::from(command.output().unwrap())
    };
    server.wait_for_log("keys were not remembered");
    at_home("blocked", "key rotate").assert_fails(0, "keys were not remembered");
    at_home("home", "key rotate").assert_fails(0, "Added 3 keys");
    let known = fs::read_to_string(server.folder.join("home/.tickwarden/known-keys")).unwrap();
    assert_eq!(known.lines().filter(|line| line.ends_with(&server.url)).count(), 3);
}
