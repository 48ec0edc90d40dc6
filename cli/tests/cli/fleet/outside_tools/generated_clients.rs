//! Clients that openapi-generator makes from `/openapi.json`. Each is driven by a small program in
//! this folder, and all those programs do the same:
//!
//! 1. Create a match, and print its ticket.
//! 2. Wait for the result, and save the replay.
//! 3. Publish a build, and download it again.
//! 4. Read a match from a center of a later release.
//! 5. Print what they saw.

use std::io::Write;
use std::net::TcpListener;

use tickwarden_api::MatchQuery;
use tickwarden_proto::replay::Replay;

use super::*;

const DRIVERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/fleet/outside_tools");
/// From Debian. The generator's own jar has the rest, which is Jackson.
const JAVA_LIBRARIES: [&str; 4] =
    ["httpclient5", "httpcore5", "httpcore5-h2", "jakarta-annotation-api"];

fn generator_jar() -> String {
    std::env::var("TICKWARDEN_TEST_OPENAPI_GENERATOR").expect("the path of openapi-generator's jar")
}

#[track_caller]
fn succeed(command: &mut Command) {
    let run = Run::from(command.output().unwrap_or_else(|error| panic!("{command:?}: {error}")));
    assert_eq!(run.code, 0, "{command:?}\n{}\n{}", run.stdout, run.stderr);
}

/// A running `serve`, whose folder has a client for it in `client/`.
fn generate(options: &str) -> (Fleet, Process) {
    let fleet = Fleet::embedded();
    let serve = fleet.center_as("serve", 0, "--speed 10");
    let document = get(&format!("{}/openapi.json", fleet.urls)).1;
    fs::write(fleet.folder.path().join("openapi.json"), document).unwrap();
    let code_only = "apiDocs=false,modelDocs=false,apiTests=false,modelTests=false";
    let options =
        format!("generate -i openapi.json -o client --global-property {code_only} {options}");
    succeed(tool(&fleet, "java").args(["-jar", &generator_jar()]).args(options.split(' ')));
    (fleet, serve)
}

fn tool(fleet: &Fleet, program: &str) -> Command {
    let mut tool = Command::new(program);
    tool.current_dir(&fleet.folder).env("HOME", fleet.folder.path()).env("no_proxy", "*");
    // Java's optimizing compiler costs these short runs more than it saves.
    tool.env("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    tool
}

/// Answers one request with a match that has new fields, new values and numbers past today's limits.
fn later_center() -> String {
    let body = json!({
        "id": "m", "game": "g@1", "created_unix_ms": 1, "state": "suspended", "netcode": "streamed",
        "reason": null, "proof": null, "metadata": [1, "two"],
        "seats": [{"seat": 99, "player": "a", "team": 99, "open": true}],
        "result": {
            "match_id": "m", "game": "g@1", "frames": 1_u64 << 32, "outcome": "abandoned",
            "reason": "new", "basis": "new", "summary": null, "score": {"a": 1},
            "seats": [{"seat": 99, "player": "a", "team": 99, "sync": "new", "score": 1}],
        },
    });
    let (listener, body) = (TcpListener::bind("127.0.0.1:0").unwrap(), body.to_string());
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let (stream, _) = listener.accept().unwrap();
        BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
        let head = "HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length";
        write!(&stream, "{head}: {}\r\n\r\n{body}", body.len()).unwrap();
    });
    url
}

fn drive(fleet: &Fleet, driver: &mut Command) {
    let file = |name| fleet.folder.path().join(name);
    fs::write(file("sent.wasm"), game::build(&[])).unwrap();
    fleet.wait_for_servers(1);
    let mut driver = Process::spawn(driver.args([&fleet.urls, "api-secret", &later_center()]));
    let mut said = |start| driver.said(start).unwrap_or_else(|| panic!("no line has {start:?}"));
    assert_eq!(fleet.run(&format!("bot --ticket {}", said("ticket "))).code, 0);

    let view = fleet.api().list_matches(&MatchQuery::default()).unwrap().matches.remove(0);
    assert_eq!(said("created "), view.created_unix_ms.to_string());
    assert_eq!(said("listed "), "1 0");
    assert_eq!(said("finished "), "resimulation 30 gold");
    assert_eq!(said("refused "), "404");
    assert_eq!(said("later "), "suspended abandoned 4294967296");
    assert!(driver.0.wait().unwrap().success());

    let replay = fs::read(file("m.twr")).unwrap();
    assert_eq!(replay, fleet.api().get_replay("m").unwrap());
    let setup = Replay::read(&replay).unwrap().header.setup;
    assert_eq!((setup.seed, &setup.config[..]), (u64::MAX, &br#"{"map":{"style":"caves"}}"#[..]));
    assert_eq!(fs::read(file("fetched.wasm")).unwrap(), game::build(&[]));
}

#[test]
#[ignore = "needs .ci/with-services"]
fn a_java_client_creates_a_match_and_downloads_its_replay() {
    let (fleet, _serve) =
        generate("-g java --library apache-httpclient -p openApiNullable=false,useJakartaEe=true");
    let libraries = JAVA_LIBRARIES.map(|name| format!("/usr/share/java/{name}.jar")).join(":");
    let class_path = format!("classes:{}:{libraries}", generator_jar());
    let sources = walkdir::WalkDir::new(fleet.folder.path().join("client/src/main/java"));
    let sources = sources.into_iter().map(|it| it.unwrap().into_path()).filter(|it| it.is_file());
    let mut javac = tool(&fleet, "javac");
    javac.args(["-proc:none", "-encoding", "UTF-8", "-d", "classes", "-cp", &class_path]);
    succeed(javac.args(sources).arg(format!("{DRIVERS}/Driver.java")));
    let temporary = format!("-Djava.io.tmpdir={}", fleet.folder.path().display());
    drive(&fleet, tool(&fleet, "java").args([&temporary, "-cp", &class_path, "Driver"]));
}

#[test]
#[ignore = "needs .ci/with-services"]
fn a_go_client_creates_a_match_and_downloads_its_replay() {
    let (fleet, _serve) = generate("-g go --git-host example.com --git-user-id a --git-repo-id b");
    let package = fleet.folder.path().join("client/driver");
    fs::create_dir(&package).unwrap();
    fs::copy(format!("{DRIVERS}/driver.go"), package.join("driver.go")).unwrap();
    let mut go = tool(&fleet, "go");
    go.env("GOPROXY", "off").env("GOCACHE", concat!(env!("CARGO_TARGET_TMPDIR"), "/go"));
    succeed(go.args(["build", "-C", "client", "-buildvcs=false", "-o", "../driver", "./driver"]));
    let driver = fleet.folder.path().join("driver");
    drive(&fleet, tool(&fleet, driver.to_str().unwrap()).env("TMPDIR", fleet.folder.path()));
}

#[test]
#[ignore = "needs .ci/with-services"]
fn a_python_client_creates_a_match_and_downloads_its_replay() {
    let (fleet, _serve) = generate("-g python");
    let mut python = tool(&fleet, "python3");
    drive(&fleet, python.env("PYTHONPATH", "client").args(["-u", &format!("{DRIVERS}/driver.py")]));
}
