use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;

use serde_json::json;
use tickwarden_api::{CenterClient, MatchState};
use tickwarden_harness::demo::wait_for_result;

use crate::*;

const SEATS: &str = "[[seats]]\nplayer = 'a'\nteam = 0\n[[seats]]\nplayer = 'b'\nteam = 1\n";

/// A `serve` process. Dropping it kills it outright.
struct Server<'a> {
    folder: &'a Path,
    process: Child,
    url: String,
    key: String,
}

impl<'a> Server<'a> {
    fn start(folder: &'a Path) -> Self {
        let mut serve = command(folder, "serve --data data --listen 127.0.0.1:0 --speed 10");
        let mut process = serve.stdout(Stdio::piped()).spawn().unwrap();
        let first_line =
            BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let url = first_line.strip_prefix("Listening on ").unwrap().into();
        Self { folder, process, url, key: fs::read_to_string(folder.join("data/api-key")).unwrap() }
    }

    fn api(&self) -> CenterClient {
        CenterClient::new(&self.url, self.key.parse().unwrap()).unwrap()
    }

    fn create(&self, key: &str, settings: &str) -> Run {
        fs::write(self.folder.join("m.toml"), format!("game = 'skirmish'\n{settings}\n{SEATS}"))
            .unwrap();
        let mut create = command(
            self.folder,
            &format!("match create m.toml --center {} --id m --json", self.url),
        );
        create.env("TICKWARDEN_API_KEY", key).output().unwrap().into()
    }

    fn start_bots(&self, created: &Value) -> [Child; 2] {
        [0, 1].map(|seat| {
            let ticket = created["seats"][seat]["ticket"].as_str().unwrap();
            let mut bot = command(self.folder, &format!("bot --ticket {ticket} --json"));
            bot.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
        })
    }
}

impl Drop for Server<'_> {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

fn wait(bots: [Child; 2]) -> [Run; 2] {
    bots.map(|bot| bot.wait_with_output().unwrap().into())
}

#[test]
fn a_finished_match_is_still_there_after_the_server_is_killed() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path());
    server.create("wrong", "").assert_fails(2, "401");
    server.create("", "").assert_fails(2, "set TICKWARDEN_API_KEY");
    server.create(&server.key, "frame_rate = 0").assert_fails(2, "m.toml: frame_rate");
    run(folder.path(), "serve --data data --listen 127.0.0.1:0")
        .assert_fails(2, "another Tickwarden");
    run(folder.path(), "bot --ticket tw1.cut").assert_fails(2, "damaged");

    let created = server.create(&server.key, "max_frames = 450").json(0);
    let bots = wait(server.start_bots(&created));
    let result = wait_for_result(&server.api(), "m").unwrap();
    assert_eq!(column(&json!(result), "sync"), json!(["ok", "ok"]));
    assert!(bots.iter().all(|bot| bot.json(0)["final_hash"] == json!(result.final_hash)));

    let api_key = server.key.clone();
    drop(server);
    let server = Server::start(folder.path());
    assert_eq!(server.create(&api_key, "max_frames = 450").json(0)["result"], json!(result));
    fs::write(folder.path().join("m.twr"), server.api().get_replay("m").unwrap()).unwrap();
    assert_eq!(run(folder.path(), "replay verify m.twr --json").json(0), json!(result));
}

#[cfg(unix)]
#[test]
fn a_match_cut_short_by_a_stop_keeps_its_log_and_blames_nobody() {
    let folder = tempfile::tempdir().unwrap();
    let mut server = Server::start(folder.path());
    let bots = server.start_bots(&server.create(&server.key, "").json(0));
    while server.api().get_match("m").unwrap().state == MatchState::Loading {
        sleep(Duration::from_millis(50));
    }
    assert_eq!(terminate(&mut server.process), Some(0));
    wait(bots).iter().for_each(|bot| bot.assert_fails(2, "the server stopped"));

    let result = json!(wait_for_result(&Server::start(folder.path()).api(), "m").unwrap());
    assert_eq!([&result["outcome"], &result["reason"]], ["inconclusive", "cut_log"]);
    assert!(result["frames"].as_u64().unwrap() > 0);
}
