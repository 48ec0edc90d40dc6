use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use serde_json::json;
use tickwarden_system::demo::wait_for_result;

use crate::server::Server;
use crate::*;

const SEATS: &str = "[[seats]]\nplayer = 'a'\nteam = 0\n[[seats]]\nplayer = 'b'\nteam = 1\n";

impl<'a> Server<'a> {
    fn start(folder: &'a Path) -> Self {
        Self::with(folder, "--data data --speed 10")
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

fn wait(bots: [Child; 2]) -> [Run; 2] {
    bots.map(|bot| bot.wait_with_output().unwrap().into())
}

#[test]
fn a_key_that_the_game_does_not_know_is_given_with_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, server) = (folder.path(), Server::start(folder.path()));
    let created = server.create(&server.key, "\nconfig.map.Style = 'caves'");
    let file = fs::read_to_string(folder.join("m.toml")).unwrap();
    let line = 1 + file.lines().position(|line| line.contains("Style")).unwrap();
    created.assert_fails(2, &format!("m.toml, line {line}: "));
    created.assert_fails(2, "the nearest is `style`");
    run(folder, "game check skirmish --match m.toml").assert_fails(2, &format!("at line {line}"));

    for (text, cause) in [
        ("config.map.Style = 'caves'", "r.toml: match.config.map.Style: unknown (the nearest"),
        ("spectator_delay_s = 30000", "r.toml: match.spectator_delay_s: must be"),
        (
            "[loadouts]\na = {hero = 'mage'}\nb = {Hero = 'mage'}",
            "r.toml: loadouts.b.Hero: unknown",
        ),
    ] {
        fs::write(folder.join("r.toml"), format!("[match]\ngame = 'skirmish'\n{text}")).unwrap();
        let started = run(folder, "serve --data other --listen 127.0.0.1:0 --lobby-rules r.toml");
        started.assert_fails(2, cause);
        started.assert_fails(2, &format!("at line {}", 2 + text.lines().count()));
    }
}

#[test]
fn lobby_rules_that_miscase_the_bundled_game_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    for game in ["SKIRMISH", "Skirmish@1"] {
        fs::write(folder.path().join("r.toml"), format!("[match]\ngame = '{game}'")).unwrap();
        // If the rules were taken, the missing certificate would stop it.
        run(
            folder.path(),
            "center --data d --lobby on --lobby-rules r.toml --tls-cert c --tls-key k",
        )
        .assert_fails(2, "case-sensitive, so write `skirmish`, at line 2");
    }
}

#[test]
fn a_finished_match_is_still_there_after_the_server_is_killed() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path());
    server.create("wrong", "").assert_fails(2, "This command sends TICKWARDEN_API_KEY");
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
    assert_eq!(server.run("match replay m --out m.twr").code, 0);
    let old_keys = server.run("key list --json").stdout;
    fs::write(folder.path().join("old.json"), old_keys).unwrap();
    let verify = || run(folder.path(), "replay verify m.twr --key-file old.json --json");
    assert_eq!(verify().json(0), json!(result));

    assert_eq!(server.run("key rotate").stdout.lines().count(), 2);
    assert!(server.run("match recheck m").stdout.contains("revision 2, with the same result"));
    assert!(
        server.run("match report m").stdout.contains("Seat 1: b, team 1\n  Round trip: median")
    );
    assert_eq!(server.run("match replay m --out m.twr").code, 0);
    verify().assert_fails(1, "none of the keys given");
    assert_eq!(server.run("replay verify m.twr --json").json(0), json!(result));
}

#[test]
fn a_replay_is_verified_by_its_own_version_or_the_error_names_it() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path());
    // A custom section makes another build of the same rules.
    let build = [tickwarden_skirmish::BUILDS[0].1, b"\0\x02\x01x"].concat();
    let (file, result) = replay::short_match(&tickwarden_proto::sha256(&build));
    let files = [
        ("m.twr", replay::sealed(&file, &result)),
        ("1.wasm", build),
        ("2.wasm", game::build(&[])),
    ];
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    let key = tickwarden_proto::SigningKey::from_seed(&[1; 32]).public();
    let verify = || server.run(&format!("replay verify m.twr --key {key} --json"));

    assert_eq!(server.run("game publish test@2 2.wasm --json").json(0)["version"], "2");
    verify().assert_fails(3, "no build of test@1");
    assert_eq!(server.run("game publish test@1 1.wasm").code, 0);
    assert_eq!(verify().json(0), result);
    server.run("game publish test@1 2.wasm").assert_fails(2, "a version never changes");
    server.run("game publish test 2.wasm").assert_fails(2, "such as my-game@1");
}

#[test]
fn a_match_is_watched_to_its_result_with_a_ticket_or_with_the_key() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path());
    let created = server.create(&server.key, "max_frames = 300\nspectator_delay_s = 1").json(0);
    let (ticket, bots) = (server.run("match spectator m").stdout, server.start_bots(&created));
    let watched =
        run(folder.path(), &format!("match watch --json --ticket {}", ticket.trim())).json(0);
    wait(bots);
    let result = json!(wait_for_result(&server.api(), "m").unwrap());
    assert_eq!([&watched["result"], &watched["final_hash"]], [&result, &result["final_hash"]]);
    let text = server.run("match watch m").stdout;
    assert!(text.starts_with("frame 150 (0:10): ") && text.contains("resimulation"), "{text}");

    server.run("match watch other").assert_fails(2, "no match other");
    let players = created["seats"][0]["ticket"].as_str().unwrap();
    run(folder.path(), &format!("match watch --ticket {players}"))
        .assert_fails(2, "a player's ticket");
}

#[test]
fn the_lobby_is_on_by_default_only_in_serve_which_says_where_to_play() {
    let folder = tempfile::tempdir().unwrap();
    for (args, has_lobby) in [
        ("serve", true),
        ("serve --lobby off", false),
        ("center --data c", false),
        ("center --data c --lobby on", true),
    ] {
        let mut server = command(folder.path(), &format!("{args} --listen 127.0.0.1:0"));
        let mut server = server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(server.stdout.take().unwrap()).lines().map(Result::unwrap);
        let url = lines.next().unwrap().replace("Listening on ", "");
        let statuses = ["/", "/v1/lobby"].map(|path| {
            let answer = tickwarden_api::trust::agent(None).get(format!("{url}{path}")).call();
            answer.map(|answer| answer.status().as_u16()).ok()
        });
        let second = lines.next();
        server.kill().and_then(|()| server.wait()).unwrap();
        assert_eq!(statuses, [Some(200), Some(if has_lobby { 200 } else { 404 })], "{args}");
        assert_eq!(second == Some(format!("Play at {url}/")), has_lobby, "{args}");
    }
}

#[test]
fn a_guest_outlasts_a_crash_but_not_the_turning_away_of_guests() {
    let (folder, agent) = (tempfile::tempdir().unwrap(), tickwarden_api::trust::agent(None));
    let sign_in = |server: &Server<'_>| {
        agent.post(format!("{}/v1/lobby/sessions", server.url)).send(r#"{"name": "A"}"#).unwrap()
    };
    let server = Server::with(folder.path(), "--data data");
    let answer = sign_in(&server).into_body().read_to_string().unwrap();
    drop(server);
    let session = serde_json::from_str::<Value>(&answer).unwrap()["session"].take();
    let statuses = |flags| {
        let server = Server::with(folder.path(), flags);
        let me = agent.get(format!("{}/v1/lobby/me", server.url));
        let me = me.header("authorization", format!("Bearer {}", session.as_str().unwrap()));
        [me.call().unwrap().status(), sign_in(&server).status()]
    };
    assert_eq!(statuses("--guests on"), [200, 201]);
    let tokens = "--guests off --jwks-url http://127.0.0.1:1 --jwt-issuer i --jwt-audience a";
    assert_eq!(statuses(tokens), [401, 403]);
}
