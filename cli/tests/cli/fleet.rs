//! The three roles as processes of their own.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::json;
use tickwarden_api::{CenterClient, ClientError, MatchRequest, MatchState};
use tickwarden_harness::demo::wait_for_result;

use crate::*;

/// Dropping it kills it outright.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

struct Fleet {
    folder: tempfile::TempDir,
    address: String,
}

/// The limit only keeps a broken test from hanging.
fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_so() {
        assert!(began.elapsed() < Duration::from_secs(90), "never: {what}");
        sleep(Duration::from_millis(50));
    }
}

impl Fleet {
    fn new() -> (Self, Process) {
        let mut fleet =
            Self { folder: tempfile::tempdir().unwrap(), address: "127.0.0.1:0".into() };
        let center = fleet.center();
        (fleet, center)
    }

    /// Starts a command, with its stderr in the file `name.log`, and returns its first line.
    fn start(&self, name: &str, args: &str) -> (Process, String) {
        let mut command = command(self.folder.path(), args);
        command.env("TICKWARDEN_API_KEY", "api").env("TICKWARDEN_CLUSTER_KEY", "cluster");
        let log = File::create(self.folder.path().join(format!("{name}.log"))).unwrap();
        let mut process = Process(command.stdout(Stdio::piped()).stderr(log).spawn().unwrap());
        let first_line = BufReader::new(process.0.stdout.take().unwrap()).lines().next();
        (process, first_line.unwrap_or_else(|| panic!("{}", self.log(name))).unwrap())
    }

    fn log(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(format!("{name}.log"))).unwrap()
    }

    /// At the address that it had before, if it had one.
    fn center(&mut self) -> Process {
        let (center, line) =
            self.start("center", &format!("center --data center --listen {}", self.address));
        self.address = line.strip_prefix("Listening on http://").unwrap().into();
        center
    }

    fn battle(&self, name: &str, flags: &str) -> Process {
        let args = format!(
            "battle-server --center http://{} --data {name} --shards 1 {flags}",
            self.address
        );
        self.start(name, &args).0
    }

    fn check(&self) -> Process {
        self.start("check", &format!("check-server --center http://{}", self.address)).0
    }

    fn api(&self) -> CenterClient {
        CenterClient::new(&format!("http://{}", self.address), "api".parse().unwrap()).unwrap()
    }

    fn wait_for_servers(&self, count: u32) {
        let servers = || {
            self.api()
                .get_regions()
                .unwrap()
                .regions
                .iter()
                .map(|region| region.servers)
                .sum::<u32>()
        };
        wait_until("the battle servers are heard", || servers() == count);
    }

    fn create(&self, id: &str, mut body: Value) -> Result<Vec<String>, ClientError> {
        body["game"] = json!("skirmish");
        body["seats"] = json!([{"player": "a", "team": 0}, {"player": "b", "team": 1}]);
        let view = self
            .api()
            .put_match(id, &MatchRequest::from_json(body.to_string().as_bytes()).unwrap())?;
        Ok(view.seats.into_iter().filter_map(|seat| seat.ticket).collect())
    }

    /// Starts match "m" with two bots, and returns once it is running.
    fn play(&self, max_frames: u32) -> Vec<Process> {
        self.wait_for_servers(1);
        let bot = |ticket| {
            let mut bot = command(self.folder.path(), &format!("bot --ticket {ticket}"));
            Process(bot.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
        };
        let bots = self
            .create("m", json!({"max_frames": max_frames}))
            .unwrap()
            .into_iter()
            .map(bot)
            .collect();
        wait_until("it runs", || self.api().get_match("m").unwrap().state == MatchState::Running);
        bots
    }

    fn spooled(&self, name: &str) -> usize {
        let files = fs::read_dir(self.folder.path().join(name).join("spool")).unwrap();
        files
            .filter(|file| file.as_ref().unwrap().path().extension() == Some("batch".as_ref()))
            .count()
    }

    fn assert_proven(&self, frames: u32) {
        let result = json!(wait_for_result(&self.api(), "m").unwrap());
        assert_eq!(
            (&result["frames"], column(&result, "sync")),
            (&json!(frames), json!(["ok", "ok"]))
        );
    }
}

#[test]
fn matches_go_to_their_region_until_it_is_full() {
    let (fleet, _center) = Fleet::new();
    let _check = fleet.check();
    let _servers = [("a", "eu"), ("b", "eu"), ("c", "us")].map(|(name, region)| {
        fleet.battle(name, &format!("--region {region} --rooms-per-shard 1"))
    });
    fleet.wait_for_servers(3);
    ["m1", "m2"]
        .into_iter()
        .for_each(|id| drop(fleet.create(id, json!({"region": "eu"})).unwrap()));
    let refused = fleet.create("m3", json!({"region": "eu"}));
    assert!(matches!(refused, Err(ClientError::Refused(problem)) if problem.status == 503));
    let expected = json!([
        {"region": "eu", "servers": 2, "rooms": 2, "capacity": 2},
        {"region": "us", "servers": 1, "rooms": 0, "capacity": 1},
    ]);
    wait_until("both rooms are counted", || {
        json!(fleet.api().get_regions().unwrap().regions) == expected
    });

    let folder = fleet.folder.path();
    run(folder, "check-server --center http://127.0.0.1:1")
        .assert_fails(2, "set TICKWARDEN_CLUSTER_KEY");
    let mut second =
        command(folder, &format!("battle-server --center http://{} --data a", fleet.address));
    Run::from(second.env("TICKWARDEN_CLUSTER_KEY", "cluster").output().unwrap())
        .assert_fails(2, "another battle server");
}

#[test]
fn a_match_plays_on_through_a_killed_center() {
    let (mut fleet, center) = Fleet::new();
    let _servers = [fleet.check(), fleet.battle("a", "--speed 5")];
    let _bots = fleet.play(900);
    drop(center);
    wait_until("logs are spooled", || fleet.spooled("a") >= 3);
    let _center = fleet.center();
    fleet.assert_proven(900);
    wait_until("the spool is empty", || fleet.spooled("a") == 0);
}

#[test]
fn a_match_that_ends_with_the_center_down_outlasts_its_killed_battle_server() {
    let (mut fleet, center) = Fleet::new();
    let (_check, battle) = (fleet.check(), fleet.battle("a", "--speed 10"));
    let mut bots = fleet.play(900);
    drop(center);
    assert!(bots.iter_mut().all(|bot| bot.0.wait().unwrap().success()));
    drop(battle);

    let _servers = [fleet.center(), fleet.battle("a", "--region new")];
    fleet.assert_proven(900);
    fleet.wait_for_servers(1);
}

#[test]
fn when_the_spool_cannot_be_written_play_goes_on_and_the_operator_is_told() {
    let (mut fleet, center) = Fleet::new();
    let _servers = [fleet.check(), fleet.battle("a", "--speed 5")];
    // Permissions would not stop root.
    fs::create_dir(fleet.folder.path().join("a/spool/unfinished")).unwrap();
    let _bots = fleet.play(600);
    drop(center);
    wait_until("it is logged", || fleet.log("a").contains("the spool cannot be written"));
    let _center = fleet.center();
    fleet.assert_proven(600);
}

#[cfg(unix)]
#[test]
fn a_battle_server_that_is_stopped_with_the_center_down_leaves_its_logs_for_the_next() {
    let (mut fleet, center) = Fleet::new();
    let (_check, mut battle) = (fleet.check(), fleet.battle("a", "--speed 1"));
    let _bots = fleet.play(9000);
    drop(center);
    assert_eq!(terminate(&mut battle.0), Some(0));

    let _servers = [fleet.center(), fleet.battle("a", "--speed 1")];
    assert_eq!(json!(wait_for_result(&fleet.api(), "m").unwrap())["reason"], "cut_log");
    assert_eq!(json!(fleet.api().get_report("m").unwrap().closed_by), "interruption");
}

#[test]
fn a_match_whose_last_spooled_batches_are_damaged_is_judged_as_cut_and_does_not_hang() {
    let (mut fleet, center) = Fleet::new();
    let _servers = [fleet.check(), fleet.battle("a", "--speed 10")];
    let mut bots = fleet.play(900);
    drop(center);
    assert!(bots.iter_mut().all(|bot| bot.0.wait().unwrap().success()));
    for file in fs::read_dir(fleet.folder.path().join("a/spool")).unwrap() {
        let path = file.unwrap().path();
        if path.extension() == Some("batch".as_ref()) {
            fs::write(path, [0xff; 9]).unwrap();
        }
    }
    let _center = fleet.center();
    assert_eq!(json!(wait_for_result(&fleet.api(), "m").unwrap())["reason"], "cut_log");
    assert!(fleet.log("a").contains(".damaged"));
}
