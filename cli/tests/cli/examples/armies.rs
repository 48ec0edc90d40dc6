//! C++ with its standard library: a WASI reactor, the same rules as a program, and a map as an asset.

use tickwarden_proto::limits::MAX_ASSET_BYTES;
use tickwarden_sim_core::Rng;

use super::*;

fn example(folder: &Path) -> Example {
    succeed(make(folder, "../build").arg("--jobs=2"));
    Example {
        game: "armies@1",
        build: "build/armies",
        seats: 2,
        client: vec![folder.join("build/client")],
    }
}

#[test]
#[ignore = "needs .ci/with-toolchains"]
fn it_is_proven_agrees_with_its_native_build_and_a_match_on_a_large_map_verifies_offline() {
    let workshop = workshop("armies");
    let folder = workshop.path();
    let (example, server) = (example(folder), serve(folder));
    assert_hashes_by_fnv(&folder.join(example.build));
    example.prove(&server, Some("armies[0].gold"));
    let compared = run(folder, "game check build/armies --against build/native --matches 3 --json");
    assert_eq!(compared.json(0)["passed"], true);

    let mut rng = Rng::new(1);
    let mut map: Vec<u8> = (0..20_000_000).map(|_| rng.below(256) as u8).collect();
    fs::write(folder.join("map"), &map).unwrap();
    let id = server.run("asset put map").stdout.trim().to_owned();
    let played = example.play_with(&server, "muddy", Some(1), json!({"assets": [id]}));
    assert!(played.said[1].contains("repairs: 1"), "{}", played.said[1]);
    assert_eq!(column(&played.result, "sync"), json!(["ok", "diverged"]));
    assert!(fs::read(folder.join("cache-0").join(&id)).unwrap() == map);
    let shown = run(folder, "replay state muddy.twr --game build/armies --frame 0").stdout;
    assert!(shown.contains(".#"), "{shown}");

    drop(server);
    map[0] ^= 1;
    fs::write(folder.join("wrong"), &map).unwrap();
    fs::remove_dir_all(folder.join(ASSET_CACHE)).unwrap();
    let verify =
        |flags| run(folder, &format!("replay verify muddy.twr --game build/armies{flags}"));
    assert_eq!(verify(" --asset map --json").json(0), played.result);
    verify("").assert_fails(3, &id);
    verify(" --asset wrong").assert_fails(3, &id);
}

#[test]
#[ignore = "needs .ci/with-toolchains"]
fn a_failed_assert_gives_its_text() {
    let folder = workshop("armies");
    let failing = "assert(world.frame < 9 && \"the ninth frame\"); bool is_over = false;";
    edit(&folder.path().join("source/armies.cpp"), "bool is_over = false;", failing);
    succeed(make(folder.path(), "../build").arg("wasm").env("CXXFLAGS", "-O0"));
    let said = run(folder.path(), "game check build/armies").stdout;
    assert!(
        said.contains("Assertion failed: world.frame < 9") && said.contains("armies.cpp"),
        "{said}"
    );
}

#[test]
#[ignore = "needs .ci/with-toolchains"]
fn a_reactor_starts_again_and_again_on_the_most_assets_that_a_match_may_have() {
    let folder = workshop("armies");
    succeed(make(folder.path(), "../build").arg("wasm"));
    let source = Source::read(&folder.path().join("build/armies")).unwrap();
    let mut game = Build::load(&source, Limits::default()).unwrap().instantiate().unwrap();
    for teams in 2..5 {
        let mut setup =
            Setup::new(1, 15, (0..teams).map(|team| SeatSetup::bot(Team(team))).collect());
        setup.assets = vec![vec![0; MAX_ASSET_BYTES].into(); 2];
        game.start(&setup).unwrap();
        game.describe().unwrap();
    }
}

#[test]
#[ignore = "needs .ci/with-toolchains and Emscripten"]
fn emscripten_builds_the_same_game() {
    let folder = workshop("armies");
    succeed(make(folder.path(), "../build").args(["wasm", "emscripten"]));
    let compared =
        run(folder.path(), "game check build/emscripten.wasm --against build/armies --json");
    assert_eq!(compared.json(0)["passed"], true);
}
