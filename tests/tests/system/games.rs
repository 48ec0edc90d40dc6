//! The game registry, and matches of games that are not bundled.

use serde_json::json;
use tickwarden_api::ClientError;
use tickwarden_judge::{Basis, Outcome, Reason};
use tickwarden_sim_core::{Fault, Frame, Setup, Simulation, StateHash, Team};

use crate::*;

/// A game whose hash is all zeros, which does `step` on each frame and which `winner` wins on the
/// tenth.
fn build(winner: u8, step: &str) -> Vec<u8> {
    let places = if winner == 0 { r"\01\02" } else { r"\02\01" };
    let text = format!(
        r#"(module
            (memory (export "memory") 1)
            (data (i32.const 20) "\10")
            (data (i32.const 68) "\0a\00\00\00\02\00\00\00{places}")
            (func (export "tw_abi_version") (result i32) i32.const 1)
            (func (export "tw_input") (param i32) (result i32) i32.const 1024)
            (func $call (export "tw_call") (param i32) (result i32)
                (if (i32.eq (local.get 0) (i32.const 2)) (then
                    {step}
                    (return (i32.mul (i32.const 64) (i32.eq (i32.load (i32.const 1024)) (i32.const 10))))))
                (select (i32.const 16) (i32.const 0) (i32.eq (local.get 0) (i32.const 3)))))"#
    );
    wat::parse_str(text).unwrap()
}

/// The same game in a client.
struct TenFrames(Team);

impl Simulation for TenFrames {
    fn start(&mut self, _: &Setup) -> Result<(), Fault> {
        Ok(())
    }

    fn step(&mut self, frame: Frame<'_>) -> Result<Option<tickwarden_sim_core::Outcome>, Fault> {
        Ok((frame.number().0 == 10).then(|| tickwarden_sim_core::Outcome::win(self.0, 2)))
    }

    fn hash(&mut self) -> Result<StateHash, Fault> {
        Ok(StateHash([0; 16]))
    }
}

/// Plays a match of `game`, which the clients know as `version` and in which they see `winner` win.
fn play(site: &Site, id: &str, extra: Value, version: &str, winner: u8) -> MatchResult {
    thread::scope(|scope| {
        for ticket in site.create(id, extra) {
            scope.spawn(move || {
                let mut client =
                    Client::connect(&ticket, version, TenFrames(Team(winner)), Options::default())
                        .unwrap();
                client.ready();
                while client.poll().unwrap() != Status::Finished {
                    thread::sleep(Duration::from_millis(2));
                }
            });
        }
    });
    site.result(id)
}

fn refusal<T: std::fmt::Debug>(answer: Result<T, ClientError>) -> (u16, String) {
    match answer {
        Err(ClientError::Refused(problem)) => (problem.status, problem.detail),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_version_never_changes_and_each_match_is_judged_by_its_own() {
    let site = Site::start(10.0);
    let api = site.system.api();
    let first = api.put_game("ten@b", &build(0, "")).unwrap();
    assert_eq!(play(&site, "old", json!({"game": "ten"}), "ten@b", 0).winning_team, Some(0));

    assert_eq!(api.put_game("ten@b", &build(0, "")).unwrap(), first);
    assert_eq!(refusal(api.put_game("ten@b", &build(1, ""))).0, 409);
    assert_eq!(refusal(api.put_game(GAME, &build(1, ""))).0, 409);
    api.put_game("ten@a", &build(1, "")).unwrap();
    assert_eq!(play(&site, "new", json!({"game": "ten"}), "ten@a", 1).winning_team, Some(1));

    api.recheck("old").unwrap();
    let old = site.result("old");
    assert_eq!(
        (old.game.as_str(), old.winning_team, syncs(&old)),
        ("ten@b", Some(0), vec![SyncState::Ok; 2])
    );
    assert_eq!(api.get_game("ten@b").unwrap(), build(0, ""));
    assert_eq!(refusal(api.get_game("ten@c")).0, 404);
    let (_, listed) = http::call(&site, "GET", "/v1/games", site.api_key.expose(), "");
    let versions: Vec<_> =
        listed["games"].as_array().unwrap().iter().map(|game| &game["version"]).collect();
    assert_eq!(versions, ["1", "2", "b", "a"]);
}

#[test]
fn a_build_that_no_check_server_could_run_is_refused_and_leaves_its_version_free() {
    let site = Site::start(1.0);
    let wat = |text: &str| wat::parse_str(text).unwrap();
    let cases = [
        (wat(r#"(module (import "env" "now" (func)))"#), "it imports \"now\""),
        (wat("(module)"), "does not export"),
        (wat("(module (func $spin (loop br 0)) (start $spin))"), "too long"),
        (b"hello".to_vec(), "not a WebAssembly module"),
        (vec![], "not a WebAssembly module"),
    ];
    for (build, cause) in cases {
        let (status, detail) = refusal(site.system.api().put_game("g@1", &build));
        assert!(status == 400 && detail.contains(cause), "{detail}");
    }
    assert_eq!(http::call(&site, "PUT", "/v1/games/..%2Fg/1", site.api_key.expose(), "").0, 400);
    site.system.api().put_game("g@1", &build(0, "")).unwrap();
}

#[test]
fn a_game_that_loops_traps_recurses_or_eats_memory_blames_nobody_and_the_referee_lives_on() {
    let site = Site::start(10.0);
    let steps = [
        "(loop br 0)",
        "unreachable",
        "(drop (call $call (i32.const 2)))",
        "(loop (drop (memory.grow (i32.const 1000))) br 0)",
        "",
    ];
    for (version, step) in steps.into_iter().enumerate() {
        let game = format!("ten@{version}");
        site.system.api().put_game(&game, &build(0, step)).unwrap();
        let result = play(&site, &format!("m{version}"), json!({ "game": game }), &game, 0);
        let expected = match step {
            "" => (Outcome::Win, None, vec![SyncState::Ok; 2]),
            _ => (Outcome::Inconclusive, Some(Reason::GameFailed), vec![SyncState::Unknown; 2]),
        };
        assert_eq!((result.outcome, result.reason, syncs(&result)), expected, "{step}");
    }
}

#[test]
fn a_game_with_no_build_can_be_played_under_never_alone() {
    let site = Site::start(10.0);
    for extra in
        [json!({"game": "own@1", "verify": "disputes"}), json!({"game": "own", "verify": "never"})]
    {
        let (status, problem) = http::call(
            &site,
            "PUT",
            "/v1/matches/m",
            site.api_key.expose(),
            &duel(extra).to_string(),
        );
        assert_eq!((status, &problem["field"]), (400, &json!("game")));
    }
    let result = play(&site, "m", json!({"game": "own@1", "verify": "never"}), "own@1", 1);
    assert_eq!((result.winning_team, result.basis), (Some(1), Basis::Unanimous));
    assert_eq!(site.system.api().get_report("m").unwrap().check_jobs, 0);
    assert_eq!(refusal(site.system.api().recheck("m")).0, 409);
}
