//! Starting, editing and installing a game, as far as that needs no toolchain.

use std::fs;

use serde_json::json;
use tempfile::tempdir;

use crate::server::Server;
use crate::*;

/// A program that refuses every setup with a word of four letters, which shows that it was run.
#[cfg(unix)]
fn write_program(folder: &Path, word: &str) {
    fs::create_dir_all(folder).unwrap();
    let script = format!(r"printf '\0twg\1\0\0\0\1\0\0\0\4\0\0\0{word}'; cat >/dev/null");
    fs::write(folder.join("game.sh"), script).unwrap();
    fs::write(folder.join("game.toml"), r#"command = ["sh", "game.sh"]"#).unwrap();
}

#[test]
fn new_writes_a_project_and_overwrites_nothing() {
    let folder = tempdir().unwrap();
    let new = |args: &str| run(folder.path(), &format!("game new {args}"));
    new(r#"my-game --git https://example.com/"tw" --rev v1 --json"#).json(0);
    let read = |path: &str| fs::read_to_string(folder.path().join("my-game").join(path)).unwrap();
    let manifest: toml::Table = read("Cargo.toml").parse().unwrap();
    assert_eq!(
        json!(manifest["workspace"]["dependencies"]["tickwarden-client"]),
        json!({"git": r#"https://example.com/"tw""#, "rev": "v1"})
    );
    assert!(read("README.md").contains("build/my-game") && read(".gitignore").contains("/data"));

    new("build").assert_fails(2, "is taken");
    new("my-game").assert_fails(2, "exists already");
    new("other --path .").assert_fails(2, "not a checkout of Tickwarden");
    new("other --git git@example.com:tw").assert_fails(2, "a URL with a scheme");
    for name in ["My-game", "../up", "a--b", "a-", "7up", "é", &"a".repeat(41)] {
        new(name).assert_fails(2, "lowercase letters");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    run(folder.path(), "game build").assert_fails(2, "a Rust project that `game new` made");
}

#[test]
fn each_match_of_a_dev_server_plays_the_build_as_it_is_now() {
    let folder = tempdir().unwrap();
    let write = |build: &[u8]| fs::write(folder.path().join("ten.wasm"), build).unwrap();
    let (first, second) = (game::build(&[]), game::build(&[("i32.const 50", "i32.const 60")]));
    write(&first);
    let server = Server::with(folder.path(), "--dev --game ten.wasm");
    let create = |id| server.create_with(id, 2, json!({"game": "ten"}));
    let named = |build| format!("ten@dev-{}", &hex::encode(tickwarden_proto::sha256(build))[..12]);

    assert_eq!(create("a").json(0)["game"], named(&first));
    write(&second);
    assert_eq!(create("b").json(0)["game"], named(&second));
    write(&game::build(&[("tw_call", "other")]));
    create("c").assert_fails(2, "does not export `tw_call`");
    server.wait_for_log("does not export `tw_call`");
    write(&first);
    assert_eq!(create("c").json(0)["game"], named(&first));
    server.run("game publish ten@dev-1 ten.wasm").assert_fails(2, "named by its build");
}

#[cfg(unix)]
#[test]
fn a_dev_server_follows_a_program_and_keeps_its_earlier_versions() {
    let folder = tempdir().unwrap();
    write_program(&folder.path().join("sh"), "once");
    let server = Server::with(folder.path(), "--dev --game sh/game.toml");
    let create = |game: &str| server.create_with("m", 2, json!({ "game": game }));
    let first = create("sh");
    first.assert_fails(2, "cannot play this match: once");
    write_program(&folder.path().join("sh"), "more");
    create("sh").assert_fails(2, "cannot play this match: more");
    create(first.stderr.split(' ').find(|word| word.contains('@')).unwrap())
        .assert_fails(2, "cannot play this match: once");
    fs::remove_dir_all(folder.path().join("data/dev-games")).unwrap();
    create("sh").assert_fails(2, "cannot play this match: more");
    run(&folder.path().join("sh"), "serve --dev --game .").assert_fails(2, "--data is inside");
}

#[cfg(unix)]
#[test]
fn a_published_program_runs_only_once_the_operator_has_installed_those_very_files() {
    let folder = tempdir().unwrap();
    let (games, source) = (folder.path().join("games"), folder.path().join("source"));
    fs::create_dir(&games).unwrap();
    let server = Server::with(folder.path(), "--data data --games games");
    write_program(&source, "here");
    assert_eq!(server.run("game publish sh@1 source --json").json(0)["host"], "program");
    let create = || server.create_with("m", 2, json!({"game": "sh"}));

    write_program(&games.join("any-name"), "else");
    server.wait_for_log("a program is installed");
    create().assert_fails(2, "no check server has sh@1 installed");
    fs::write(games.join("any-name/game.sh"), "echo hello").unwrap();
    server.wait_for_log("print to stderr instead");
    write_program(&games.join("any-name"), "here");
    wait_until("it runs", || create().stderr.contains("cannot play this match: here"));
}

#[test]
fn check_notes_a_game_in_which_leaving_pays() {
    let folder = tempdir().unwrap();
    // Team 0 always wins, on a frame with the event End.
    let is_end =
        "(i32.eq (i32.load16_u (i32.sub (global.get $end) (i32.const 7))) (i32.const 0xff04))";
    let changes =
        [("(i32.eq (i32.load (i32.const 1024)) (i32.const 50))", is_end), (r"\01\01", r"\01\02")];
    fs::write(folder.path().join("g.wasm"), game::build(&changes)).unwrap();
    let seats = "game = 'g'\nseats = [{player = 'a', team = 0}, {player = 'b', team = 1}]";
    fs::write(folder.path().join("m.toml"), seats).unwrap();
    run(folder.path(), "game check g.wasm --match m.toml --matches 30 --frames 50")
        .assert_fails(0, "a team that had forfeited was placed above one that had not");
}
