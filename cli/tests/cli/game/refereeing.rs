//! A center and check servers as processes. The test plays the battle server, so a log can be
//! anything.

use std::fs;
use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStdout, Stdio};
use std::thread;

use serde_json::json;
use tempfile::{TempDir, tempdir};
use tickwarden_api::{CenterClient, MatchRequest, MatchState};
use tickwarden_proto::limits::{CHUNK_SHARE_BYTES, MAX_LOG_BYTES};
use tickwarden_proto::{Seat, log, replay, wire};

use super::build;
use super::compiling::peak_mib;
use crate::*;

/// Dropping it kills it outright.
struct Process(Child, Lines<BufReader<ChildStdout>>);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

struct Cluster {
    center: Process,
    url: String,
    folder: TempDir,
}

fn keyed(folder: &Path, args: &str) -> Command {
    let mut command = command(folder, args);
    command.env("TICKWARDEN_API_KEY", "api").env("TICKWARDEN_CLUSTER_KEY", "cluster");
    command
}

/// Also gives its first line.
fn start(folder: &Path, args: &str) -> (Process, String) {
    let mut child = keyed(folder, args).stdout(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut process = Process(child, lines);
    let line = process.1.next().unwrap().unwrap();
    (process, line)
}

impl Cluster {
    fn new() -> Self {
        let folder = tempdir().unwrap();
        let flags = "--data data --listen 127.0.0.1:0 --max-backlog-age 2s --log-level error";
        let (center, line) = start(folder.path(), &format!("center {flags}"));
        Self { center, url: line.replace("Listening on ", ""), folder }
    }

    fn start(&self, args: &str) -> Process {
        start(self.folder.path(), &format!("{args} --log-level error --center {}", self.url)).0
    }

    fn run(&self, args: &str) -> Run {
        let args = format!("{args} --center {}", self.url);
        keyed(self.folder.path(), &args).output().unwrap().into()
    }

    fn client(&self, key: &str) -> CenterClient {
        CenterClient::new(&self.url, key.parse().unwrap()).unwrap()
    }

    fn send(&self, reports: Vec<wire::RoomReport>) {
        let batch =
            wire::Batch { server_id: "b".into(), capacity: 99, reports, ..Default::default() };
        wait_until("the center takes it", || self.client("cluster").send_batch(&batch).is_ok());
    }

    /// Creates a match, and delivers a log of so many frames with these entries in each.
    fn play(&self, id: &str, game: &str, frames: u32, entries: &[u8]) {
        let seats = json!([{"player": "a", "team": 0}, {"player": "b", "team": 1}]);
        let body = json!({"game": game, "seats": seats, "max_frames": frames}).to_string();
        let request = MatchRequest::from_json(body.as_bytes()).unwrap();
        let mut room_id = Vec::new();
        thread::scope(|scope| {
            self.send(Vec::new());
            let created = scope.spawn(|| self.client("api").put_match(id, &request).unwrap());
            let mut poll = wire::OfferPoll { server_id: "b".into(), ..Default::default() };
            while !created.is_finished() {
                self.send(Vec::new());
                for offer in self.client("cluster").poll_offers(&poll).unwrap().offers {
                    room_id.clone_from(&offer.room_id);
                    let (match_id, address) = (id.into(), "127.0.0.1:1".into());
                    poll.answers = vec![wire::OfferAnswer {
                        match_id,
                        room_id: offer.room_id,
                        address,
                        epoch: 0,
                    }];
                }
            }
        });
        let all = Vec::from_iter(1..=frames);
        let chunks = all.chunks(CHUNK_SHARE_BYTES / (entries.len() + 3));
        for (index, numbers) in (0..).zip(chunks) {
            let last_frame = *numbers.last().unwrap();
            let closing = (last_frame == frames).then(Default::default);
            let mut chunk = wire::Chunk { index, last_frame, closing, ..Default::default() };
            numbers.iter().for_each(|_| log::put_delimited(&mut chunk.frames, entries));
            let (match_id, room_id) = (id.into(), room_id.clone());
            let chunk = replay::chunk_record(&chunk);
            self.send(vec![wire::RoomReport { match_id, room_id, chunk, ..Default::default() }]);
        }
    }

    fn state(&self, id: &str) -> MatchState {
        self.client("api").get_match(id).unwrap().state
    }

    fn lost(&self) -> Vec<&'static str> {
        let lost = self.client("api").get_status().unwrap().lost_servers;
        let mut roles: Vec<_> = lost.iter().map(|lost| lost.role.name()).collect();
        roles.sort_unstable();
        roles
    }
}

#[test]
fn a_slow_game_cannot_take_all_workers_and_its_run_shows_in_status() {
    let cluster = Cluster::new();
    let _check = cluster.start("check-server --workers 1");
    let burn = "(local.set $call (i32.const 200000000))
        (loop (br_if 0 (local.tee $call (i32.sub (local.get $call) (i32.const 1)))))";
    let slow = build(&[(";; step", burn), ("(i32.const 50)", "(i32.const -1)")]);
    cluster.client("api").put_game("slow@1", &slow).unwrap();
    cluster.client("api").put_game("quick@1", &build(&[])).unwrap();
    // Each would take many minutes. The second is made while the first has run past the age.
    cluster.play("s1", "slow", 10_000, &[]);
    wait_until("the run shows", || {
        cluster.run("status").stdout.contains("has been running match s1 of slow@1")
    });
    cluster.play("s2", "slow", 10_000, &[]);

    cluster.play("q", "quick", 50, &[]);
    wait_until("the other game is judged", || cluster.state("q") == MatchState::Finished);
    let status = cluster.run("status --json").json(1);
    assert_eq!(status["check_backlog"]["count"], 1, "{status}");
    assert_eq!(status["long_checks"].as_array().unwrap().len(), 1, "{status}");
}

#[test]
fn a_killed_server_is_lost_until_it_is_back_and_one_that_was_stopped_is_not() {
    let cluster = Cluster::new();
    let battle = |name| cluster.start(&format!("battle-server --shards 1 --data {name}"));
    let checks = [(); 2].map(|()| cluster.start("check-server --workers 1"));
    let battles = ["a", "b", "c"].map(battle);
    wait_until("all are heard", || {
        let status = cluster.client("api").get_status().unwrap();
        (status.battle_servers.len(), status.check_servers.len()) == (3, 2)
    });
    let ([killed_check, mut check], [killed, mut drained, mut halted]) = (checks, battles);
    for (process, name) in [(&mut check, "TERM"), (&mut drained, "TERM"), (&mut halted, "INT")] {
        assert_eq!(stop(&mut process.0, name), Some(0));
    }
    // These go last, so the others would be shown by the time that they are.
    drop((killed_check, killed));
    wait_until("both show", || cluster.lost().len() >= 2);
    sleep(Duration::from_secs(1));
    assert_eq!(cluster.lost(), ["battle server", "check server"]);
    let status = cluster.run("status");
    assert!(status.stdout.contains("the battle server on 127.0.0.1 is lost"), "{}", status.stdout);

    let _back = [battle("a"), cluster.start("check-server --workers 1")];
    wait_until("all is well", || cluster.run("status").code == 0);
}

/// Answers as `build(&[])` does, but ends on the frame that is its argument.
const PROGRAM: &str = r#"
import struct, sys
read, out = sys.stdin.buffer.read, sys.stdout.buffer
out.write(b"\0twg\1\0\0\0")
while out.flush() or (head := read(8)):
    call, length = struct.unpack("<II", head)
    body, reply = read(length), bytes(16) if call == 3 else b""
    if call == 2 and body[:4] == struct.pack("<I", int(sys.argv[1])):
        reply = b"\2\0\0\0\1\1\0\0\0\0"
    out.write(struct.pack("<II", 0, len(reply)) + reply)
"#;

#[test]
#[ignore = "it needs python3, and takes minutes unless it is built for release"]
fn the_largest_log_is_judged_in_bounded_memory() {
    let mut entries = Vec::new();
    (0..7).for_each(|number| log::put_command(&mut entries, Seat(0), number, &[7; 8192]));
    let (cluster, frames) = (Cluster::new(), (MAX_LOG_BYTES / (entries.len() + 3)) as u32);
    let program = cluster.folder.path().join("games/program");
    fs::create_dir_all(&program).unwrap();
    fs::write(program.join("game.py"), PROGRAM).unwrap();
    fs::write(program.join("game.toml"), format!("command = ['python3', 'game.py', '{frames}']"))
        .unwrap();
    let check = cluster.start("check-server --workers 1 --games games");
    cluster.run("game publish program@1 games/program --json").json(0);
    let wasm = build(&[("(i32.const 50)", &format!("(i32.const {frames})"))]);
    cluster.client("api").put_game("wasm@1", &wasm).unwrap();
    for game in ["wasm", "program"] {
        cluster.play(game, game, frames, &entries);
        let began = Instant::now();
        let result = cluster.run(&format!("match result {game} --json")).json(0);
        assert_eq!((&result["outcome"], &result["frames"]), (&json!("draw"), &json!(frames)));
        let (time, peaks) = (began.elapsed(), [&check.0, &cluster.center.0].map(peak_mib));
        println!("{game}: judged in {time:?}; MiB of the check server and the center: {peaks:?}");
        assert!(peaks[0] < 4 * (MAX_LOG_BYTES as u64 >> 20), "{peaks:?}");
    }
}
