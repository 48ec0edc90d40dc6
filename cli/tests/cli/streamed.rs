//! Streamed matches on a real server: every transport, the tools, and games that misbehave.

use std::{fs, thread};

use serde_json::json;
use tempfile::tempdir;
use tickwarden_client::{Client, Error, Options, Status};
use tickwarden_sim_core::{Fault, Frame, Outcome, Setup, Simulation, StateHash};

use crate::server::Server;
use crate::*;

#[test]
fn bots_play_it_over_every_transport_and_the_tools_show_what_a_seat_was_sent() {
    let folder = tempdir().unwrap();
    let server = Server::with(folder.path(), "--data data --speed 4");
    let body = json!({"game": "skirmish", "netcode": "streamed", "max_frames": 300});
    let mut body = body.as_object().unwrap().clone();
    let seat = |(n, team)| json!({"player": format!("p{n}"), "team": team, "bot": n == 3});
    body.insert("seats".into(), [0, 0, 1, 1].into_iter().enumerate().map(seat).collect());
    fs::write(folder.path().join("m.json"), json!(body).to_string()).unwrap();
    let tickets = column(&server.run("match create m.json --id m --json").json(0), "ticket");
    thread::scope(|scope| {
        for (seat, transport) in ["udp", "tcp", "ws"].into_iter().enumerate() {
            let ticket = tickets[seat].as_str().unwrap();
            let mut bot =
                command(folder.path(), &format!("bot --ticket {ticket} --transport {transport}"));
            scope.spawn(move || assert!(bot.output().unwrap().status.success(), "{transport}"));
        }
    });
    let result = server.run("match result m --json").json(0);
    assert_eq!(json!([result["basis"], result["frames"]]), json!(["resimulation", 300]));
    let report = server.run("match report m --json").json(0);
    for seat in 0..3 {
        assert_eq!(result["seats"][seat]["sync"], "ok");
        assert!(report["seats"][seat]["commands"]["logged"].as_u64() > Some(0), "{report}");
    }

    server.run("match replay m --out m.twr --json").json(0);
    let tool = |args: &str| run(folder.path(), args);
    assert_eq!(tool("replay verify m.twr --json").json(0), result);
    let gold = |flag| {
        tool(&format!("replay state m.twr --frame 0{flag}")).json(0)["players"][2]["gold"] != 0
    };
    assert_eq!(["", " --seat 0", " --seat 3"].map(gold), [true, false, true]);
    tool("replay state m.twr --seat 4").assert_fails(2, "seats 0 to 3");
    let profile = tool("game profile skirmish --replay m.twr --json").json(0);
    assert!(profile["streamed"].as_object().unwrap().values().all(|it| it != 0), "{profile}");
}

/// A client's copy of the game of [`game::build`], which a streamed match only ever loads.
struct Shown;

impl Simulation for Shown {
    fn start(&mut self, _: &Setup) -> Result<(), Fault> {
        Err(Fault::Unsupported)
    }

    fn step(&mut self, _: Frame<'_>) -> Result<Option<Outcome>, Fault> {
        Err(Fault::Unsupported)
    }

    fn hash(&mut self) -> Result<StateHash, Fault> {
        Ok(StateHash([0; 16]))
    }

    fn load(&mut self, _: &[u8]) -> Result<(), Fault> {
        Ok(())
    }
}

#[test]
fn a_game_with_no_view_is_refused_and_one_that_traps_hangs_or_floods_ends_only_its_own_match() {
    // Each does this in place of its view once its score is not 0. At 256 is a reply of 2 MiB.
    let games = [
        ("sound", "", ""),
        ("traps", "unreachable", "it panicked"),
        ("hangs", "(loop $ever (br $ever))", "endless loop"),
        ("floods", "(return (i32.const 256))", "over 1048576"),
    ];
    let folder = tempdir().unwrap();
    let server = Server::with(folder.path(), "--data data --shards 1");
    let create = |name: &str, build: Vec<u8>| {
        fs::write(folder.path().join("g.wasm"), build).unwrap();
        server.run(&format!("game publish {name}@1 g.wasm --json")).json(0);
        server.create_with(name, 2, json!({"game": name, "netcode": "streamed"}))
    };
    create("plain", game::build(&[]))
        .assert_fails(2, "netcode: cannot be streamed: plain@1 has no `view`");

    let mut clients = Vec::new();
    for (name, deed, _) in games {
        let view = format!(
            "(if (i32.eq (local.get $call) (i32.const 7)) (then
                (if (call $score) (then {deed}))
                (i32.store8 (i32.const 262) (i32.const 32))
                (return (i32.const 16))))"
        );
        let created =
            create(name, game::build(&[(";; view", &view), ("\"memory\") 2", "\"memory\") 40")]));
        for ticket in column(&created.json(0), "ticket").as_array().unwrap() {
            let game = format!("{name}@1");
            let mut client =
                Client::connect(ticket.as_str().unwrap(), &game, Shown, Options::default())
                    .unwrap();
            client.ready();
            clients.push(client);
        }
    }
    wait_until("all have ended", || {
        clients.retain_mut(|client| match (client.poll(), client.match_id()) {
            (Ok(Status::Finished), "sound") => false,
            (Err(Error::Interrupted), id) if id != "sound" => false,
            (Ok(status), _) if status != Status::Finished => true,
            other => panic!("{other:?}"),
        });
        clients.is_empty()
    });
    assert_eq!(server.run("match result sound --json").json(0)["outcome"], "draw");
    for (name, _, cause) in &games[1..] {
        let result: Value =
            serde_json::from_str(&server.run(&format!("match result {name} --json")).stdout)
                .unwrap();
        assert_eq!([&result["outcome"], &result["reason"]], ["inconclusive", "game_failed"]);
        assert_eq!(column(&result, "sync"), json!(["unknown", "unknown"]));
        let report = server.run(&format!("match report {name}")).stdout;
        assert!(report.contains(cause), "{report}");
    }
}
