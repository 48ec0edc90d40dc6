//! The child-process host, with shell scripts for games.

#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used)]

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::{TempDir, tempdir};
use tickwarden_host::{Build, Limits, Source, referee};
use tickwarden_proto::limits::PROGRAM_BATCH_BYTES;
use tickwarden_proto::replay::{self, Replay};
use tickwarden_proto::wire::obstacle::Kind;
use tickwarden_proto::wire::verdict::Stop;
use tickwarden_proto::wire::{self, Obstacle, Verdict};
use tickwarden_proto::{Seat, log};

/// A script cannot well parse its calls, so it prints the replies that the referee will want.
const WORDS: &str = r#"
greet() { printf '\0twg\1\0\0\0'; }
ok() { printf '\0\0\0\0\0\0\0\0'; }
sum() { printf '\0\0\0\0\20\0\0\0%16s' "$1"; }
draw() { printf '\0\0\0\0\12\0\0\0\2\0\0\0\1\1\0\0\0\0'; }
take() { head -c "$1" >/dev/null; }
begin() { greet; take 1 || exit; ok; sum start; }
out=$(dirname "$(readlink -f "$0")")/..
runs() { echo >>"$out/runs"; wc -l <"$out/runs"; }
"#;

struct Script(TempDir);

impl Script {
    fn new(text: &str) -> Self {
        let script = Self(tempdir().unwrap());
        fs::create_dir(script.folder()).unwrap();
        script.write("game.toml", r#"command = ["sh", "game.sh"]"#);
        script.write("game.sh", &format!("{WORDS}{text}"));
        script
    }

    fn folder(&self) -> PathBuf {
        self.0.path().join("game")
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.folder().join(name), text).unwrap();
    }

    /// The scripts leave notes beside their folder, which confinement would not let them.
    fn load(&self, mut limits: Limits) -> Result<Build, String> {
        limits.confinement.is_off = true;
        let build = Source::read(&self.folder()).and_then(|source| Build::load(&source, limits));
        build.map_err(|error| error.to_string())
    }

    /// On three empty frames.
    fn verdict(&self, limits: Limits) -> Verdict {
        referee(Some(&self.load(limits).unwrap()), &replay_of(1, &[], 3))
    }

    fn obstacle(&self, limits: Limits) -> Obstacle {
        match self.verdict(limits).stop {
            Some(Stop::Obstacle(obstacle)) => obstacle,
            other => panic!("the referee went on to {other:?}"),
        }
    }
}

/// Each frame has these entries.
fn replay_of(judging_version: u32, entries: &[u8], frames: u32) -> Replay {
    let mut header = wire::Header { judging_version, ..wire::Header::sample(&[0, 1]) };
    header.rules.as_mut().unwrap().max_frames = frames;
    let mut file = replay::opening(&header);
    for index in 0..frames {
        let mut chunk = wire::Chunk { index, last_frame: index + 1, ..Default::default() };
        log::put_delimited(&mut chunk.frames, entries);
        file.extend(replay::chunk_record(&chunk));
    }
    Replay::read(&file).unwrap()
}

fn impatient() -> Limits {
    Limits { call_time: Duration::from_secs(2), ..Limits::default() }
}

fn hashes(verdict: &Verdict) -> Vec<(u32, &str)> {
    verdict.hashes.iter().map(|at| (at.frame, str::from_utf8(&at.hash).unwrap().trim())).collect()
}

#[test]
fn calls_come_in_a_batch_before_any_is_answered() {
    // With their headers, a start has 52 bytes, a hash 8 and each step 12.
    let script = "greet; take 52; ok; take 8; sum start; take 44; ok; ok; draw; sum end; take 1";
    let verdict = Script::new(script).verdict(Limits::default());
    assert_eq!(hashes(&verdict), [(0, "start"), (3, "end")]);
    assert!(matches!(verdict.stop, Some(Stop::Ending(_))), "{verdict:?}");
}

#[test]
fn a_batch_that_runs_past_the_ending_does_not_give_a_later_state() {
    let script = "begin; ok; draw; if [ $(runs) = 2 ]; then ok; sum later; else sum ending; fi";
    let verdict =
        Script::new(&format!("[ -e $out/runs ] || {{ runs >&2; greet; exit; }}; {script}"))
            .verdict(Limits::default());
    assert_eq!(hashes(&verdict), [(0, "start"), (2, "ending")]);
}

#[test]
fn a_program_that_cannot_start_is_refused_with_the_cause_and_the_fix() {
    let scripts = [
        ("echo Hello; greet", r#"printed "Hello\n" on stdout in place of its greeting; print to"#),
        (r"printf '\0twg\11\0\0\0'", "follows ABI 9, and this release runs ABI 1; upgrade"),
        ("echo no such module >&2; exit 3", "(exit status: 3) before its greeting"),
        ("echo no such module >&2; exit 3", "On stderr it said: no such module"),
        ("sleep 60", "it hung: its greeting did not come within 4s; look for"),
    ];
    for (text, cause) in scripts {
        let error = Script::new(text).load(impatient()).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    let manifests = [
        (r#"command = ["no-such-runtime"]"#, "is not on the PATH; install it"),
        (r#"command = ["game.sh"]"#, "put ./ before it"),
        (r#"command = ["./game.sh"]"#, "chmod +x"),
        (r#"command = ["sh game.sh"]"#, "quotes of its own"),
        (r#"command = "sh game.sh""#, "write it like"),
        (r#"command = ["./.venv/sh"]"#, "is no part of the program"),
        ("command = []", "the command is empty"),
        ("\nCommand = []", "`Command`, expected `command` at line 2"),
        (r#"{"command": ["sh"]}"#, "must be TOML, and not JSON, at line 1"),
        ("command = ['sh'] // Lua", "only # begins a comment in TOML, at line 1"),
    ];
    for (manifest, cause) in manifests {
        let script = Script::new("greet");
        script.write("game.toml", manifest);
        let error = script.load(impatient()).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_program_that_fails_twice_on_one_frame_is_the_games_fault() {
    let cases = [
        ("sleep 60", "it hung: a reply did not come within 2s"),
        ("echo out of cheese >&2; exit 1", "out of cheese"),
        ("kill -SEGV $$", "SIGSEGV"),
        ("echo frame 2; ok", r#"printed "frame 2\n" on stdout in place of a reply"#),
        ("echo; sleep 60", r#"printed "\n" on stdout"#),
        ("yes", r#"printed "y\ny\n"#),
        (r"printf '\0\0\0\0\377\377\377\377'; yes", "is said to have 4294967295 bytes"),
        ("yes >&2", "[...]"),
        (r"printf '\3\0\0\0\15\0\0\0Out of memory'", "Out of memory; it may use 512 MiB"),
    ];
    for (second_step, cause) in cases {
        let obstacle = Script::new(&format!("begin; ok; {second_step}")).obstacle(impatient());
        let Obstacle { detail, .. } = &obstacle;
        assert!(detail.starts_with("after frame 1,") && detail.contains(cause), "{detail}");
        assert!(obstacle.kind() == Kind::GameFailed && detail.len() < 1500, "{obstacle:?}");
    }
}

#[test]
fn a_failure_that_does_not_come_again_is_not_held_against_the_game() {
    // The first run is the one that loads it.
    let once = Script::new("n=$(runs); begin; [ $n = 2 ] && kill -9 $$; ok; ok; ok; sum end");
    assert_eq!(hashes(&once.verdict(Limits::default())), [(0, "start"), (3, "end")]);
    let wandering = Script::new("n=$(runs); begin; [ $n = 2 ] && ok; kill -9 $$");
    assert_eq!(wandering.obstacle(Limits::default()).kind(), Kind::RefereeFailed);
}

#[test]
fn a_job_that_runs_out_of_time_is_the_referees_failure() {
    let limits = Limits { job_time: Duration::from_secs(2), ..Limits::default() };
    let obstacle = Script::new("begin; for _ in 1 2 3; do sleep 1; ok; done").obstacle(limits);
    assert!(obstacle.detail.contains("raise --program-time"), "{obstacle:?}");
    assert_eq!(obstacle.kind(), Kind::RefereeFailed);
}

#[test]
fn a_slow_frame_is_waited_for_as_long_as_the_match_took_unless_its_rules_are_older() {
    let script = Script::new("begin; sleep 3; for _ in $(seq 900); do ok; done; sum end; cat");
    let build = script.load(impatient()).unwrap();
    let [old, new] = [1, 2].map(|version| referee(Some(&build), &replay_of(version, &[], 900)));
    assert!(matches!(old.stop, Some(Stop::Obstacle(_))), "{old:?}");
    assert_eq!((new.last_frame, new.stop), (900, None));
}

#[test]
fn a_batch_of_large_frames_is_cut_short() {
    let mut entries = Vec::new();
    log::put_command(&mut entries, Seat(0), 1, &[0; 60_000]);
    // It never answers a step, so all that it gets is the first batch.
    let script = Script::new("greet; take 52 || exit; ok; take 8; sum start; cat >>$out/calls");
    referee(Some(&script.load(impatient()).unwrap()), &replay_of(1, &entries, 100));
    let sent = fs::metadata(script.0.path().join("calls")).unwrap().len() as usize;
    assert!(
        (PROGRAM_BATCH_BYTES..PROGRAM_BATCH_BYTES + 3 * entries.len()).contains(&sent),
        "{sent}"
    );
}

#[test]
fn memory_is_limited() {
    let script = Script::new("begin; big=$(yes | head -c 20000000); ok; ok; ok; sum end");
    assert_eq!(script.verdict(Limits::default()).stop, None);
    let obstacle = script.obstacle(Limits { memory_mib: 8, ..Limits::default() });
    assert!(obstacle.detail.contains("within 8 MiB (--program-memory)"), "{obstacle:?}");
}

#[test]
fn the_environment_has_only_a_folder_for_temporary_files() {
    assert!(std::env::vars_os().count() > 1);
    let script =
        Script::new(r"begin; ok; ok; ok; sum $(tr '\0' '\n' </proc/$$/environ | cut -d= -f1)");
    assert_eq!(hashes(&script.verdict(Limits::default()))[1], (3, "TMPDIR"));
}

#[test]
fn a_child_is_reaped_and_what_it_started_is_ended() {
    let script = Script::new(
        "trap '' TERM PIPE; sleep 600 & echo $$ $! >$out/ids; begin; ok; ok; ok; sum end; sleep 600",
    );
    assert_eq!(script.verdict(Limits::default()).stop, None);
    let ids = fs::read_to_string(script.0.path().join("ids")).unwrap();
    let [child, grandchild] = [0, 1].map(|at| ids.split_whitespace().nth(at).unwrap());
    assert!(!Path::new("/proc").join(child).exists());
    // An orphan is for init to reap, and a signal takes a moment.
    let is_dead = || fs::read(format!("/proc/{grandchild}/cmdline")).unwrap_or_default().is_empty();
    assert!(
        (0..1000).any(|_| is_dead() || (std::thread::sleep(Duration::from_millis(10)), false).1)
    );
}

#[test]
fn a_programs_identity_is_its_files_and_a_changed_one_is_not_run() {
    let (script, copy) = (Script::new("greet"), Script::new("greet"));
    copy.write(".DS_Store", "litter");
    let [build, same] = [&script, &copy].map(|it| it.load(Limits::default()).unwrap());
    assert_eq!(build.sha256(), same.sha256());
    script.write("rules.txt", "");
    assert_ne!(script.load(Limits::default()).unwrap().sha256(), build.sha256());
    assert!(build.instantiate().err().unwrap().to_string().contains("rules.txt is new"));

    let file = copy.folder().join("game.sh");
    let time = fs::metadata(&file).unwrap().modified().unwrap();
    copy.write("game.sh", &fs::read_to_string(&file).unwrap().replace("draw", "drew"));
    fs::File::open(file).unwrap().set_modified(time).unwrap();
    assert!(same.instantiate().err().unwrap().to_string().contains("game.sh was altered"));
}

#[test]
fn what_a_program_drops_where_it_runs_is_thrown_away() {
    let script = Script::new(
        "pwd >$out/place; echo >crash.log; echo >logs/crash; begin; ok; ok; ok; sum end",
    );
    fs::create_dir(script.folder().join("logs")).unwrap();
    script.write("logs/kept", "");
    assert_eq!(script.verdict(Limits::default()).stop, None);
    let place = fs::read_to_string(script.0.path().join("place")).unwrap();
    assert!(!script.folder().join("crash.log").exists() && !Path::new(place.trim()).exists());
    let error = Script::new("echo >$out/game/cache; greet").load(Limits::default()).unwrap_err();
    assert!(error.contains("cache is new"), "{error}");
}
