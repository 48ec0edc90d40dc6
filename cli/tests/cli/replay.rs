use std::fs;

use serde_json::json;
use tickwarden_host::referee;
use tickwarden_proto::replay::{self, Replay};
use tickwarden_proto::{EndCause, Entry, PublicKey, SigningKey, log, wire};
use tickwarden_system::{bundled_build, bundled_games};

use crate::*;

/// The records of a match that runs out of time on frame 20, but for its result; and that result.
pub(crate) fn short_match(build_sha256: &[u8]) -> (Vec<u8>, Value) {
    let mut header = wire::Header::sample(&[0, 1]);
    (header.build_sha256, header.players[0]) = (build_sha256.into(), "\x1b[2J".into());
    let (mut frames, mut end) = (vec![0; 19], vec![]);
    log::put_event(&mut end, Entry::End { cause: EndCause::TimeUp });
    log::put_delimited(&mut frames, &end);
    let chunk = wire::Chunk { last_frame: 20, frames, ..Default::default() };
    let file = [replay::opening(&header), replay::chunk_record(&chunk)].concat();
    let (log, build) =
        (Replay::read(&file).unwrap(), bundled_build(&bundled_games()[0].build_sha256).unwrap());
    (file, json!(tickwarden_judge::decide(&log, &referee(build.as_ref(), &log))))
}

pub(crate) fn sealed(file: &[u8], result: &Value) -> Vec<u8> {
    let (header, mut file) = (Replay::read(file).unwrap().header, file.to_vec());
    replay::seal(
        &mut file,
        &header,
        1,
        result.to_string().as_bytes(),
        &SigningKey::from_seed(&[1; 32]),
    );
    file
}

/// The key that [`sealed`] signs with.
pub(crate) fn signer() -> PublicKey {
    SigningKey::from_seed(&[1; 32]).public()
}

fn folder_that_trusts_the_signer() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(KNOWN_KEYS), signer().to_string()).unwrap();
    folder
}

fn with_file(bytes: &[u8], args: &str) -> Run {
    let folder = folder_that_trusts_the_signer();
    fs::write(folder.path().join("m.twr"), bytes).unwrap();
    fs::write(
        folder.path().join("game.wasm"),
        include_bytes!("../../../games/skirmish/builds/skirmish-1.wasm"),
    )
    .unwrap();
    run(folder.path(), &format!("replay {args}"))
}

#[test]
fn a_recorded_result_that_the_frames_do_not_give_fails() {
    let (file, result) = short_match(&bundled_games()[0].build_sha256);
    let mut forged = result.clone();
    (forged["outcome"], forged["winning_team"]) = (json!("win"), json!(0));
    let verified = with_file(&sealed(&file, &forged), "verify m.twr --json");
    assert_eq!(verified.json(1), result);
    verified.assert_fails(1, r#"outcome is "draw", recorded as "win""#);
}

#[test]
fn a_damaged_file_is_bad_input_and_a_cut_one_cannot_be_judged() {
    let (file, result) = short_match(&bundled_games()[0].build_sha256);
    let mut damaged = sealed(&file, &result);
    damaged[file.len() - 10] ^= 1;
    with_file(&damaged, "verify m.twr").assert_fails(2, "damaged at byte");
    with_file(b"", "info m.twr").assert_fails(2, "not a Tickwarden replay");
    assert!(
        with_file(b"", "verify other.twr --json").json(2)["error"]
            .as_str()
            .unwrap()
            .contains("other.twr")
    );

    let cut = &file[..file.len() - 1];
    let answer = with_file(cut, "verify m.twr --json").json(3);
    assert_eq!([&answer["reason"], &answer["signature"]], ["cut_log", "missing"]);
    assert!(with_file(cut, "verify m.twr").stdout.starts_with("NOT AUTHENTICATED"));
    assert_eq!(with_file(cut, "info m.twr --json").json(0)["complete"], false);
}

#[test]
fn a_cut_replay_is_played_to_its_last_whole_chunk() {
    let mut header = wire::Header::sample(&[0, 1]);
    header.build_sha256.clone_from(&bundled_games()[0].build_sha256.to_vec());
    let chunk = |index| wire::Chunk {
        index,
        last_frame: 10 * index + 10,
        frames: vec![0; 10],
        ..Default::default()
    };
    let file = [
        replay::opening(&header),
        (0..3).flat_map(|it| replay::chunk_record(&chunk(it))).collect(),
    ]
    .concat();
    for (lost, frames) in [(0, 30), (1, 20)] {
        let result = with_file(&file[..file.len() - lost], "verify m.twr --json").json(3);
        assert_eq!((&result["reason"], &result["frames"]), (&json!("cut_log"), &json!(frames)));
    }
}

#[test]
fn a_missing_build_blames_nobody_and_can_be_given() {
    let (file, result) = short_match(&[7; 32]);
    let file = sealed(&file, &result);
    let missing = with_file(&file, "verify m.twr --json");
    missing.assert_fails(3, "no build of test@1");
    assert_eq!(column(&missing.json(3), "place"), json!([null, null]));
    assert_eq!(with_file(&file, "verify m.twr --game game.wasm --json").json(0), result);
    with_file(&file, "verify m.twr --game m.twr").assert_fails(2, "not a WebAssembly module");
}

#[test]
fn an_altered_replay_fails_even_if_its_checksums_and_its_result_are_right() {
    let (file, result) = short_match(&bundled_games()[0].build_sha256);
    let whole = sealed(&file, &result);
    let mut header = Replay::read(&file).unwrap().header.wire;
    let chunks = &whole[replay::opening(&header).len()..];
    header.metadata = r#""ranked""#.into();
    let altered = [&replay::opening(&header), chunks].concat();
    let answer = with_file(&altered, "verify m.twr --json").json(1);
    assert_eq!(answer, json!({"error": "FAILED: the replay was altered after it was signed"}));
    // The signature's record has 110 bytes.
    let unsigned = [&file, &whole[file.len() + 110..]].concat();
    with_file(&unsigned, "verify m.twr").assert_fails(1, "no signature");

    let [own, other] = [1, 2].map(|seed| SigningKey::from_seed(&[seed; 32]).public());
    with_file(&whole, &format!("verify m.twr --key {other}")).assert_fails(1, "none of the keys");
    with_file(&whole, &format!("verify m.twr --key {other} --key {own}"))
        .assert_fails(0, "Verified");
    with_file(&whole, "verify m.twr --key 12").assert_fails(2, "64 hex digits");
}

#[test]
fn many_replays_are_verified_at_once_and_the_worst_sets_the_exit_status() {
    let folder = folder_that_trusts_the_signer();
    let (file, result) = short_match(&bundled_games()[0].build_sha256);
    let mut forged = result.clone();
    forged["frames"] = json!(19);
    let files = [sealed(&file, &result), file.clone(), b"junk".into(), sealed(&file, &forged)];
    for (bytes, (name, code)) in files.iter().zip([("a", 0), ("b", 3), ("c", 2), ("d", 1)]) {
        fs::write(folder.path().join(format!("{name}.twr")), bytes).unwrap();
        assert_eq!(run(folder.path(), "replay verify .").code, code, "{name}");
    }
    let rows =
        run(folder.path(), "replay verify d.twr a.twr b.twr c.twr --workers 3 --json").json(1);
    let statuses: Vec<_> = rows.as_array().unwrap().iter().map(|row| &row["status"]).collect();
    assert_eq!(statuses, ["failed", "verified", "cannot_judge", "unreadable"]);
    assert_eq!(rows[1]["result"], result);
}

pub(crate) fn golden(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../replays/{name}.twr"))).unwrap()
}

#[test]
fn export_gives_every_command_and_event_on_a_line_of_its_own() {
    let file = golden("lanes-2v2");
    let text = with_file(&file, "export m.twr").stdout;
    let lines: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(with_file(&file, "export m.twr --json").json(0), json!(lines));
    let replay = Replay::read(&file).unwrap();
    let commands = lines.iter().filter(|line| line["type"] == "command");
    assert_eq!(commands.count() + 2, replay.entries().count());
    assert!(lines.contains(&json!({"type": "disconnected", "frame": 600, "seat": 1})));
    assert_eq!([&lines[0]["seed"], &lines[lines.len() - 1]["result"]["outcome"]], ["3", "win"]);
}

#[test]
fn state_gives_the_state_after_a_frame() {
    let file = golden("ties");
    let ticks =
        |flags| with_file(&file, &format!("state m.twr{flags}")).json(0)["clock"]["ticks"].clone();
    assert_eq!([" --frame 0", " --frame 77 --json", ""].map(ticks), [0, 77, 510]);
    with_file(&file, "state m.twr --frame 511").assert_fails(2, "ends on frame 510");
    with_file(&short_match(&[7; 32]).0, "state m.twr").assert_fails(3, "no build of test@1");
}

#[test]
fn a_name_in_a_replay_cannot_steer_the_terminal() {
    let shown = with_file(&short_match(&[]).0, "info m.twr").stdout;
    assert!(shown.contains("\\u{1b}[2J") && !shown.contains('\x1b'), "{shown}");
}

#[cfg(target_os = "linux")]
#[test]
fn an_answer_that_cannot_be_written_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("m.twr"), short_match(&[]).0).unwrap();
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    let info = command(folder.path(), "replay info m.twr --json").stdout(full).output().unwrap();
    Run::from(info).assert_fails(2, "cannot write to stdout");
}
