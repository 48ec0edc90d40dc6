//! Lua: a program with no snapshots, and a bot on the shared library.

use super::*;

fn example(folder: &Path, game: &'static str, build: &'static str) -> Example {
    let source = folder.join(build).with_file_name("");
    copy(&folder.join("source"), &source);
    let module = format!("LUA_CPATH={}", source.join("build/?.so").display());
    let client = vec!["env".into(), module.into(), "lua5.4".into(), source.join("bot.lua")];
    Example { game, build, seats: 3, client }
}

#[test]
#[ignore = "needs .ci/with-toolchains"]
fn it_is_proven_and_its_replays_outlive_new_rules() {
    let folder = workshop("bloom");
    succeed(&mut make(folder.path(), "build"));
    let (first, server) = (example(folder.path(), "bloom@1", "1/game"), serve(folder.path()));
    first.prove(&server, None);

    edit(&folder.path().join("source/game/bloom.lua"), "SEASON = 20", "SEASON = 5");
    edit(&folder.path().join("source/bot.lua"), "bloom@1", "bloom@2");
    first.outlive(&server, &example(folder.path(), "bloom@2", "2/game"));
    server.run("replay verify honest.twr").assert_fails(3, "bloom@1 is a program");
}

#[test]
#[ignore = "needs .ci/with-toolchains"]
fn a_referee_that_hangs_exits_or_prints_blames_no_player() {
    let folder = workshop("bloom");
    succeed(&mut make(folder.path(), "build"));
    let server = serve(folder.path());
    let faults = [
        ("1/game", "while true do end", "it hung"),
        ("2/game", "os.exit(7)", "exit status: 7"),
        ("3/game", "io.stdout:write('hello')", "print to stderr instead"),
    ];
    for (id, (build, fault, _)) in ["a", "b", "c"].into_iter().zip(faults) {
        let game = format!("bloom@{id}").leak();
        let example = example(folder.path(), game, build);
        let fault = format!("if number == 30 then {fault} end local is_over = false");
        edit(&example.client[3], "bloom@1", game);
        copy(&folder.path().join(build), &folder.path().join(id));
        edit(&folder.path().join(id).join("bloom.lua"), "local is_over = false", &fault);
        Example { build: id, client: Vec::new(), ..example }.publish(&server);

        let created = server.create_with(id, 2, json!({"game": game, "max_frames": 40})).json(0);
        let clients = [0, 1].map(|seat| {
            example.client(&created["seats"][seat]["ticket"]).stdout(Stdio::null()).spawn()
        });
        clients.into_iter().for_each(|it| assert!(it.unwrap().wait().unwrap().success()));
    }
    for (id, (.., cause)) in ["a", "b", "c"].into_iter().zip(faults) {
        let result = server.run(&format!("match result {id} --json")).json(0);
        assert_eq!([&result["outcome"], &result["reason"]], ["inconclusive", "game_failed"]);
        assert_eq!(column(&result, "sync"), json!(["unknown", "unknown"]));
        server.wait_for_log(cause);
    }
}

#[test]
#[ignore = "needs .ci/with-toolchains"]
fn a_result_waits_while_its_program_cannot_start() {
    let folder = workshop("bloom");
    succeed(&mut make(folder.path(), "build"));
    let (example, broken) =
        (example(folder.path(), "bloom@1", "1/game"), folder.path().join("signs/broken"));
    fs::create_dir(folder.path().join("signs")).unwrap();
    let guard = format!(
        "assert(not io.open({:?}), 'no runtime') require(\"adapter\")",
        broken.display().to_string()
    );
    edit(&folder.path().join("1/game/referee.lua"), r#"require("adapter")"#, &guard);
    let server =
        Server::with(folder.path(), "--data data --games games --speed 2 --program-read signs");
    example.publish(&server);
    // As many as the job has attempts.
    let key = fs::read_to_string(folder.path().join("data/cluster-key")).unwrap();
    let _others = [(); 2].map(|()| {
        let mut check = command(
            folder.path(),
            &format!("check-server --games games --program-read signs --center {}", server.url),
        );
        Terminal(
            check
                .env("TICKWARDEN_CLUSTER_KEY", &key)
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        )
    });
    wait_until("all have it", || server.run("status").stdout.matches("programs 1").count() == 3);
    let created = server.create_with("m", 2, json!({"game": "bloom", "max_frames": 40})).json(0);
    fs::write(&broken, "").unwrap();
    let clients = [0, 1].map(|seat| {
        example.client(&created["seats"][seat]["ticket"]).stdout(Stdio::null()).spawn()
    });
    clients.into_iter().for_each(|it| assert!(it.unwrap().wait().unwrap().success()));

    wait_until("status says so", || {
        server.run("status").stdout.contains("results of bloom@1 are waiting")
    });
    server
        .create_with("n", 2, json!({"game": "bloom"}))
        .assert_fails(2, "no check server has bloom@1");
    fs::remove_file(broken).unwrap();
    assert_eq!(column(&server.run("match result m --json").json(0), "sync"), json!(["ok", "ok"]));
}

#[test]
#[ignore = "needs .ci/with-toolchains"]
fn a_verdict_stands_if_a_file_was_only_written_again() {
    let folder = workshop("bloom");
    succeed(&mut make(folder.path(), "build"));
    let example = example(folder.path(), "bloom@1", "1/game");
    let server =
        Server::with(folder.path(), "--data data --games games --speed 2 --unconfined bloom@1");
    fs::write(folder.path().join("1/game/empty"), "").unwrap();
    let rewrite = "if number == 5 then io.open('empty', 'w'):close() end local is_over = false";
    copy(&folder.path().join("1/game"), &folder.path().join("referee"));
    edit(&folder.path().join("referee/bloom.lua"), "local is_over = false", rewrite);
    let example = Example { build: "referee", ..example };
    example.publish(&server);
    let created = server.create_with("m", 2, json!({"game": "bloom", "max_frames": 40})).json(0);
    let clients = [0, 1].map(|seat| {
        example.client(&created["seats"][seat]["ticket"]).stdout(Stdio::null()).spawn()
    });
    clients.into_iter().for_each(|it| assert!(it.unwrap().wait().unwrap().success()));
    assert_eq!(column(&server.run("match result m --json").json(0), "sync"), json!(["ok", "ok"]));
}
