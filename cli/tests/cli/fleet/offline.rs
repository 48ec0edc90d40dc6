//! Offline runs, with no battle server at all.

use tickwarden_api::CancelReason;
use tickwarden_proto::{EndCause, Entry, Seat, log};

use super::*;

on_both_stores!(
    a_run_is_played_with_the_center_down_and_outlasts_a_kill,
    a_wrong_log_is_refused_with_its_cause_and_the_right_one_is_then_taken,
);

/// Returns its ticket.
fn create_run(fleet: &Fleet, id: &str, mut body: Value) -> String {
    (body["game"], body["netcode"]) = (json!("skirmish"), json!("offline"));
    body["seats"] = json!([{"player": "a", "team": 0}, {"bot": true, "team": 1}]);
    let request = MatchRequest::from_json(body.to_string().as_bytes()).unwrap();
    fleet.api().put_match(id, &request).unwrap().seats.swap_remove(0).ticket.unwrap()
}

/// What the one run's file holds.
fn saved(fleet: &Fleet) -> Vec<u8> {
    let mut files = fs::read_dir(fleet.folder.path().join(RUNS)).into_iter().flatten().flatten();
    files.next().map(|file| fs::read(file.path()).unwrap()).unwrap_or_default()
}

fn a_run_is_played_with_the_center_down_and_outlasts_a_kill(fleet: Fleet) {
    let receiver = Receiver::start();
    let flags = format!("--webhook-url {}", receiver.url);
    let (center, _check) = (fleet.center(&flags), fleet.check());
    let [honest, tampered] =
        ["m0", "m1"].map(|id| create_run(&fleet, id, json!({"max_frames": 300})));
    drop(center);

    let bot =
        |ticket: &str, flags: &str| fleet.command(&format!("bot --ticket {ticket} --json {flags}"));
    let frames = || log::frames(&saved(&fleet)).flatten().count();
    let first = Process::spawn(&mut bot(&honest, "--speed 2"));
    wait_until("it has played some", || frames() >= 30);
    Run::from(bot(&honest, "").output().unwrap()).assert_fails(2, "another client is playing");
    drop(first);
    let before = saved(&fleet);
    let second = bot(&honest, "--speed 100").stdout(Stdio::piped()).spawn().unwrap();
    wait_until("it has played all", || frames() == 300);
    assert!(before.len() < saved(&fleet).len() && saved(&fleet).starts_with(&before));

    let _center = fleet.center(&flags);
    let (played, result) =
        (Run::from(second.wait_with_output().unwrap()).json(0), fleet.result("m0"));
    assert_eq!((&result["final_hash"], &result["frames"]), (&played["final_hash"], &json!(300)));
    assert_eq!(column(&result, "sync"), json!(["ok", "unknown"]));
    fleet.run("match replay m0 --out m0.twr --json").json(0);
    assert_eq!(fleet.run("replay verify m0.twr --json").json(0), result);
    let time = fleet.api().get_report("m0").unwrap().offline.unwrap();
    assert!(time.game_time_ms == 20_000 && time.wall_ms >= 1000, "{time:?}");

    let cheated = Run::from(bot(&tampered, "--speed 100 --cheat 50").output().unwrap()).json(0);
    let result = fleet.result("m1");
    assert_ne!(result["final_hash"], cheated["final_hash"]);
    assert_eq!([&result["basis"], &result["seats"][0]["sync"]], ["resimulation", "diverged"]);
    receiver.assert_told(&fleet, 2, false);
}

fn log_of(frames: usize, write: impl Fn(u32, &mut Vec<u8>)) -> Vec<u8> {
    let mut made = Vec::new();
    for number in (0..).take(frames) {
        let mut entries = Vec::new();
        write(number, &mut entries);
        log::put_delimited(&mut made, &entries);
    }
    made
}

fn a_wrong_log_is_refused_with_its_cause_and_the_right_one_is_then_taken(fleet: Fleet) {
    let _servers = (fleet.center(""), fleet.check());
    create_run(&fleet, "late", json!({"deadline_s": 1}));
    create_run(&fleet, "slow", json!({"max_speed": 1}));
    create_run(&fleet, "short", json!({"max_speed": 1, "deadline_s": 1000}));
    create_run(&fleet, "m0", json!({"max_frames": 900, "input_bytes_per_s": 100}));
    let commands = |frames, seat, length| {
        log_of(frames, |number, to| log::put_command(to, Seat(seat), number, &vec![7; length]))
    };
    let refuse = |id: &str, log: &[u8], status, cause: &str| {
        let error = fleet.api().upload_log(id, log, None).unwrap_err();
        assert!(error.status() == Some(status) && error.to_string().contains(cause), "{error}");
    };
    let ending = log_of(1, |_, to| log::put_event(to, Entry::End { cause: EndCause::Forfeit }));
    let right = commands(20, 0, 4);
    refuse("m0", &commands(5, 1, 4), 400, "frame 1 has a command of seat 1");
    refuse("m0", &ending, 400, "only a server may write");
    refuse("m0", &commands(8, 0, 1000), 400, "over the input budget");
    refuse("m0", &commands(1, 0, 1001), 400, "over `max_command_bytes`");
    refuse("m0", &[0; 901], 400, "past the match's `max_frames`");
    refuse("m0", &right[..right.len() - 1], 400, "frame 20 is cut short");
    refuse("m0", &[], 400, "no frame");
    refuse("m0", &[0; 50_000], 413, "");
    refuse("slow", &[0; 50_000], 425, "faster than `max_speed`");
    refuse("short", &[0; 50_000], 409, "which is past its deadline");
    refuse("none", &right, 404, "none");
    let stranger = CenterClient::new(&fleet.urls, "read-secret".parse().unwrap()).unwrap();
    assert_eq!(stranger.upload_log("m0", &right, None).unwrap_err().status(), Some(401));

    // It stops before the ending, and so gives up.
    fs::write(fleet.folder.path().join("run.log"), &right).unwrap();
    (0..2).for_each(|_| _ = fleet.run("match upload m0 run.log --json").json(0));
    let result = fleet.result("m0");
    assert_eq!([&result["winning_team"], &result["seats"][0]["forfeited_at"]], [1, 21]);
    fleet.run("match fork m0 --frame 21").assert_fails(2, "must be at most 20");
    refuse("m0", &commands(21, 0, 4), 409, "has another log");

    fleet.wait_for("late", MatchState::Cancelled);
    assert_eq!(fleet.api().get_match("late").unwrap().reason, Some(CancelReason::Expired));
    refuse("late", &right, 409, "past its deadline");
}
