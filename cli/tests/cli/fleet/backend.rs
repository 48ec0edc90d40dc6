//! Events, seats that change hands, suspending and forking, with real bots.

use tickwarden_api::MoveCause;

use super::*;

on_both_stores!(a_leaver_is_replaced_in_a_2v2_that_is_suspended_resumed_and_forked);

fn bot(fleet: &Fleet, ticket: &str) -> Child {
    let mut bot = fleet.command(&format!("bot --ticket {ticket} --json"));
    bot.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn ended(bot: Child) -> Run {
    bot.wait_with_output().unwrap().into()
}

fn tickets(view: &Value) -> Vec<String> {
    serde_json::from_value(column(view, "ticket")).unwrap()
}

fn create(fleet: &Fleet, id: &str, body: &Value) -> Run {
    fs::write(fleet.folder.path().join("m.json"), body.to_string()).unwrap();
    fleet.run(&format!("match create m.json --id {id} --json"))
}

/// Returns the last stored frame once the log has grown, with every player there.
fn play_on(fleet: &Fleet, id: &str) -> u32 {
    fleet.wait_for(id, MatchState::Running);
    let stored = || fleet.api().get_report(id).unwrap().logged_frames;
    let before = stored();
    wait_until("it goes on", || stored() > before + 30);
    stored()
}

/// Has these seats give up, and holds the other players' games against the result.
fn give_up(fleet: &Fleet, id: &str, losers: [usize; 2], bots: Vec<Child>) -> Value {
    for seat in losers {
        fleet.run(&format!("match kick {id} --seat {seat} --json")).json(0);
    }
    let (runs, result): (Vec<_>, _) = (bots.into_iter().map(ended).collect(), fleet.result(id));
    for seat in (0..4).filter(|seat| !losers.contains(seat)) {
        assert_eq!(runs[seat].json(0)["final_hash"], result["final_hash"]);
        assert_eq!(result["seats"][seat]["sync"], "ok", "{result}");
    }
    result
}

fn a_leaver_is_replaced_in_a_2v2_that_is_suspended_resumed_and_forked(fleet: Fleet) {
    let start = || {
        let servers = [fleet.center(""), fleet.check(), fleet.battle("a", "--speed 2")];
        fleet.wait_for_servers(1);
        servers
    };
    let (servers, call) = (start(), |args: &str| fleet.run(&format!("match {args} --json")));
    let seats: Vec<_> =
        (0..4).map(|it| json!({"player": format!("p{it}"), "team": it / 2})).collect();
    let mut all =
        tickets(&create(&fleet, "m0", &json!({"game": "skirmish", "seats": seats})).json(0));
    let mut bots: Vec<_> = all.iter().map(|ticket| bot(&fleet, ticket)).collect();
    play_on(&fleet, "m0");

    let event = call(r#"event m0 {"gold":500} --id e1 --seat 2"#).json(0);
    call(r#"event m0 {"gold":501} --id e1 --seat 2"#).assert_fails(2, "another body");
    call("event m0 {} --id e2 --seat 4").assert_fails(2, "no seat 4");
    call("seat m0 --seat 1 --player new").assert_fails(2, "kick that one first");
    call("kick m0 --seat 1").json(0);
    call("seat m0 --seat 1 --player p0").assert_fails(2, "has seat 0 already");
    let given = call("seat m0 --seat 1 --player new").json(0);
    assert_eq!(call("seat m0 --seat 1 --player new").json(0), given);
    call("seat m0 --seat 1 --player new --data 1").assert_fails(2, "other `data`");
    all[1] = given["ticket"].as_str().unwrap().into();
    assert_eq!(ended(std::mem::replace(&mut bots[1], bot(&fleet, &all[1]))).code, 2);
    let fork_at = play_on(&fleet, "m0");

    assert_eq!(call("suspend m0").json(0)["state"], "suspended");
    bots.into_iter().for_each(|bot| ended(bot).assert_fails(2, "suspended"));
    call("event m0 {} --id e3").assert_fails(2, "not in the log");
    drop(servers);
    fs::remove_dir_all(fleet.folder.path().join("a")).unwrap();
    let _servers = start();
    assert_eq!(call(r#"event m0 {"gold":500} --id e1 --seat 2"#).json(0), event);
    assert_eq!(call("resume m0").json(0)["state"], "running");
    let bots = all.iter().map(|ticket| bot(&fleet, ticket)).collect();
    play_on(&fleet, "m0");
    let result = give_up(&fleet, "m0", [2, 3], bots);
    let [old, new] = [0, 1].map(|at| &result["seats"][1]["holders"][at]);
    assert_eq!([&old["player"], &new["player"], &new["sync"]], ["p1", "new", "ok"], "{result}");
    assert!(old["to_frame"].as_u64() <= new["from_frame"].as_u64() && old["forfeited"] == true);
    let report = fleet.api().get_report("m0").unwrap();
    assert_eq!((json!(report.events), report.moves[0].cause), (json!([event]), MoveCause::Resume));
    assert_eq!(report.earlier_players[0].player, "p1");
    assert_eq!(call("list --player new").json(0)["matches"][0]["id"], "m0");

    let from = json!({"match": "m0", "frame": fork_at});
    let fork = |body: Value| create(&fleet, "m1", &body);
    fork(json!({"game": "skirmish@1", "seats": seats, "from": from}))
        .assert_fails(2, "must be skirmish@2");
    fork(json!({"game": "skirmish", "seats": seats[..3], "from": from}))
        .assert_fails(2, "must be 4");
    fork(json!({"game": "skirmish", "seats": seats, "seed": 1, "from": from}))
        .assert_fails(2, "seed");
    call("fork m0 --frame 50000 --id m1").assert_fails(2, "must be at most");
    let forked = call(&format!("fork m0 --frame {fork_at} --id m1 --player 3=other")).json(0);
    assert_eq!(column(&forked, "player"), json!(["p0", "new", "p2", "other"]));
    let bots = tickets(&forked).iter().map(|ticket| bot(&fleet, ticket)).collect();
    play_on(&fleet, "m1");
    let other = give_up(&fleet, "m1", [0, 1], bots);
    assert_eq!([&result["winning_team"], &other["winning_team"]], [0, 1]);

    call("delete m0").json(0);
    call("replay m1 --out m1.twr").json(0);
    assert_eq!(
        (&other["from"], fleet.run("replay verify m1.twr --json").json(0)),
        (&from, other.clone())
    );
}

#[test]
fn the_bot_plays_skirmish_1_which_skips_events_and_joins() {
    let fleet = Fleet::embedded();
    let _serve = fleet.center_as("serve", 0, "--shards 1 --speed 2");
    let seats =
        json!([{"player": "a", "team": 0}, {"open": true, "team": 0}, {"bot": true, "team": 1}]);
    let created = create(&fleet, "m0", &json!({"game": "skirmish@1", "seats": seats})).json(0);
    let first = bot(&fleet, created["seats"][0]["ticket"].as_str().unwrap());
    fleet.wait_for("m0", MatchState::Running);
    let second = bot(&fleet, fleet.run("match seat m0 --seat 1 --player b").stdout.trim());
    fleet.run(r#"match event m0 {"gold":500} --id e1 --json"#).json(0);
    play_on(&fleet, "m0");
    fleet.api().end("m0").unwrap();
    let result = fleet.result("m0");
    for played in [first, second].map(|bot| ended(bot).json(0)) {
        assert_eq!(played["final_hash"], result["final_hash"]);
    }
    assert_eq!(column(&result, "sync"), json!(["ok", "ok", "unknown"]));
}

#[test]
fn a_match_is_resumed_only_to_be_ended_and_its_result_names_all_who_had_a_seat() {
    let fleet = Fleet::embedded();
    let _serve = fleet.center_as("serve", 0, "--shards 1 --speed 2");
    let call = |args: &str| fleet.run(&format!("match {args} --json"));
    let seats = json!([{"player": "a", "team": 0}, {"bot": true, "team": 1}]);
    let created = create(&fleet, "m0", &json!({"game": "skirmish", "seats": seats})).json(0);
    let first = bot(&fleet, created["seats"][0]["ticket"].as_str().unwrap());
    fleet.wait_for("m0", MatchState::Running);
    let give = |player| format!("seat m0 --seat 1 --player {player}");
    for args in ["suspend m0", &give("b"), "kick m0 --seat 1", &give("c"), "resume m0", "end m0"] {
        call(args).json(0);
    }
    ended(first).assert_fails(2, "suspended");
    let result = fleet.result("m0");
    let holders = result["seats"][1]["holders"].as_array().unwrap();
    assert_eq!(holders.iter().map(|it| &it["player"]).collect::<Vec<_>>(), ["b", "c"]);
    assert_eq!(result["ended_by"], "operator");
}
