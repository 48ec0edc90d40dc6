//! Writes a release's stores, with something of every kind in them.

use super::*;

fn body(extra: Value) -> String {
    let seats =
        json!([{"player": "Zoë", "team": 0, "data": {"hero": "mage"}}, {"player": "b", "team": 1}]);
    let mut body = json!({"game": "skirmish", "seats": seats, "max_frames": FRAMES});
    body.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
    body.to_string()
}

fn start_bots(fleet: &Fleet, tickets: Value, second_flags: &str) -> Vec<Process> {
    let bot = |(ticket, flags): (&Value, &str)| {
        Process::spawn(
            &mut fleet.command(&format!("bot --ticket {} {flags}", ticket.as_str().unwrap())),
        )
    };
    tickets.as_array().unwrap().iter().zip(["", second_flags]).map(bot).collect()
}

fn finish(bots: Vec<Process>) {
    bots.into_iter().for_each(|mut bot| assert!(bot.0.wait().unwrap().success()));
}

/// Two guests have a rated match, and one of them then opens a party. Gives what the lobby shows.
fn use_lobby(fleet: &Fleet) -> Value {
    let sign_in = |name| fleet.ask("", &format!(r#"POST /v1/lobby/sessions {{"name": "{name}"}}"#));
    let guests = ["Ada", "Bö"].map(sign_in);
    let sessions = guests.each_ref().map(|guest| guest["session"].as_str().unwrap());
    sessions.iter().for_each(|it| _ = fleet.ask(it, r#"PUT /v1/lobby/queue {"mode": "1v1"}"#));
    let open_matches = || sessions.map(|it| fleet.ask(it, "GET /v1/lobby/me")["match"].take());
    wait_until("they are paired", || open_matches().iter().all(|it| it["ticket"].is_string()));
    let id = open_matches()[0]["id"].as_str().unwrap().to_owned();
    let bots =
        start_bots(fleet, open_matches().iter().map(|it| it["ticket"].clone()).collect(), "");
    fleet.wait_for(&id, MatchState::Running);
    fleet.ask(sessions[1], "DELETE /v1/lobby/me/match");
    let shown = || fleet.ask(sessions[0], &format!("GET /v1/lobby/matches/{id}"));
    wait_until("it is rated", || shown()["state"] == "finished");
    drop(bots);
    let other = guests[1]["player"]["id"].as_str().unwrap();
    let report = json!({"player": other, "match_id": id, "topic": "griefing", "text": "Left"});
    fleet.ask(sessions[0], &format!("POST /v1/lobby/reports {report}"));
    fleet.ask(sessions[0], r#"POST /v1/lobby/guilds {"name": "Night Owls"}"#);
    fleet.ask("api-secret", &format!(r#"PUT /v1/players/{other}/mute {{"reason": "Spam"}}"#));
    let me = fleet.ask(sessions[0], "POST /v1/lobby/party");
    json!({
        "session": sessions[0],
        "player": me["player"],
        "party": me["party"]["code"],
        "match": shown(),
        "leaderboard": fleet.ask(sessions[0], "GET /v1/lobby/leaderboards/1v1"),
    })
}

/// Finishes a match with an asset and a backend's event, a fork of it, and an offline run. Gives the
/// paths that show them.
fn use_backend(fleet: &Fleet) -> Vec<String> {
    let ask = |request: &str| fleet.ask("api-secret", request);
    let start = |id: &str, extra| {
        let tickets = column(&ask(&format!("PUT /v1/matches/{id} {}", body(extra))), "ticket");
        let tickets = tickets.as_array().unwrap().iter().filter(|it| it.is_string());
        start_bots(fleet, tickets.cloned().collect(), "")
    };
    let asset = hex::encode(tickwarden_proto::sha256(b"a map"));
    ask(&format!("PUT /v1/assets/{asset} a map"));
    let bots = start("event", json!({"assets": [asset]}));
    fleet.wait_for("event", MatchState::Running);
    ask(r#"POST /v1/matches/event/events {"id": "e1", "seat": 1, "data": {"gold": 500}}"#);
    finish(bots);
    fleet.result("event");
    finish(start("fork", json!({"from": {"match": "event", "frame": FRAMES - 30}})));
    let seats = json!([{"player": "a", "team": 0}, {"bot": true, "team": 1}]);
    finish(start("offline", json!({"netcode": "offline", "seats": seats})));
    let mut paths = vec![format!("assets/{asset}")];
    for id in ["event", "fork", "offline"] {
        fleet.result(id);
        paths.extend(["", "/report", "/replay"].map(|part| format!("matches/{id}{part}")));
    }
    paths
}

#[test]
#[ignore = "writes files; docs/testing.md has the command"]
fn record_this_release() {
    let release = root().join("tests/compatibility/releases").join(env!("CARGO_PKG_VERSION"));
    assert!(!release.join("data").exists(), "what a release wrote is never written again");
    fs::create_dir_all(release.join("replays")).unwrap();
    let save =
        |name: &str, value: &Value| fs::write(release.join(name), format!("{value:#}\n")).unwrap();
    let (fleet, receiver) = (Fleet::embedded(), Receiver::start());
    receiver.is_failing.store(true, std::sync::atomic::Ordering::Relaxed);
    let mut center = fleet.center(&format!("--lobby on --webhook-url {}", receiver.url));
    let (check, battle) = (fleet.check(), fleet.battle("a", "--region eu"));
    fleet.wait_for_servers(1);
    fleet.api().put_game("copy@1", tickwarden_skirmish::BUILDS[0].1).unwrap();

    let ask = |request: &str| fleet.ask("api-secret", request);
    let put = |id: &str, extra| format!("PUT /v1/matches/{id} {}", body(extra));
    let play = |request: &str, flags| start_bots(&fleet, column(&ask(request), "ticket"), flags);
    let extra = json!({"seed": u64::MAX.to_string(), "region": "eu", "metadata": {"cup": 1},
        "config": {"map": {"style": "caves"}}, "spectator_delay_s": 0});
    let proven = put("proven", extra);
    finish(play(&proven, "--cheat 20"));
    finish(play(&put("agreed", json!({"verify": "disputes"})), ""));
    fleet.result("proven");
    ask("POST /v1/keys/rotate");
    assert_eq!(fleet.run("match recheck proven").code, 0);
    ask(&put("cancelled", json!({"game": "copy@1"})));
    ask("POST /v1/matches/cancelled/cancel");
    let backend_paths = use_backend(&fleet);
    let lobby = use_lobby(&fleet);
    save("lobby.json", &lobby);

    let rated = lobby["match"]["id"].as_str().unwrap();
    for (name, id) in [("proven", "proven"), ("agreed", "agreed"), ("forfeit", rated)] {
        let file = format!("replays/{name}.twr");
        fs::write(release.join(&file), fleet.api().get_replay(id).unwrap()).unwrap();
        let lines = run(&release, &format!("replay export {file} --json")).stdout;
        fs::write(release.join(format!("replays/{name}.json")), lines).unwrap();
    }
    save("replays/keys.json", &ask("GET /v1/keys"));

    let [unchecked, spooled] = UNFINISHED.map(|id| put(id, json!({})));
    drop(check);
    finish(play(&unchecked, ""));
    fleet.wait_for(UNFINISHED[0], MatchState::Checking);
    let bots = play(&spooled, "");
    fleet.wait_for(UNFINISHED[1], MatchState::Running);
    let paths = [
        "keys",
        "games/copy/1",
        "matches?state=finished",
        "matches?state=cancelled",
        "matches?state=checking",
        "matches?player=b",
        "matches/agreed",
        "matches/proven/report",
        "matches/proven/revisions",
        "matches/proven/revisions/1/replay",
        "matches/proven/replay",
    ];
    let paths = paths.into_iter().chain(backend_paths.iter().map(String::as_str));
    let requests = paths.map(|path| format!("GET /v1/{path}")).chain([proven]);
    save("answers.json", &requests.map(|request| (request.clone(), ask(&request))).collect());
    let ids: Vec<_> = fleet
        .api()
        .get_webhooks()
        .unwrap()
        .webhooks
        .iter()
        .map(|it| json!({"id": it.id}))
        .collect();
    save("webhooks.json", &json!({"webhooks": ids}));
    assert_eq!(stop(&mut center.0, "TERM"), Some(0));
    finish(bots);
    drop(battle);
    copy_files(&fleet.folder.path().join("a/spool"), &release.join("spool"));
    copy_files(&fleet.folder.path().join("center"), &release.join("data"));

    let shared = Fleet::with_database();
    assert_eq!(fleet.run(&format!("store copy --data center {}", shared.store)).code, 0);
    drop(shared.center(""));
    copy_files(&shared.folder.path().join("bucket"), &release.join("bucket"));
    let dump = shared.psql("pg_dump", &["--no-owner", "--no-privileges"]);
    // Only the newest psql knows `\restrict`.
    let lines = dump.lines().filter(|line| !line.starts_with("--") && !line.contains("restrict "));
    fs::write(release.join("database.sql"), lines.collect::<Vec<_>>().join("\n") + "\n").unwrap();
}
